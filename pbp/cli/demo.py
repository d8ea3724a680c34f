from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from rich.console import Console, Group
from rich.markdown import Markdown
from rich.panel import Panel
from rich.text import Text

from pbp.audit.export import jsonl
from pbp.audit.verify_export import verify_export
from pbp.bot.layout import RECEIPT_TITLE
from pbp.demo.performance import BOT, GAME, Performance
from pbp.errors import Failure
from pbp.store.ledger import Ledger
from pbp.store.tables import GameRow
from pbp_adapters.markup.words import visible
from pbp_adapters.practice import MARKUP, Message

_WIDTH = 120


def demo(system: Annotated[str, typer.Argument(help="Whose rules to play by.")] = "freeform") -> None:
    """Watch a short game on the built-in practice forum. Needs no account or network."""
    console = Console()
    console.width = min(console.width, _WIDTH)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        performance = Performance(Path(folder), system)
        for message, recipient in performance.play():
            console.print(_panel(message, recipient))
        with performance.installation.database.reading() as session:
            found = verify_export(jsonl(Ledger(session, session.get_one(GameRow, GAME))))
    if found.faults:
        raise Failure(found.faults[0])
    console.print(f"Verified with the public key alone: {found.entries} entries and {found.rolls} rolls.")


def _panel(message: Message, recipient: str | None) -> Panel:
    title = f"{message.author}{f', privately to {recipient}' if recipient else ''} · {message.at:%a %H:%M}"
    if message.author != BOT:
        return Panel(Text(message.text.strip()), title=title, title_align="left", border_style="dim")
    body, _, receipt = message.text.partition(f"*{RECEIPT_TITLE}*")
    small_print = Text(visible(MARKUP.read(receipt)), style="dim", overflow="fold")
    return Panel(
        Group(Markdown(visible(body)), small_print), title=title, title_align="left", border_style="green"
    )
