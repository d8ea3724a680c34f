"""A game without its secrets, a line at a time, in each of the formats."""

import json
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from pbp.audit import chronicle
from pbp.audit.spreadsheet import spreadsheet
from pbp.proofs.keys import SCHEME
from pbp.store.ledger import Ledger
from pbp.store.log import Log
from pbp.store.tables import Entry


def jsonl(ledger: Ledger) -> Iterator[str]:
    """A header, then one entry a line."""
    game = ledger.game
    header = {
        "format": SCHEME,
        "table": game.table_id,
        "public_key": game.public_key,
        "game": game.name,
        "thread": game.home_url,
        "entries": game.length,
        "head": game.head,
    }
    yield json.dumps(header)
    for entry in ledger:
        yield json.dumps(public_line(entry))


def public_line(entry: Entry) -> dict[str, Any]:
    if entry.hidden:
        return {"seq": entry.seq, "kind": entry.kind, "digest": entry.digest}
    parts = {name: part for name, part in entry.parts.items() if name != "secret"}
    return {**entry.body, "parts": parts, "digest": entry.digest, "head": entry.head}


class Format(NamedTuple):
    lines: Callable[[Ledger], Iterator[str]]
    suffix: str
    media_type: str


FORMATS = {
    "jsonl": Format(jsonl, "jsonl", "application/jsonl"),
    "csv": Format(lambda ledger: spreadsheet(Log(ledger)), "csv", "text/csv"),
    "html": Format(lambda ledger: chronicle.html(Log(ledger)), "html", "text/html"),
    "markdown": Format(lambda ledger: chronicle.markdown(Log(ledger)), "md", "text/markdown"),
}
