"""What several commands share."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from pbp.config.settings import load_config, unknown
from pbp.errors import OperationError, UsageError
from pbp.games.listed import listed_games
from pbp.store.database import has_database, open_database
from pbp.store.ledger import Ledger

DEFAULT_CONFIG = Path("config.toml")
ConfigFile = Annotated[Path, typer.Option("--config", metavar="FILE", help="The config file.")]
ForumKeys = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Any other setting of the forum: see docs/config.md."),
]
GameName = Annotated[str, typer.Argument(metavar="GAME", help="The game's short name, such as keep.")]


@contextmanager
def ledger_of(game: str, config_file: Path, *, writing: bool = False) -> Iterator[Ledger]:
    """Needs neither the key nor a password, and finds games that have left the config too."""
    config = load_config(config_file)
    played: Sequence[str] = ()
    listed: Collection[str] = config.games
    if has_database(config):
        database = open_database(config)
        with closing(database), database.writing() if writing else database.reading() as store:
            if game in (played := store.game_names()):
                yield store.ledger(game, lock=writing)
                return
            listed = listed_games(config, store)
    if game in listed:
        raise OperationError(f"Game {game} has not begun: `pbp run` opens it.")
    raise UsageError(f"{config_file}: {unknown('game', game, {*listed, *played})}")


def forum_keys(settings: Sequence[str] | None) -> dict[str, str]:
    pairs = [setting.partition("=") for setting in settings or ()]
    if not all(equals for _, equals, _ in pairs):
        raise UsageError("--set takes KEY=VALUE, as in --set password_env=HOME_PASSWORD.")
    return {key.strip(): value for key, _, value in pairs}
