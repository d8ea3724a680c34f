"""A report as plain text, HTML or Markdown."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from markupsafe import Markup, escape

from pbp.render.safe_html import web_address
from pbp_engine.values.report import (
    Address,
    Aside,
    Commitment,
    Dropped,
    Grid,
    Leaf,
    Line,
    Person,
    Quoted,
    Report,
    Strong,
    Title,
    Typed,
    leaves,
)

NameOf = Callable[[int], str]
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&#]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_ELEMENTS: dict[type, str] = {Strong: "b", Person: "b", Aside: "i", Quoted: "i", Dropped: "s", Typed: "code"}
_MARKS: dict[type, str] = {
    Strong: "**",
    Person: "**",
    Aside: "*",
    Quoted: "*",
    Commitment: "*",
    Dropped: "~~",
}


def lines_of(report: Report, name_of: NameOf) -> Iterator[str]:
    def line(spans: Line) -> str:
        return "".join(_text(span, name_of) + "✗" * isinstance(span, Dropped) for span in leaves(spans))

    for block in report:
        match block:
            case Title(text):
                yield printable(text)
            case Grid(_, rows):
                yield from (" | ".join(map(line, row)) for row in rows)
            case _:
                yield line(block)


def html_of(report: Report, name_of: NameOf) -> Markup:
    def span(piece: Leaf) -> str:
        text = escape(_text(piece, name_of))
        if isinstance(piece, Address) and (url := web_address(piece.url)):
            return f'<a href="{escape(url)}">{text}</a>'
        is_small_print = isinstance(piece, Commitment)
        element = "small" if is_small_print else _ELEMENTS.get(type(piece))
        return f"<{element}>{text}</{element}>" if element else text

    def line(spans: Line) -> str:
        return "".join(map(span, leaves(spans)))

    def block(piece: Title | Grid | list[Line]) -> str:
        match piece:
            case Title(text):
                return f"<h4>{escape(text)}</h4>"
            case Grid(header, rows):
                head = "".join(f"<th>{escape(cell)}</th>" for cell in header)
                body = ("".join(f"<td>{line(cell)}</td>" for cell in row) for row in rows)
                return f"<table>{''.join(f'<tr>{row}</tr>' for row in (head, *body))}</table>"
            case _:
                return f"<p>{'<br>'.join(map(line, piece))}</p>"

    return Markup("".join(map(block, _blocks(report))))


def markdown_of(report: Report, name_of: NameOf) -> str:
    def span(piece: Leaf) -> str:
        text, mark = as_markdown(_text(piece, name_of)), _MARKS.get(type(piece), "")
        words = text.strip()
        return text.replace(words, f"{mark}{words}{mark}", 1) if words else text

    def line(spans: Line) -> str:
        return "".join(map(span, leaves(spans)))

    def block(piece: Title | Grid | list[Line]) -> str:
        match piece:
            case Title(text):
                return f"**{as_markdown(text)}**"
            case Grid(header, rows):
                cells = [map(as_markdown, header), ["---"] * len(header), *(map(line, row) for row in rows)]
                return "\n".join(f"| {' | '.join(row)} |" for row in cells)
            case _:
                return "  \n".join(map(line, piece))

    return "\n\n".join(map(block, _blocks(report)))


def as_markdown(text: str) -> str:
    """One line of someone's text, with no markup in it."""
    return _MARKDOWN.sub(r"\\\g<0>", printable(text))


def printable(text: str) -> str:
    """Someone's text must not steer the GM's terminal."""
    return _CONTROLS.sub(" ", text)


def _text(span: Leaf, name_of: NameOf) -> str:
    match span:
        case str():
            return printable(span)
        case Typed(command):
            return printable(f"!{command}")
        case Person(seat):
            return printable(name_of(seat))
        case _:
            return printable(span.text)


def _blocks(report: Report) -> Iterator[Title | Grid | list[Line]]:
    """Lines that follow each other make a paragraph."""
    for are_lines, group in groupby(report, key=lambda block: isinstance(block, tuple) and bool(block)):
        if are_lines:
            yield [block for block in group if isinstance(block, tuple)]
        else:
            yield from (block for block in group if not isinstance(block, tuple))
