"""Serving the desk, and inviting those whom the config names."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from fastapi import APIRouter

from pbp.config.settings import Config, desk_address
from pbp.desk.app import desk_app
from pbp.desk.context import Desk
from pbp.desk.guard import Guard
from pbp.desk.listening import Server, listening
from pbp.desk.rights import named_in
from pbp.games.context import Clock, utc_now
from pbp.games.locks import desk_running
from pbp.store.database import Database
from pbp.store.desk_tokens import has_token, new_token
from pbp.store.seats import name_key
from pbp.store.sign_ins import Person

_print_now = partial(print, flush=True)


@contextmanager
def serving(
    database: Database,
    config: Callable[[], Config],
    host: str,
    port: int,
    url: str | None = None,
    *,
    say: Callable[[str], object] = _print_now,
    clock: Clock = utc_now,
) -> Iterator[str]:
    """Yields its address. `say` is told that, and a sign-in link for each GM or admin who has none."""
    with desk_running(database), listening(host, port) as server:
        open_desk(server, database, config, url, clock=clock)
        address = address_of(host, server.port, url)
        invite(database, config(), address, say)
        yield address


def open_desk(
    server: Server,
    database: Database,
    config: Callable[[], Config],
    url: str | None,
    *,
    clock: Clock = utc_now,
    more: Sequence[APIRouter] = (),
) -> Desk:
    address = address_of(server.host, server.port, url)
    # Browsers share cookies among a machine's ports.
    desk = Desk(database, config, clock, f"pbp_desk_{server.port}", secure=address.startswith("https:"))
    app = desk_app(desk, Guard([server.host], url and address))
    for router in more:
        app.include_router(router)
    server.answer_with(app)
    return desk


def address_of(host: str, port: int, url: str | None) -> str:
    if not url:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        return f"http://{f'[{host}]' if ':' in host else host}:{port}"
    return desk_address(url, "--url")


def new_link(database: Database, person: Person, address: str) -> str:
    """For a name in the config. It works until a newer one replaces it."""
    with database.writing() as store:
        return f"{address}/sign-in?token={new_token(store, person.forum, name_key(person.name))}"


def invite(
    database: Database, config: Config, address: str, say: Callable[[str], object] = _print_now
) -> None:
    say(f"The desk is at {address}")
    roles = named_in(config)
    with database.reading() as store:
        new = [person for person in roles if not has_token(store, person.forum, name_key(person.name))]
    for person in new:
        say(f"{person.name} ({', '.join(roles[person])}) signs in with this link, which is shown only once:")
        say(f"  {new_link(database, person, address)}")
    if not roles:
        say('The config names no GM or admin to sign in. Add gms = ["NAME"] to a game.')
    elif len(new) < len(roles):
        say("For a new sign-in link: pbp serve --link NAME")
