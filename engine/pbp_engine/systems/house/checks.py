"""Checking that the sections of a house file fit together: that each name in use exists, and so on."""

import re
from collections.abc import Collection
from typing import Self

from pydantic import model_validator

from pbp_engine import dice
from pbp_engine.kit import REFILLS
from pbp_engine.systems.house.fields import LONGEST_NAME, Names, worked_out
from pbp_engine.systems.house.ruleset import CHOSEN, PLAIN_DICE, TARGET, Consequences, Move, Outcome, Ruleset
from pbp_engine.values.toml import BadValue, check_keys, suggestion, under

MOST_VALUES = 100
RESERVED = (CHOSEN, "total", "natural", "target", "self", "bonus", "adv", "dis", "hidden")
WHOSE = ("players", "npcs", "everyone", "gm")
_KEY = re.compile(r"[^\W\d_]\w{0,29}")
_WORD = re.compile(r"[^\W\d_][\w-]{0,29}")
_AT_NAME = re.compile(r"@([\w.]*\w)")
_ADVANTAGE = re.compile(r"(?<![@.\w])(?:adv|dis)")
_ANY_NUMBER = 6
_CHANGEABLE = "a resource or number that can change"


class CheckedRuleset(Ruleset):
    @model_validator(mode="after")
    def _check(self) -> Self:
        sample = _check_sheet(self)
        for name, whose in self.phases.items():
            with under("phases", name):
                _check_word(name)
                _check_among(whose, WHOSE, "someone whose phase it can be")
        for name, move in self.moves.items():
            with under("moves", name):
                _check_word(name)
                if name == "r":
                    raise BadValue("!r is short for !roll in every game. Give this move another name.")
                _check_move(move, self, sample)
        if not self.moves and not sample:
            raise BadValue("there are no rules here. Begin with [values], [resources] or [moves.NAME].")
        return self


def _check_sheet(ruleset: Ruleset) -> Names:
    """Returns a sample of each number on the sheet, with which formulas can be tried."""
    if len(ruleset.values) + len(ruleset.derived) + len(ruleset.resources) > MOST_VALUES:
        raise BadValue(f"a sheet has {MOST_VALUES} values and resources at most.", "values")
    sample = {}
    for key, stat in ruleset.values.items():
        _check_key(key, (), "values")
        if stat.is_dice:
            _check_formula(str(stat.start), {}, "values", key, rolled=True)
        if stat.is_dice or isinstance(stat.start, int):
            sample[key] = stat.start
    for key, formula in ruleset.derived.items():
        _check_key(key, ruleset.values, "derived")
        _check_formula(formula, sample, "derived", key)
        sample[key] = _ANY_NUMBER
    for key, resource in ruleset.resources.items():
        _check_key(key, [*ruleset.values, *ruleset.derived], "resources")
        with under("resources", key):
            _check_formula(resource.most, sample, "most")
            _check_formula(resource.start, sample, "start")
            _check_among(resource.refill, REFILLS, "a time to refill", "refill")
    _check_among(ruleset.health, ruleset.resources, "a resource", "health")
    return sample | dict.fromkeys(ruleset.resources, _ANY_NUMBER)


def _check_move(move: Move, ruleset: Ruleset, sample: Names) -> None:
    for key in move.choose:
        _check_among(key, sample, "a number on the sheet", "choose")
    for phase in move.phases:
        _check_among(phase, ruleset.phases, "a phase", "phases")
    for key in move.numbers:
        _check_key(key, [*sample, *ruleset.values], "numbers")
    names = {**sample, **{TARGET + key: value for key, value in sample.items()}, **move.numbers}
    changeable = [key for key in sample if key not in ruleset.derived and isinstance(sample[key], int)]
    if choices := [sample[key] for key in move.choose]:
        names[CHOSEN] = next((each for each in choices if isinstance(each, str)), choices[0])
        changeable += [CHOSEN] * (set(move.choose) <= set(changeable))
    _check_formula(move.roll, names, "roll", rolled=True)
    for key in ("outcomes", "roll_under", "assist"):
        if key in move.model_fields_set and not move.roll:
            raise BadValue(f'{key} needs a roll. Add one to the move, as in roll = "2d6".', key)
    for key, price in move.cost.items():
        _check_among(key, changeable, _CHANGEABLE, "cost", key)
        _check_formula(price, names, "cost", key)
    after_roll = {**names, "total": _ANY_NUMBER} if move.roll else names
    for key, outcome in move.outcomes.items():
        with under("outcomes", key):
            if not 0 < len(key) <= LONGEST_NAME:
                raise BadValue(f"an outcome’s name has 1 to {LONGEST_NAME} letters.")
            _check_limits(outcome, move.roll or "", names)
            _check_consequences(outcome, ruleset, after_roll, changeable)
    with under("outcomes"):
        _check_order(move.outcomes)
    _check_consequences(move, ruleset, after_roll, changeable)


