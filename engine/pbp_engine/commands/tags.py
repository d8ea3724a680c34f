"""Finding tags in a post's own words. Which of them are commands and which are prose is decided later."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection
from functools import cache

from pbp_engine.commands.posting import Tag
from pbp_engine.values.text import FULL_WIDTH, INVISIBLE, JOINERS, clean, defuse

__all__ = ["FORMS", "defuse", "find_tags"]

# Every repeat here is possessive and stops at the next opening, which keeps the search linear.
_OPENINGS = {
    "[roll]": r"\[ ?roll(?=[\]=\s])",
    "[dice]": r"\[ ?dice(?=[\]=\s])",
    "[[": r"\[\[(?!\[)",
    "!": r"^[^\S\n]*+!(?=\w)",
    "/": r"^[^\S\n]*+/(?=r(?:oll?)?(?:[\s\d]|$))",
}
FORMS = tuple(_OPENINGS)

_INSIDE = r"((?:[^\[\]\n]++|\n(?![^\S\n]*+[!/])|\[[^\[\]\n]*+\])*+)"
_TO_DOUBLE_BRACKET = re.compile(_INSIDE + r"\]\]")
_TO_BRACKET = re.compile(_INSIDE + r"\]")
_REST_OF_OPENING = re.compile(r" *+(?:=((?:[^\[\]\n]++|\[[^\[\]\n]*+\])*+))?\]")
_CLOSING = re.compile(r"\[ ?/ ?(?:roll|dice) ?\]", re.IGNORECASE)
_ROLL_VERB = re.compile(r"^[!/]?r(?:oll)?(?: |$|(?=\d*d\d))", re.IGNORECASE)

_NOISE = re.compile(rf"[{INVISIBLE}{JOINERS}\\＼]+")
_ALIKE = FULL_WIDTH | str.maketrans("\r\x0b\x0c\x85\u2028\u2029\xa0\u3000", "\n\n\n\n\n\n  ")


def find_tags(text: str, forms: Collection[str] = FORMS) -> list[Tag]:
    """Every candidate in these forms, in the order written."""
    enabled = tuple(form for form in FORMS if form in forms)
    if not enabled:
        return []
    post = _Post(text, _openings(enabled))
    tags = []
    opening = post.openings.search(post.bare)
    while opening:
        tag, end = post.read(opening, enabled[(opening.lastindex or 1) - 1])
        if tag.command:
            tags.append(tag)
        opening = post.openings.search(post.bare, end)
    return tags


@cache
def _openings(forms: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(f"({_OPENINGS[form]})" for form in forms), re.IGNORECASE | re.MULTILINE)


class _Post:
    """A text, searched without its backslashes and invisible characters, and quoted with them."""

    def __init__(self, text: str, openings: re.Pattern[str]) -> None:
        self.openings = openings
        self.bare = _NOISE.sub("", text).translate(_ALIKE)
        self._text = text
        self._gaps: list[int] = []
        self._removed = [0]
        for noise in _NOISE.finditer(text):
            self._gaps.append(noise.start() - self._removed[-1])
            self._removed.append(self._removed[-1] + len(noise[0]))

    def read(self, opening: re.Match[str], form: str) -> tuple[Tag, int]:
        """The tag that begins here, and where it ends."""
        start, inside = opening.span()
        following = self.openings.search(self.bare, inside)
        limit = following.start() if following else len(self.bare)
        label = ""
        closed: tuple[int, int] | None = None  # where the command ends, and where the tag does
        as_command: Callable[[str], str] = _spelled_out if form in ("[[", "!", "/") else "roll {}".format
        if form in ("!", "/"):
            start = inside - 1
        elif form != "[[" and (rest := _REST_OF_OPENING.match(self.bare, inside)):
            label = _unquoted(clean(self._typed(*rest.span(1)))) if rest[1] else ""
            inside = rest.end()
            if limit < inside:
                following = self.openings.search(self.bare, inside)
                limit = following.start() if following else len(self.bare)
            if closing := _CLOSING.search(self.bare, inside, limit):
                closed = closing.span()
        elif body := (_TO_DOUBLE_BRACKET if form == "[[" else _TO_BRACKET).match(self.bare, inside):
            closed = body.end(1), body.end()
        stop, end = closed or (self._end_of_line(inside, limit),) * 2
        command = as_command(clean(self._typed(inside, stop))).strip()
        unclosed = not closed and form not in ("!", "/")
        if unclosed and command.count("]") > command.count("["):
            command = command.removesuffix("]")
        return Tag(self._typed(start, end).strip(), command, label, form, unclosed), end

    def _end_of_line(self, start: int, limit: int) -> int:
        end = self.bare.find("\n", start, limit)
        return limit if end < 0 else end

    def _typed(self, start: int, end: int) -> str:
        """What was typed for this stretch, with any noise before its first character."""
        return self._text[self._after(start) : self._after(end)]

    def _after(self, count: int) -> int:
        return count + self._removed[bisect_right(self._gaps, count - 1)]


def _spelled_out(command: str) -> str:
    return _ROLL_VERB.sub("roll ", command)


def _unquoted(label: str) -> str:
    return label[1:-1].strip() if len(label) > 1 and label[0] == label[-1] in "\"'" else label
