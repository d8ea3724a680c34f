"""The one walk from a report, which says what things mean, to blocks, which say how they look."""

import re
from collections.abc import Callable
from dataclasses import dataclass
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
        """Lines that follow each other make a paragraph, and an empty one ends it."""
        blocks: list[Block] = []
        for are_lines, group in groupby(said, key=lambda piece: isinstance(piece, tuple) and bool(piece)):
            if are_lines:
                blocks.append(Paragraph(tuple(self.line(line) for line in group if isinstance(line, tuple))))
            else:
                blocks += (self.block(piece) for piece in group if piece)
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
        if line and isinstance(line[0], report.Commitment):
            texts = (span.text for span in line if isinstance(span, report.Commitment | report.Aside))
            return (Small(self.safe("".join(texts))),)
        return tuple(map(self.span, report.leaves(line)))

    def span(self, span: report.Leaf) -> document.Span:
        match span:
            case str():
                return self.safe(span)
            case report.Strong(text):
                return Bold(self.safe(text))
            case report.Aside(text):
                return Italic(self.safe(text))
            case report.Dropped(text):
                return Strike(self.safe(text))
            case report.Typed(command):
                return Code(self.command(command))
            case report.Person():
                return self.person(span)
            case report.Cite(text, entry) if url := self.url_of(entry):
                return Link(self.safe(text), url)
            case report.Address(text, url):
                return Link(self.safe(text), url)
            case _:
                return self.safe(span.text)


def naming(name_of: Callable[[int], str]) -> Renderer:
    """For the log, the desk and exports, which name people but notify nobody."""
    return Renderer(person=lambda person: Bold(printable(name_of(person.seat))))
