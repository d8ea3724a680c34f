"""Looking up what a game has in the database besides its entries."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, tzinfo
from functools import cached_property

from sqlmodel import col, func, or_, select

from pbp.store.ledger import Ledger
from pbp.store.seats import seats_in
from pbp.store.tables import PostRow, Reply, Seat, Tally, ThreadRow
from pbp_engine.values.times import read_zone

_BATCH = 200


class GameReader:
    def __init__(self, ledger: Ledger) -> None:
        self.game, self._session = ledger.game, ledger.session
        self._ledger, self.url_of = ledger, ledger.url_of

    @cached_property
    def timezone(self) -> tzinfo:
        """The game's, as its rules were last recorded."""
        rules = self._ledger.last_rules()
        return read_zone(rules.options.get("timezone", "UTC").strip('"') if rules else "UTC")

    @cached_property
    def title(self) -> str:
        home = select(ThreadRow.title).filter_by(game=self.game.name, url=self.game.home_url)
        return self._session.exec(home).first() or self.game.name

    @cached_property
    def seats(self) -> Sequence[Seat]:
        return self._session.exec(seats_in(self.game.name))

    @cached_property
    def names(self) -> dict[int, str]:
        return {seat.number: seat.name for seat in self.seats}

    def name_of(self, seat: int) -> str:
        return self.names.get(seat, f"seat {seat}")

    def posts(self) -> Iterator[PostRow]:
        """In the order in which they were first seen, a batch at a time."""
        order = col(PostRow.id)
        ids = self._session.exec(select(order).join(ThreadRow).filter_by(game=self.game.name).order_by(order))
        for start in range(0, len(ids), _BATCH):
            batch = ids[start : start + _BATCH]
            yield from self._session.exec(select(PostRow).where(order.in_(batch)).order_by(order))

    def posts_with(self, *, id: str, url: str) -> Sequence[PostRow]:
        """Those that have either."""
        ours = select(PostRow).join(ThreadRow).where(ThreadRow.game == self.game.name)
        return self._session.exec(ours.where(or_(PostRow.forum_id == id, PostRow.url == url)))

    def posting_times(self, thread: ThreadRow, most: int) -> list[tuple[int, datetime]]:
        """The seat and time of each player's post among a thread's latest."""
        posts = select(PostRow.seat, PostRow.posted_at, PostRow.playable).filter_by(thread=thread.id)
        latest = self._session.exec(posts.order_by(col(PostRow.position).desc()).limit(most))
        return [(seat, at) for seat, at, playable in latest if seat and playable]

    def tallies(self) -> Sequence[Tally]:
        return self._session.exec(select(Tally).filter_by(game=self.game.name))

    def reply_counts(self) -> Counter[str]:
        """By `Delivery`."""
        counts = select(Reply.state, func.count()).filter_by(game=self.game.name).group_by(Reply.state)
        return Counter(dict(self._session.exec(counts)))
