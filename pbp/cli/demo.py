import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from rich.console import Console
from rich.markdown import Markdown
from rich.panel import Panel
from rich.text import Text

from pbp.audit.export import jsonl
from pbp.bot.scheduler import Scheduler
from pbp.cli.serve import DEFAULT_HOST, Port, wait_for_signal
from pbp.config.settings import load_config
from pbp.demo.sample_game import BOT, GAME, SampleGame
from pbp.desk.rights import named_in
from pbp.errors import OperationError
from pbp.games.assembly import assemble
from pbp.games.context import utc_now
from pbp.verify.export import verify_export
from pbp_adapters.markup.words import visible
from pbp_adapters.practice import Message

_WIDTH = 120


def demo(
    system: Annotated[
        str, typer.Argument(metavar="SYSTEM", help="The rules. `pbp systems` lists them.")
    ] = "freeform",
    serve: Annotated[
        bool, typer.Option("--serve", help="Go on with the game yourself, in the browser.")
    ] = False,
    port: Port = 0,
) -> None:
    """Watch a short sample game.

    It is played on a built-in practice forum, so it needs no account and no network.

    Example: pbp demo dnd5e --serve
    """
    if serve:
        _serve(system, port)
        return
    console = Console()
    console.width = min(console.width, _WIDTH)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        sample = SampleGame(Path(folder), system)
        for message, recipient in sample.play():
            console.print(_panel(message, recipient))
        with sample.app.database.reading() as store:
            found = verify_export(jsonl(store.ledger(GAME)))
    if found.faults:
        raise OperationError(str(found.faults[0]))
    console.print(f"Verified with the public key alone: {found.entries} entries and {found.rolls} rolls.")


def _serve(system: str, port: int) -> None:
    from pbp.desk.server import new_link, serving  # here, since the plain demo needs no FastAPI

    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        sample = SampleGame(Path(folder), system)
        for _ in sample.play():
            pass
        config = load_config(sample.config_file)
        app = replace(sample.app, clock=utc_now)
        [gm] = named_in(config)
        with (
            serving(app.database, lambda: config, DEFAULT_HOST, port, say=lambda _: None) as address,
            Scheduler(replace(app, local_desk_url=address), config, assemble(config)).running(),
        ):
            link = f"{new_link(app.database, gm, address)}&practice={GAME}"
            print(f"The practice forum and the GM's desk are at\n  {link}")
            print("Ctrl-C ends the demo, and nothing is kept.", flush=True)
            if sys.stdout.isatty():
                typer.launch(link)
            wait_for_signal()


def _panel(message: Message, recipient: str | None) -> Panel:
    title = f"{message.author}{f', privately to {recipient}' if recipient else ''} · {message.at:%a %H:%M}"
    if message.author != BOT:
        return Panel(Text(message.text.strip()), title=title, title_align="left", border_style="dim")
    return Panel(Markdown(visible(message.text)), title=title, title_align="left", border_style="green")
