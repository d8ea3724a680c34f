"""Cutting what is too long for one post."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from pbp_adapters.document import Block, Line, Paragraph, Span, Table

Item = TypeVar("Item")
Fits = Callable[[Sequence[Item]], bool]


def runs(items: Sequence[Item], fits: Fits[Item]) -> Iterator[Sequence[Item]]:
    """The longest runs that fit, in order. An item that does not fit by itself is a run of its own."""
    while items:
        count = _most_that_fit(items, fits)
        yield items[:count]
        items = items[count:]


def _most_that_fit(items: Sequence[Item], fits: Fits[Item]) -> int:
    if fits(items):
        return len(items)
    return max(1, bisect_left(range(1, len(items)), True, key=lambda count: not fits(items[:count])))


def split(blocks: Sequence[Block], fits: Fits[Block]) -> list[Sequence[Block]]:
    """Between blocks if it can, else between lines or rows, else between words."""
    return list(runs([piece for block in blocks for piece in _pieces(block, fits)], fits))


def _pieces(block: Block, fits: Fits[Block]) -> list[Block]:
    def paragraph_fits(lines: Sequence[Line]) -> bool:
        return fits([Paragraph(tuple(lines))])

    match block:
        case Paragraph(lines):
            short = [piece for line in lines for piece in _break(line, paragraph_fits)]
            return [Paragraph(tuple(run)) for run in runs(short, paragraph_fits)]
        case Table(header, rows):
            return [
                Table(header, tuple(run)) for run in runs(rows, lambda run: fits([Table(header, tuple(run))]))
            ]
        case _:
            return [block]


def _break(line: Line, fits: Fits[Line]) -> list[Line]:
    if fits([line]):
        return [line]
    words = [word for span in line for word in _words(span)]
    return [tuple(run) for run in runs(words, lambda run: fits([tuple(run)]))]


def _words(span: Span) -> list[Span]:
    if not isinstance(span, str):
        return [span]
    *most, last = span.split(" ")
    return [*(f"{word} " for word in most), last]
