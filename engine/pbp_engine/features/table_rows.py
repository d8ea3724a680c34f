"""Reading a random table: typed on one line, or pasted from a book, a blog or a spreadsheet."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from pbp_engine import dice
from pbp_engine.values.text import clean, inert
from pbp_engine.values.wording import Misread, quote

MOST_ROWS = 200
LONGEST_ROW = 300
_MOST_HEADINGS = 3  # more lines above the rows are prose, or a list without numbers
_MOST_COLUMNS = 20  # of each half of a table that is printed in halves
_TYPED_ROW = re.compile(r"([0-9]{1,9})(?: ?- ?([0-9]{1,9}))?(?:[:.)] ?| )(.+)")
_PASTED_ROW = re.compile(
    r"[(#]?(?P<bottom>[0-9]{1,9})(?:\.0(?= ))?"
    r"(?: ?(?:[-–—]|to) ?(?P<top>[0-9]{1,9})(?![0-9d])%?"
    r"|(?P<up>\+| or (?:more|higher))|(?P<down>-(?= )| or (?:less|lower)))?"
    r"(?:(?:[:)|;]|\.(?![0-9]++(?!d))|,(?![0-9])| [-–—:|](?![0-9])|[-–—](?=[A-Z])| )[ |]*(?P<text>.*))?"
)
_TOTALS = r"([0-9]{1,9}(?: ?[-–—] ?[0-9]{1,9})?)"
# As a spreadsheet saves a row: `3,"Rope, 50 ft"` or `"3","Rope"`. The quotes of `3 "Run!"` are its own.
_QUOTED_CELLS = re.compile(rf'(?:"{_TOTALS}"[,; ]|{_TOTALS}[,;])"(?P<text>.*)"')
_LISTED_TOTALS = re.compile(r"[0-9]{1,3}(?:(?:, ?|/| or )[0-9]{1,3})+(?=[ :.)])")
_AMOUNT = re.compile(r"[0-9]+ (?!to [0-9]|or )\w")
_DIE = r"[0-9]{0,2}d(?:[0-9]{1,4}|%)"
_DICE_IN_A_HEADING = re.compile(rf"(?<!\w){_DIE}(?: ?\+ ?{_DIE}){{0,5}}(?!\w)", re.IGNORECASE)
_RULED_LINE = re.compile(r"[-=_|:+ ]+")
_BULLET = re.compile(r"^[-*•·] ")
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
_PLAIN_DICE = re.compile(r"([0-9]+)d([0-9]+)")


@dataclass(frozen=True)
class RandomTable:
    name: str
    rows: tuple[str, ...]
    dice: str = ""  # without them, every row is as likely
    tops: tuple[int, ...] = ()  # the highest total of each row
    literal: bool = True  # as one typed on a line is. Otherwise the dice and tables in a row are rolled

    @classmethod
    def read(cls, name: str, lines: Sequence[str], dice: str = "") -> "RandomTable":
        """A row to a line. If the rows are numbered, the dice follow from that unless they are given."""
        return replace(_pasted_table(name, "\n".join(lines), dice), literal=False)


class _Row(NamedTuple):
    bottom: int
    top: int
    text: str
    or_more: bool = False
    or_less: bool = False


def typed_table(name: str, text: str, dialect: str) -> RandomTable:
    first, _, others = text.partition(" ")
    # `1d4 wolves, a bear` is two rows, and `1d4 1-3 wolves, 4 a bear` is dice and their rows.
    if dice.looks_like_dice(first) and _TYPED_ROW.match(others):
        rows = sorted(map(_typed_row, dice.split_options(others)))
        return _with_totals(name, dice.parse_one(first.rstrip(":"), dialect).expression, rows)
    options = dice.split_options(text)
    if all(map(_TYPED_ROW.fullmatch, options)):
        # `1-3 gold, 4-6 gems` counts on without a gap, as `1-3 wolves, 2-4 orcs` does not.
        rows = list(map(_typed_row, options))
        counts_on = all(row.top + 1 == following.bottom for row, following in pairwise(rows))
        if counts_on and any(row.bottom < row.top for row in rows):
            return _with_totals(name, _dice_for(rows), rows)
    return RandomTable(name, options)


def _typed_row(text: str) -> _Row:
    if found := _TYPED_ROW.fullmatch(text):
        return _Row(int(found[1]), int(found[2] or found[1]), found[3])
    raise _needs_totals(text)


def _needs_totals(row: str) -> Misread:
    return Misread("The row ", quote(row), " needs its totals first, lowest to highest: 2-4 storm.")


def plain_rows(pasted: str) -> list[str]:
    """Those with bullets, or else the lines up to the first empty one."""
    lines = list(dropwhile(lambda line: not line, _lines(pasted)))
    if _has_bullets(lines):
        from_first = dropwhile(lambda line: not _BULLET.match(line), filter(None, lines))
        return [_checked(_BULLET.sub("", line)) for line in takewhile(_BULLET.match, from_first)]
    rows = list(takewhile(bool, lines))
    is_heading = rows and re.search(rf":$|^(?:roll )?d{len(rows) - 1}\b", rows[0], re.IGNORECASE)
    return [_checked(row) for row in rows[bool(is_heading) :]]


def is_a_list(pasted: str) -> bool:
    """Whether its lines have numbers or bullets, unlike a story's."""
    try:
        return len(_numbered(pasted)[1]) > 1 or _has_bullets(list(_lines(pasted)))
    except Misread:
        return True


