"""The kinds of value that a house file holds: numbers, texts, formulas, and tables of named things."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, ModelWrapValidatorHandler, model_validator

from pbp_engine import dice
from pbp_engine.kit import clean, defuse
from pbp_engine.values.toml import BadValue, Section

BIGGEST = 1_000_000
LONGEST_NAME = 40
Names = Mapping[str, int | str]  # what each @name in a formula stands for
Item = TypeVar("Item")


def in_range(number: int, least: int = -BIGGEST) -> int:
    if not least <= number <= BIGGEST:
        raise BadValue(f"{{key}} must be from {least:,} to {BIGGEST:,}.")
    return number


def postable(text: str, longest: int = 500) -> str:
    if len(text := defuse(text)) > longest:
        raise BadValue(f"{{key}} must be {longest} letters at most.")
    return text


def formula(value: object, least: int = -BIGGEST) -> str:
    """Only tidied here. `checks.py` knows which names and dice it may have."""
    if type(value) is int:
        return str(in_range(value, least))
    if not isinstance(value, str) or not value.strip():
        raise BadValue("{key} must be a whole number, or dice or a formula in quotes.")
    return clean(value).lower()


def worked_out(formula: str, names: Names) -> int:
    """Raises `DiceError`, also if there are dice in it."""

    def no_dice(sides: int) -> int:
        raise dice.DiceError("It must come to a plain number, with no dice.")

    return dice.roll_one(formula, no_dice, values=names).total


def _size(value: object) -> str:
    if isinstance(value, str) and re.fullmatch(r"\d+/\d+", value):
        raise BadValue("give a resource its start and most apart, as in { start = 7, most = 10 }.")
    return formula(value, least=0)


def in_small_letters(table: Any) -> Any:
    """Players type names in any letter case, so the file may too."""
    if not isinstance(table, dict):
        return table
    folded = {}
    for key, value in table.items():
        if (name := key.strip().casefold()) in folded:
            raise BadValue(f"{name} is given twice.", key)
        folded[name] = value
    return folded


def must_be_table(problem: str) -> BeforeValidator:
    def check(value: object) -> object:
        if not isinstance(value, dict):
            raise BadValue(problem)
        return value

    return BeforeValidator(check)


Number = Annotated[int, AfterValidator(in_range)]
Text = Annotated[str, AfterValidator(postable)]
Word = Annotated[str, AfterValidator(lambda text: clean(postable(text)).casefold())]
Formula = Annotated[str, BeforeValidator(formula)]  # a number or dice, perhaps with @names
Amount = Annotated[str, BeforeValidator(lambda value: formula(value, least=0))]
Size = Annotated[str, BeforeValidator(_size)]
ByName = Annotated[dict[str, Item], BeforeValidator(in_small_letters)]


class HouseSection(Section):
    """Its keys may be in any letter case, and it remembers their order."""

    _order: tuple[str, ...] = ()

    @model_validator(mode="wrap")
    @classmethod
    def _fold_keys(cls, table: Any, make: ModelWrapValidatorHandler["HouseSection"]) -> "HouseSection":
        section = make(table := in_small_letters(table))
        section._order = tuple(table)
        return section

    def as_written(self) -> Iterator[tuple[str, Any]]:
        """The keys that the file gives, in its order, and their values."""
        fields = {field.alias or name: name for name, field in type(self).model_fields.items()}
        return ((key, getattr(self, fields[key])) for key in self._order)
