from typing import Annotated, Literal

import typer

from pbp.audit.export import jsonl
from pbp.cli.options import DEFAULT_CONFIG, ConfigFile, GameName, ledger_of


def export(
    game: GameName,
    format: Annotated[Literal["jsonl"], typer.Option(help="jsonl is what `pbp verify` checks.")] = "jsonl",
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Print a game's ledger, without its secrets."""
    with ledger_of(game, config) as ledger:
        for line in jsonl(ledger):
            print(line)
