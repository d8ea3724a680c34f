"""Secrets: numbered, committed to, and kept until a GM reveals them."""

from dataclasses import dataclass

from pbp_engine.core.slots import TableSlot
from pbp_engine.values.events import Event
from pbp_engine.values.host import Host
from pbp_engine.values.report import Commitment, Line
from pbp_engine.values.state import unmarked
from pbp_engine.values.text import defuse
from pbp_engine.values.wording import echo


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
LATEST_SECRET = TableSlot("secret", Secret)
REVEALED = TableSlot("revealed", tuple[tuple[int, int], ...])  # runs of numbers: the first and the last


def commit(host: Host, entry: int, seat: int, command: str) -> Committed:
    # Readers check the commitment against the command as it can be posted.
    command = defuse(command)
    salted = host.commit(seat, command)
    return Committed(entry, seat, command, salted.digest, salted.salt)


def secret_in(event: Event) -> Secret | None:
    kept = (change.after for change in event.changes if LATEST_SECRET.holds(change.key))
    return LATEST_SECRET.decode(unmarked(next(kept, None)))
