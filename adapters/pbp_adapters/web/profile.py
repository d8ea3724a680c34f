"""What the scraper knows of one forum engine, read from TOML. docs/profile-format.md describes every key."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

from pbp_adapters.markup.bbcode import BBCode
from pbp_adapters.markup.html import Html, HtmlReader
from pbp_adapters.markup.markdown import Markdown
from pbp_adapters.markup.writer import Writer
from pbp_adapters.web.selector import Selector

NOTHING = Selector()
_MARKUPS: dict[str, type[Writer]] = {"bbcode": BBCode, "markdown": Markdown, "html": Html}


# Nothing compares or prints these, and making the methods for that would slow each scan.
@dataclass(frozen=True, eq=False, repr=False)
class OtherAddresses:
    """Of a version of the engine that shapes them differently."""

    pattern: str = ""
    page: str = ""
    post: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Addresses:
    patterns: tuple[str, ...] = ()
    path: str = ""
    first_page: str = "{path}"
    page: str = ""
    post: str = ""
    post_patterns: tuple[str, ...] = ()
    find_post: str = ""
    by_offset: bool = False
    offset: str = ""
    other: OtherAddresses = field(default_factory=OtherAddresses)

    @property
    def every_pattern(self) -> tuple[str, ...]:
        return (*self.patterns, self.other.pattern) if self.other.pattern else self.patterns

    def of(self, path: str) -> Self:
        """With the templates for the thread at that path."""
        is_other = self.other.pattern and re.match(self.other.pattern, path)
        return replace(self, page=self.other.page, post=self.other.post) if is_other else self

    @property
    def first_cursor(self) -> int:
        return 0 if self.by_offset else 1


@dataclass(frozen=True, eq=False, repr=False)
class Selectors:
    post: Selector = NOTHING
    id: Selector = NOTHING
    author: Selector = NOTHING
    author_id: Selector = NOTHING
    same_author: Selector = NOTHING
    time: Selector = NOTHING
    body: Selector = NOTHING
    quote: Selector = NOTHING
    code: Selector = NOTHING
    signature: Selector = NOTHING
    hidden: Selector = NOTHING
    ignore: Selector = NOTHING
    title: Selector = NOTHING
    own_address: Selector = NOTHING
    next: Selector = NOTHING
    previous: Selector = NOTHING
    position: Selector = NOTHING
    page_number: Selector = NOTHING
    page_numbers: Selector = NOTHING
    unloaded: Selector = NOTHING
    section: Selector = NOTHING
    locked: Selector = NOTHING
    clock: Selector = NOTHING
    footer: Selector = NOTHING
    message: Selector = NOTHING
    member: Selector = NOTHING
    guest: Selector = NOTHING
    account_id: Selector = NOTHING
    account_name: Selector = NOTHING
    read_only: Selector = NOTHING


@dataclass(frozen=True, eq=False, repr=False)
class Form:
    url: str = ""
    form: Selector = NOTHING
    fields: Mapping[str, str] = field(default_factory=dict)
    omit: tuple[str, ...] = ()
    wait: int = 0
    done: str = ""
    held: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Listing:
    url: str = ""
    row: Selector = NOTHING
    id: Selector = NOTHING
    latest: Selector = NOTHING


@dataclass(frozen=True, eq=False, repr=False)
class Inbox(Listing):
    message_url: str = ""
    conversations: bool = False
    last_page: Selector = NOTHING  # if a conversation opens at its first
    folder: Selector = NOTHING  # there even when it is empty
    full: Selector = NOTHING
    subject: Selector = NOTHING  # within a row
    selectors: Mapping[str, Selector] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False)
class Members:
    url: str = ""
    row: Selector = NOTHING
    id: Selector = NOTHING
    name: Selector = NOTHING


@dataclass(frozen=True, eq=False, repr=False)
class Profile:
    name: str = "This forum"
    max_length: int = 10_000
    merge_minutes: int = 0
    account_cookie: str = ""
    address: Addresses = field(default_factory=Addresses)
    selectors: Selectors = field(default_factory=Selectors)
    trouble: Mapping[str, Selector] = field(default_factory=dict)
    reading: Mapping[str, Any] = field(default_factory=dict)
    writing: Mapping[str, Any] = field(default_factory=dict)
    login: Form = field(default_factory=Form)
    reply: Form = field(default_factory=Form)
    edit: Form = field(default_factory=Form)
    whisper: Form = field(default_factory=Form)
    inbox: Inbox = field(default_factory=Inbox)
    activity: Listing = field(default_factory=Listing)
    members: Members = field(default_factory=Members)

    @cached_property
    def own_words(self) -> Callable[[str], str]:
        """Reads a post's HTML. Soup is slow to make, and most posts were there at the last visit too."""
        return lru_cache(maxsize=4096)(HtmlReader(**self.reading).read)

    @cached_property
    def writer(self) -> Writer:
        flavour = dict(self.writing)
        return _MARKUPS[flavour.pop("markup", "bbcode")](**flavour)


@dataclass(frozen=True)
class OwnProfile:
    """A GM's own file. Whoever read it has checked its keys, types and selectors."""

    path: Path
    table: Mapping[str, Any]