def _has_bullets(lines: Sequence[str]) -> bool:
    opening = list(filter(None, lines))[: _MOST_HEADINGS + 2]
    return any(_BULLET.match(one) and _BULLET.match(other) for one, other in pairwise(opening))


def _pasted_table(name: str, pasted: str, given_dice: str) -> RandomTable:
    heading, rows = _numbered(pasted)
    if len(rows) < 2:
        if given_dice:
            raise Misread("With dice, each row needs its totals first: 2-4 storm.")
        made = RandomTable(name, tuple(plain_rows(pasted)))
    else:
        rows = sorted(row._replace(text=_checked(row.text)) for row in rows)
        expression = dice.parse_one(given_dice or _dice_in(heading, rows) or _dice_for(rows)).expression
        made = _with_totals(name, expression, rows)
        _check_whole(expression, rows)
    if not 2 <= len(made.rows) <= MOST_ROWS:
        raise Misread(f"A table has 2 to {MOST_ROWS} rows, one to a line.")
    return made


def _lines(pasted: str) -> Iterator[str]:
    lines = (_BOLD.sub(r"\1", clean(line)).strip("| ") for line in pasted.splitlines()[: 5 * MOST_ROWS])
    return _one_column(line for line in lines if not _RULED_LINE.fullmatch(line))


def _one_column(lines: Iterable[str]) -> Iterator[str]:
    """Books print a long table in halves, side by side, under `d6 | Loot | d6 | Loot`."""
    width = 0
    for line in lines:
        cells = re.split(r" ?\| ?", line)
        widths = range(2, min(len(cells), _MOST_COLUMNS + 1))
        width = width or next((n for n in widths if cells[:n] == cells[n : 2 * n]), 0)
        if width and len(cells) > width:
            yield from (" | ".join(cells[at : at + width]) for at in range(0, len(cells), width))
        else:
            yield line


def _numbered(pasted: str) -> tuple[str, list[_Row]]:
    """What stands above the rows, and the rows. A line between two belongs to the one above it."""
    heading: list[str] = []
    rows: list[tuple[re.Match[str], list[str]]] = []  # each with the lines under it
    for line in _with_plain_totals([_unquoted(line) for line in _lines(pasted)]):
        found = _PASTED_ROW.fullmatch(_BULLET.sub("", line))
        if found and rows and _is_after_a_story(found, *rows[-1]):
            break
        if found:
            rows.append((found, []))
        else:
            (rows[-1][1] if rows else heading).append(line)
    # In `- 2 orcs`, the number is part of the row.
    are_amounts = _has_bullets(list(_lines(pasted))) and all(_AMOUNT.match(found[0]) for found, _ in rows)
    if len(rows) < 2 or are_amounts or sum(map(bool, heading)) > _MOST_HEADINGS:
        return "", []
    last, under = rows[-1]
    if under and re.match(rf"0*{_row(last, '').top + 1}(?![0-9d])", under[0]):
        raise _needs_totals(under[0])
    texts = [list(filter(None, [found["text"], *under])) for found, under in rows]
    # The last row has as many lines as the shortest of the others, since a story may follow it.
    del texts[-1][min(map(len, texts[:-1])) :]
    return " ".join(heading), [
        _row(found, " ".join(text)) for (found, _), text in zip(rows, texts, strict=True)
    ]


def _unquoted(line: str) -> str:
    found = _QUOTED_CELLS.fullmatch(line)
    return "{}: {}".format(found[1] or found[2], found["text"].replace('""', '"')) if found else line


