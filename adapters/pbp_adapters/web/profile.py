"""What the scraper knows of one forum engine, read from TOML. docs/profiles.md describes every key."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pbp_adapters.markup.html_reader import HtmlReader
from pbp_adapters.web.selector import Pick

if TYPE_CHECKING:
    from pbp_adapters.markup.writer import Writer

NOTHING = Pick()


@dataclass(frozen=True)
class Addresses:
    patterns: tuple[str, ...] = ()
    path: str = ""
    first_page: str = "{path}"
    page: str = ""
    post: str = ""
    by_offset: bool = False
    offset: str = ""


@dataclass(frozen=True)
class Selectors:
    post: Pick = NOTHING
    id: Pick = NOTHING
    author: Pick = NOTHING
    author_id: Pick = NOTHING
    time: Pick = NOTHING
    body: Pick = NOTHING
    quote: Pick = NOTHING
    code: Pick = NOTHING
    signature: Pick = NOTHING
    hidden: Pick = NOTHING
    ignore: Pick = NOTHING
    title: Pick = NOTHING
    own_address: Pick = NOTHING
    next: Pick = NOTHING
    previous: Pick = NOTHING
    position: Pick = NOTHING
    page_numbers: Pick = NOTHING
    section: Pick = NOTHING
    locked: Pick = NOTHING
    clock: Pick = NOTHING
    footer: Pick = NOTHING
    message: Pick = NOTHING
    member: Pick = NOTHING
    guest: Pick = NOTHING
    account_id: Pick = NOTHING
    account_name: Pick = NOTHING


@dataclass(frozen=True)
class Form:
    url: str = ""
    form: Pick = NOTHING
    fields: Mapping[str, str] = field(default_factory=dict)
    omit: tuple[str, ...] = ()
    wait: int = 0
    done: str = ""
    held: str = ""


@dataclass(frozen=True)
class Listing:
    url: str = ""
    row: Pick = NOTHING
    id: Pick = NOTHING
    latest: Pick = NOTHING


@dataclass(frozen=True)
class Inbox(Listing):
    message_url: str = ""
    conversations: bool = False
    selectors: Mapping[str, Pick] = field(default_factory=dict)


@dataclass(frozen=True)
class Profile:
    name: str = "This forum"
    max_length: int = 10_000
    merge_minutes: int = 0
    account_cookie: str = ""
    address: Addresses = field(default_factory=Addresses)
    selectors: Selectors = field(default_factory=Selectors)
    trouble: Mapping[str, Pick] = field(default_factory=dict)
    reading: Mapping[str, Any] = field(default_factory=dict)
    writing: Mapping[str, Any] = field(default_factory=dict)
    login: Form = field(default_factory=Form)
    reply: Form = field(default_factory=Form)
    edit: Form = field(default_factory=Form)
    whisper: Form = field(default_factory=Form)
    inbox: Inbox = field(default_factory=Inbox)
    activity: Listing = field(default_factory=Listing)

    @cached_property
    def own_words(self) -> Callable[[str], str]:
        """Reads a post's HTML. Soup is slow to make, and most posts were there at the last visit too."""
        return lru_cache(maxsize=4096)(HtmlReader(**self.reading).read)

    def writer(self) -> "Writer":
        from pbp_adapters.markup.bbcode import BBCode
        from pbp_adapters.markup.html import Html
        from pbp_adapters.markup.markdown import Markdown

        markups: dict[str, type[Writer]] = {"bbcode": BBCode, "markdown": Markdown, "html": Html}
        flavour = dict(self.writing)
        return markups[flavour.pop("markup", "bbcode")](**flavour)


@dataclass(frozen=True)
class OwnProfile:
    """A GM's own file. Whoever read it has checked its keys and types."""

    path: Path
    table: Mapping[str, Any]
