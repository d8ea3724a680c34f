"""Picking and shuffling. Both are rolls like any other, so that they can be checked in the same way."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pbp_engine.dice.errors import DiceError
from pbp_engine.dice.notation import roll_one
from pbp_engine.dice.pool import Dice, numbered
from pbp_engine.dice.result import Result, show
from pbp_engine.values.report import Line, Strong
from pbp_engine.values.text import clean, harmless, in_quotes

MAX_OPTIONS = 100
_LONGEST_OPTION = 100
_OPTION = re.compile(r'\s*"([^"]*)"\s*(?:[,、]|$)|([^,、]+)')


class Choice(NamedTuple):
    result: Result
    chosen: tuple[str, ...]


def split_options(text: str) -> tuple[str, ...]:
    """Options with commas between them. One that holds a comma takes quotes."""
    options = []
    for found in _OPTION.finditer(clean(text)):
        if option := harmless(found[1] or found[2] or "", _LONGEST_OPTION):
            options.append(option)
        _check(len(options), fewest=0)
    _check(len(options), fewest=2)
    return tuple(options)


def pick(options: Sequence[str], dice: Dice) -> Choice:
    """The option whose place in the list the die shows."""
    result = roll_one(_die(len(options)), dice)
    return Choice(result, (options[result.total - 1],))


def shuffle(options: Sequence[str], dice: Dice) -> Choice:
    """Each die picks from the options that are left."""
    _check(len(options), fewest=2)
    result = roll_one(f"{{{','.join(map(_die, range(len(options), 1, -1)))}}}", dice)
    left = list(options)
    return Choice(result, (*[left.pop(face - 1) for face in result.kept], *left))


def show_choice(choice: Choice) -> Line:
    chosen = ", ".join(in_quotes(harmless(option, _LONGEST_OPTION)) for option in choice.chosen)
    return (*show(choice.result, total=False), " · ", Strong(chosen))


def _die(sides: int) -> str:
    return f"1d{numbered(sides).name}"


def _check(count: int, *, fewest: int) -> None:
    if not fewest <= count <= MAX_OPTIONS:
        raise DiceError(
            f"Give 2 to {MAX_OPTIONS} options with commas between them, as in: left, right, back."
        )
