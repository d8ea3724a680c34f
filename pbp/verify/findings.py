"""What a check found."""

from dataclasses import dataclass, field

from pbp.proofs.chain import GENESIS
from pbp.proofs.receipts import Opening
from pbp.verify.transcripts import Place

MOST_LISTED = 1_000  # of each list, so that a ruined export cannot fill the memory


@dataclass(frozen=True)
class Finding:
    kind: str
    message: str
    entry: int | None = None
    post: str | None = None  # the forum's id for it
    link: str | None = None  # its address, or the saved page that holds it

    def __str__(self) -> str:
        return self.message


@dataclass
class Findings:
    table: str = ""
    public_key: str = ""
    head: str = GENESIS
    trusted: list[str] = field(default_factory=list)  # the accounts whose posts were believed
    entries: int = 0
    rolls: int = 0
    hidden: int = 0
    faults: list[Finding] = field(default_factory=list)
    notes: list[Finding] = field(default_factory=list)  # honest, but worth knowing
    unchecked: list[Finding] = field(default_factory=list)
    unlisted: int = 0  # findings past the limit

    @property
    def ok(self) -> bool:
        return not self.faults

    def fault(self, kind: str, message: str, place: Place | None = None, entry: int | None = None) -> None:
        self.add(self.faults, _finding(kind, message, place, entry))

    def note(self, kind: str, message: str, place: Place | None = None, entry: int | None = None) -> None:
        self.add(self.notes, _finding(kind, message, place, entry))

    def skip(self, kind: str, message: str, place: Place | None = None, entry: int | None = None) -> None:
        """Something that could not be checked."""
        self.add(self.unchecked, _finding(kind, message, place, entry))

    def add(self, listed: list[Finding], finding: Finding) -> None:
        if len(listed) >= MOST_LISTED:
            self.unlisted += 1
        elif finding not in listed:
            listed.append(finding)

    def sort(self) -> None:
        for listed in (self.faults, self.notes, self.unchecked):
            listed.sort(key=lambda finding: finding.entry or 0)


def _finding(kind: str, message: str, place: Place | None, entry: int | None) -> Finding:
    if not place:
        return Finding(kind, message, entry)
    return Finding(kind, message, entry, place.post.id, place.post.url or None)


def change_of_key(before: Opening, after: Opening) -> str:
    """What an entry with new terms does to the dice, if anything."""
    if before.public_key != after.public_key:
        return f"changes the key to one that begins {after.public_key[:16]}"
    if before.table != after.table:
        return f"starts afresh, with the new table id {after.table}"
    if before.beacon != after.beacon:
        return "gives up the beacon" if after.beacon == "none" else "takes up the beacon"
    return ""


def numbers(first: int, last: int) -> str:
    return f"#{first}" if first == last else f"#{first} to #{last}"
