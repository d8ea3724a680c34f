import logging
from typing import Annotated

import typer

from pbp.bot.assembly import assemble, install
from pbp.bot.runner import run_forever, run_once
from pbp.cli.options import DEFAULT_CONFIG, ConfigFile
from pbp.config import load_config


def run(
    once: Annotated[
        bool, typer.Option("--once", help="Read, play and send once, then exit, as from cron.")
    ] = False,
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Run the bot."""
    loaded = load_config(config)
    venues = assemble(loaded)
    installation = install(loaded)
    logging.basicConfig(format="%(message)s" if once else "%(asctime)s %(message)s")
    if not once:
        logging.getLogger("pbp").setLevel(logging.INFO)
        logging.getLogger("pbp").info("Watching %s. Ctrl-C stops it.", ", ".join(loaded.games))
        run_forever(installation, venues)
    elif not run_once(installation, venues):
        raise typer.Exit(1)
