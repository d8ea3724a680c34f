"""How often each player posts."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median

from sqlmodel import col, select

from pbp.desk.standing import Standing
from pbp.store.tables import PostRow

WEEKS = 12
MOST_POSTS = 3_000  # of each thread


@dataclass(frozen=True)
class Pace:
    player: str
    weeks: list[int]  # posts in each, oldest first
    usual_gap: timedelta | None
    last: datetime


def paces(standing: Standing) -> list[Pace]:
    """Whoever has been silent longest comes first."""
    times = defaultdict(list)
    for thread in standing.threads:
        latest = select(PostRow.seat, PostRow.posted_at, PostRow.playable).where(PostRow.thread == thread.id)
        for seat, at, playable in standing.session.exec(
            latest.order_by(col(PostRow.position).desc()).limit(MOST_POSTS)
        ):
            if seat and playable:
                times[seat].append(min(at, standing.now))
    found = (
        pace_of(standing.log.name_of(seat), sorted(posts), standing.now) for seat, posts in times.items()
    )
    return sorted(found, key=lambda pace: pace.last)


def pace_of(player: str, posts: list[datetime], now: datetime) -> Pace:
    ages = [(now - at).days // 7 for at in posts]
    gaps = [(later - earlier).total_seconds() for earlier, later in pairwise(posts)]
    usual = timedelta(seconds=median(gaps)) if gaps else None
    return Pace(player, [ages.count(age) for age in reversed(range(WEEKS))], usual, posts[-1])
