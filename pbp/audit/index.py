"""Flags and tallies of dice, kept up as entries are added, so that no page has to read a whole ledger."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from itertools import takewhile

from sqlmodel import Session, col, select

from pbp.store.tables import Entry, Flag, Flagged, PostRow, Tally
from pbp_engine.play import Event

LATE_AFTER = timedelta(hours=1)
MOST_SIDES = 100  # of a die that is tallied
_LONGEST_ROUND = 200  # entries that are searched for the same roll
_NOTICES = {"edit": Flag.EDITED, "delete": Flag.DELETED}
_RESTART_ROUNDS = ("tale", "combat", "initiative")


def index(session: Session, entry: Entry, event: Event, post: PostRow | None) -> None:
    for seq, flag in set(_flags(session, entry, event, post)):
        if seq == entry.seq or not session.get(Flagged, (entry.game, flag, seq)):
            session.add(Flagged(game=entry.game, flag=flag, seq=seq))
    # Players see the charts, so secret dice count only once they are revealed.
    for shown in (entry, *(session.get_one(Entry, (entry.game, seq)) for seq in event.reveals)):
        if not shown.hidden:
            _tally(session, shown)


def _flags(session: Session, entry: Entry, event: Event, post: PostRow | None) -> Iterator[tuple[int, Flag]]:
    asked = event.tag is not None
    if flag := _NOTICES.get(entry.kind):
        yield from ((seq, flag) for seq in (entry.seq, *entry.body.get("concerns", ())))
    if "added" in entry.body.get("flags", ()):
        yield entry.seq, Flag.ADDED
    elif asked and post and (entry.at - post.posted_at > LATE_AFTER or _slipped_in(session, post)):
        yield entry.seq, Flag.LATE
    if event.hidden or event.reveals:
        yield entry.seq, Flag.SECRET
    if event.undoes:
        since = session.exec(select(Entry).where(Entry.game == entry.game, Entry.seq > event.undoes))
        set_off = [other.seq for other in since if other.body.get("cause") == event.undoes]
        yield from ((seq, Flag.UNDONE) for seq in (entry.seq, event.undoes, *set_off))
    if asked and event.draw and entry.round and (twins := _same_rolls(session, entry)):
        yield from ((seq, Flag.REPEATED) for seq in (entry.seq, *twins))


def _slipped_in(session: Session, post: PostRow) -> bool:
    """Did it appear among posts that had been read already, as when a moderator lets it through?"""
    before = select(PostRow.id).where(
        PostRow.thread == post.thread, PostRow.position == post.position, PostRow.id < post.id
    )
    return session.exec(before).first() is not None


def _same_rolls(session: Session, entry: Entry) -> list[int]:
    earlier = select(Entry.seq, Entry.kind, Entry.round, Entry.seat).where(
        Entry.game == entry.game, col(Entry.seq).between(entry.seq - _LONGEST_ROUND, entry.seq - 1)
    )
    this_round = takewhile(
        lambda row: row[2] == entry.round and row[1] not in _RESTART_ROUNDS,
        session.exec(earlier.order_by(col(Entry.seq).desc())).all(),
    )
    own = [seq for seq, _, _, seat in this_round if seat == entry.seat]
    others = (
        session.exec(select(Entry).where(Entry.game == entry.game, col(Entry.seq).in_(own))) if own else ()
    )
    return [other.seq for other in others if _request(other) == _request(entry)]


def _request(entry: Entry) -> tuple[object, ...]:
    """A secret roll never matches an open one: the flag would give it away."""
    rolls = [roll["expression"] for draw in entry.body.get("draws", ()) for roll in draw["rolls"]]
    return entry.kind, entry.character, entry.body.get("hidden"), rolls


def _tally(session: Session, entry: Entry) -> None:
    thrown: dict[int, list[int]] = defaultdict(list)
    for draw in entry.body.get("draws", ()):
        for sides, face in zip(draw["sides"], draw["faces"], strict=True):
            if 1 < sides <= MOST_SIDES:
                thrown[sides].append(face)
    for sides, faces in thrown.items():
        seat = entry.seat or 0
        tally = session.get(Tally, (entry.game, seat, sides))
        tally = tally or Tally(game=entry.game, seat=seat, sides=sides, counts=[0] * sides)
        tally.counts = [count + faces.count(face) for face, count in enumerate(tally.counts, 1)]
        session.add(tally)
