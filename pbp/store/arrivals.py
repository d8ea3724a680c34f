"""What has been read but not yet played, and which private messages have been seen."""

from collections.abc import Collection, Sequence
from datetime import datetime

from sqlmodel import col, func, select

from pbp.store.rows import Rows
from pbp.store.session import Session
from pbp.store.statements import Select, SelectOfScalar, Several, prepared
from pbp.store.tables import Arrival, ArrivalKind, PostRow, SeenMessage, ThreadRow

_REMEMBERED = 500  # more private messages than any forum lists at once


class Arrivals(Rows):
    def oldest(self, game: str, count: int) -> Sequence[tuple[Arrival, PostRow | None]]:
        return self._session.exec(_oldest(game, count))

    def of_kinds(self, game: str, kinds: Collection[ArrivalKind]) -> Sequence[Arrival]:
        """In the order in which they were added."""
        return self._session.exec(_of_kinds(game, Several(kinds)))

    def games_with(self, kinds: Collection[ArrivalKind]) -> Sequence[str]:
        return self._session.exec(_games_with(Several(kinds)))

    def latest_time(self, post: PostRow) -> datetime | None:
        return self._session.exec(select(func.max(Arrival.at)).where(Arrival.post == post.id)).one()

    def latest_time_in(self, thread: ThreadRow) -> datetime | None:
        """Of its new posts."""
        new = (Arrival.game == thread.game, Arrival.kind == ArrivalKind.POST, PostRow.thread == thread.id)
        return self._session.exec(select(func.max(Arrival.at)).join(PostRow).where(*new)).one()


@prepared
def _oldest(game: str, count: int) -> Select[Arrival, PostRow]:
    waiting = select(Arrival, PostRow).outerjoin(PostRow).where(Arrival.game == game)
    return waiting.order_by(col(Arrival.at), col(Arrival.id)).limit(count)


@prepared
def _of_kinds(game: str, kinds: Several) -> SelectOfScalar[Arrival]:
    return select(Arrival).where(Arrival.game == game, col(Arrival.kind).in_(kinds)).order_by(col(Arrival.id))


@prepared
def _games_with(kinds: Several) -> SelectOfScalar[str]:
    return select(Arrival.game).where(col(Arrival.kind).in_(kinds)).distinct()


class SeenMessages:
    """The ids of one mailbox's private messages."""

    def __init__(self, session: Session, mailbox: str) -> None:
        self._session, self._mailbox = session, mailbox

    def newest(self) -> set[str]:
        return set(self._session.exec(_newest_seen(self._mailbox)))

    def __contains__(self, id: str) -> bool:
        return bool(self._session.exec(_seen(self._mailbox, id)))

    def add(self, id: str) -> None:
        self._session.add(SeenMessage(mailbox=self._mailbox, forum_id=id))


@prepared
def _newest_seen(mailbox: str) -> SelectOfScalar[str]:
    ids = select(SeenMessage.forum_id).filter_by(mailbox=mailbox)
    return ids.order_by(col(SeenMessage.id).desc()).limit(_REMEMBERED)


@prepared
def _seen(mailbox: str, id: str) -> SelectOfScalar[int]:
    return select(SeenMessage.id).filter_by(mailbox=mailbox, forum_id=id)
