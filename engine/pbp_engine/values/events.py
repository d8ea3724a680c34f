"""What passes between a game and whoever runs it: the bot, or a script."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol, TypeAlias

from pbp_engine.values.report import Report

Json: TypeAlias = "bool | int | str | list[Json] | dict[str, Json] | None"
# A game's whole state: flat, so that the ledger can record each change without knowing the rules.
State = Mapping[str, Json]
# `words` is people's own text, which may be erased later. `secret` stays out of exports.
Privacy = Literal["open", "words", "secret"]


@dataclass(frozen=True, slots=True)
class Change:
    key: str
    before: Json  # None: the key was absent
    after: Json  # None: the key is removed
    privacy: Privacy = "open"


@dataclass(frozen=True, slots=True)
class Rolled:
    """An expression that, given its dice again, gives this total in the standard dialect or the game's."""

    expression: str
    dialect: str
    total: int


@dataclass(frozen=True, slots=True)
class Draw:
    """The dice of one command: its rolls, in order, use up exactly these faces."""

    request: str
    tag: int
    sides: tuple[int, ...]
    faces: tuple[int, ...]
    rolls: tuple[Rolled, ...]


@dataclass(frozen=True, slots=True)
class Commitment:
    digest: str
    salt: str


@dataclass(frozen=True, slots=True)
class Whisper:
    seats: tuple[int, ...]
    report: Report


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """One thing that happened. It becomes one ledger entry."""

    kind: str  # the verb, or what else happened
    seat: int | None = None
    tag: int | None = None  # which of the posting's tags it answers
    command: str = ""
    ok: bool = True
    changes: tuple[Change, ...] = ()
    draw: Draw | None = None
    report: Report = ()  # for the thread
    whispers: tuple[Whisper, ...] = ()
    hidden: bool = False  # all but its kind and its report is withheld until a later event reveals it
    reveals: tuple[int, ...] = ()
    undoes: int | None = None
    cause: int | None = None  # the entry that set this one off, with which it is undone
    character: str | None = None
    tale: str | None = None
    round: int | None = None
    total: int | None = None
    outcome: str | None = None


@dataclass(frozen=True, slots=True)
class Tag:
    source: str  # as typed, brackets and all
    command: str  # `roll 2d6+1`
    label: str = ""
    form: str = "!"
    unclosed: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Posting:
    """A post or a private message, as the rules see it."""

    seat: int
    at: datetime
    tags: Sequence[Tag]
    text: str = ""
    request: str | None = None  # `post:<id>`; None if its dice come from the next `event:<n>`
    private: bool = False


@dataclass(frozen=True, slots=True)
class Past:
    """A ledger entry, as far as the rules may look back at it."""

    number: int
    event: Event


class DiceNotReady(Exception):
    """A request's dice cannot be had yet. Nothing has happened: play the same thing again later."""

    def __init__(self, request: str) -> None:
        super().__init__(request)
        self.request = request


class Host(Protocol):
    """Everything that the rules cannot do or know by themselves."""

    @property
    def next_entry(self) -> int:
        """The ledger number that the first event of the current call will get."""

    @property
    def gms(self) -> frozenset[int]:
        """The seats of the GMs that the config names."""

    @property
    def can_whisper(self) -> bool: ...

    def dice(self, request: str, tag: int) -> Callable[[int], int]:
        """The dice of a request's `tag`-th drawing command: sides in, face out. May raise `DiceNotReady`."""

    def commit(self, seat: int, command: str) -> Commitment: ...

    def seat_of(self, account: str) -> int | None:
        """The seat of the account with this name, if it has been seen."""

    def past(self, number: int) -> Past | None: ...

    def history(self) -> Iterator[Past]:
        """The ledger, newest first. It is read lazily: stop early."""
