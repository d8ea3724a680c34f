from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from pbp.bot.send.outbox import Outbox
from pbp.cli.options import DEFAULT_CONFIG, ConfigFile, GameName, ledger_of
from pbp.config.settings import load_config
from pbp.errors import UsageError
from pbp.games.context import Signer
from pbp.games.game_list import assemble_with_listed
from pbp.store.game_reader import GameReader
from pbp.store.ledger import Ledger
from pbp.store.private import read_key
from pbp.store.seats import Seats
from pbp.store.tables import Delivery, Reply
from pbp.store.threads import Threads
from pbp_engine.values.wording import counted


def outbox(
    game: GameName,
    drop: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NUMBER", help="Drop this reply. You can repeat this. `all` drops every unsent post."
        ),
    ] = None,
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Show the replies that have not reached the forum yet.

    You can paste them into the thread by hand, or drop one that the forum keeps refusing.

    Example: pbp outbox keep --drop 17
    """
    with ledger_of(game, config, writing=bool(drop)) as ledger:
        replies = sorted(ledger.replies.undelivered(), key=lambda reply: (reply.first, reply.id))
        if drop:
            chosen = _chosen(game, replies, drop)
            said = _drop(ledger, config, chosen)
            if held := [reply.id for reply in replies if reply.state == Delivery.HELD and not chosen]:
                said += f"\nA post that a moderator has rejected is dropped by its number: --drop {held[0]}"
        else:
            said = "\n".join(_listed(ledger, replies))
    print(said or "No reply is waiting.")


def outbox_of(ledger: Ledger, config: Path) -> Outbox | None:
    """None for a game that has left the config. It needs the key and the forum's settings."""
    loaded = load_config(config)
    signer = Signer(read_key(loaded.key_file), loaded.desk_url)
    for game in (game for context in assemble_with_listed(loaded) for game in context.games):
        if game.name == ledger.game.name:
            return Outbox(signer, ledger, game, Seats(ledger.session, game.name, game.site))
    return None


def _listed(ledger: Ledger, replies: Sequence[Reply]) -> list[str]:
    names, threads = GameReader(ledger).names, Threads(ledger.session)

    def place(reply: Reply) -> str:
        return f"{names[reply.to_seat]}, PRIVATELY" if reply.to_seat else threads[reply.thread].url

    return [f"----- For {place(r)} ({r.state}), number {r.id} -----\n{r.text}\n" for r in replies]


def _chosen(game: str, replies: Sequence[Reply], numbers: Sequence[str]) -> list[Reply]:
    by_number = {str(reply.id): reply for reply in replies}
    chosen = set()
    for number in (each.strip().lstrip("#").lower() for each in numbers):
        if number == "all":
            chosen |= {reply.id for reply in replies if reply.state == Delivery.WAITING and not reply.to_seat}
        elif number not in by_number:
            raise UsageError(f'No reply has the number "{number}". `pbp outbox {game}` shows their numbers.')
        elif by_number[number].state not in (Delivery.WAITING, Delivery.HELD):
            raise UsageError(f"Reply {number} has left for the forum already, so nothing was dropped.")
        else:
            chosen.add(by_number[number].id)
    return [reply for reply in replies if reply.id in chosen]


def _drop(ledger: Ledger, config: Path, replies: Sequence[Reply]) -> str:
    if not replies:
        return "No unsent post is waiting."
    if not (box := outbox_of(ledger, config)):
        raise UsageError(f"{config} no longer has the game {ledger.game.name}, so its replies are not sent.")
    said = f"Dropped {counted(len(replies), 'reply', 'replies')}. The results stand, and `pbp log` has them."
    if any(not (reply.to_seat or reply.status) for reply in replies):
        said += "\nThe thread gets a short note instead, so that it can still be verified."
    box.drop(replies)
    return said
