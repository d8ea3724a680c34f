"""Commands that are kept to be played later."""

from dataclasses import dataclass

from pbp_engine.table.secrets import Committed
from pbp_engine.table.slots import TableSlot


@dataclass(frozen=True)
class Held:
    command: str
    seat: int  # whose rights it is played with
    label: str = ""
    secret: bool = False
    paid: bool = False  # it has been counted as an action already
    topic: str = ""  # of a proposal


@dataclass(frozen=True)
class Sealed:
    held: Held
    committed: Committed


ORDER = TableSlot("order", Held, words=True)
QUEUE = TableSlot("queue", tuple[Held, ...], words=True)
WAITING = TableSlot("waiting", Held, lasts="tale", words=True)
SEALED = TableSlot("sealed", tuple[Sealed, ...], lasts="phase")
PROPOSALS = TableSlot("proposals", tuple[Held, ...], words=True)
MACROS = TableSlot("macros", tuple[tuple[str, str], ...], words=True)  # a seat's names and commands
