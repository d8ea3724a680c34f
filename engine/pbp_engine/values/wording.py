"""The pieces of which replies are made, and the refusals that carry them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeAlias

from pbp_engine.values.audience import PUBLIC, Audience
from pbp_engine.values.report import (
    ARROW,
    Aside,
    Does,
    Fold,
    Grid,
    Line,
    Outcome,
    Person,
    Quoted,
    Refusal,
    Report,
    Span,
    Strong,
    Title,
    Typed,
)
from pbp_engine.values.text import clean, harmless, quotable

MOST_UNFOLDED = 5  # lines and rows


class Named:
    """What stands in a line as its name: a character."""

    name: str


@dataclass(frozen=True)
class Veiled:
    """Part of a line that only its audience is sent."""

    pieces: "tuple[Piece, ...]"
    audience: Audience


@dataclass(frozen=True)
class Reason:
    """The part of a line that becomes its `Refusal`."""

    pieces: "tuple[Piece, ...]"


@dataclass(frozen=True)
class Deed:
    """Lines that are shown as one."""

    pieces: "tuple[tuple[Piece, ...], ...]"


Piece: TypeAlias = "Span | Named | Veiled | Reason | Deed | tuple[Piece, ...]"
Block = tuple[Piece, ...] | Title | Grid


class Stop(Exception):
    def __init__(self, *pieces: Piece) -> None:
        super().__init__(pieces)
        self.pieces = pieces


class Refused(Stop):
    """The rules forbid this now. All that the command changed is taken back. Say what to type instead."""


class Misread(Refused):
    """The command could never work as typed, so it is not accepted as an order or in a queue either."""


class NoActionLeft(Refused):
    """It is not the moment for this action. If it was queued, it stays in the queue."""


POST_AHEAD = ("To post ahead, type ", Typed("queue COMMAND"), ".")


class Waiting(Stop):
    """The command needs someone else's move. It is tried again after each post, until it stops waiting."""

    def __init__(self, *pieces: Piece, on: Named | None = None) -> None:
        """`on` is the character whose move it needs. Without one, it is the GM's."""
        super().__init__(*pieces)
        self.on = on


class Rehearsed(Exception):
    """A command that was only being tried out has got as far as its dice."""


def only_for(audience: Audience, *pieces: Piece) -> Piece:
    """Words that the thread does not see. Their audience is sent the whole line in private."""
    return pieces if audience.public else Veiled(pieces, audience)


def line_of(pieces: Iterable[Piece], readers: Audience = PUBLIC) -> Line:
    """As these readers see it."""
    spans: list[Span] = []
    for piece in pieces:
        if isinstance(piece, tuple):
            spans += line_of(piece, readers)
        elif isinstance(piece, Veiled):
            spans += line_of(piece.pieces, readers) if piece.audience.includes(readers) else ()
        elif isinstance(piece, Reason):
            spans.append(Refusal(line_of(map(without_arrows, piece.pieces), readers)))
        elif isinstance(piece, Deed):
            spans += _as_one([shown for line in piece.pieces if (shown := line_of(line, readers))])
        elif isinstance(piece, Named):
            spans.append(Strong(piece.name))
        elif piece:
            spans.append(piece)
    return tuple(spans)


def as_one_deed(blocks: Sequence[Block]) -> list[Block]:
    """Its lines as one, and then any titles and tables."""
    lines = tuple(block for block in blocks if isinstance(block, tuple))
    others: list[Block] = [block for block in blocks if not isinstance(block, tuple)]
    return [(Deed(lines),), *others] if lines else others


