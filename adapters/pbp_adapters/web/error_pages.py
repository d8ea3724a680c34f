"""Why a page is not the one that was asked for: by its structure if possible, else by its words."""

import re
from datetime import timedelta

from pbp_adapters.errors import ForumError, TooFast
from pbp_adapters.web.error_meanings import BY_STATUS, ENGLISH, MEANINGS
from pbp_adapters.web.profile import Profile
from pbp_adapters.web.webpage import WebPage

_DEFAULT_WAIT = 15


def diagnose(page: WebPage, profile: Profile, otherwise: str = "") -> ForumError | None:
    """The error that this page stands for. `otherwise` is the meaning of a message that nothing explains."""
    by_structure = (meaning for meaning, selector in profile.trouble.items() if selector.finds(page.root))
    by_words = (
        meaning for meaning, words in ENGLISH.items() if re.search(words, page.message, re.IGNORECASE)
    )
    meaning = next(by_structure, "") or next(by_words, "") or BY_STATUS.get(page.status)
    if not meaning and (page.message or page.status >= 400):
        meaning = otherwise
    return error_for(meaning, page) if meaning else None


def error_for(meaning: str, page: WebPage) -> ForumError:
    kind, advice = MEANINGS[meaning]
    if kind is TooFast:
        return TooFast(advice + quoted(page), timedelta(seconds=_seconds_to_wait(page.message)))
    return kind(advice + quoted(page))


def quoted(page: WebPage) -> str:
    """The forum's own words, to end an error with."""
    words = "".join(filter(str.isprintable, page.message))
    if len(words) > 200:
        words = words[:200].rpartition(" ")[0] + "…"
    return f" It says: “{words}”" if words else ""


def _seconds_to_wait(message: str) -> int:
    """The last figure, and a second more, since some forums start the clock again at each refusal."""
    figures = re.findall(r"\b(\d{1,4})\b( min)?", message, re.IGNORECASE)
    return int(figures[-1][0]) * (60 if figures[-1][1] else 1) + 1 if figures else _DEFAULT_WAIT
