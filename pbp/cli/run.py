import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pbp.bot.logs import Log, Style
from pbp.bot.scheduler import Scheduler, calm_garbage_collector, run_once
from pbp.cli.options import DEFAULT_CONFIG, ConfigFile
from pbp.cli.serve import DEFAULT_HOST, DEFAULT_PORT, Host, Port, PublicUrl, each_second
from pbp.config.settings import desk_address, load_config
from pbp.errors import UsageError
from pbp.games.assembly import assemble, install

if TYPE_CHECKING:
    from fastapi import APIRouter

    from pbp.desk.context import Desk
    from pbp.desk.listening import Server


def run(
    once: Annotated[bool, typer.Option("--once", help="Answer what is waiting, and then stop.")] = False,
    serve: Annotated[
        bool, typer.Option("--serve", help="Also open the desk, which is the bot's web site.")
    ] = False,
    host: Host = DEFAULT_HOST,
    port: Port = DEFAULT_PORT,
    url: PublicUrl = None,
    log_format: Annotated[
        Style, typer.Option(help="With json, each line of the log is a JSON object.")
    ] = "text",
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Run the bot until you press Ctrl-C.

    It reads the thread of each game, plays the commands in it, and replies.

    Example: pbp run --serve
    """
    if once and serve:
        raise UsageError("--once ends at once, so there would be no desk to see. Leave out one of the two.")
    bot = Bot(config, url, log_format, once=once)
    if once:
        raise typer.Exit(0 if run_once(bot.app, bot.contexts) else 1)
    if not serve:
        bot.run_until_stopped()
        return
    from pbp.desk.listening import listening  # here, or every run would load FastAPI
    from pbp.desk.server import invite

    with listening(host, port) as server:
        bot.open_desk(server)
        invite(bot.app.database, bot.config, str(bot.app.sign_in_url))
        bot.run_until_stopped()


class Bot:
    """As the terminal runs it, with its log."""

    def __init__(
        self, config: Path, url: str | None = None, log_format: Style = "text", *, once: bool = False
    ) -> None:
        calm_garbage_collector()
        self.config = load_config(config)
        self.contexts = assemble(self.config)
        self._log = Log(log_format, timed=not once)
        self._log.hide_secrets_of(self.contexts)
        self._log.start(logging.WARNING if once else logging.INFO)
        url = desk_address(url, "--url") if url else self.config.desk_url
        self.app = replace(install(self.config), desk_url=url)

    def open_desk(self, server: "Server", more: Sequence["APIRouter"] = ()) -> "Desk":
        from pbp.desk.server import address_of, open_desk

        self.app = replace(self.app, local_desk_url=address_of(server.host, server.port, None))
        return open_desk(server, self.app.database, lambda: self.config, self.app.desk_url, more=more)

    def run_until_stopped(self) -> None:
        scheduler = Scheduler(self.app, self.config, self.contexts)
        seconds = each_second()  # before the bot starts, so that no signal can cut a tick short
        with scheduler.running():
            for _ in seconds:
                scheduler.follow_clock()
                if scheduler.follow_config():
                    self.config = scheduler.config
                    self._log.hide_secrets_of(scheduler.contexts)
