"""A ledger as JSON Lines: a header, then one entry a line."""

import json
from collections.abc import Iterator
from typing import Any

from pbp.proofs.keys import SCHEME
from pbp.store.ledger import Ledger
from pbp.store.tables import Entry


def jsonl(ledger: Ledger) -> Iterator[str]:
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
