"""What a house system's file says, once it has been read and checked."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pbp_engine import dice

Formula = str  # a number or dice, perhaps with @names
Names = Mapping[str, int | str]

TARGET = "target."
CHOSEN = "chosen"
# A roll that begins with plain dice has a natural result, and can be made with advantage.
PLAIN_DICE = re.compile(r"(?P<count>[1-9]\d{0,2})?d(?P<sides>(?!66\b)\d+|%) *(?P<rest>[-+].*)?")


def worked_out(formula: Formula, names: Names) -> int:
    """Raises `DiceError`, also if there are dice in it."""

    def no_dice(sides: int) -> int:
        raise dice.DiceError("It must come to a plain number, with no dice.")

    return dice.roll_one(formula, no_dice, values=names).total


@dataclass(frozen=True)
class StatDef:
    """A value of the sheet. Its start says what it holds: a number, or else dice or words."""

    start: int | str
    least: int | None = None
    most: int | None = None
    is_dice: bool = False

    def bounded(self, number: int) -> int:
        number = number if self.least is None else max(self.least, number)
        return number if self.most is None else min(self.most, number)


@dataclass(frozen=True)
class ResourceDef:
    """A resource. With no start, it begins full."""

    most: Formula
    start: Formula | None
    refill: str | None


@dataclass(frozen=True)
class Change:
    on_target: bool
    how: str  # damage, heal, gain, lose or set
    key: str
    amount: Formula


@dataclass(frozen=True)
class Lasting:
    on_target: bool
    name: str
    rounds: int | None
    bonuses: dict[str, int]


@dataclass(frozen=True)
class Consequences:
    text: str
    changes: tuple[Change, ...]
    effects: tuple[Lasting, ...]


@dataclass(frozen=True)
class Outcome:
    name: str
    at_least: Formula | None
    at_most: Formula | None
    natural: tuple[int, ...]
    then: Consequences

    def covers(self, total: int, natural: int, names: Names) -> bool:
        return (
            (not self.natural or natural in self.natural)
            and (self.at_least is None or total >= worked_out(self.at_least, names))
            and (self.at_most is None or total <= worked_out(self.at_most, names))
        )

    @property
    def limits(self) -> list[Formula]:
        return [limit for limit in (self.at_least, self.at_most) if limit is not None]


@dataclass(frozen=True)
class Move:
    name: str
    about: str
    action: bool
    gm: bool
    phases: tuple[str, ...]
    choose: tuple[str, ...]
    numbers: dict[str, int]
    cost: dict[str, Formula]
    roll: Formula | None
    roll_under: bool
    assist: int
    outcomes: tuple[Outcome, ...]
    always: Consequences

    @property
    def consequences(self) -> list[Consequences]:
        return [*(outcome.then for outcome in self.outcomes), self.always]

    def formulas(self) -> Iterator[Formula]:
        yield from filter(None, (self.roll, *self.cost.values()))
        yield from (limit for outcome in self.outcomes for limit in outcome.limits)
        yield from (change.amount for each in self.consequences for change in each.changes)

    @property
    def needs_target(self) -> bool:
        return any(f"@{TARGET}" in formula for formula in self.formulas()) or any(
            any(change.on_target for change in each.changes) or any(e.on_target for e in each.effects)
            for each in self.consequences
        )


@dataclass(frozen=True)
class Sheet:
    values: dict[str, StatDef]
    derived: dict[str, Formula]
    resources: dict[str, ResourceDef]
    health: str | None


@dataclass(frozen=True)
class Ruleset:
    title: str
    example: str
    sheet: Sheet
    phases: dict[str, str]  # and whose each is
    moves: dict[str, Move]
