"""The receipt that ends each of the bot's posts, written and read back."""

import re
from dataclasses import dataclass, field
from hashlib import sha256

from pbp.proofs.keys import SCHEME
from pbp.proofs.seals import Seal
from pbp_adapters.markup.words import visible

_MARKER = re.compile(
    rf"{SCHEME}\s#(\d{{1,12}})(?:-(\d{{1,12}}))?(?:\s(part\s\d+/\d+|status))?\shead\s([0-9a-f]{{64}})"
)
_OPENING = re.compile(rf"{SCHEME}\stable\s(\S+)\sdialect\s(\w+)\sbeacon\s(\w+)\skey\s([0-9a-f]{{192}})")
_PROOF = re.compile(
    r"((?:post|secret|event):\S+) (\w+)(?: beacon (\w+) round (\d{1,12}))?((?: #\d{1,12}/\d{1,9})+)", re.ASCII
)
_NOTE = re.compile(
    "(tags|rolls|secret|sealed|commits|reveals|undoes|flags|announces|repeats|"
    "system|forms|threads|from|to) (.+)"
)
_SEAL = re.compile(r"seal ([1-9]\d{0,11}) ([0-9a-f]{64}) ([0-9a-f]{96})", re.ASCII)
_ABOUT_ENTRY = re.compile(r"#(\d{1,12})(?:=(\S+))?")
_LOST_IN_MARKUP = re.compile(r"[^\w+\-/<>=!%^@]|_")
STATUS = "status"
UNDER = "under "  # begins the line that gives the table id and dialect to a page that has only a link
REPEATS = "repeats"  # begins a line with the check of an earlier post, whose link the forum may have spoilt
RECEIPT_TITLE = "Receipt"
ALL_TAGS = "all"  # in place of a fingerprint: the entry turned down its whole post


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

    @property
    def label(self) -> str:
        """The words of its link."""
        if self.note == STATUS:
            return f"✓ {STATUS}"
        if self.note:
            return f"✓ {self.last} ({self.note.removeprefix('part ')})"
        return f"✓ {self.first}" if self.first == self.last else f"✓ {self.first}–{self.last}"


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
    round: int | None  # the beacon's
    shown: tuple[tuple[int, int], ...]  # each entry that shows its dice, and the number t of those dice

    def __str__(self) -> str:
        beacon = f" beacon {self.beacon} round {self.round}" if self.beacon else ""
        shown = " ".join(f"#{entry}/{tag}" for entry, tag in self.shown)
        return f"{self.request} {self.proof}{beacon} {shown}"


@dataclass(frozen=True, slots=True)
class Note:
    """What a verifier must know of a post without understanding its words, such as `undoes #21=12`."""

    topic: str
    words: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join((self.topic, *self.words))

    @property
    def entries(self) -> dict[int, str]:
        """What it says of each entry that it names."""
        named = filter(None, map(_ABOUT_ENTRY.fullmatch, self.words))
        return {int(found[1]): found[2] or "" for found in named}


@dataclass
class Receipt:
    """A receipt as it was read, with the words that stand above it."""

    marker: Marker
    body: str
    opening: Opening | None = None
    proofs: list[Proof] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    seal: Seal | None = None  # release 0.1.0 wrote none
    lines: list[str] = field(default_factory=list, compare=False)  # all that the seal signs of it
    written: str = field(default="", compare=False)  # the post's words, if its link holds them too

    def words(self, topic: str) -> list[str]:
        return [word for note in self.notes if note.topic == topic for word in note.words]

    @property
    def roll_counts(self) -> dict[int, int]:
        """How many rolls an entry with dice shows, where that is not one."""
        counts = Note("rolls", tuple(self.words("rolls"))).entries
        return {seq: int(count) for seq, count in counts.items() if re.fullmatch("[0-9]{1,6}", count)}

    @property
    def commitments(self) -> dict[int, str]:
        """The line with which an entry makes or opens one."""
        lines = (note.words for note in self.notes if note.topic == "commits")
        return {seq: " ".join(words[1:]) for words in lines for seq in Note("", words[:1]).entries}

    def take(self, line: str) -> bool:
        """Add the line, if it is one of a receipt's. A seal is its last."""
        if self.seal or not line:
            return not line
        if seal := _SEAL.fullmatch(line):
            self.seal = Seal(int(seal[1]), seal[2], seal[3])
            return True
        if opening := _OPENING.fullmatch(line):
            self.opening = Opening(*opening.groups())
        elif proof := _PROOF.fullmatch(line):
            request, signature, beacon, round, dice = proof.groups("")
            shown = tuple((int(entry), int(tag)) for entry, tag in re.findall(r"(\d+)/(\d+)", dice))
            self.proofs.append(Proof(request, signature, beacon, int(round) if round else None, shown))
        elif note := _NOTE.fullmatch(line):
            # To keep a receipt short, the tags of all its posts share a line.
            subjects = re.split(" (?!#)", note[2]) if note[1] == "tags" else [note[2]]
            self.notes += [Note(note[1], tuple(words.split())) for words in subjects]
        elif not line.startswith(UNDER):
            return False
        self.lines.append(line)
        return True


def receipts_in(text: str) -> tuple[list[Receipt], str]:
    """A post's receipts, and whatever follows the last."""
    receipts: list[Receipt] = []
    body: list[str] = []
    for line in (" ".join(line.split()) for line in visible(text).split("\n")):
        if marker := _MARKER.search(line):
            above = "\n".join([*body, line[: marker.start()]]).strip().removesuffix(RECEIPT_TITLE).strip()
            receipts.append(Receipt(markers_in(line)[0], above, lines=[marker[0]]))
            body = [rest] if (rest := line[marker.end() :]) else []
        elif body or not (receipts and receipts[-1].take(line)):
            body.append(line)
    return receipts, "\n".join(body)


def fingerprint(wording: str) -> str:
    """Tells whether a tag still says what it did."""
    return sha256(gist(wording.casefold().removeprefix("roll ")).encode()).hexdigest()[:6]


def gist(text: str) -> str:
    """Without case, spaces and what markup may eat."""
    return _LOST_IN_MARKUP.sub("", text.casefold())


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
