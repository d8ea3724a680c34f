"""Keeping a character's sheet as its house system describes it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from pbp_engine import dice
from pbp_engine.kit import Character, Misread, Resource, Typed, Value, Values, nearest, show_value, write
from pbp_engine.systems.house.book import Formula, Sheet, StatDef, worked_out


def unwritten(sheet: Sheet, character: Character) -> dict[str, int | str]:
    """The derived values, and the start of whatever was added to the file after the character joined."""
    found = {key: rating.start for key, rating in sheet.values.items() if key not in character}
    found |= {key: _fresh(sheet, character, key).now for key in sheet.resources if key not in character}
    names: dict[str, int | str] = {
        key: character[key] + character.bonus(key) for key in _numbers(sheet, character)
    }
    names |= found
    for key, formula in sheet.derived.items():
        with suppress(dice.DiceError):
            found[key] = worked_out(formula, names)
            names[key] = int(found[key]) + character.bonus(key)
    return found


def _numbers(sheet: Sheet, character: Character) -> list[str]:
    return [key for key in sheet.values if isinstance(character.get(key), int)]


def _size(sheet: Sheet, character: Character, formula: Formula) -> int:
    """Passing effects are left out, or a blessing would change a most for good."""
    names = {key: rating.start for key, rating in sheet.values.items()}
    names |= {key: character[key] for key in _numbers(sheet, character)}
    for key, derived in sheet.derived.items():
        with suppress(dice.DiceError):
            names[key] = worked_out(derived, names)
    try:
        return max(0, worked_out(formula, names))
    except dice.DiceError:
        return 0


def top_up(sheet: Sheet, character: Character) -> None:
    """Add whatever the file has and the sheet lacks."""
    for key, rating in sheet.values.items():
        if key not in character and rating.start != "":
            character[key] = rating.start
    for key in sheet.resources:
        if not character.resource(key):
            character[key] = _fresh(sheet, character, key)


def _fresh(sheet: Sheet, character: Character, key: str) -> Resource:
    supply = sheet.resources[key]
    most = _size(sheet, character, supply.most)
    start = most if supply.start is None else _size(sheet, character, supply.start)
    return Resource(min(start, most), most, supply.refill)


@contextmanager
def resizing(sheet: Sheet, character: Character) -> Iterator[None]:
    """A most follows the values that it is worked out from. One that starts full gains what its most does."""
    before = {key: _size(sheet, character, supply.most) for key, supply in sheet.resources.items()}
    yield
    for key, supply in sheet.resources.items():
        growth = _size(sheet, character, supply.most) - before[key]
        if growth and (old := character.resource(key)):
            grown = replace(old, most=max(0, old.most + growth))
            character[key] = grown.at(old.now + max(0, growth) * (supply.start is None))


def make(sheet: Sheet, character: Character, values: Values) -> None:
    known = [*sheet.values, *sheet.resources]
    for key, value in values.items():
        if key not in known and type(value) is int and (near := nearest(key, known)):
            later = Typed(f"set {character.typed} {key}={value}")
            raise Misread(
                f"This game has no {key}. Did you mean {near}? If not, add it afterwards with ", later, "."
            )
    top_up(sheet, character)
    full = {
        key: Resource(value, value)
        for key, value in values.items()
        if key in sheet.resources and sheet.resources[key].start is None and type(value) is int and value >= 0
    }
    for key in sheet.resources:
        del character[key]
    change(sheet, character, {**values, **full})


def change(sheet: Sheet, character: Character, values: Values) -> None:
    for key, value in values.items():
        if value is not None:
            _check(sheet, key, value)
    with resizing(sheet, character):
        write(character, {key: value for key, value in values.items() if key not in sheet.resources})
    top_up(sheet, character)
    write(character, {key: value for key, value in values.items() if key in sheet.resources})
    top_up(sheet, character)


def _check(sheet: Sheet, key: str, value: Value) -> None:
    if key in sheet.derived:
        raise Misread(f"{key} is worked out from other values ({sheet.derived[key]}), so set those.")
    if key in sheet.resources and isinstance(value, str | bool):
        raise Misread(f"{key} is a resource: give a number, or {key}=7/10.")
    if (rating := sheet.values.get(key)) and (wanted := _wanted(rating, value)):
        raise Misread(f"{key} is {wanted}.")


def _wanted(rating: StatDef, value: Value) -> str:
    """What the value should be, if it is not."""
    if rating.is_dice:
        return "" if type(value) is int or _is_dice(value) else f"dice, such as {rating.start}"
    if isinstance(rating.start, str) or (type(value) is int and rating.bounded(value) == value):
        return ""
    bounds = (("from", rating.least), ("up to", rating.most))
    return "a whole number" + "".join(f" {word} {show_value(end)}" for word, end in bounds if end is not None)


def _is_dice(value: Value) -> bool:
    try:
        return isinstance(value, str) and not dice.parse_one(value).label
    except dice.DiceError:
        return False


def check_counter(sheet: Sheet, verb: str, character: Character, key: str) -> None:
    """A value with bounds is a rating, and the shared verbs would take it past them."""
    if (rating := sheet.values.get(key)) and (rating.most is not None or rating.least):
        setting = Typed(f"set {character.typed} {key}=N")
        raise Misread(f"{key} is a rating, not something to {verb}. It is changed with ", setting, ".")
