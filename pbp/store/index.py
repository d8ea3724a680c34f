"""Flags and tallies of dice, kept up as entries are added, so that no page has to read a whole ledger."""

from collections import defaultdict, deque
from collections.abc import Iterator
from datetime import timedelta
from itertools import takewhile, zip_longest
from typing import Any, NamedTuple

from sqlmodel import col, select

from pbp.proofs import chain
from pbp.store.body import Extras, Source
from pbp.store.entries import body_of
from pbp.store.rollers import Roller
from pbp.store.session import Session
from pbp.store.statements import Select, prepared
from pbp.store.tables import Entry, Flag, Flagged, GameRow, PostRow, Tally
from pbp_engine.values.events import Draw, Event, EventKind

LATE_AFTER = timedelta(hours=1)
MOST_SIDES = 100  # of a die that is tallied
_LONGEST_ROUND = 200  # entries that are searched for the same roll
_NOTICES = {EventKind.EDIT: Flag.EDITED, EventKind.DELETE: Flag.DELETED}
_RESTART_ROUNDS = ("tale", "combat", "initiative")


class _Earlier(NamedTuple):
    seq: int
    kind: str
    round: int | None
    likeness: str | None


@prepared
def _latest_before(game: str, seq: int) -> Select[int, str, Any, Any]:
    earlier = select(Entry.seq, Entry.kind, Entry.round, Entry.likeness).filter_by(game=game)
    return earlier.where(Entry.seq < seq).order_by(col(Entry.seq).desc()).limit(_LONGEST_ROUND)


def likeness(event: Event) -> str | None:
    """Equal for the same roll asked twice. A secret matches no open one: the flag would give it away."""
    if not (event.draw and event.round):
        return None
    rolls = [roll.expression for roll in event.draw.rolls]
    return chain.digest({"roll": [event.seat, event.name, event.character, event.hidden, rolls]})[:16]


class Index:
    """For one transaction. It remembers what it has read, since a query for each entry would be slow."""

    def __init__(self, session: Session, game: GameRow) -> None:
        self._session, self._game = session, game
        self._recent: deque[_Earlier] | None = None  # newest first

    def add(self, entry: Entry, event: Event, extras: Extras, post: PostRow | None) -> None:
        for seq, flag in set(self._flags(entry, event, extras, post)):
            if seq == entry.seq or not self._session.get(Flagged, (entry.game, flag, seq)):
                self._session.add(Flagged(game=entry.game, flag=flag, seq=seq))
        if self._recent is not None:
            self._recent.appendleft(_Earlier(entry.seq, entry.kind, entry.round, entry.likeness))
        # Players see the charts, so secret dice count only once they are revealed.
        if event.draw and not event.hidden:
            self._count_dice(entry, event, event.draw)
        for revealed in (self._session.get_one(Entry, (entry.game, seq)) for seq in event.reveals):
            if draw := body_of(revealed).draw:
                self._tally(revealed.seat or 0, list(zip(draw.sides, draw.faces, strict=True)))

    def _count_dice(self, entry: Entry, event: Event, draw: Draw) -> None:
        """They are the dice of whoever typed the command. If nobody did, each is its roller's."""
        dice = defaultdict(list)
        for seat, sides, face in zip_longest(event.throwers, draw.sides, draw.faces):
            dice[event.seat or seat or 0].append((sides, face))
        for seat, thrown in dice.items():
            self._tally(seat, thrown)
        seats = [] if event.seat else list(dict.fromkeys(filter(None, (event.player, *dice))))
        for seat in seats:
            self._session.add(Roller(game=entry.game, seat=seat, seq=entry.seq, leads=seat == seats[0]))

    def _flags(
        self, entry: Entry, event: Event, extras: Extras, post: PostRow | None
    ) -> Iterator[tuple[int, Flag]]:
        asked = event.tag is not None
        if flag := _NOTICES.get(event.kind):
            yield from ((seq, flag) for seq in (entry.seq, *(extras.concerns or ())))
        if extras.source in (Source.ADDED, Source.MERGED):
            yield entry.seq, Flag.ADDED
        elif asked and post and (post.late or entry.at - post.posted_at > LATE_AFTER):
            yield entry.seq, Flag.LATE
        if event.hidden or event.reveals:
            yield entry.seq, Flag.SECRET
        if event.undoes:
            since = select(Entry).where(Entry.game == entry.game, Entry.seq > event.undoes)
            set_off = [
                other.seq for other in self._session.exec(since) if body_of(other).cause == event.undoes
            ]
            yield from ((seq, Flag.UNDONE) for seq in (entry.seq, event.undoes, *set_off))
        if asked and entry.likeness and (twins := self._same_rolls(entry)):
            # Several twins have flagged each other already.
            yield from ((seq, Flag.REPEATED) for seq in (entry.seq, *(twins if len(twins) == 1 else ())))

    def _same_rolls(self, entry: Entry) -> list[int]:
        if self._recent is None:
            rows = self._session.exec(_latest_before(entry.game, entry.seq))
            self._recent = deque(map(_Earlier._make, rows), _LONGEST_ROUND)
        this_round = takewhile(
            lambda other: other.round in (entry.round, None) and other.kind not in _RESTART_ROUNDS,
            (other for other in self._recent if other.kind not in _NOTICES),  # those may be of any round
        )
        return [other.seq for other in this_round if other.likeness == entry.likeness]

    def _tally(self, seat: int, dice: list[tuple[int, int]]) -> None:
        """Each die is its sides and its face."""
        for sides in {sides for sides, _ in dice if 1 < sides <= MOST_SIDES}:
            if not (tally := self._session.get(Tally, (self._game.name, seat, sides))):
                tally = Tally(game=self._game.name, seat=seat, sides=sides, counts=[0] * sides)
                self._session.add(tally)
            faces = [face for size, face in dice if size == sides]
            tally.counts = [count + faces.count(face) for face, count in enumerate(tally.counts, 1)]
