import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pbp.cli.options import DEFAULT_CONFIG, ConfigFile, ForumKeys, forum_keys
from pbp.cli.run import Bot
from pbp.cli.serve import DEFAULT_HOST, DEFAULT_PORT, Port, each_second
from pbp.desk.rights import named_in
from pbp.errors import UsageError
from pbp.store.sign_ins import LINK_LASTS, Person, new_sign_in_link
from pbp_engine.values.times import show_length

if TYPE_CHECKING:
    from pbp.desk.listening import Server


def start(
    port: Port = DEFAULT_PORT,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Print the link, but open no browser.")
    ] = False,
    others: ForumKeys = None,
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Set up your first game in the browser, and run the bot.

    It also opens the desk, which is the bot's web site. If the folder has a config already, nothing is asked.

    Example: pbp start
    """
    from pbp.desk.listening import listening  # here, or `pbp --help` would load FastAPI

    given, opens = forum_keys(others), sys.stdout.isatty() and not no_browser
    if given and config.exists():
        raise UsageError(f"--set is for the first time only. Write the key into {config}.")
    with listening(DEFAULT_HOST, port) as server:
        bot = _resume(server, config, opens) if config.exists() else _set_up(server, config, given, opens)
        if not bot:
            return
        print(f"The bot is running, and the desk is at {bot.app.sign_in_url}")
        if not bot.app.desk_url:
            print("Only this computer can reach the desk. To let others in, see docs/desk-hosting.md.")
        print("Leave this window open. Ctrl-C stops both.", flush=True)
        bot.run_until_stopped()


def _set_up(server: "Server", config: Path, given: Mapping[str, str], opens: bool) -> Bot | None:
    """None if it is stopped before the checks have passed."""
    from pbp.desk.first_run import FirstRun
    from pbp.desk.guard import Guard
    from pbp.desk.welcome import welcome_router
    from pbp.setup.first_game import FirstGame

    game = FirstGame(config, given)
    page, seconds = FirstRun(game), each_second()
    server.answer_with(page.app(Guard([server.host], None)))
    _offer("Set up your first game at this link:", f"http://{server.host}:{server.port}{page.path}", opens)
    try:
        if not (written := next((game.written for _ in seconds if game.written), None)):
            return None
        print(f"Wrote {config}, with the game {written.game}.")
        bot = Bot(config)
        page.desk.set_result(bot.open_desk(server, [welcome_router(written)]))
        return bot
    finally:
        page.desk.cancel()  # if there is none, no request may go on waiting for it


def _resume(server: "Server", config: Path, opens: bool) -> Bot:
    bot = Bot(config)
    bot.open_desk(server)
    admins = (Person(forum, name) for forum, each in bot.config.hosting.items() for name in each.admins)
    if host := next(admins, None) or next(iter(named_in(bot.config)), None):
        with bot.app.database.writing() as db:
            link = new_sign_in_link(db, str(bot.app.local_desk_url), host, bot.app.clock())
        _offer(
            f"Sign in as {host.name} with this link, good once for {show_length(LINK_LASTS)}:", link, opens
        )
    print("To sign in later, send the bot the private message “login”.")
    return bot


def _offer(words: str, link: str, opens: bool) -> None:
    print(f"{words}\n  {link}", flush=True)
    if opens:
        typer.launch(link)
