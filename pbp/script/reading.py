"""Reading a script file, and saying what is wrong with it."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from pbp.config.textfile import read_text
from pbp.errors import UsageError
from pbp.games.systems import load_system
from pbp_engine.game import BadOption, Rules, rules_for
from pbp_engine.values.text import nearest
from pbp_engine.values.times import read_length

LARGEST = 5_000_000
_TEXT, _TEXTS = "text in quotes", "a list of texts in quotes"
_SCRIPT = {"system": _TEXT, "gms": _TEXTS, "options": "a table", "post": "a list of [[post]] tables"}
_STEP = {
    "by": _TEXT,
    "text": _TEXT,
    "private": "true or false",
    "after": _TEXT,
    "faces": "a list of whole numbers",
    "expect": "a table",
    "says": _TEXTS,
    "says_not": _TEXTS,
    "whispers": _TEXTS,
}
_PASTED = {
    r"\A\s*```": " Remove the lines of ``` around it.",
    r"= *\[? *[“”„‘’]": " It has curly quotes: TOML needs straight ones.",
    r"(?m)^[^\"'#\n]*\xa0": " It has no-break spaces, as from a web page: type ordinary ones.",
}
_KINDS: dict[str, tuple[type, type | None]] = {
    _TEXT: (str, None),
    _TEXTS: (list, str),
    "a table": (dict, None),
    "a list of [[post]] tables": (list, dict),
    "a list of whole numbers": (list, int),
    "true or false": (bool, None),
}


@dataclass(frozen=True)
class Step:
    place: str  # for messages
    by: str | None
    text: str | None
    private: bool
    after: timedelta | None
    faces: tuple[int, ...] | None  # None: any dice will do
    expect: Mapping[str, object]
    says: tuple[str, ...]
    says_not: tuple[str, ...]
    whispers: tuple[str, ...]


@dataclass(frozen=True)
class Script:
    rules: Rules
    gms: tuple[str, ...]
    steps: tuple[Step, ...]


def read_script(path: Path) -> Script:
    text = read_text(path, LARGEST)
    try:
        data = _checked(tomllib.loads(text), _SCRIPT, str(path))
    except tomllib.TOMLDecodeError as error:
        hint = next((hint for sign, hint in _PASTED.items() if re.search(sign, text)), "")
        raise UsageError(f"{path} is not valid TOML: {error}.{hint}") from None
    if not data.get("post"):
        raise UsageError(f"{path} has no steps. Begin each with a line that says [[post]].")
    try:
        rules = rules_for(load_system(data.get("system", "freeform"), path.parent), data.get("options", {}))
    except (BadOption, UsageError) as error:
        raise UsageError(f"{path}: {error}") from None
    lines = [n for n, line in enumerate(text.split("\n"), 1) if re.match(r"\s*\[\[\s*post\s*\]\]", line)]
    steps = []
    for index, step in enumerate(data["post"]):
        line = f" (line {lines[index]})" if len(lines) == len(data["post"]) else ""
        steps.append(_step(step, f"{path}, step {index + 1}{line}"))
    return Script(rules, tuple(name.strip() for name in data.get("gms", ())), tuple(steps))


def _checked(table: dict[str, Any], keys: Mapping[str, str], place: str) -> dict[str, Any]:
    for key, value in table.items():
        if key not in keys:
            near = nearest(key.lower(), keys)
            hint = f"Did you mean {near}?" if near else f"The keys are {', '.join(keys)}."
            raise UsageError(f"{place}: there is no key {key}. {hint}")
        kind, item = _KINDS[keys[key]]
        if item is str and isinstance(value, str):
            table[key] = [value]
        elif type(value) is not kind or (item and any(type(each) is not item for each in value)):  # type: ignore[attr-defined]
            raise UsageError(f"{place}: {key} must be {keys[key]}.")
    return table


def _step(data: dict[str, Any], place: str) -> Step:
    _checked(data, _STEP, place)
    by = data.get("by", "").strip()
    if bool(by) != ("text" in data):
        raise UsageError(f"{place}: a post needs both by and text.")
    try:
        after = read_length(data["after"]) if "after" in data else None
    except ValueError as error:
        raise UsageError(f"{place}: for after, {error}") from None
    return Step(
        place,
        by or None,
        data.get("text"),
        data.get("private", False),
        after,
        tuple(data["faces"]) if "faces" in data else None,
        _flat(data.get("expect", {})),
        tuple(data.get("says", ())),
        tuple(data.get("says_not", ())),
        tuple(data.get("whispers", ())),
    )


def _flat(table: Mapping[str, object], prefix: str = "") -> dict[str, object]:
    """Without quotes, TOML reads `Ash.hp` as a table within a table."""
    flat: dict[str, object] = {}
    for key, value in table.items():
        flat |= _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat
