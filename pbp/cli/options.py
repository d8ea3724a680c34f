"""What several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from sqlmodel import select

from pbp.config import load_config, unknown
from pbp.errors import Failure, Mistake
from pbp.store.database import Database
from pbp.store.ledger import Ledger
from pbp.store.tables import GameRow

DEFAULT_CONFIG = Path("config.toml")
ConfigFile = Annotated[Path, typer.Option("--config", metavar="FILE", help="The config file.")]
GameName = Annotated[str, typer.Argument(metavar="GAME", help="The game's name in the config.")]


@contextmanager
def ledger_of(game: str, config_file: Path, *, writing: bool = False) -> Iterator[Ledger]:
    """Needs neither the key nor a password, and finds games that have left the config too."""
    config = load_config(config_file)
    played: dict[str, GameRow] = {}
    if config.database.exists():
        database = Database(config.database)
        with database.writing() if writing else database.reading() as session:
            played = {row.name: row for row in session.exec(select(GameRow))}
            if game in played:
                yield Ledger(session, played[game])
                return
    if game in config.games:
        raise Failure(f"Game {game} has not begun: `pbp run` opens it.")
    raise Mistake(f"{config_file}: {unknown('game', game, {**config.games, **played})}")
