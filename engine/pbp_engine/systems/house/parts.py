"""The parts of a TOML text, each of which can say on which line it stands."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from pbp_engine.values.text import clean, defuse, nearest, visible

LONGEST_TEXT = 500
BIGGEST = 1_000_000
_LONGEST_VALUE = 100  # in lines: how far back the beginning of a value is looked for
_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)")
_CODE_FENCE = re.compile(r"\s*```\w*\s*")
_ODD_SPACES = re.compile("[\xa0\u2002-\u200a\u202f\u3000]")


class BadSystem(Exception):
    """A mistake in a house system, in one line that begins with its line number."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {' '.join(visible(problem).split())}")


@dataclass(frozen=True)
class Part:
    """A value, or with None the place where one is absent."""

    value: Any
    path: tuple[str, ...]
    lines: list[str]

    def __bool__(self) -> bool:
        return self.value is not None

    @property
    def name(self) -> str:
        return self.path[-1].strip().casefold()

    def wrong(self, problem: str) -> BadSystem:
        return BadSystem(_line_of(self.path, self.lines), problem)

    def must_be(self, what: str) -> BadSystem:
        return self.wrong(f"{self.name} must be {what}.")

    def __iter__(self) -> Iterator["Part"]:
        if not isinstance(self.value, dict | None):
            raise self.must_be(f"a table, such as a section that begins with [{'.'.join(self.path)}]")
        seen = set()
        for key, value in (self.value or {}).items():
            part = Part(value, (*self.path, key), self.lines)
            if part.name in seen:
                raise part.wrong(f"{part.name} is given twice.")
            seen.add(part.name)
            yield part

    def __getitem__(self, name: str) -> "Part":
        return next((part for part in self if part.name == name), Part(None, (*self.path, name), self.lines))

    def only(self, *names: str) -> "Part":
        for part in self:
            if part.name not in names:
                where = f" in [{'.'.join(self.path)}]" if self.path else ""
                raise part.wrong(f"there is no key {part.name}{where}. {hint(part.name, names)}")
        return self

    def text(self, default: str = "", longest: int = LONGEST_TEXT) -> str:
        if self and not isinstance(self.value, str):
            raise self.must_be("text in quotes")
        text = defuse(self.value or default)
        if self and len(text) > longest:
            raise self.must_be(f"{longest} letters at most")
        return text

    def word(self, what: str, known: Collection[str]) -> str:
        return self.among(clean(self.text()).casefold(), what, known)

    def words(self, what: str, known: Collection[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.word(what, known) for each in self.each()))

    def among(self, word: str, what: str, known: Collection[str]) -> str:
        if word not in known:
            raise self.wrong(f'"{word}" is not {what}. {hint(word, known)}')
        return word

    def each(self) -> list["Part"]:
        """The items of a list. One value alone is a list of one."""
        values = self.value if isinstance(self.value, list) else [self.value] * bool(self)
        return [Part(value, self.path, self.lines) for value in values]

    def number(self, least: int = -BIGGEST) -> int:
        if type(self.value) is not int:
            raise self.must_be("a whole number, without quotes")
        if not least <= self.value <= BIGGEST:
            raise self.must_be(f"from {least:,} to {BIGGEST:,}")
        return self.value

    def truth(self) -> bool:
        if self and not isinstance(self.value, bool):
            raise self.must_be("true or false, without quotes")
        return bool(self.value)


def hint(word: str, known: Collection[str]) -> str:
    if near := nearest(word, known):
        return f"Did you mean {near}?"
    return f"Use one of: {', '.join(known)}." if known else "The file has none."


def parts_of(text: str) -> Part:
    # Text that was copied from a page or a post brings along things that TOML does not know.
    lines = [visible(line) for line in re.split(r"\r\n|\r|\n", _ODD_SPACES.sub(" ", text))]
    lines = ["" if _CODE_FENCE.fullmatch(line) else line for line in lines]
    try:
        return Part(tomllib.loads("\n".join(lines)), (), lines)
    except tomllib.TOMLDecodeError as error:
        raise _not_toml(str(error), lines) from None
    except (RecursionError, ValueError):
        longest = lines.index(max(lines, key=len)) + 1
        raise BadSystem(longest, "this has too many brackets or digits.") from None


def _not_toml(complaint: str, lines: list[str]) -> BadSystem:
    place = _PLACE.search(complaint)
    number = int(place[1]) if place and place[1] else _last_sound(lines, len(lines))[0] + 1
    line = lines[min(number, len(lines)) - 1]
    if line.startswith("{\\rtf"):
        return BadSystem(number, "this is rich text. Save the file again as plain text.")
    if re.search(r"[=\[,.] *[“”„‘’]|[“”’] *[,}\]]? *$", line):
        advice = 'Use straight quotes ("), not curly ones.'
    elif "twice" in complaint or "overwrite" in complaint:
        advice = "A name may be given only once."
    elif re.search(r"= *(?:true|false|yes|no)\b", line, re.IGNORECASE):
        advice = "Write true or false, in small letters."
    elif re.search(r"""= *(?:[^\s\d"'\[{+-]|\d+[^\d\s,}\]#])""", clean(line)) or "Invalid value" in complaint:
        advice = 'Words, dice and formulas need quotes, as in roll = "2d6+@wits".'
    elif line.count('"') % 2:
        advice = "A quotation mark is not closed."
    else:
        advice = "A line is either a [section], or name = value. Anything in { } stays on one line."
    return BadSystem(number, f"this is not valid TOML ({_PLACE.sub('', complaint)}). {advice}")


def _last_sound(lines: list[str], count: int) -> tuple[int, dict[str, Any]]:
    """The most lines, up to `count`, that end with a whole value; and what they hold."""
    for end in range(count, max(0, count - _LONGEST_VALUE), -1):
        try:
            return end, tomllib.loads("\n".join(lines[:end]))
        except tomllib.TOMLDecodeError:
            continue
    return 0, {}


def _line_of(path: tuple[str, ...], lines: list[str]) -> int:
    """tomllib keeps no places, so find the shortest beginning of the text that holds as much of the path."""

    def depth(count: int) -> int:
        found: Any = _last_sound(lines, count)[1]
        for place, key in enumerate(path):
            if not isinstance(found, dict) or key not in found:
                return place
            found = found[key]
        return len(path)

    end = bisect_left(range(len(lines) + 1), depth(len(lines)), key=depth)
    return _last_sound(lines, end - 1)[0] + 1
