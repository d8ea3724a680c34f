"""A reply as structure, which each markup writes in its own way.

Every string here is plain text: a markup shows it as it is, never as markup, a mention, a smiley or a link.
"""

from dataclasses import dataclass

from pbp_adapters.posts import Account


@dataclass(frozen=True, slots=True)
class Bold:
    text: str


@dataclass(frozen=True, slots=True)
class Italic:
    text: str


@dataclass(frozen=True, slots=True)
class Small:
    """Small print within a line; where the forum has none, italic."""

    text: str


@dataclass(frozen=True, slots=True)
class Strike:
    """Struck through; where the forum cannot do that, followed by ✗."""

    text: str


@dataclass(frozen=True, slots=True)
class Code:
    """Something to type, within a line."""

    text: str


@dataclass(frozen=True, slots=True)
class Link:
    text: str
    url: str


@dataclass(frozen=True, slots=True)
class Mention:
    """Notifies the account, where the forum can."""

    account: Account


Span = str | Bold | Italic | Small | Strike | Code | Link | Mention
Line = tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Heading:
    text: str


@dataclass(frozen=True, slots=True)
class Paragraph:
    lines: tuple[Line, ...]


@dataclass(frozen=True, slots=True)
class Table:
    """Where the forum has no tables, a line for each row. Each cell is a `Line`."""

    header: tuple[str, ...]
    rows: tuple[tuple[Line, ...], ...]


@dataclass(frozen=True, slots=True)
class Folded:
    """Small print, folded away where the forum can. Read back, it is among the post's own words."""

    title: str
    lines: tuple[str, ...]


Block = Heading | Paragraph | Table | Folded
