"""Making a profile from the built-in one of its engine, and from what a GM lays over that."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from pbp_adapters.errors import BadSettings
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
    table = _merged(_merged(table, own.table if own else {}), {"selectors": selectors or {}})
    profile: Profile = _converted(Profile, table)
    if own or selectors:
        from pbp_adapters.web.profile_check import check_profile  # `pbp scan` starts sooner without it

        try:
            check_profile(profile)
        except (ValueError, re.error) as error:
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
