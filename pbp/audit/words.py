"""A report as plain lines of text."""

import re
from collections.abc import Callable, Iterator

from pbp_engine.report import Dropped, Grid, Line, Person, Report, Span, Title, Typed

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def lines_of(report: Report, name_of: Callable[[int], str]) -> Iterator[str]:
    def span(piece: Span) -> str:
        match piece:
            case str():
                return piece
            case Dropped(text):
                return f"{text}✗"
            case Typed(command):
                return f"!{command}"
            case Person(seat):
                return name_of(seat)
            case _:
                return piece.text

    def line(pieces: Line) -> str:
        return printable("".join(map(span, pieces)))

    for block in report:
        match block:
            case Title(text):
                yield printable(text)
            case Grid(_, rows):
                yield from (" | ".join(map(line, row)) for row in rows)
            case _:
                yield line(block)


def printable(text: str) -> str:
    """Someone's text must not steer the GM's terminal."""
    return _CONTROLS.sub(" ", text)
