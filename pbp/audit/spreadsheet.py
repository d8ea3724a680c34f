"""A ledger as CSV, without its secrets: one row an entry."""

import csv
import io
import re
from collections.abc import Iterator

from pbp.audit.log import lines_of, notes_on
from pbp.audit.query import Log, Record
from pbp.render.blocks import printable
from pbp.store.entries import part, report_of

COLUMNS = (
    *("seq", "at", "kind", "player", "character", "tale", "round", "command", "said"),
    *("expression", "faces", "total", "outcome", "flags", "post", "url", "request", "proof"),
)
# Where the decimal sign is a comma, a spreadsheet starts a cell at each semicolon, quoted or not.
_FORMULA = re.compile(r"""(?:^|(?<=[;\n]))(?=[\s"\u200b\ufeff]*[-=+@－＝＋＠])""")


def spreadsheet(log: Log) -> Iterator[str]:
    row = io.StringIO()
    writer = csv.DictWriter(row, COLUMNS, lineterminator="\n")
    yield ",".join(COLUMNS)
    for record in log.all():
        cells = _cells(log, record).items()
        writer.writerow(
            {name: _FORMULA.sub("'", cell) if isinstance(cell, str) else cell for name, cell in cells}
        )
        yield row.getvalue().removesuffix("\n")
        row.seek(0)
        row.truncate()


def _cells(log: Log, record: Record) -> dict[str, str | int | None]:
    entry, body = record.entry, record.entry.body
    said = "\n".join(lines_of(log, report_of(entry)))
    if entry.hidden:
        return {"seq": entry.seq, "kind": entry.kind, "said": said, "flags": "secret"}
    draws = body.get("draws", ())
    return {
        "seq": entry.seq,
        "at": body["at"],
        "kind": entry.kind,
        "player": printable(record.player or ""),
        "character": entry.character,
        "tale": entry.tale,
        "round": entry.round,
        "command": printable(part(entry, "words").get("command", "")),
        "said": said,
        "expression": " | ".join(roll["expression"] for draw in draws for roll in draw["rolls"]),
        "faces": " ".join(str(face) for draw in draws for face in draw["faces"]),
        "flags": " ".join((*record.flags, *notes_on(entry))),
        "url": record.url,
        **{name: body.get(name) for name in ("total", "outcome", "post", "request", "proof")},
    }
