"""`pbp roll`"""

from typing import Annotated

import typer

from pbp.cli.quick_roll import print_roll
from pbp_engine.dice import DIALECTS

CONTEXT = {"ignore_unknown_options": True}  # an expression may begin with a minus

Expression = Annotated[list[str], typer.Argument(help="Dice, such as 2d6+1 or 1d20+5 adv vs 15.")]
Dialect = Annotated[str, typer.Option(help=f"Whose notation: {', '.join(DIALECTS)}.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def roll(
    expression: Expression,
    dialect: Dialect = "standard",
    faces: Annotated[str | None, typer.Option(help="Dice rolled at a real table, in order: 3,4.")] = None,
    as_json: Json = False,
) -> None:
    """Roll dice; or pick from, or shuffle, a list: pick left, right, back."""
    print_roll(joined(expression), dialect, faces, as_json=as_json)


def joined(words: list[str]) -> str:
    for word in words:
        if word.startswith("--") and word[2:4].isalpha():
            raise typer.BadParameter(f"there is no option {word}")
    return " ".join(words)
