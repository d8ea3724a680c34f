import sys
from typing import Annotated

import typer

from pbp.audit.export import FORMATS
from pbp.cli.options import DEFAULT_CONFIG, ConfigFile, GameName, ledger_of
from pbp.errors import UsageError

_HELP = "jsonl is what `pbp verify` checks, csv is for spreadsheets, and html and markdown are a chronicle."


def export(
    game: GameName,
    format: Annotated[str, typer.Option(metavar="|".join(FORMATS), help=_HELP)] = "jsonl",
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Print a game's ledger, or its chronicle, without its secrets."""
    chosen = next((each for name, each in FORMATS.items() if format.casefold() in (name, each.suffix)), None)
    if not chosen:
        raise UsageError(f'There is no format "{format}". There are: {", ".join(FORMATS)}.')
    with ledger_of(game, config) as ledger:
        # UTF-8, whatever the terminal's encoding.
        sys.stdout.buffer.writelines(f"{line}\n".encode(errors="replace") for line in chosen.lines(ledger))
        sys.stdout.buffer.flush()
