"""What a sheet can hold."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

from pbp_engine.values.report import Typed
from pbp_engine.values.text import clean, defuse, with_minus
from pbp_engine.values.wording import Misread, quote

BIGGEST = 999_999_999
LONGEST_TEXT = 300
REFILLS = ("round", "tale", "session", "short", "long")

_NUMERIC = re.compile(r"([+-]?[0-9]+)(?:/([^@\s]*))?(?:@(\S*))?")
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True)
class Resource:
    """A number from 0 to `most`, which may refill at one of `REFILLS`."""

    now: int
    most: int
    refill: str | None = None

    def at(self, number: int) -> "Resource":
        return replace(self, now=max(0, min(number, self.most)))


class Words(str):
    """Text that a person wrote, as opposed to a term of the rules. It may be erased from the sheet."""


Value: TypeAlias = bool | int | str | Resource
# A tuple is a list, such as of gear. A mapping is a record, such as a weapon's bonus and damage.
SheetValue: TypeAlias = Value | tuple["SheetValue", ...] | Mapping[str, "SheetValue"]
Plain: TypeAlias = "bool | int | str | list[Plain] | dict[str, Plain]"


def read_value(key: str, text: str) -> Value:
    numeric = _NUMERIC.fullmatch(text)
    if not numeric:
        if len(text) > LONGEST_TEXT:
            raise Misread(f"A value has {LONGEST_TEXT} letters at most, and {key} has more.")
        return _TRUTH.get(text.lower(), Words(text) if " " in text else text)
    now, most, refill = numeric.groups()
    if most is not None and not re.fullmatch("[0-9]+", most):
        raise Misread("A resource is two whole numbers, as in ", Typed(f"set NAME {key}=7/10"), ".")
    if max(len(now.lstrip("+-")), len(most or "")) > len(str(BIGGEST)):
        raise Misread(f"{key} is too big: the most is {BIGGEST:,}.")
    if most is None and refill is None:
        return int(now)
    if refill is not None and refill.lower() not in REFILLS:
        times = ", ".join(f"@{time}" for time in REFILLS)
        raise Misread("Nothing refills at ", quote(refill), f". Use one of {times}.")
    resource = Resource(int(now), int(most or now), refill.lower() if refill else None)
    if not 0 <= resource.now <= resource.most:
        raise Misread(f"{key}={now} is out of bounds: a resource is from 0 to its maximum, as in {key}=7/10.")
    return resource


def show_value(value: SheetValue) -> str:
    if isinstance(value, Resource):
        return f"{value.now}/{value.most}"
    if isinstance(value, tuple):
        return ", ".join(map(show_value, value)) or "none"
    if isinstance(value, Mapping):
        return f"({', '.join(f'{key} {show_value(part)}' for key, part in value.items())})"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return with_minus(value)
    return quote(value).text if isinstance(value, Words) else defuse(clean(value))


def typed_value(value: SheetValue) -> str:
    """As it stands after `key=`. A record in a list goes by its name."""
    if isinstance(value, Resource):
        return f"{value.now}/{value.most}" + (f"@{value.refill}" if value.refill else "")
    if isinstance(value, tuple):
        return ", ".join(map(typed_value, value))
    if isinstance(value, Mapping):
        return typed_value(value["name"]) if "name" in value else ", ".join(value)
    return show_value(value) if isinstance(value, bool) else str(value)


def plain(value: SheetValue) -> Plain:
    if isinstance(value, tuple):
        return list(map(plain, value))
    if isinstance(value, Mapping):
        return {key: plain(part) for key, part in value.items()}
    return value.now if isinstance(value, Resource) else value


def flat(values: Mapping[str, SheetValue], prefix: str = "") -> dict[str, Plain]:
    """With a record's fields under names such as `sword.damage`."""
    found: dict[str, Plain] = {}
    for key, value in values.items():
        name = prefix + key
        found |= flat(value, f"{name}.") if isinstance(value, Mapping) else {name: plain(value)}
    return found
