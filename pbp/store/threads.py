"""The threads that games are played in, and their posts as last seen."""

from collections.abc import Container, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlmodel import col, func, select, update

from pbp.store.row import Row
from pbp.store.rows import Rows
from pbp.store.session import Session
from pbp.store.statements import Select, SelectOfScalar, Several, prepared
from pbp.store.tables import Entry, PostRow, Seat, ThreadRow
from pbp_adapters.posts import Post, Thread

_IDS_A_QUERY = 256


class Seen(NamedTuple):
    """As much of a `PostRow` as tells whether its post has changed."""

    position: int
    seat: int | None
    missed: int
    text: str
    html: str


class Threads(Rows):
    def __getitem__(self, id: int) -> ThreadRow:
        return self._session.get_one(ThreadRow, id)

    def address(self, id: int) -> Thread:
        return Thread(*self._session.exec(_address(id)).one())

    def active(self, game: str) -> Sequence[ThreadRow]:
        return self._session.exec(_active(game))

    def games_in(self, site: str, thread: str) -> set[str]:
        joined = select(ThreadRow.game).filter_by(site=site, forum_id=thread, active=True)
        return set(self._session.exec(joined))

    def join(self, game: str, site: str, thread: Thread, now: datetime) -> ThreadRow:
        """The game reads this thread from now on, for the first time or again."""
        place: dict[str, Any] = {"game": game, "site": site, "forum_id": thread.id}
        row = self._session.exec(select(ThreadRow).filter_by(**place)).first()
        row = row or ThreadRow(**place, read_at=now, posted_at=now, audited_at=now, reread_at=now)
        row.url, row.active, row.move_notice = thread.url, True, None
        self._session.add(row)
        self._session.flush()
        return row

    def follow_new_address(self, game: str, site: str, thread: Thread, first: Post) -> None:
        """A forum that has only changed its address keeps its threads and its people."""
        elsewhere = (
            select(ThreadRow.site)
            .join(PostRow)
            .where(ThreadRow.game == game, ThreadRow.forum_id == thread.id, ThreadRow.active)
            .where(ThreadRow.site != site, PostRow.forum_id == first.id, PostRow.text == first.text)
            .where(PostRow.author == first.author, PostRow.posted_at == first.posted_at)
        )
        if former := self._session.exec(elsewhere).first():
            for table in (ThreadRow, Seat):
                self._session.exec(update(table).filter_by(game=game, site=former).values(site=site))

    def awaiting_move_notice(self, site: str) -> Sequence[ThreadRow]:
        return self._session.exec(_awaiting_move_notice(site))

    def with_stale_status(self, game: str) -> Sequence[tuple[ThreadRow, PostRow]]:
        """Each thread whose status post waits for an edit, with that post."""
        return self._session.exec(_with_stale_status(game))

    def games_unread_since(self, moment: datetime) -> set[str]:
        behind = select(ThreadRow.game).where(ThreadRow.active, ThreadRow.read_at < moment)
        return set(self._session.exec(behind))


