"""Finding a forum's adapter, and giving it its settings."""

import os
import re
from collections.abc import Collection, Mapping, MutableMapping
from contextlib import suppress
from dataclasses import fields
from datetime import timedelta
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from itertools import chain
from pathlib import Path
from typing import Any, get_args, get_type_hints
from urllib.parse import quote, quote_plus, urlsplit

from pbp.config.profiles import ProfileModel, read_profile
from pbp.config.settings import HostingConfig, unknown
from pbp.config.textfile import resolve
from pbp.config.tomlfile import BadKey
from pbp.errors import UsageError
from pbp_adapters.errors import BadSettings
from pbp_adapters.forum import Forum, Settings
from pbp_adapters.web.settings import ScraperSettings
from pbp_engine.values.toml import BadValue, check_keys, validate

SHORTEST_POST = 900  # the opening post must fit
_SHORTEST_SECRET = 4  # a shorter one would blot out ordinary words
_LENGTH = re.compile(r"([0-9]{1,6}(?:\.[0-9]+)?) *(ms|s|sec|seconds?|m|min|minutes?|h|hours?|d|days?)")
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}


@cache
def adapters() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="pbp.adapters")}


def known_kind(typed: str) -> str:
    """In any letter case. Raises `UsageError`."""
    if (kind := typed.strip().casefold()) not in adapters():
        raise BadKey(str(unknown("kind of forum", kind, adapters())), "kind")
    return kind


def open_forum(table: Mapping[str, Any], folder: Path, memory: MutableMapping[str, str]) -> Forum:
    """Make the forum that a `[forums.NAME]` table describes. No request is made."""
    kind, adapter = _adapter(table)
    try:
        settings = _settings(adapter.settings_type, {**table, "kind": kind}, folder)
        if (settings.max_length or SHORTEST_POST) < SHORTEST_POST:
            raise BadValue(
                f"max_length is at least {SHORTEST_POST}, since a receipt has to fit.", "max_length"
            )
        return adapter(settings, memory)
    except BadValue as mistake:
        raise BadKey(mistake.problem, *mistake.path) from None
    except BadSettings as error:
        raise UsageError(str(error)) from None


def open_as_guest(table: Mapping[str, Any], folder: Path) -> Forum:
    """The same forum with no secret, as anyone sees it."""
    secrets = {field.name for field in fields(_adapter(table)[1].settings_type) if not field.repr}
    public = {key: value for key, value in table.items() if key.removesuffix("_env") not in secrets}
    return open_forum(public, folder, {})


def thread_id(forum: Forum, address: str) -> str | None:
    """None if it is not the address of a thread on this forum."""
    with suppress(BadSettings):
        return forum.thread(address.strip()).id
    return None


def secrets_of(forum: Forum) -> set[str]:
    """Its passwords, keys and cookies, in each form in which an error might quote them."""
    settings = forum.settings
    values = [str(getattr(settings, field.name)) for field in fields(settings) if not field.repr]
    values.append(urlsplit(settings.url).password or "")
    secrets = (value for value in values if len(value.strip()) >= _SHORTEST_SECRET)
    forms = ((each, quote(each, safe=""), quote_plus(each), repr(each)[1:-1]) for each in secrets)
    # An incident is put on one line, with single spaces.
    return {spaced for form in chain(*forms) for spaced in (form, " ".join(form.split()))}


def without_secrets(text: str, secrets: Collection[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "…")
    return text


def _adapter(table: Mapping[str, Any]) -> tuple[str, type[Forum]]:
    if not (typed := str(table.get("kind", "")).strip()):
        raise UsageError(f"kind is missing. It is one of: {', '.join(sorted(adapters()))}.")
    kind = known_kind(typed)
    return kind, adapters()[kind].load()


def _settings(kind: type[Settings], table: Mapping[str, Any], folder: Path) -> Settings:
    types = get_type_hints(kind)
    from_environment = {f"{field.name}_env": field.name for field in fields(kind) if not field.repr}
    check_keys(table, types | from_environment | HostingConfig.model_fields)
    values: dict[str, Any] = {
        field.name: resolve(folder, str(field.default))
        for field in fields(kind)
        if isinstance(field.default, Path)
    }
    for key, value in table.items():
        if key in HostingConfig.model_fields:
            continue
        if secret := from_environment.get(key):
            values[secret] = _environment(key, secret, table)
        elif types[key] is timedelta:
            values[key] = length_of(key, value)
        elif Path in (types[key], *get_args(types[key])) and isinstance(value, str):
            values[key] = resolve(folder, value)
        else:
            values[key] = value
    if issubclass(kind, ScraperSettings):
        validate(ProfileModel, {"selectors": table.get("selectors", {})})
        if "profile" in table:
            if not isinstance(table["profile"], str):
                raise BadKey("profile must be the name of a file, in quotes.", "profile")
            values["profile"] = read_profile(resolve(folder, table["profile"]))
    return validate(kind, values)


def _environment(key: str, secret: str, table: Mapping[str, Any]) -> Any:
    if secret in table:
        raise BadKey(f"give {secret} or {key}, not both.", key)
    variable = str(table[key])
    if value := os.environ.get(variable):
        return value
    # Someone may have put the secret itself here, and it must not reach a log.
    named = f" {variable}" if re.fullmatch(r"[A-Z][A-Z0-9_]*", variable) else ""
    raise BadKey(f"{key} names an environment variable{named} that is not set.", key)


def length_of(key: str, value: object) -> timedelta:
    if str(value) == "0":
        return timedelta()
    if not (found := _LENGTH.fullmatch(str(value).strip().lower())):
        raise BadKey(f'{key}: write a length of time with its unit, such as "30s" or "2m".', key)
    number, unit = found.groups()
    return timedelta(seconds=float(number) * _SECONDS.get(unit, _SECONDS[unit[0]]))
