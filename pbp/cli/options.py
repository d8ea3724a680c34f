"""What several commands share."""

import signal
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Event
from typing import Annotated

import typer

from pbp.config.settings import load_config, unknown
from pbp.errors import OperationError, UsageError
from pbp.store.database import has_database, open_database
from pbp.store.ledger import Ledger

DEFAULT_CONFIG = Path("config.toml")
ConfigFile = Annotated[Path, typer.Option("--config", metavar="FILE", help="The config file.")]
GameName = Annotated[str, typer.Argument(metavar="GAME", help="The game's name in the config.")]
DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000
Host = Annotated[
    str, typer.Option(metavar="ADDRESS", help="Where the desk listens. 0.0.0.0 is every network.")
]
Port = Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="The desk's port. 0 is any free one.")]
PublicUrl = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="The desk's own, if it is behind a proxy.")
]


def each_second() -> Iterator[bool]:
    """Until Ctrl-C or SIGTERM. On Windows, one endless wait would not hear Ctrl-C."""
    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    return iter(lambda: stop.wait(1), True)


def wait_for_signal() -> None:
    for _ in each_second():
        pass


@contextmanager
def ledger_of(game: str, config_file: Path, *, writing: bool = False) -> Iterator[Ledger]:
    """Needs neither the key nor a password, and finds games that have left the config too."""
    config = load_config(config_file)
    played: Sequence[str] = ()
    if has_database(config):
        database = open_database(config)
        with closing(database), database.writing() if writing else database.reading() as store:
            if game in (played := store.game_names()):
                yield store.ledger(game, lock=writing)
                return
    if game in config.games:
        raise OperationError(f"Game {game} has not begun: `pbp run` opens it.")
    raise UsageError(f"{config_file}: {unknown('game', game, {*config.games, *played})}")