def _check_limits(outcome: Outcome, roll: str, names: Names) -> None:
    _check_formula(outcome.at_least, names, "at_least")
    _check_formula(outcome.at_most, names, "at_most")
    for natural in outcome.natural:
        if not (plain := PLAIN_DICE.fullmatch(roll)):
            raise BadValue(
                'natural needs a roll that begins with plain dice, such as "1d20+@str".', "natural"
            )
        count, sides = int(plain["count"] or 1), int(plain["sides"].replace("%", "100"))
        if not count <= natural <= count * sides:
            raise BadValue(f"{count}d{sides} cannot show {natural}.", "natural")


def _check_order(outcomes: dict[str, Outcome]) -> None:
    in_order = list(outcomes.values())
    for place, (key, outcome) in enumerate(outcomes.items()):
        limited, last = outcome.limits or outcome.natural, outcome is in_order[-1]
        if limited and last:
            raise BadValue(
                f"{key} is last, so it takes every other roll. Drop its limits, or add an outcome.", key
            )
        if not limited and not last:
            raise BadValue(f"{key} needs at_least, at_most or natural. Only the last outcome has none.", key)
        if first := next((each for each in in_order[:place] if _hides(each, outcome)), None):
            raise BadValue(f"{key} can never happen: {first.name} is tried first. Swap them.", key)


def _hides(first: Outcome, second: Outcome) -> bool:
    """Whether plain numbers show that the first takes every roll of the second."""

    def in_order(low: str | None, high: str | None) -> bool:
        numbers = [int(each) for each in (low, high) if each and each.removeprefix("-").isdecimal()]
        return len(numbers) == 2 and numbers[0] <= numbers[1]

    return (
        not first.natural
        and (first.at_least is None or in_order(first.at_least, second.at_least))
        and (first.at_most is None or in_order(second.at_most, first.at_most))
    )


def _check_consequences(
    consequences: Consequences, ruleset: Ruleset, names: Names, changeable: Collection[str]
) -> None:
    for whom, how, key, amount in consequences.changes():
        with under(whom, how):
            if how not in ("damage", "heal"):
                _check_among(key, changeable, _CHANGEABLE, key)
            elif not ruleset.health:
                raise BadValue(
                    f'{how} needs a resource called hp, or health = "NAME" at the top of the file.'
                )
            _check_formula(amount, names, key, rolled=True)
    for whom, effect in consequences.effects():
        with under(whom, "effect"):
            check_keys(effect.bonuses, ["name", "rounds", *ruleset.values, *ruleset.derived])


def _check_key(name: str, taken: Collection[str], section: str) -> None:
    """It must be able to follow @."""
    with under(section, name):
        if not _KEY.fullmatch(name) or dice.looks_like_dice(name):
            raise BadValue(f'"{name}" will not do as a name: use one word of letters, digits and _.')
        if name in RESERVED or name in taken:
            raise BadValue(f"the name {name} is taken. Choose another.")


def _check_word(name: str) -> None:
    if not _WORD.fullmatch(name) or dice.looks_like_dice(name):
        raise BadValue(f'"{name}" will not do as a name: use one word, or join several with -.')


def _check_among(word: str | None, known: Collection[str], what: str, *path: str) -> None:
    if word is not None and word not in known:
        raise BadValue(f'"{word}" is not {what}. {suggestion(word, known)}', *path)


def _check_formula(formula: str | None, names: Names, *path: str, rolled: bool = False) -> None:
    """`names` are those that it may use, with a sample of each. Only a `rolled` one may have dice."""
    if formula is None:
        return
    for name in _AT_NAME.findall(formula):
        if name not in names:
            known = [f"@{each}" for each in names if ("." in each) == ("." in name)]
            advice = suggestion(f"@{name}", known)
            raise BadValue(f"@{name} is no number that can be used here. {advice}", *path)
    # A sheet of zeros can be at fault where the formula is not, as in 1d@size.
    other = {name: _ANY_NUMBER if isinstance(value, int) else value for name, value in names.items()}
    if (problem := _problem(formula, names, rolled)) and _problem(formula, other, rolled):
        raise BadValue(f'{{key}} cannot be "{formula}". {problem}', *path)


def _problem(formula: str, names: Names, rolled: bool) -> str:
    try:
        roll = dice.parse_one(formula, values=names)
        if roll.label or roll.target is not None or _ADVANTAGE.search(formula):
            return "Give only numbers, dice and @names, with signs between them."
        if not rolled:
            worked_out(formula, names)
    except dice.DiceError as error:
        return str(error)
    return ""
