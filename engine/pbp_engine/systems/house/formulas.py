"""Working out a formula: dice notation with @names, a few functions, and `A if CONDITION else B`."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from pbp_engine import dice
from pbp_engine.dice.tree import Group

Names = Mapping[str, int | str]  # what each @name stands for
Faces = tuple[int, ...]
AT_NAME = re.compile(r"@([\w.]*\w)")
# count(6), count(10, @hunger), highest(), pairs(@challenge)
_READING = re.compile(
    r"\b(?:count\( ?(?P<face>-?\d+|@[\w.]+) ?(?:,(?= ?@))?|(?P<how>highest|lowest|pairs)\()"
    r" ?(?:@(?P<step>\w+) ?)?\)"
)
_OF_DICE = re.compile(r"\b(sides|plus|explode|most)\( ?@([\w.]+) ?\)")
_ONE_DIE = re.compile(r"1?d(?P<sides>\d+) ?(?P<plus>[-+].*)?", re.IGNORECASE)
_READINGS: dict[str, Callable[[Faces], int]] = {
    "highest": lambda faces: max(faces, default=0),
    "lowest": lambda faces: min(faces, default=0),
    "pairs": lambda faces: sum(alike // 2 for alike in Counter(faces).values()),
}


@dataclass(frozen=True)
class Throw:
    """What came of one step of a move."""

    total: int
    faces: Faces = ()


class Reading(NamedTuple):
    """A look at single dice: those of one step, or with no step at all that the move has rolled."""

    how: str  # count, highest, lowest or pairs
    face: str
    step: str


@lru_cache(maxsize=4096)
def readings_in(formula: str) -> tuple[Reading, ...]:
    return tuple(map(_reading, _READING.finditer(formula)))


@lru_cache(maxsize=4096)
def names_in(formula: str) -> frozenset[str]:
    """Those whose values it uses. A step whose dice are only looked at is not among them."""
    return frozenset(AT_NAME.findall(_READING.sub(lambda found: found["face"] or "", formula)))


@lru_cache(maxsize=4096)
def branches(formula: str) -> tuple[tuple[str, str], ...]:
    """Each with its condition. The last has none."""
    first, _, rest = formula.partition(" if ")
    condition, _, others = rest.partition(" else ")
    return ((first, condition), *branches(others)) if first and condition and others else ((formula, ""),)


def _reading(found: re.Match[str]) -> Reading:
    return Reading(found["how"] or "count", found["face"] or "", found["step"] or "")


@dataclass(frozen=True)
class Scope:
    """All that a formula can see. Its methods raise `DiceError`."""

    names: Names
    faces: Mapping[str, Faces] = field(default_factory=dict)  # of each step so far

    def having(self, names: Names) -> "Scope":
        return Scope({**self.names, **names}, self.faces)

    def after(self, throws: Mapping[str, Throw]) -> "Scope":
        totals = {step: throw.total for step, throw in throws.items()}
        faces = {step: throw.faces for step, throw in throws.items()}
        return Scope({**self.names, **totals}, {**self.faces, **faces})

    def holds(self, condition: str) -> bool:
        from pbp_engine.systems.house.conditions import is_true  # a file without conditions need not wait

        def written(found: re.Match[str]) -> str:
            value = self.value(found[1])
            return f"({value})" if isinstance(value, int) else repr(re.sub(r"['\\]", "", value.casefold()))

        return is_true(AT_NAME.sub(written, self.without_functions(condition)))

    def branch(self, formula: str) -> str:
        return next(each for each, condition in branches(formula) if not condition or self.holds(condition))

    def roll(self, formula: str) -> dice.Roll:
        text = self.without_functions(self.branch(formula))
        return _parsed(text, tuple((name, self.value(name)) for name in AT_NAME.findall(text)))

    def number(self, formula: str) -> int:
        return without_dice(self.roll(formula))

    def value(self, name: str) -> int | str:
        if name not in self.names:
            raise dice.DiceError(f"The sheet has no “{name}”.")
        return self.names[name]

    def without_functions(self, text: str) -> str:
        return _OF_DICE.sub(self._of_dice, _READING.sub(self._read, text)) if "(" in text else text

    def _read(self, found: re.Match[str]) -> str:
        how, face, step = _reading(found)
        faces = self.faces.get(step, ()) if step else sum(self.faces.values(), ())
        return str(faces.count(self.number(face)) if face else _READINGS[how](faces))

    def _of_dice(self, found: re.Match[str]) -> str:
        value = str(self.value(found[2]))
        if found[1] == "explode":
            return "(" + re.sub(r"(?i)d\d++(?!!)", r"\g<0>!", value) + ")"
        if found[1] == "most":
            return f"({dice.roll_one(value.replace('!', ''), lambda sides: sides).total})"
        if not (die := _ONE_DIE.fullmatch(value)):
            raise dice.DiceError(f"{found[2]} must be one die, such as d8 or d12+1.")
        if found[1] == "sides":
            return die["sides"]
        return f"({die['plus'].removeprefix('+')})" if die["plus"] else "0"


def as_name(words: str) -> str:
    """How an effect or a clock is written after an @."""
    return re.sub(r"\W", "_", words.casefold())


def without_dice(roll: dice.Roll) -> int:
    def no_dice(sides: int) -> int:
        raise dice.DiceError("It must come to a plain number, with no dice.")

    return roll.roll(no_dice).total


@lru_cache(maxsize=4096)
def _parsed(text: str, values: tuple[tuple[str, int | str], ...]) -> dice.Roll:
    """Brackets around the whole, such as `@weapon` alone gets, would only clutter the reply."""
    roll = dice.parse_one(text, values=dict(values))
    match roll.tree:
        case Group(items=[whole], modifiers=[], annotation=""):
            return dice.Roll(whole, roll.dialect, roll.draws, roll.label, roll.test, roll.names)
    return roll
