"""The dates and times of day in a text, in any order and several languages."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import lru_cache

# English, German, French, Spanish, Portuguese, Italian, Dutch, Scandinavian and Russian, by how they begin.
_MONTHS = (
    "jan|jän|ene|gen|янв",
    "feb|fév|fev|фев",
    "mar(?!r)|mär|mrz|maa|mrt|мар",
    "apr|avr|abr|апр",
    "may|mai|mag|mei|maj|ма[йя]",
    "jun|juin|giu|июн",
    "jul|juil|lug|июл",
    "aug|aoû|ago|авг",
    "sep|set|сен",
    "oct|okt|out|ott|окт",
    "nov|ноя",
    "dec|dez|déc|dic|des|дек",
)
_DAYS_AGO = (
    "today|heute|aujourd|hoy|hoje|oggi|vandaag|i ?dag|сегодня",
    "yesterday|gestern|hier|ayer|ontem|ieri|gisteren|i ?går|вчера",
)
# What stands for "am" and for "pm" in forums' translations.
_HALVES = (
    r"a\.? ?m|vormittags?|vorm|fm|ap|dop(?:oledne)?|öö|π\.?μ|дп|до полудня|ص|上午|午前|오전",
    r"p\.? ?m|nachmittags?|nachm|em|ip|odp(?:oledne)?|ös|μ\.?μ|пп|после полудня|م|下午|晚上|午後|오후",
)
_HALF = "|".join(_HALVES)
ISO = r"\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:?\d\d)"
_TIME = (
    r"(?:(?P<before>[上下]午|晚上|午[前後]|오[전후]) ?)?(?<![\d:+-])(?P<hour>\d\d?)"
    r"(?:(?:[:h]|\.(?=\d\d ?[ap]m\b))(?P<minute>\d\d)(?::(?P<second>\d\d))?|(?= ?[ap]\.?m\b))"
    rf"\s*(?:(?P<after>{_HALF})\b)?"
)
_NUMERIC_DATE = r"(?<!\d)(\d{1,4})([-./])(\d\d?)\2(\d{1,4})"
_EASTERN_DATE = r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?)"
_NAMED_DATE = (
    r"(?:(?<!\d)(\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de )?)?(?<![^\W\d])([^\W\d]{3,}+)\.?[ ,-]+(?:de )?"
    r"(?:(\d\d?)\D{1,4}['’]?)?(\d{4}|(?<=['’])\d\d)"
)


def exact_time(text: str) -> datetime | None:
    """A time that needs no zone: in ISO 8601, or in seconds or milliseconds since 1970."""
    with suppress(ValueError, OverflowError):
        if iso := re.search(ISO, text):
            return datetime.fromisoformat(iso[0]).astimezone(UTC)
        if re.fullmatch(r"\d{10}|\d{13}", text):
            return datetime.fromtimestamp(int(text[:10]), UTC)
    return None


@lru_cache
def time_of_day(text: str) -> time | None:
    # A name before the date may look like a time too.
    day = re.search(_NUMERIC_DATE, text) or re.search(_NAMED_DATE, text)
    found = re.search(_TIME, text[day.end() if day else 0 :], re.I) or re.search(_TIME, text, re.I)
    if not found:
        return time(12) if "noon" in text else time(0) if "midnight" in text else None
    hour = int(found["hour"])
    if hour <= 12 and (half := found["before"] or found["after"]):
        hour = hour % 12 + 12 * bool(re.fullmatch(_HALVES[1], half, re.I))
    with suppress(ValueError):
        return time(hour, int(found["minute"] or 0), int(found["second"] or 0))
    return None


def days_ago(text: str) -> int | None:
    return next((ago for ago, words in enumerate(_DAYS_AGO) if re.search(rf"(?i)\b(?:{words})", text)), None)


def dates(text: str) -> dict[bool, date]:
    """What the first date in `text` means if days come first (True), and if months do (False)."""
    if numeric := re.search(_NUMERIC_DATE, re.sub(_EASTERN_DATE, r"\1-\2-\3", text)):
        return _numeric(numeric)
    for named in re.finditer(_NAMED_DATE, text):
        for month, names in enumerate(_MONTHS, 1):
            if re.match(names, named[2].lower()):
                with suppress(ValueError):
                    day = date(_year(named[4]), month, int(named[3] or named[1] or 0))
                    return {True: day, False: day}
    return {}


def proven_order(text: str) -> bool | None:
    """Whether days come first, if some date in `text` can be read only one way and none contradicts it."""
    readings = map(_numeric, re.finditer(_NUMERIC_DATE, text))
    orders = {order for reading in readings if len(reading) == 1 for order in reading}
    return orders.pop() if len(orders) == 1 else None


def separator(text: str) -> str:
    numeric = re.search(_NUMERIC_DATE, text)
    return numeric[2] if numeric else ""


def _numeric(found: re.Match[str]) -> dict[bool, date]:
    first, second, last = int(found[1]), int(found[3]), int(found[4])
    year = _year(found[4])
    days = {}
    for day_first, (month, day) in ((True, (second, first)), (False, (first, second))):
        with suppress(ValueError):
            days[day_first] = date(first, second, last) if first > 31 else date(year, month, day)
    return days


def _year(digits: str) -> int:
    return int(digits) + 2000 * (int(digits) < 100)
