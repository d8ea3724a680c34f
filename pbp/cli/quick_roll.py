"""What `pbp roll` does. It imports little, so that a roll at a terminal is instant."""

import os
import re
from collections.abc import Sequence

from pbp.errors import UsageError
from pbp.proofs.stream import dice_from
from pbp.render.plain import PLAY_TEXT, print_line
from pbp_engine import dice

_CHOICE = re.compile(r"\s*(pick|shuffle)\b(.*)", re.IGNORECASE | re.DOTALL)


def run_if_simple(arguments: Sequence[str]) -> bool:
    """Rolls, unless the call needs Typer: for help, or to be told what is wrong with it."""
    words, options, as_json = [], {}, False
    rest = iter(arguments)
    for argument in rest:
        if argument in ("--dialect", "--faces") and (value := next(rest, None)) is not None:
            options[argument[2:]] = value
        elif argument == "--json":
            as_json = True
        elif argument.startswith("--"):
            return False
        else:
            words.append(argument)
    if words:
        print_roll(" ".join(words), options.get("dialect", "standard"), options.get("faces"), as_json=as_json)
    return bool(words)


def print_roll(text: str, dialect: str, faces: str | None, *, as_json: bool) -> None:
    given = None if faces is None else _GivenFaces(faces)
    source = given or dice_from(os.urandom(48), 0)
    choice = None
    try:
        if found := _CHOICE.fullmatch(text):
            choose = dice.pick if found[1].lower() == "pick" else dice.shuffle
            choice = choose(dice.split_options(found[2]), source)
        results = (choice.result,) if choice else dice.roll(text, source, dialect)
    except dice.DiceError as error:
        raise UsageError(str(error)) from None
    if given:
        given.check_all_used()
    if as_json:
        import json

        rolls = [_as_json(result) for result in results]
        chosen = {"chosen": choice.chosen, "text": PLAY_TEXT.line(dice.show_choice(choice))} if choice else {}
        print(json.dumps(rolls[-1] | chosen | {"rolls": rolls}))
    elif choice:
        print_line(dice.show_choice(choice))
    else:
        for result in results:
            print_line((*((dice.show_label(result.label), " ") if result.label else ()), *dice.show(result)))


def _as_json(result: dice.Result) -> dict[str, object]:
    return {
        "expression": result.expression,
        "dialect": result.dialect,
        "total": result.total,
        "label": result.label,
        "target": result.target,
        "success": result.success,
        "natural": result.natural,
        "dice": [
            {"sides": die.sides, "face": die.face, "value": die.value, "kept": die.kept}
            for die in result.dice
        ],
        "text": PLAY_TEXT.line(dice.show(result)),
    }


class _GivenFaces:
    """Dice that were rolled at a real table."""

    def __init__(self, typed: str) -> None:
        faces = typed.replace(",", " ").split()
        if not all(face.isdecimal() and len(face) < 10 for face in faces):
            raise UsageError("--faces takes whole numbers with commas between them, as in --faces 3,4.")
        self._faces = list(map(int, faces))
        self._used = 0

    def __call__(self, sides: int) -> int:
        if self._used == len(self._faces):
            raise UsageError(f"Too few faces: --faces gives {self._used}, and a d{sides} is still to come.")
        face = self._faces[self._used]
        self._used += 1
        if not 1 <= face <= sides:
            raise UsageError(f"Face number {self._used} is {face}, which a d{sides} cannot show.")
        return face

    def check_all_used(self) -> None:
        if self._used < len(self._faces):
            raise UsageError(
                f"Too many faces: --faces gives {len(self._faces)}, and the roll takes {self._used}."
            )
