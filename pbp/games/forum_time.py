"""Time is the forum's: a host's clock that is ahead of it, or behind, must bring no deadline forward."""

from datetime import datetime, timedelta

from pbp_adapters.forum import Forum

_HARMLESS = timedelta(minutes=5)
_CLOCK_IS_AHEAD = (
    "this computer's clock is more than 5 minutes ahead of the forum's, so deadlines wait for the forum's. "
    "Set the clock right. If it is right, tell the forum's staff."
)
_CLOCK_IS_BEHIND = (
    "this computer's clock is more than 5 minutes behind the forum's, so deadlines will fall late. "
    "Set the clock right. If it is right, tell the forum's staff."
)


def precision_of(shown: datetime) -> timedelta:
    """A forum may show only the second, or only the minute."""
    return timedelta(seconds=0 if shown.microsecond else 1 if shown.second else 60)


def clock_lead(forum: Forum, now: datetime) -> timedelta:
    """By how much the host's clock is ahead, if that matters. Ask just after a request."""
    lead = now - (forum.served_at() or now)
    return lead if lead > _HARMLESS else timedelta()


def earlier_time(forum: Forum, now: datetime) -> datetime:
    """By when all that has been read had happened. Given a later time, newer posts could overtake it."""
    return now - clock_lead(forum, now)


def later_time(forum: Forum, now: datetime) -> datetime:
    """What new deadlines run from. Set by a slow clock, they would fall as soon as it was put right."""
    served_at = forum.served_at()
    return served_at if served_at and served_at - now > _HARMLESS else now


def clock_fault(forum: Forum, now: datetime, lead: timedelta) -> str | None:
    if lead:
        return _CLOCK_IS_AHEAD
    return _CLOCK_IS_BEHIND if later_time(forum, now) > now else None
