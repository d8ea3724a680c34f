import signal
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from threading import Event
from typing import Annotated

import typer

from pbp.cli.options import DEFAULT_CONFIG, ConfigFile
from pbp.config.settings import Config, load_config, unknown
from pbp.config.textfile import stamp_of
from pbp.desk.rights import named_in, seated_as
from pbp.errors import OperationError
from pbp.games.context import utc_now
from pbp.store.database import open_database
from pbp.store.seats import name_key
from pbp.store.sign_ins import new_sign_in_link

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000
Host = Annotated[
    str, typer.Option(metavar="ADDRESS", help="Where the desk listens. 0.0.0.0 opens it to other computers.")
]
Port = Annotated[
    int, typer.Option(metavar="N", min=0, max=65535, help="The desk's port. 0 takes any free one.")
]
PublicUrl = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="The desk's public address, in place of the config's desk_url."),
]


def serve(
    host: Host = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
    url: PublicUrl = None,
    link: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Print a new sign-in link for this person, and stop. It ends their old one."
        ),
    ] = None,
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Open the desk, which is the bot's web site.

    This does not run the bot. `pbp run --serve` does both.

    Example: pbp serve --link Morgan
    """
    from pbp.desk.server import address_of, new_link, serving  # here, or `pbp --help` would load FastAPI

    loaded = load_config(config)
    url = url or loaded.desk_url
    if link is None:
        with serving(open_database(loaded), _following(loaded), host, port, url):
            wait_for_signal()
        return
    address, roles = address_of(host, port, url), named_in(loaded)
    named = [person for person in roles if name_key(person.name) == name_key(link)]
    database = open_database(loaded)
    with database.writing() as db, loaded.at("games"):
        players = {} if named else seated_as(db, loaded, link)
        if not (named or players):
            raise unknown("GM, admin or player", link, {person.name for person in roles})
        for person, games in players.items():
            print(f"{person.name} ({', '.join(games)}): {new_sign_in_link(db, address, person, utc_now())}")
    for person in named:
        print(f"{person.name} ({', '.join(roles[person])}): {new_link(database, person, address)}")


def each_second() -> Iterator[bool]:
    """Until Ctrl-C or SIGTERM. On Windows, one endless wait would not hear Ctrl-C."""
    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    return iter(lambda: stop.wait(1), True)


def wait_for_signal() -> None:
    for _ in each_second():
        pass


def _following(config: Config) -> Callable[[], Config]:
    """The config as it was last saved without a mistake, so that a GM who is taken out is shut out."""

    @lru_cache(maxsize=1)
    def read(path: Path, _stamp: object) -> Config:
        return load_config(path)

    def latest() -> Config:
        nonlocal config
        with suppress(OperationError):
            config = read(config.path, stamp_of(config.path))
        return config

    return latest
