"""The small print that ends each of the bot's posts, written and read back."""

import re
from dataclasses import dataclass

from pbp.proofs.keys import SCHEME
from pbp_adapters.markup.words import visible

_MARKER = re.compile(
    rf"{SCHEME}\s#(\d{{1,12}})(?:-(\d{{1,12}}))?(?:\s(part\s\d+/\d+|status))?\shead\s([0-9a-f]{{64}})"
)
_OPENING = re.compile(rf"{SCHEME}\stable\s(\S+)\sdialect\s(\w+)\sbeacon\s(\w+)\skey\s([0-9a-f]{{192}})")
STATUS = "status"


@dataclass(frozen=True, slots=True)
class Marker:
    """Names a post: the entries that it covers, and the chain's head after the last of them."""

    first: int
    last: int
    head: str
    note: str = ""  # `part 1/2` of one long entry, or `status`

    def __str__(self) -> str:
        entries = f"#{self.first}" if self.first == self.last else f"#{self.first}-{self.last}"
        return " ".join(filter(None, (SCHEME, entries, self.note, "head", self.head)))


@dataclass(frozen=True, slots=True)
class Opening:
    """All that a reader needs to check the dice that follow."""

    table: str
    dialect: str
    beacon: str
    public_key: str

    def __str__(self) -> str:
        return (
            f"{SCHEME} table {self.table} dialect {self.dialect} beacon {self.beacon} key {self.public_key}"
        )


@dataclass(frozen=True, slots=True)
class Proof:
    request: str
    proof: str
    beacon: str
    shown: tuple[tuple[int, int], ...]  # each entry that shows its dice, and the number t of those dice

    def __str__(self) -> str:
        beacon = f" beacon {self.beacon}" if self.beacon else ""
        shown = " ".join(f"#{entry}/{tag}" for entry, tag in self.shown)
        return f"{self.request} {self.proof}{beacon} {shown}"


def markers_in(text: str) -> list[Marker]:
    """Several, where a forum has merged the bot's posts."""
    return [
        Marker(int(first), int(last or first), head, " ".join(note.split()))
        for first, last, note, head in _MARKER.findall(visible(text))
    ]


def openings_in(text: str) -> list[Opening]:
    return [Opening(*found) for found in _OPENING.findall(visible(text))]


def unmarked(text: str) -> str:
    """Keep anyone's text from passing for a receipt."""
    return visible(text).replace(SCHEME, "pbp-1") if SCHEME in visible(text) else text
