"""Reading a house system's moves."""

from collections.abc import Collection
from dataclasses import dataclass

from pbp_engine.game import SHARED_USAGES
from pbp_engine.systems.house.book import (
    CHOSEN,
    PLAIN_DICE,
    TARGET,
    Change,
    Consequences,
    Formula,
    Lasting,
    Move,
    Names,
    Outcome,
    Sheet,
)
from pbp_engine.systems.house.parts import Part
from pbp_engine.systems.house.reading import formula, key_of, word_of
from pbp_engine.values.text import defuse

LONGEST_NAME = 40
_MOVE = (
    "about",
    "action",
    "gm",
    "phases",
    "choose",
    "numbers",
    "cost",
    "roll",
    "roll_under",
    "assist",
    "outcomes",
)
_CONSEQUENCES = ("text", "self", "target")


@dataclass(frozen=True)
class _Scope:
    """What one move may speak of."""

    sheet: Sheet
    names: Names
    counters: Collection[str]  # what it can change


def read_move(part: Part, sheet: Sheet, sample: Names, phases: Collection[str]) -> Move:
    name = word_of(part)
    if name in SHARED_USAGES or name == "r":
        raise part.wrong(f"every game has the verb {name} already. Give this move another name.")
    part.only(*_MOVE, *_CONSEQUENCES)
    choose = part["choose"].words("a number on the sheet", sample)
    numbers = {key_of(each, [*sample, *sheet.values]): each.number() for each in part["numbers"]}
    names = {**sample, **{TARGET + key: value for key, value in sample.items()}, **numbers}
    counters = [key for key in sample if key not in sheet.derived and isinstance(sample[key], int)]
    if choose:
        names[CHOSEN] = next(
            (sample[key] for key in choose if isinstance(sample[key], str)), sample[choose[0]]
        )
        counters += [CHOSEN] * (set(choose) <= set(counters))
    roll = formula(part["roll"], names, rolled=True) if part["roll"] else None
    for key in ("outcomes", "roll_under", "assist"):
        if part[key] and not roll:
            raise part[key].wrong(f'{key} needs a roll. Add one to the move, as in roll = "2d6".')
    before, after = (
        _Scope(sheet, names, counters),
        _Scope(sheet, {**names, **({"total": 6} if roll else {})}, counters),
    )
    return Move(
        name=name,
        about=part["about"].text(),
        action=part["action"].truth(),
        gm=part["gm"].truth(),
        phases=part["phases"].words("a phase", phases),
        choose=choose,
        numbers=numbers,
        cost={_counter(each, before): _amount(each, names, rolled=False) for each in part["cost"]},
        roll=roll,
        roll_under=part["roll_under"].truth(),
        assist=part["assist"].number(0) if part["assist"] else 0,
        outcomes=_outcomes(part["outcomes"], roll or "", before, after),
        always=_consequences(part, after),
    )


def _counter(part: Part, scope: _Scope) -> str:
    return part.among(part.name, "a resource or number that can change", scope.counters)


def _amount(part: Part, names: Names, *, rolled: bool) -> Formula:
    return str(part.number(0)) if type(part.value) is int else formula(part, names, rolled=rolled)


def _outcomes(table: Part, roll: Formula, before: _Scope, after: _Scope) -> tuple[Outcome, ...]:
    parts = list(table)
    outcomes = tuple(_outcome(part, roll, before, after) for part in parts)
    for part, outcome in zip(parts, outcomes, strict=True):
        limited, last = bool(outcome.limits or outcome.natural), part is parts[-1]
        if limited and last:
            raise part.wrong(
                f"{part.name} is last, so it takes every other roll. Drop its limits, or add an outcome."
            )
        if not limited and not last:
            raise part.wrong(
                f"{part.name} needs at_least, at_most or natural. Only the last outcome has none."
            )
    for place, outcome in enumerate(outcomes):
        if earlier := next((each for each in outcomes[:place] if _hides(each, outcome)), None):
            raise parts[place].wrong(
                f"{outcome.name} can never happen: {earlier.name} is tried first. Swap them."
            )
    return outcomes


