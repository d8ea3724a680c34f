"""Times that a clock stored before it was set back. Left alone, each would be waited for."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import col, update

from pbp.store.replies import UNDELIVERED
from pbp.store.tables import Arrival, ArrivalKind, Incident, Reply, Seat, ThreadRow
from pbp.store.transaction import Transaction

DRIFT = timedelta(seconds=5)  # by which a clock that is right may still step back
# Not audited_at: it may rightly lie ahead, and each read brings it back.
_THREAD_TIMES = ("read_at", "posted_at", "reread_at", "move_notice_at")


def set_back(db: Transaction, games: Collection[str], now: datetime) -> bool:
    """Bring these games' future times back to now. True if there were any."""

    def pull(table: Any, column: str, *conditions: Any) -> set[str]:
        ahead = update(table).where(getattr(table, column) > now + DRIFT, table.game.in_(games), *conditions)
        return {game for (game,) in db.exec(ahead.values({column: now}).returning(table.game))}

    touched = pull(Reply, "sent_at", col(Reply.state).in_(UNDELIVERED)) | pull(Arrival, "at")
    touched = touched.union(*(pull(ThreadRow, column) for column in _THREAD_TIMES))
    db.exec(update(Incident).where(col(Incident.since) > now + DRIFT).values(since=now))
    # What a seat has used of its rate would seem to reach further ahead, as after a flood.
    db.exec(update(Seat).where(col(Seat.game).in_(touched)).values(paid_until=None))
    for game in sorted(touched):
        db.arrivals.add(Arrival(game=game, kind=ArrivalKind.CLOCK_SET_BACK, at=now))
    return bool(touched)
