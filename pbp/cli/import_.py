"""`pbp import`."""

from pathlib import Path
from typing import Annotated

import typer

from pbp.config.textfile import read_text
from pbp.games.importing import LARGEST_FILE, commands_for


def import_(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A JSON file from D&D Beyond, or a text file with a stat block."),
    ],
) -> None:
    """Turn a D&D character or monster into commands to post.

    Post what it prints in the thread of a dnd5e game.

    Example: pbp import thorin.json
    """
    found = commands_for(read_text(file, LARGEST_FILE), str(file))
    print(*found.notes, "", "Post this in the game’s thread:", "", found.post, sep="\n")
