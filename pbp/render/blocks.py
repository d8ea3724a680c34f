"""The one walk from a report, which says what things mean, to blocks, which say how they look."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import groupby

from pbp_adapters import document
from pbp_adapters.document import Block, Bold, Code, Heading, Italic, Link, Paragraph, Small, Strike, Table
from pbp_engine.values import report

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Someone's text must not steer a terminal."""
    return _CONTROLS.sub(" ", text)


@dataclass(frozen=True)
class Renderer:
    """Its fields are all that depends on where a report is shown."""

    person: Callable[[report.Person], document.Span] = lambda person: f"seat {person.seat}"
    command: Callable[[str], str] = lambda command: printable(f"!{command}")
    safe: Callable[[str], str] = printable  # is applied to all other text
    url_of: Callable[[int], str] = lambda entry: ""  # the address of the post that caused an entry

    def blocks(self, said: report.Report) -> list[Block]:
        """Lines that follow each other make a paragraph, and an empty one ends it, and any fold."""
        blocks: list[Block] = []
        folded = False
        for kind, group in groupby(said, key=_kind):
            if kind in ("lines", "refusals"):
                lines = tuple(self.line(line) for line in group if isinstance(line, tuple))
                small = kind == "refusals"
                blocks.append(Paragraph(lines, small, folded=folded and not small))
            elif kind == "break":
                folded = False
            else:
                for piece in group:
                    folded = isinstance(piece, report.Fold) if isinstance(piece, report.Title) else folded
                    blocks.append(replace(self.block(piece), folded=folded))
        return blocks

    def block(self, piece: report.Line | report.Title | report.Grid) -> Heading | Paragraph | Table:
        match piece:
            case report.Title(text):
                return Heading(self.safe(text))
            case report.Grid(header, rows):
                return Table(tuple(map(self.safe, header)), tuple(tuple(map(self.line, row)) for row in rows))
            case _:
                return Paragraph((self.line(piece),))

    def line(self, line: report.Line) -> document.Line:
        if is_commitment(line):
            return (Small(self.safe(commitment_text(line))),)
        spans = tuple(map(self.span, report.leaves(line)))
        return ("Not played: ", *spans) if is_refusal(line) else spans

    def span(self, span: report.Leaf) -> document.Span:
        match span:
            case str():
                return self.safe(span)
            case report.Strong(text):
                return Bold(self.safe(text))
            case report.Aside(text):
                return Italic(self.safe(text))
            case report.Outcome(text, success, critical):
                return _outcome(self.safe(text), success, critical)
            case report.Dropped(text):
                return Strike(self.safe(text))
            case report.Typed(command):
                return Code(self.command(command))
            case report.Person(entry=int(entry)) if url := self.url_of(entry):
                name = self.person(span)
                return Link(name.text, url) if isinstance(name, Bold) else name
            case report.Person():
                return self.person(span)
            case report.Cite(text, entry) if url := self.url_of(entry):
                return Link(self.safe(text), url)
            case report.Address(text, url):
                return Link(self.safe(text), url)
            case _:
                return self.safe(span.text)


def is_refusal(piece: report.Line | report.Title | report.Grid) -> bool:
    return isinstance(piece, tuple) and any(isinstance(span, report.Refusal) for span in piece)


def is_commitment(piece: report.Line | report.Title | report.Grid) -> bool:
    """In a post, such a line goes into the receipt, and not among the reply's words."""
    return isinstance(piece, tuple) and bool(piece) and isinstance(piece[0], report.Commitment)


def commitment_text(line: report.Line) -> str:
    return "".join(span.text for span in line if isinstance(span, report.Commitment | report.Aside))


def _kind(piece: report.Line | report.Title | report.Grid) -> str:
    if not isinstance(piece, tuple):
        return "block"
    is_break = not piece or report.topic_of(piece) is not None
    return "break" if is_break else "refusals" if is_refusal(piece) else "lines"


def _outcome(text: str, success: bool | None, critical: bool) -> document.Span:
    """Weight and signs tell them apart where there is no colour."""
    if critical:
        return Bold(f"{text} ★", "best") if success else Bold(f"{text} ▼", "bad")
    return Italic(text, "bad") if success is False else Bold(text, "good" if success else "")


def naming(name_of: Callable[[int], str], url_of: Callable[[int], str] = lambda entry: "") -> Renderer:
    """For the log, the desk and exports, which name people but notify nobody."""
    return Renderer(person=lambda person: Bold(printable(name_of(person.seat))), url_of=url_of)
