"""Keeping a character's sheet as its house system describes it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from pbp_engine import dice
from pbp_engine.kit import Character, Misread, Resource, Typed, Value, Values, nearest, show_value, write
from pbp_engine.systems.house.fields import worked_out
from pbp_engine.systems.house.ruleset import Ruleset, StatDef


def derived_values(ruleset: Ruleset, character: Character) -> dict[str, int | str]:
    """The derived values, and the start of whatever was added to the file after the character joined."""
    found = {key: stat.start for key, stat in ruleset.values.items() if key not in character}
    found |= {key: _fresh(ruleset, character, key).now for key in ruleset.resources if key not in character}
    names: dict[str, int | str] = {
        key: character[key] + character.bonus(key) for key in _numbers(ruleset, character)
    }
    names |= found
    for key, formula in ruleset.derived.items():
        with suppress(dice.DiceError):
            found[key] = worked_out(formula, names)
            names[key] = int(found[key]) + character.bonus(key)
    return found


def _numbers(ruleset: Ruleset, character: Character) -> list[str]:
    return [key for key in ruleset.values if isinstance(character.get(key), int)]


def _size(ruleset: Ruleset, character: Character, formula: str) -> int:
    """Passing effects are left out, or a blessing would change a most for good."""
    names = {key: stat.start for key, stat in ruleset.values.items()}
    names |= {key: character[key] for key in _numbers(ruleset, character)}
    for key, derived in ruleset.derived.items():
        with suppress(dice.DiceError):
            names[key] = worked_out(derived, names)
    try:
        return max(0, worked_out(formula, names))
    except dice.DiceError:
        return 0


def top_up(ruleset: Ruleset, character: Character) -> None:
    """Add whatever the file has and the sheet lacks."""
    for key, stat in ruleset.values.items():
        if key not in character and stat.start != "":
            character[key] = stat.start
    for key in ruleset.resources:
        if not character.resource(key):
            character[key] = _fresh(ruleset, character, key)


def _fresh(ruleset: Ruleset, character: Character, key: str) -> Resource:
    resource = ruleset.resources[key]
    most = _size(ruleset, character, resource.most)
    start = most if resource.start is None else _size(ruleset, character, resource.start)
    return Resource(min(start, most), most, resource.refill)


@contextmanager
def resizing(ruleset: Ruleset, character: Character) -> Iterator[None]:
    """A most follows the values that it is worked out from. One that starts full gains what its most does."""
    before = {key: _size(ruleset, character, resource.most) for key, resource in ruleset.resources.items()}
    yield
    for key, resource in ruleset.resources.items():
        growth = _size(ruleset, character, resource.most) - before[key]
        if growth and (old := character.resource(key)):
            grown = replace(old, most=max(0, old.most + growth))
            character[key] = grown.at(old.now + max(0, growth) * (resource.start is None))


def make_sheet(ruleset: Ruleset, character: Character, values: Values) -> None:
    known = [*ruleset.values, *ruleset.resources]
    for key, value in values.items():
        if key not in known and type(value) is int and (near := nearest(key, known)):
            later = Typed(f"set {character.typed} {key}={value}")
            raise Misread(
                f"This game has no {key}. Did you mean {near}? If not, add it afterwards with ", later, "."
            )
    top_up(ruleset, character)
    full = {
        key: Resource(value, value)
        for key, value in values.items()
        if key in ruleset.resources
        and ruleset.resources[key].start is None
        and type(value) is int
        and value >= 0
    }
    for key in ruleset.resources:
        del character[key]
    change_sheet(ruleset, character, {**values, **full})


def change_sheet(ruleset: Ruleset, character: Character, values: Values) -> None:
    for key, value in values.items():
        if value is not None:
            _check(ruleset, key, value)
    with resizing(ruleset, character):
        write(character, {key: value for key, value in values.items() if key not in ruleset.resources})
    top_up(ruleset, character)
    write(character, {key: value for key, value in values.items() if key in ruleset.resources})
    top_up(ruleset, character)


def _check(ruleset: Ruleset, key: str, value: Value) -> None:
    if key in ruleset.derived:
        raise Misread(f"{key} is worked out from other values ({ruleset.derived[key]}), so set those.")
    if key in ruleset.resources and isinstance(value, str | bool):
        raise Misread(f"{key} is a resource: give a number, or {key}=7/10.")
    if (stat := ruleset.values.get(key)) and (wanted := _wanted(stat, value)):
        raise Misread(f"{key} is {wanted}.")


def _wanted(stat: StatDef, value: Value) -> str:
    """What the value should be, if it is not."""
    if stat.is_dice:
        return "" if type(value) is int or _is_dice(value) else f"dice, such as {stat.start}"
    if isinstance(stat.start, str) or (type(value) is int and stat.bounded(value) == value):
        return ""
    bounds = (("from", stat.least), ("up to", stat.most))
    return "a whole number" + "".join(f" {word} {show_value(end)}" for word, end in bounds if end is not None)


def _is_dice(value: Value) -> bool:
    try:
        return isinstance(value, str) and not dice.parse_one(value).label
    except dice.DiceError:
        return False


def check_counter(ruleset: Ruleset, verb: str, character: Character, key: str) -> None:
    """A value with bounds is a rating, and the shared verbs would take it past them."""
    if (stat := ruleset.values.get(key)) and (stat.most is not None or stat.least):
        setting = Typed(f"set {character.typed} {key}=N")
        raise Misread(f"{key} is a rating, not something to {verb}. It is changed with ", setting, ".")