def _as_one(lines: Sequence[Line]) -> Line:
    """Joined by dots, without their full stops, and without naming the same character twice running."""
    if len(lines) == 1:
        return lines[0]
    spans: list[Span] = []
    doer: Span | None = None
    for line in lines:
        match line:
            case (Strong() | Person() as name, " · ", *rest) if name in (doer, *spans[:1]):
                line, doer = tuple(rest), name
            case (Person(), " · ", *rest) if spans and isinstance(spans[0], str):
                line = tuple(rest)  # a GM's own roll, whose first line names nobody
            case (Strong() as name, str(words) | Does(words), *rest) if name == doer and words[0] == " ":
                line = (words.lstrip(), *rest)
            case (Strong() | Person() as name, *_):
                doer = name
        for before, span in pairwise(line):  # it may be several lines already
            doer = span if before == " · " and isinstance(span, Strong) else doer
        if isinstance(line[-1], str):
            line = (*line[:-1], line[-1].removesuffix("."))
        spans += (" · ", *line) if spans else line
    return tuple(filter(None, spans))


def report_of(blocks: Iterable[Block], readers: Audience = PUBLIC) -> Report:
    return tuple(line_of(block, readers) if isinstance(block, tuple) else block for block in blocks)


def folded_if_long(answer: Sequence[Block]) -> Sequence[Block]:
    """Folded under its title, or if it has none, all but its first line."""
    length = sum(len(block.rows) if isinstance(block, Grid) else 1 for block in answer)
    if length <= MOST_UNFOLDED or any(isinstance(block, Fold) for block in answer):
        return answer
    first, *rest = [Fold(block.text) if isinstance(block, Title) else block for block in answer]
    if isinstance(first, Fold):
        return first, *rest
    return (Fold(""), first, *rest) if isinstance(first, Grid) else (first, Fold(""), *rest)


def confidants_in(pieces: Iterable[object]) -> set[int]:
    """The seats for which some of these words are meant."""
    seats: set[int] = set()
    for piece in pieces:
        if isinstance(piece, Veiled):
            seats |= piece.audience.seats
        if isinstance(piece, tuple | Veiled | Reason | Deed):
            seats |= confidants_in(piece if isinstance(piece, tuple) else piece.pieces)
    return seats


def without_arrows(piece: Piece) -> Piece:
    """The arrow marks dice that were just drawn, so nothing else may hold one."""
    if isinstance(piece, tuple):
        return tuple(map(without_arrows, piece))
    if isinstance(piece, str):
        return piece.replace(ARROW, "›")
    if isinstance(piece, Strong | Aside | Outcome):
        return replace(piece, text=piece.text.replace(ARROW, "›"))
    return piece


def quote(text: str, seat: int | None = None) -> Quoted:
    """Someone's own words, which cannot pass for the bot's."""
    return Quoted(f"“{safe_words(text)}”", seat)


def safe_words(text: str) -> str:
    """What `quote` puts between its quotation marks."""
    return quotable(harmless(clean(text), 300))


def echo(typed: str, most: int = 80, seat: int | None = None) -> Quoted:
    """A command, or part of one, as it was typed."""
    return Quoted(f"“{harmless(typed, most)}”", seat)


def grid(header: Iterable[str], rows: Iterable[Iterable[Piece]]) -> Grid:
    """A table. Keep to two or three columns: most players read on a phone."""
    return Grid(tuple(header), tuple(tuple(line_of([without_arrows(cell)]) for cell in row) for row in rows))


def joined(pieces: Iterable[Piece], between: str = " · ") -> tuple[Piece, ...]:
    return tuple(part for piece in pieces if piece for part in (between, piece))[1:]


def listed(pieces: Iterable[Piece], last: str = "and") -> tuple[Piece, ...]:
    """`a, b and c`."""
    parts = joined(pieces, ", ")
    return (*parts[:-2], f" {last} ", parts[-1]) if len(parts) > 1 else parts


def named(names: Iterable[str]) -> tuple[Piece, ...]:
    """`Goblin 1, 2 and 3`."""
    shown, last_stem = [], None
    for name in names:
        stem, _, number = name.rpartition(" ")
        is_numbered = bool(stem) and number.isdecimal()
        shown.append(Strong(number if is_numbered and stem == last_stem else name))
        last_stem = stem if is_numbered else None
    return listed(shown)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def as_typed(name: str) -> str:
    """A name as it must stand in a command."""
    return f'"{name}"' if " " in name else name
