"""Times as forums print them: in any order and several languages, and mostly without a zone."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

# English, German, French, Spanish, Portuguese, Italian and Dutch, by how the names begin.
_MONTHS = (
    "jan|jän|ene|gen",
    "feb|fév|fev",
    "mar|mär|mrz|maa|mrt",
    "apr|avr|abr",
    "may|mai|mag|mei",
    "jun|juin|giu",
    "jul|juil|lug",
    "aug|aoû|ago",
    "sep|set",
    "oct|okt|out|ott",
    "nov",
    "dec|dez|déc|dic",
)
_DAYS_AGO = ("today|heute|aujourd|hoy|hoje|oggi|vandaag", "yesterday|gestern|hier|ayer|ontem|ieri|gisteren")
_ISO = r"\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:?\d\d)"
_TIME = r"(?<![\d:+-])(\d\d?)(?:[:h](\d\d)(?::(\d\d))?|(?= ?[ap]\.?m\b))\s*(?:([ap])\.? ?m\b)?"
_NUMERIC_DATE = r"(\d{1,4})([-./])(\d\d?)\2(\d{1,4})"
_NAMED_DATE = (
    r"(?:(\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de )?)?([^\W\d]{3,})\.?[ ,-]+(?:de )?(?:(\d\d?)\D{1,4})?(\d{4})"
)
_OFFSET = r"\b(?:GMT|UTC|WEZ)(?: ?([+-]\d\d?(?:\.\d+)?)(?::(\d\d))?)?"
_QUARTER = timedelta(minutes=15)


@dataclass(frozen=True)
class Clock:
    """How a page tells the time."""

    now: datetime | None = None
    zone: tzinfo = UTC
    day_first: bool = False

    def read(self, text: str) -> datetime | None:
        """The first time in `text`, in UTC. None is better than a guess that lies in the future."""
        with suppress(ValueError, OverflowError):
            if iso := re.search(_ISO, text):
                return datetime.fromisoformat(iso[0]).astimezone(UTC)
            if re.fullmatch(r"\d{10}|\d{13}", text):
                return datetime.fromtimestamp(int(text[:10]), UTC)
            if (hour := _time_of_day(text)) is None:
                return None
            for day in self._days(text):
                moment = datetime.combine(day, hour, self.zone).astimezone(UTC)
                if not self.now or moment <= self.now + _QUARTER:
                    return moment
        return None

    def _days(self, text: str) -> list[date]:
        days = _dates(text, day_first=self.day_first)
        for ago, words in enumerate(_DAYS_AGO):
            if self.now and not days and re.search(rf"\b(?:{words})", text, re.IGNORECASE):
                return [self.now.astimezone(self.zone).date() - timedelta(days=ago)]
        return days


def set_clock(shown: str, now: datetime | None, zone: tzinfo | None, *, day_first: bool) -> Clock:
    """Learn the zone and the order of dates from the time that a page shows, and when it was served."""
    if iso := re.search(_ISO, shown):
        now, shown = now or Clock().read(iso[0]), shown.replace(iso[0], "")
    stated, hour = re.search(_OFFSET, shown), _time_of_day(re.sub(_OFFSET, "", shown))
    if not zone and stated:
        hours = float(stated[1] or 0)
        minutes = int(stated[2] or 0) * (-1 if hours < 0 else 1)
        zone = timezone(timedelta(hours=hours, minutes=minutes)) if abs(hours) < 15 else None
    if now and hour is not None:
        for order in (day_first, not day_first):
            for day in _dates(shown, day_first=order)[:1]:
                offset = round((datetime.combine(day, hour, UTC) - now) / _QUARTER) * _QUARTER
                if abs(offset) <= timedelta(hours=14):
                    return Clock(now, zone or timezone(offset), order)
    return Clock(now, zone or UTC, day_first)


def _time_of_day(text: str) -> time | None:
    found = re.search(_TIME, text, re.IGNORECASE)
    if not found:
        return time(12) if "noon" in text else time(0) if "midnight" in text else None
    hour = int(found[1]) % 12 + 12 * (found[4].lower() == "p") if found[4] else int(found[1])
    with suppress(ValueError):
        return time(hour, int(found[2] or 0), int(found[3] or 0))
    return None


def _dates(text: str, *, day_first: bool) -> list[date]:
    """What the first date in `text` may mean, the likeliest first."""
    readings: list[tuple[int, int, int]] = []
    if numeric := re.search(_NUMERIC_DATE, text):
        first, second, last = int(numeric[1]), int(numeric[3]), int(numeric[4])
        year = last + 2000 * (last < 100)
        readings = [(first, second, last)] if first > 31 else [(year, first, second), (year, second, first)]
        if day_first or numeric[2] == ".":
            readings.reverse()
    elif named := re.search(_NAMED_DATE, text):
        months = (number for number, names in enumerate(_MONTHS, 1) if re.match(names, named[2].lower()))
        readings = [(int(named[4]), month, int(named[3] or named[1] or 0)) for month in months]
    days = []
    for reading in readings:
        with suppress(ValueError):
            days.append(date(*reading))
    return days