def _hides(first: Outcome, second: Outcome) -> bool:
    """Whether plain numbers show that the first takes every roll of the second."""

    def in_order(low: Formula | None, high: Formula | None) -> bool:
        numbers = [int(each) for each in (low, high) if each and each.removeprefix("-").isdecimal()]
        return len(numbers) == 2 and numbers[0] <= numbers[1]

    return (
        not first.natural
        and (first.at_least is None or in_order(first.at_least, second.at_least))
        and (first.at_most is None or in_order(second.at_most, first.at_most))
    )


def _outcome(part: Part, roll: Formula, before: _Scope, after: _Scope) -> Outcome:
    part.only("at_least", "at_most", "natural", *_CONSEQUENCES)
    if not 0 < len(part.name) <= LONGEST_NAME:
        raise part.wrong(f"an outcome’s name has 1 to {LONGEST_NAME} letters.")
    at_least, at_most = (
        formula(part[key], before.names) if part[key] else None for key in ("at_least", "at_most")
    )
    return Outcome(
        defuse(part.name), at_least, at_most, _natural(part["natural"], roll), _consequences(part, after)
    )


def _natural(part: Part, roll: Formula) -> tuple[int, ...]:
    if not part:
        return ()
    plain = PLAIN_DICE.fullmatch(roll)
    if not plain:
        raise part.wrong('natural needs a roll that begins with plain dice, such as "1d20+@str".')
    count, sides = int(plain["count"] or 1), int(plain["sides"].replace("%", "100"))
    for each in part.each():
        if not count <= each.number() <= count * sides:
            raise part.wrong(f"{count}d{sides} cannot show {each.value}.")
    return tuple(each.number() for each in part.each())


def _consequences(part: Part, scope: _Scope) -> Consequences:
    changes, effects = [], []
    for whom in (each for each in part if each.name in ("self", "target")):
        on_target = whom.name == "target"
        if not isinstance(whom.value, dict):
            raise whom.wrong(f'{whom.name} must say what happens, as in {whom.name}.damage = "1d6".')
        for how in whom.only("damage", "heal", "gain", "lose", "set", "effect"):
            if how.name == "effect":
                effects.append(_lasting(how, on_target, scope))
            else:
                changes += _changes(how, on_target, scope)
    return Consequences(part["text"].text(), tuple(changes), tuple(effects))


def _changes(how: Part, on_target: bool, scope: _Scope) -> list[Change]:
    if how.name in ("damage", "heal"):
        if not scope.sheet.health:
            raise how.wrong(
                f'{how.name} needs a resource called hp, or health = "NAME" at the top of the file.'
            )
        return [Change(on_target, how.name, scope.sheet.health, _amount(how, scope.names, rolled=True))]
    if not isinstance(how.value, dict):
        raise how.wrong(f"{how.name} must name a value, as in {how.path[-2]}.{how.name}.luck = 1.")
    read = formula if how.name == "set" else _amount
    return [
        Change(on_target, how.name, _counter(each, scope), read(each, scope.names, rolled=True))
        for each in how
    ]


def _lasting(part: Part, on_target: bool, scope: _Scope) -> Lasting:
    if isinstance(part.value, str) and part.value.strip():
        return Lasting(on_target, part.text(longest=LONGEST_NAME), None, {})
    if not isinstance(part.value, dict) or not part["name"].text():
        raise part.wrong('an effect needs a name, as in effect = { name = "Dazed", rounds = 2 }.')
    part.only("name", "rounds", *scope.sheet.values, *scope.sheet.derived)
    bonuses = {each.name: each.number() for each in part if each.name not in ("name", "rounds")}
    rounds = part["rounds"].number(1) if part["rounds"] else None
    return Lasting(on_target, part["name"].text(longest=LONGEST_NAME), rounds, bonuses)