def _with_plain_totals(lines: list[str]) -> list[str]:
    """`3 - 4 goblins` is row 3 where other rows have a dash after their totals. `4, 5` is `4-5`."""
    for mark in (" [-–—] ", ","):
        if sum(bool(re.match(rf"{_TOTALS}{mark}[^0-9 ]", line)) for line in lines) > 1:
            lines = [re.sub(rf"^{_TOTALS}{mark}", r"\1: ", line) for line in lines]
    return [_as_range(line) for line in lines]


def _as_range(line: str) -> str:
    found = _LISTED_TOTALS.match(line)
    totals = [int(each) for each in re.findall("[0-9]+", found[0])] if found else []
    if found and all(one + 1 == other for one, other in pairwise(totals)):
        return f"{totals[0]}-{totals[-1]}{line[found.end() :]}"
    return line


def _is_after_a_story(found: re.Match[str], last: re.Match[str], between: Sequence[str]) -> bool:
    """A row may have several paragraphs, if the next one plainly goes on counting."""
    has_paragraph = any(not above and line for above, line in pairwise(between))
    is_next = _row(found, "").bottom == _row(last, "").top + 1 and not _AMOUNT.match(found[0])
    return has_paragraph and not is_next


def _row(found: re.Match[str], text: str) -> _Row:
    bottom, top = _total(found["bottom"]), _total(found["top"] or found["bottom"])
    return _Row(bottom, top, text, or_more=bool(found["up"]), or_less=bool(found["down"]))


def _total(digits: str) -> int:
    return 100 if digits == "00" else int(digits)


def _checked(row: str) -> str:
    if not 0 < len(row) <= LONGEST_ROW:
        raise Misread(f"A row has 1 to {LONGEST_ROW} characters, and one has {len(row)}: ", quote(row), ".")
    return inert(row)


def _dice_in(heading: str, rows: Sequence[_Row]) -> str:
    """A heading may speak of other dice too, as in “Check 1d6 each turn”."""
    spoken_of = [dice.parse_one(text).expression for text in _DICE_IN_A_HEADING.findall(heading)]
    last = rows[-1]
    reaching = [each for each in spoken_of if last.or_more or (_reach(each) or [last.top])[-1] >= last.bottom]
    if spoken_of and not reaching:
        raise _needs_dice(rows, f", which {spoken_of[-1]} does not reach")
    return reaching[-1] if reaching else ""


def _reach(expression: str) -> range | None:
    """The totals of a sum of plain dice."""
    terms = [_PLAIN_DICE.fullmatch(term) for term in expression.split("+")]
    plain = [(int(term[1]), int(term[2])) for term in terms if term and term[2] != "66"]
    if len(plain) < len(terms):
        return None
    return range(sum(count for count, _ in plain), sum(count * sides for count, sides in plain) + 1)


def _dice_for(rows: Sequence[_Row]) -> str:
    lowest, highest = rows[0].bottom, rows[-1].top
    if (lowest, highest) == (11, 66):
        return "d66"
    if lowest == 1:
        return dice.one_of(highest)
    if lowest in (2, 3) and highest % lowest == 0 and highest // lowest in (4, 6, 8, 10, 12, 20):
        return f"{lowest}d{highest // lowest}"
    raise _needs_dice(rows, "")


def _needs_dice(rows: Sequence[_Row], why: str) -> Misread:
    return Misread(
        f"The rows run from {rows[0].bottom} to {rows[-1].top}{why}. Put their dice after the table’s name. "
        "If the numbers are part of the rows, begin each line with a dash."
    )


def _with_totals(name: str, expression: str, rows: Sequence[_Row]) -> RandomTable:
    if wrong := next((row for row in rows if row.bottom > row.top), None):
        raise _needs_totals(wrong.text)
    for (_, top, *_), (bottom, *_) in pairwise(rows):
        if bottom <= top:
            raise Misread(f"Two rows have the total {bottom}.")
        # Some dice, such as d66, skip numbers.
        if bottom > top + 1 and not ("d66" in expression and top % 10 == 6 and bottom == top + 5):
            raise Misread(f"No row has the total {top + 1}.")
    return RandomTable(name, tuple(row.text for row in rows), expression, tuple(row.top for row in rows))


def _check_whole(expression: str, rows: Sequence[_Row]) -> None:
    """A total past either end takes the nearest row, which would hide that a paste was cut short."""
    if reach := _reach(expression):
        if not rows[0].or_less and reach[0] < rows[0].bottom:
            raise Misread(f"No row has the total {reach[0]}, which {expression} can give.")
        if not rows[-1].or_more and reach[-1] > rows[-1].top:
            raise Misread(f"No row has the total {rows[-1].top + 1}, which {expression} can give.")
