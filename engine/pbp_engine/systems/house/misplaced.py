"""Lines that belong at the top of a house file, but stand in a section, where they make a value."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pbp_engine.systems.house.fields import in_small_letters
from pbp_engine.systems.house.ruleset import CARDS, Ruleset


def misplaced_keys(ruleset: Ruleset, table: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Each with its section. They are no mistakes, since a sheet may have a value of such a name."""
    for section in ("values", "skills", "derived", "resources"):
        for key, value in in_small_letters(in_small_letters(table).get(section, {})).items():
            is_accounted_for = key in ruleset.model_fields_set or key in ruleset.names
            if not is_accounted_for and _would_work_on_top(ruleset, key, value):
                yield section, key


def _would_work_on_top(ruleset: Ruleset, key: str, value: object) -> bool:
    match key, value:
        case "actions", int() | "any":
            return True
        case "title" | "credit" | "example" | "npc_numbers", str():
            return ruleset.holds_words(key) and bool(value)
        case "health", str(name):
            return name.casefold() in ruleset.resources
        case "initiative", str(formula):
            return formula.casefold() == CARDS or bool(re.search(r"(?i)(?<![a-z_])d[\d%]", formula))
    return False
