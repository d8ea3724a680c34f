"""What the rules have to say, by meaning. The program decides how it looks on each forum."""

from dataclasses import dataclass

# Stands between an expression and its dice, and nowhere else, so that a reader can find every roll.
ARROW = "→"


@dataclass(frozen=True, slots=True)
class Strong:
    text: str


@dataclass(frozen=True, slots=True)
class Aside:
    """Words that matter less, or are someone else's, such as a label."""

    text: str


@dataclass(frozen=True, slots=True)
class Dropped:
    """A die that does not count."""

    text: str


@dataclass(frozen=True, slots=True)
class Typed:
    """A command to type, without `!` or brackets: it is shown in a form that the game accepts."""

    command: str


@dataclass(frozen=True, slots=True)
class Person:
    """Whoever sits in a seat. With `call`, the forum notifies them."""

    seat: int
    call: bool = False


@dataclass(frozen=True, slots=True)
class Cite:
    """A link to the post that caused a ledger entry."""

    text: str
    entry: int


@dataclass(frozen=True, slots=True)
class Address:
    """A link to a thread."""

    text: str
    url: str


Span = str | Strong | Aside | Dropped | Typed | Person | Cite | Address
Line = tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Title:
    text: str


@dataclass(frozen=True, slots=True)
class Grid:
    header: tuple[str, ...]
    rows: tuple[tuple[Line, ...], ...]


Report = tuple[Line | Title | Grid, ...]
