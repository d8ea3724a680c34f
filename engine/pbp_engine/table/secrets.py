"""Secrets: numbered, committed to, and kept until a GM reveals them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pbp_engine.table.slots import TableSlot
from pbp_engine.values.report import Commitment, Line, Person
from pbp_engine.values.state import unmarked
from pbp_engine.values.text import defuse
from pbp_engine.values.wording import Piece, echo, line_of

if TYPE_CHECKING:
    from pbp_engine.table.table import Table


@dataclass(frozen=True)
class Committed:
    entry: int
    seat: int
    command: str
    digest: str
    salt: str

    def announcement(self) -> Line:
        return (Commitment(f"Commitment {self.digest}"),)

    def opening(self) -> Line:
        salted = Commitment(f"Commitment {self.digest} opens with salt {self.salt}, seat {self.seat} and ")
        return (salted, echo(self.command, len(self.command) + 1))


@dataclass(frozen=True)
class Secret:
    number: int
    committed: Committed
    previous: int | None  # the entry of the secret before it


# Only the latest stays in the state; it leads back to the others in the ledger.
LATEST = TableSlot("secret", Secret)
REVEALED = TableSlot("revealed", tuple[tuple[int, int], ...])


def commit(table: Table, entry: int, seat: int, command: str) -> Committed:
    # Readers check the commitment against the command as it can be posted.
    command = defuse(command)
    commitment = table.host.commit(seat, command)
    return Committed(entry, seat, command, commitment.digest, commitment.salt)


def keep_secret(table: Table, number: int, committed: Committed) -> None:
    before = LATEST.get(table)
    LATEST.set(table, Secret(number, committed, before.committed.entry if before else None), secret=True)


def where_secrets_go(table: Table) -> str:
    """A GM has no seat, and so cannot be written to, before their first post."""
    return "sent in private" if table.host.can_whisper and table.gms else "kept in the GM’s log"


def announce_secret(table: Table, who: Piece, number: int, committed: Committed) -> tuple[Line, ...]:
    where = where_secrets_go(table)
    return line_of((who or Person(committed.seat), f" · Secret {number}, {where}.")), committed.announcement()


def secrets(table: Table) -> Iterator[Secret]:
    """Newest first."""
    secret = LATEST.get(table)
    while secret:
        yield secret
        past = table.past(secret.previous) if secret.previous else None
        changes = past.event.changes if past else ()
        secret = next((LATEST.decode(unmarked(c.after)) for c in changes if c.key == LATEST.folder), None)


def is_revealed(table: Table, number: int) -> bool:
    return any(first <= number <= last for first, last in REVEALED.get(table) or ())


def mark_revealed(table: Table, number: int) -> None:
    runs: list[tuple[int, int]] = []
    for first, last in sorted((*(REVEALED.get(table) or ()), (number, number))):
        if runs and first <= runs[-1][1] + 1:
            first = runs.pop()[0]
        runs.append((first, last))
    REVEALED.set(table, tuple(runs))
