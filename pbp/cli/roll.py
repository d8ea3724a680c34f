"""`pbp roll`"""

from typing import Annotated

import typer

from pbp.cli.flags import Json
from pbp.cli.quick_roll import print_roll
from pbp_engine.dice import DIALECTS

CONTEXT = {"ignore_unknown_options": True}  # an expression may begin with a minus

Expression = Annotated[
    list[str], typer.Argument(metavar="DICE", help="The dice, such as 2d6+1 or 1d20+5 adv vs 15.")
]
Dialect = Annotated[
    str, typer.Option(metavar="NAME", help=f"Whose way of writing dice to follow: {', '.join(DIALECTS)}.")
]


def roll(
    expression: Expression,
    dialect: Dialect = "standard",
    faces: Annotated[
        str | None, typer.Option(metavar="3,4", help="Use these faces, as rolled at a real table.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Roll dice in the terminal.

    It can also choose from a list, as in `pbp roll pick left, right`, or shuffle one. These rolls belong to
    no game, and have no proof.

    Example: pbp roll "1d20+5 adv vs 15"
    """
    print_roll(joined(expression), dialect, faces, as_json=as_json)


def joined(words: list[str]) -> str:
    for word in words:
        if word.startswith("--") and word[2:4].isalpha():
            raise typer.BadParameter(f"there is no option {word}")
    return " ".join(words)