class Posts(Rows):
    """The posts of one thread. Their ids here are the forum's."""

    def __init__(self, session: Session, thread: ThreadRow) -> None:
        self._session, self._thread = session, thread

    @property
    def _is_here(self) -> bool:
        return PostRow.thread == self._thread.id

    def add(self, row: Row) -> None:
        """It gets its id at once."""
        self._session.add(row)
        self._session.flush()

    def known(self, ids: Sequence[str]) -> dict[str, PostRow]:
        return {row.forum_id: row for row in self._among([self._thread.id], ids)}

    def seen(self, ids: Sequence[str]) -> dict[str, Seen]:
        """Far quicker than `known`, for a page on which little has changed."""
        found = [self._session.exec(_seen(self._thread.id, batch)) for batch in _batches(ids)]
        return {values[0]: Seen._make(values[1:]) for batch in found for values in batch}

    def known_elsewhere(self, ids: Sequence[str]) -> dict[str, PostRow]:
        """Those that were seen in another of the game's threads."""
        thread = self._thread
        threads = self._session.exec(_other_threads(thread.game, thread.site, thread.id)) if ids else ()
        return {row.forum_id: row for row in self._among(threads, ids)} if threads else {}

    def between(self, after: int | None, before: int | None, *, but: Container[str] = ()) -> list[PostRow]:
        """Those between two positions that are not deleted. None leaves that end open."""
        ids = [id for id in self._session.exec(_between(self._thread.id, after, before)) if id not in but]
        return sorted(self.known(ids).values(), key=lambda row: (row.position, row.id))

    def position(self, id: str | None) -> int | None:
        return self._session.exec(_position(self._thread.id, id)).first()

    def place(self, post: PostRow) -> tuple[int, int]:
        """Sorts the posts of all of a game's threads: as they were found, but a late one where it stands."""
        if not post.late:
            return post.id, post.id
        first_there = select(func.min(PostRow.id)).where(self._is_here, PostRow.position == post.position)
        return self._session.exec(first_there).one(), post.id

    def count(self) -> int:
        """Of those that are not deleted."""
        return self._session.exec(_count(self._thread.id)).one()

    def last_position(self) -> int:
        return self._session.exec(_last_position(self._thread.id)).one() or 0

    def end_after(self, moment: datetime) -> bool:
        """Whether the last post is later than this, by the forum's clock."""
        times = select(PostRow.posted_at).where(self._is_here).order_by(col(PostRow.position).desc())
        return (self._session.exec(times.limit(1)).first() or moment) > moment

    def position_played_by(self, seq: int) -> int | None:
        """Of the furthest post that was played up to this entry."""
        played = select(func.max(PostRow.position)).join(Entry).where(self._is_here)
        return self._session.exec(played.where(Entry.game == self._thread.game, Entry.seq <= seq)).one()

    def _among(self, threads: Sequence[int], ids: Sequence[str]) -> Iterator[PostRow]:
        for batch in _batches(ids):
            yield from self._session.exec(_among(Several(threads), batch))


def _batches(ids: Sequence[str]) -> Iterator[Several]:
    return (Several(ids[start : start + _IDS_A_QUERY]) for start in range(0, len(ids), _IDS_A_QUERY))


@prepared
def _address(id: int) -> Select[str, str]:
    return select(ThreadRow.forum_id, ThreadRow.url).filter_by(id=id)


@prepared
def _active(game: str) -> SelectOfScalar[ThreadRow]:
    return select(ThreadRow).filter_by(game=game, active=True)


@prepared
def _awaiting_move_notice(site: str) -> SelectOfScalar[ThreadRow]:
    return select(ThreadRow).where(col(ThreadRow.move_notice).is_not(None), ThreadRow.site == site)


@prepared
def _with_stale_status(game: str) -> Select[ThreadRow, PostRow]:
    return (
        select(ThreadRow, PostRow)
        .where(ThreadRow.game == game, ThreadRow.active, ThreadRow.status_text != "")
        .where(PostRow.thread == ThreadRow.id, PostRow.forum_id == ThreadRow.status_post)
    )


@prepared
def _other_threads(game: str, site: str, thread: int) -> SelectOfScalar[int]:
    return select(ThreadRow.id).filter_by(game=game, site=site).where(ThreadRow.id != thread)


@prepared
def _among(threads: Several, ids: Several) -> SelectOfScalar[PostRow]:
    return select(PostRow).where(col(PostRow.thread).in_(threads), col(PostRow.forum_id).in_(ids))


@prepared
def _seen(thread: int, ids: Several) -> Select[*tuple[Any, ...]]:
    wanted: Select[*tuple[Any, ...]] = Select(
        *(getattr(PostRow, name) for name in ("forum_id", *Seen._fields))
    )
    return wanted.where(PostRow.thread == thread, col(PostRow.forum_id).in_(ids))


@prepared
def _between(thread: int, after: int | None, before: int | None) -> SelectOfScalar[str]:
    within = select(PostRow.forum_id).where(PostRow.thread == thread, ~col(PostRow.deleted))
    if after is not None:
        within = within.where(PostRow.position > after)
    return within if before is None else within.where(PostRow.position < before)


@prepared
def _position(thread: int, id: str | None) -> SelectOfScalar[int]:
    return select(PostRow.position).filter_by(thread=thread, forum_id=id)


@prepared
def _last_position(thread: int) -> SelectOfScalar[int]:
    return select(func.max(PostRow.position)).where(PostRow.thread == thread)


@prepared
def _count(thread: int) -> SelectOfScalar[int]:
    return select(func.count()).where(PostRow.thread == thread, ~col(PostRow.deleted))
