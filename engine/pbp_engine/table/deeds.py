"""What has happened this round, in a few words each, for the summary."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pbp_engine.values.text import defuse, shortened

if TYPE_CHECKING:
    from pbp_engine.table.table import Table

FOLDER = "deeds"
MOST_ENTRIES = 60


@dataclass(frozen=True)
class Deed:
    entry: int
    round: int
    name: str
    text: str


def note_deeds(table: Table, entry: int, deeds: list[tuple[str, str]]) -> None:
    if not deeds or table.round is None:
        return
    for oldest in sorted(table.store.names_in(FOLDER), key=int)[: 1 - MOST_ENTRIES]:
        table.store.put(f"{FOLDER}/{oldest}", None)
    noted: Any = [[table.round, name, shortened(defuse(text), 70)] for name, text in deeds]
    table.store.put(f"{FOLDER}/{entry}", noted, "words")


def deeds_of(table: Table) -> list[Deed]:
    noted: dict[str, Any] = {
        name: table.store.get(f"{FOLDER}/{name}") for name in table.store.names_in(FOLDER)
    }
    return [Deed(int(entry), *deed) for entry in sorted(noted, key=int) for deed in noted[entry]]


def forget_deeds(table: Table, *, but_round: int | None = None) -> None:
    for deed in deeds_of(table):
        if deed.round != but_round:
            table.store.put(f"{FOLDER}/{deed.entry}", None)
