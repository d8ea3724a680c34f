import sys
from typing import Annotated

import typer

from pbp.audit.export import FORMATS
from pbp.cli.options import DEFAULT_CONFIG, ConfigFile, GameName, ledger_of
from pbp.errors import UsageError

_HELP = "jsonl is for `pbp verify`, and csv is for spreadsheets. html and markdown tell the game as a story."


def export(
    game: GameName,
    format: Annotated[str, typer.Option(metavar="|".join(FORMATS), help=_HELP)] = "jsonl",
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Print a game's record, without its secrets.

    End the line with > and a file's name to save it.

    Example: pbp export keep --format html > keep.html
    """
    chosen = next((each for name, each in FORMATS.items() if format.casefold() in (name, each.suffix)), None)
    if not chosen:
        raise UsageError(f'There is no format "{format}". There are: {", ".join(FORMATS)}.')
    with ledger_of(game, config) as ledger:
        # UTF-8, whatever the terminal's encoding.
        sys.stdout.buffer.writelines(f"{line}\n".encode(errors="replace") for line in chosen.lines(ledger))
        sys.stdout.buffer.flush()
