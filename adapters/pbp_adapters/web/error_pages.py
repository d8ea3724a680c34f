"""Why a page is not the one that was asked for: by its structure if possible, else by its words."""

import re
from collections import Counter
from datetime import timedelta

from pbp_adapters import errors
from pbp_adapters.web.addresses import parse_address
from pbp_adapters.web.selector import Selector, text_of
from pbp_adapters.web.webpage import WebPage

# What an error page can mean. These are the keys of a profile's `[trouble]` table.
MEANINGS: dict[str, tuple[type[errors.ForumError], str]] = {
    "locked": (errors.ThreadLocked, "The thread is locked. Ask a moderator to open it."),
    "too_fast": (errors.TooFast, "The forum asks the bot to slow down."),
    "too_long": (errors.TooLong, "The post is too long for this forum. Lower max_length in the config."),
    "blocked": (errors.Blocked, "The forum blocks this account or wants proof of a person. Ask its staff."),
    "not_found": (errors.NotFound, "The forum has no such thread, or hides it. Check the address."),
    "not_allowed": (errors.NotAllowed, "The forum does not allow this. Ask its staff for the permission."),
    "closed": (errors.Unreachable, "The forum is closed for now."),
    "rejected": (errors.Rejected, "The forum turned this down."),
}

_ENGLISH = {
    "locked": r"(?:topic|thread)\b[^.]{0,60}\b(?:locked|closed)",
    "too_fast": r"so soon|too (?:quickly|fast|soon)|wait (?:at least )?\d+|seconds between",
    "too_long": r"too long|maximum (?:allowed )?length|(?:no more than|at most) [\d,]+ char",
    "not_allowed": r"not authori[sz]ed|not have (?:the )?(?:required )?permission|not (?:allowed|permitted)"
    r"|^(?=.*(?:private|direct) messag).*(?:disabled|turned off)",
    "blocked": r"\bbanned\b|captcha|image verification|confirmation code",
    "not_found": r"not exist|not be found|no thread specified|invalid thread",
    "closed": r"maintenance|currently (?:unavailable|closed|offline)",
}
_BY_STATUS = {401: "not_allowed", 403: "not_allowed", 404: "not_found", 410: "not_found"}
_DEFAULT_WAIT = 15
_LINKS, _TIMES = Selector("a @href"), Selector("time, abbr.DateTime")
_SEVERAL = 3


class OnlyStubs(errors.Unreadable):
    """The page has places for posts, but only notices, or what is left of deleted ones, in them."""


def why_empty(page: WebPage) -> errors.ForumError:
    """Of a page on which no post was found."""
    if error := diagnose(page):
        return error
    if not page.is_whole:
        return errors.CutShort("The page is cut short, and holds no posts.")
    name = page.profile.name
    if not page.posts and not page.message and _lists_threads(page):
        return errors.Unreadable(
            f"This {name} page holds no posts, but a list of threads or forums. Click a thread's title."
        )
    # Many skins have a form to log in on every page, so it counts only where nothing is dated.
    if page.is_guests and page.profile.login.form.finds(page.root) and not (page.posts or _has_times(page)):
        return errors.NotAllowed(
            "The forum shows a guest no posts here, only a form to log in." + quoted(page)
        )
    advice = " If it is a thread, its skin needs selectors of its own: see docs/profiles.md."
    kind = OnlyStubs if page.posts else errors.Unreadable
    return kind(f"This {name} page holds no posts." + (quoted(page) or advice))


def diagnose(page: WebPage, otherwise: str = "") -> errors.ForumError | None:
    """The error that this page stands for. `otherwise` is the meaning of a message that nothing explains."""
    by_structure = (key for key, selector in page.profile.trouble.items() if selector.finds(page.root))
    by_words = (key for key, words in _ENGLISH.items() if re.search(words, page.message, re.IGNORECASE))
    meaning = next(by_structure, "") or next(by_words, "") or _BY_STATUS.get(page.status)
    if not meaning and (page.message or page.status >= 400):
        meaning = otherwise
    if not meaning:
        return None
    kind, advice = MEANINGS[meaning]
    if kind is errors.TooFast:
        return errors.TooFast(advice + quoted(page), timedelta(seconds=_seconds_to_wait(page.message)))
    return kind(advice + quoted(page))


def quoted(page: WebPage) -> str:
    """The forum's own words, to end an error with."""
    words = "".join(filter(str.isprintable, page.message))
    if len(words) > 200:
        words = words[:200].rpartition(" ")[0] + "…"
    return f" It says: “{words}”" if words else ""


def _lists_threads(page: WebPage) -> bool:
    """A thread's page may list others too, but links to itself far more often than to any of them."""
    found = (parse_address(f"http://forum/{link}", page.profile) for link in _LINKS.every_value(page.root))
    links = Counter(address.thread for address in found if address)
    if parse_address(f"http://forum/{page.selectors.own_address.value(page.root)}", page.profile):
        return False
    return len(links) >= _SEVERAL and max(links.values()) * 2 < links.total()


def _has_times(page: WebPage) -> bool:
    printed = re.findall(r"\b\d\d?:\d\d\b", text_of(page.root, " "))
    return len(printed) + len(_TIMES.elements(page.root)) > _SEVERAL


def _seconds_to_wait(message: str) -> int:
    """The last figure, and a second more, since some forums start the clock again at each refusal."""
    figures = re.findall(r"\b(\d{1,4})\b( min)?", message, re.IGNORECASE)
    return int(figures[-1][0]) * (60 if figures[-1][1] else 1) + 1 if figures else _DEFAULT_WAIT
