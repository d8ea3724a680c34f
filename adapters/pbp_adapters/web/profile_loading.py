"""Making a profile from the built-in one of its engine and what a GM lays over that, and checking it."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from pbp_adapters.document import Bold, Code, Folded, Heading, Italic, Link, Mention, Paragraph, Strike, Table
from pbp_adapters.errors import BadSettings
from pbp_adapters.posts import Account
from pbp_adapters.web.profile import OwnProfile, Profile
from pbp_adapters.web.selector import Selector

_BUILT_IN = Path(__file__).with_name("profiles")


def is_built_in(kind: str) -> bool:
    return (_BUILT_IN / f"{kind}.toml").is_file()


def load_profile(
    kind: str, own: OwnProfile | None = None, selectors: Mapping[str, Any] | None = None
) -> Profile:
    """The built-in profile of that kind, if any, under the GM's own, under the given selectors."""
    if not (own or is_built_in(kind)):
        raise BadSettings(f"There is no built-in profile for “{kind}”. Name a file in `profile`.")
    table = tomllib.loads((_BUILT_IN / f"{kind}.toml").read_text("utf-8")) if is_built_in(kind) else {}
    if own and "address" in own.table:  # the GM's templates are for every thread
        table.get("address", {}).pop("other", None)
    table = _merged(_merged(table, own.table if own else {}), {"selectors": selectors or {}})
    profile: Profile = _converted(Profile, table)
    if own or selectors:
        try:
            check_profile(profile)
        except (ValueError, re.error, OverflowError) as error:  # the last, for a{9999999999}
            raise BadSettings(f"A mistake in {own.path if own else 'the selectors'}: {error}") from None
    return profile


def _merged(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in over.items():
        both_tables = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merged(base[key], value) if both_tables else value
    return merged


def _converted(kind: Any, value: Any) -> Any:
    """A value from TOML, as the type that its field has."""
    if kind in (Selector, tuple[str, ...]):
        items = [value] if isinstance(value, str) else value
        return Selector(*filter(None, items)) if kind is Selector else tuple(items)
    if kind == Mapping[str, Selector]:
        return {key: _converted(Selector, item) for key, item in value.items()}
    if isinstance(kind, type) and is_dataclass(kind):
        kinds = {each.name: each.type for each in fields(kind)}
        return kind(**{key: _converted(kinds[key], item) for key, item in value.items()})
    return value


def check_profile(profile: Profile) -> None:
    """Raise `ValueError` or `re.error` at the first mistake that shows once all is laid together."""
    for key in ("post", "id", "author", "body"):
        if not getattr(profile.selectors, key):
            raise ValueError(f"selectors.{key} is missing.")
    _check_addresses(profile)
    styled = (Bold("a"), Italic("a"), Strike("a"), Code("a"))
    line = (*styled, Link("a", "http://a"), Mention(Account("1", "a")), ":)")
    every_block = (Heading("a"), Paragraph((line,)), Table(("a",), ((line,),)), Folded("a", ("a",)))
    try:
        profile.own_words("<img class='smiley' src='a.png'>")
        profile.writer.write(every_block)
    except Exception as error:  # a flavour's values are templates and tables, which can be wrong in any way
        raise ValueError(f"[reading] or [writing] cannot be used ({error}).".replace("\n", " ")) from None


def _check_addresses(profile: Profile) -> None:
    address = profile.address
    for patterns, whose in ((address.every_pattern, "thread's"), (address.post_patterns, "post's")):
        for pattern in patterns:
            if "id" not in re.compile(pattern).groupindex:
                raise ValueError(f"“{pattern}” needs a group (?P<id>…) for the {whose} id.")
    if address.by_offset and not re.compile(address.offset).groups:
        raise ValueError("address.offset needs a group for the offset.")
    re.compile(profile.account_cookie)
    _check_template(address.path, "thread")
    _check_template(address.first_page + address.page + address.other.page, "thread path page")
    _check_template(address.post + address.other.post, "thread path post")
    _check_template(address.find_post, "post")
    _check_template(profile.inbox.message_url, "id")
    _check_template(profile.members.url, "name")
    for form, names in (
        (profile.login, "username password"),
        (profile.reply, "thread path text"),
        (profile.edit, "thread path post text"),
        (profile.whisper, "to_id to_name subject text unique"),
    ):
        _check_template(" ".join([form.url, *form.fields, *form.fields.values()]), names)
        re.compile(form.done)
        re.compile(form.held)


def _check_template(template: str, names: str) -> None:
    try:
        template.format(**dict.fromkeys(names.split(), ""))
    except (LookupError, AttributeError, ValueError):
        raise ValueError(f"“{template}” may name only {{{'}, {'.join(names.split())}}}.") from None
