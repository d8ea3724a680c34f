"""What the scraper knows of one forum engine, read from TOML. docs/profiles.md describes every key."""

import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pbp_adapters.errors import BadSettings
from pbp_adapters.markup.html_reader import HtmlReader
from pbp_adapters.web.selector import Pick

if TYPE_CHECKING:
    from pbp_adapters.markup.writer import Writer

_BUILT_IN = Path(__file__).with_name("profiles")
NOTHING = Pick()

Section = TypeVar("Section")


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


def is_built_in(kind: str) -> bool:
    return (_BUILT_IN / f"{kind}.toml").is_file()


def load_profile(kind: str, file: Path | None = None, selectors: Mapping[str, Any] | None = None) -> Profile:
    """The built-in profile of that kind, if any, under the given file, under the given selectors."""
    if not (file or is_built_in(kind)):
        raise BadSettings(f"There is no built-in profile for “{kind}”. Name a file in `profile`.")
    table = _read(_BUILT_IN / f"{kind}.toml") if is_built_in(kind) else {}
    table = _merged(_merged(table, _read(file) if file else {}), {"selectors": selectors or {}})
    if not (file or selectors):
        return _section(Profile, table, "")
    try:
        return _checked(_section(Profile, table, ""))
    except (ValueError, re.error) as error:
        raise BadSettings(f"A mistake in {file or 'the selectors'}: {error}") from None


def _read(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text("utf-8-sig"))
    except OSError as error:
        raise BadSettings(f"Cannot read the profile {file}: {error.strerror}.") from None
    except ValueError as error:
        raise BadSettings(f"The profile {file} is not TOML in UTF-8: {error}") from None


def _merged(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in over.items():
        both_tables = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merged(base[key], value) if both_tables else value
    return merged


def _section(shape: type[Section], table: Mapping[str, Any], where: str) -> Section:
    kinds = {each.name: each.type for each in fields(shape)}  # type: ignore[arg-type]
    check_keys(table, kinds, where)
    return shape(**{key: _value(kinds[key], value, where + key) for key, value in table.items()})


def _value(kind: Any, value: Any, key: str) -> Any:
    if kind in (Pick, tuple[str, ...]):
        items = [value] if isinstance(value, str) else value
        if not (isinstance(items, list | tuple) and all(isinstance(item, str) for item in items)):
            raise ValueError(f"{key} must be a string or a list of strings.")
        return Pick(*filter(None, items)) if kind is Pick else tuple(items)
    if kind in (str, int, bool):
        if type(value) is not kind:
            raise ValueError(
                f"{key} must be {({str: 'a string', int: 'a number', bool: 'true or false'})[kind]}."
            )
        return value
    if kind is Any:
        return value
    if not isinstance(value, Mapping):
        raise ValueError(f"{key} must be a table.")
    if isinstance(kind, type) and is_dataclass(kind):
        return _section(kind, value, f"{key}.")
    return {name: _value(kind.__args__[1], item, f"{key}.{name}") for name, item in value.items()}


def check_keys(table: Mapping[str, Any], known: Mapping[str, Any], where: str) -> None:
    for key in table.keys() - known.keys():
        from difflib import get_close_matches

        nearest = get_close_matches(key, known, n=1, cutoff=0)[0]
        raise ValueError(f"{where}{key} is no known key. Did you mean {where}{nearest}?")


def _checked(profile: Profile) -> Profile:
    from pbp_adapters.web.profile_check import check_profile

    check_profile(profile)
    return profile
