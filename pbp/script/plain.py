"""Reports as plain text."""

from collections.abc import Iterator

from pbp.script.memory import MemoryGame
from pbp_engine.values.report import Dropped, Grid, Leaf, Line, Person, Report, Title, Typed, leaves


def plain_text(report: Report, table: MemoryGame) -> str:
    return "\n".join(_lines(report, table))


def _lines(report: Report, table: MemoryGame) -> Iterator[str]:
    for block in report:
        if isinstance(block, Title):
            yield f"== {block.text} =="
        elif isinstance(block, Grid):
            rows = [block.header, *([_line(cell, table) for cell in row] for row in block.rows)]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            for row in rows:
                yield " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        else:
            yield _line(block, table)


def _line(line: Line, table: MemoryGame) -> str:
    return "".join(_span(span, table) for span in leaves(line))


def _span(span: Leaf, table: MemoryGame) -> str:
    match span:
        case str():
            return span
        case Person(seat, call):
            return "@" * call + table.accounts[seat - 1]
        case Typed(command):
            return f"`{table.game.rules.spell(command)}`"
        case Dropped(text):
            return f"~{text}~"
    return span.text
