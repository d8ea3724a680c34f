"""A game's outbox: each post and private message, from its writing until it has been seen."""

from collections.abc import Sequence
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple

from sqlmodel import col, func, select, update

from pbp.store.rows import Rows
from pbp.store.session import Session
from pbp.store.statements import Select, SelectOfScalar, Update, prepared
from pbp.store.tables import Delivery, GameRow, Reply, ThreadRow

UNDELIVERED = [state for state in Delivery if state != Delivery.DELIVERED]
UNSEEN = (Delivery.UNSURE, Delivery.ACCEPTED)
# By way of the games, so that the index on game and state spares reading every reply ever sent.
IS_UNDELIVERED = col(Reply.game).in_(select(GameRow.name)) & col(Reply.state).in_(UNDELIVERED)
COPIES_WORTH_TELLING = 3  # sends of a reply that never appears, after which the GM is told
_TRIES_IN_LINE = 3  # after which a private message lets later ones by
_IS_PUBLIC = col(Reply.to_seat).is_(None)


class Backlog(NamedTuple):
    """A game's undelivered replies, less those that the forum has just accepted."""

    replies: Sequence[Reply] = ()
    next_in_line: Sequence[Reply] = ()  # those of them that may be sent now


class Replies(Rows):
    def __init__(self, session: Session, game: str) -> None:
        self._session, self._game = session, game

    def undelivered(self, thread: int | None = None) -> Sequence[Reply]:
        return self._session.exec(_undelivered(self._game, thread))

    def unseen(self) -> Sequence[Reply]:
        """Those that have been sent, and should appear."""
        return self._session.exec(_unseen(self._game))

    def backlog(self, site: str) -> Backlog:
        found = self._session.exec(_backlog(self._game, site))
        sendable = [reply for reply, is_thread_read in found if is_thread_read]
        return Backlog([reply for reply, _ in found], _next_in_line(sendable))

    def stranded_in(self, threads: Sequence[ThreadRow]) -> Sequence[Reply]:
        """Those for these threads that have not appeared, and that no moderator holds."""
        ids = {thread.id for thread in threads}
        return [reply for reply in self.undelivered() if reply.thread in ids and reply.state != Delivery.HELD]

    def has_copy(self, reply: Reply, thread: ThreadRow) -> bool:
        same = select(Reply).filter_by(
            game=self._game, last=reply.last, marker=reply.marker, thread=thread.id
        )
        return bool(self._session.exec(same.where(_IS_PUBLIC)))

    def ending_at(self, last: int, thread: int) -> Sequence[Reply]:
        """The posts whose last entry is this one, other than the status post."""
        return self._session.exec(_ending_at(self._game, last, thread))

    def waiting_parts_of(self, reply: Reply) -> Sequence[Reply]:
        same = select(Reply).filter_by(game=self._game, state=Delivery.WAITING, thread=reply.thread)
        same = same.filter_by(first=reply.first, last=reply.last, to_seat=reply.to_seat, status=reply.status)
        return self._session.exec(same)

    def count_sent_like(self, reply: Reply) -> int:
        """The private messages that its seat has had about the same entries."""
        alike = select(func.count()).select_from(Reply).filter_by(game=self._game, state=Delivery.DELIVERED)
        return self._session.exec(alike.filter_by(last=reply.last, to_seat=reply.to_seat)).one()

    def shown_at(self, seq: int) -> datetime | None:
        """When a post first showed this entry, by the forum's clock."""
        showing = (Reply.game == self._game, Reply.first <= seq, Reply.last >= seq, _IS_PUBLIC)
        return self._session.exec(select(func.min(Reply.posted_at)).where(*showing)).one()

    def claim(self, reply: Reply, now: datetime) -> bool:
        """Note that it is about to leave. False if it has changed since it was read."""
        return bool(self._session.exec(_claim(reply.id, reply.state, reply.sends, reply.text, now)))

    def is_claimed(self, reply: Reply) -> bool:
        """Whether it is still as `claim` left it."""
        return bool(self._session.exec(_claimed(reply.id, reply.sends + 1, reply.text)))

    def settle(self, reply: Reply, state: Delivery, now: datetime, *, is_refused: bool = False) -> None:
        """Note what became of a reply that was claimed. If it waits again, it does not count as sent."""
        sends = reply.sends + (state != Delivery.WAITING)
        text = "" if state == Delivery.DELIVERED else None
        self._session.exec(_settle(reply.id, state, now, sends, reply.refusals + is_refused, text))

    def hold(self, reply: Reply) -> None:
        waiting = update(Reply).filter_by(id=reply.id, state=Delivery.WAITING)
        self._session.exec(waiting.values(state=Delivery.HELD))


def _next_in_line(replies: Sequence[Reply]) -> list[Reply]:
    """The first for each place. One whose fate is unknown holds back the rest, to keep them in order."""
    firsts: dict[object, Reply] = {}
    for reply in sorted(replies, key=attrgetter("first", "id")):
        if reply.state in (Delivery.WAITING, Delivery.UNSURE):
            is_hopeless = reply.to_seat and reply.refusals >= _TRIES_IN_LINE
            firsts.setdefault(reply.id if is_hopeless else (reply.thread, reply.under, reply.to_seat), reply)
    ready = (reply for reply in firsts.values() if reply.state == Delivery.WAITING)
    return sorted(ready, key=lambda reply: (reply.refusals, reply.to_seat is not None))


@prepared
def _unseen(game: str) -> SelectOfScalar[Reply]:
    return select(Reply).where(Reply.game == game, col(Reply.state).in_(UNSEEN))


@prepared
def _undelivered(game: str, thread: int | None) -> SelectOfScalar[Reply]:
    wanted = select(Reply).where(Reply.game == game, col(Reply.state).in_(UNDELIVERED))
    return wanted if thread is None else wanted.filter_by(thread=thread)


@prepared
def _ending_at(game: str, last: int, thread: int) -> SelectOfScalar[Reply]:
    return select(Reply).filter_by(game=game, last=last, thread=thread).where(_IS_PUBLIC, ~col(Reply.status))


@prepared
def _backlog(game: str, site: str) -> Select[Reply, bool]:
    """Each reply, and whether the game still reads its thread."""
    found = select(Reply, (col(ThreadRow.site) == site) & col(ThreadRow.active)).join(ThreadRow)
    is_on_its_way = (col(Reply.state) == Delivery.ACCEPTED) & (col(Reply.sends) < COPIES_WORTH_TELLING)
    return found.where(Reply.game == game, col(Reply.state).in_(UNDELIVERED), ~is_on_its_way)


@prepared
def _claim(id: int, state: Delivery, sends: int, text: str, now: datetime) -> Update:
    """By its text too: `pbp forget` may have rewritten it, and SQLite gives out an id again."""
    same = update(Reply).filter_by(id=id, state=state, sends=sends, text=text)
    return same.values(state=Delivery.UNSURE, sent_at=now, sends=Reply.sends + 1).returning(col(Reply.id))


@prepared
def _claimed(id: int, sends: int, text: str) -> SelectOfScalar[int]:
    return select(Reply.id).filter_by(id=id, state=Delivery.UNSURE, sends=sends, text=text)


@prepared
def _settle(id: int, state: Delivery, now: datetime, sends: int, refusals: int, text: str | None) -> Update:
    claimed = update(Reply).filter_by(id=id, state=Delivery.UNSURE)
    settled = claimed.values(state=state, sent_at=now, sends=sends, refusals=refusals)
    return settled if text is None else settled.values(text=text)
