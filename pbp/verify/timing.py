"""When dice were asked for: was the reply late, and is the beacon of the right round?"""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta

from pbp.proofs.beacon import Chain
from pbp.verify.findings import Findings
from pbp.verify.results import ProvenRoll
from pbp.verify.shown_ledger import ShownLedger
from pbp.verify.transcripts import Place

LATE = timedelta(hours=1)
_HOUR, _QUARTER = 3600, 900


def check_times(
    ledger: ShownLedger,
    rolls: Sequence[ProvenRoll],
    asked: Mapping[str, Place],
    beacon: Chain,
    found: Findings,
) -> None:
    """`asked` has the post that made or announced each request."""
    timed: list[tuple[ProvenRoll, int, datetime]] = []
    for rolled in rolls:
        request, round = rolled.proof.request, rolled.proof.round
        if request in asked and (asked_at := asked[request].post.posted_at):
            _note_if_late(rolled, asked_at, found)
            timed += [(rolled, round, asked_at)] if round else []
        elif round and not (
            request in asked or request.startswith("post:") or ledger.lacks_between(0, rolled.drawn_at)
        ):
            _tell(found.fault, "beacon", rolled, f"rolls for {request}, which was not announced first")
        elif round:
            what = "has a beacon, but the pages do not say when it was asked for"
            _tell(found.skip, "beacon", rolled, what)
    offsets = {(beacon.round_for(asked_at) - round) * beacon.period for _, round, asked_at in timed}
    # Where a forum tells the time without its zone, a guest's reading of it is off for all posts alike.
    zoned = _is_a_zone(offsets) and not any(asked_at.second for *_, asked_at in timed)
    for rolled, round, asked_at in timed:
        if (due := beacon.round_for(asked_at)) != round:
            what = f"has the beacon of round {round}, but its request's time calls for {due}"
            excuse = ", unless the forum shows guests another time zone" * zoned
            _tell(found.skip if zoned else found.fault, "beacon", rolled, what + excuse)


def _is_a_zone(offsets: set[int]) -> bool:
    summer = max(offsets, default=0) - min(offsets, default=0)
    plausible = all(offset % _QUARTER == 0 and abs(offset) <= 14 * _HOUR for offset in offsets)
    return plausible and len(offsets) <= 2 and summer in (0, _HOUR)


def _note_if_late(rolled: ProvenRoll, asked_at: datetime, found: Findings) -> None:
    delay = (rolled.passage.reply.place.post.posted_at or asked_at) - asked_at
    if rolled.proof.request.startswith("post:") and not rolled.tag and delay > LATE:
        _tell(found.note, "late", rolled, f"came {delay.total_seconds() / _HOUR:,.1f} hours after its post")


def _tell(add: Callable[[str, str, Place, int], None], kind: str, rolled: ProvenRoll, what: str) -> None:
    passage = rolled.passage
    add(kind, f"Entry #{passage.seq} {what}.", passage.reply.place, passage.seq)
