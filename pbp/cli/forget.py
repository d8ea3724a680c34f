from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from sqlmodel import col, or_, select

from pbp.audit.filters import seats_named
from pbp.audit.query import Log
from pbp.bot.send.outbox import Outbox, undelivered
from pbp.cli.options import DEFAULT_CONFIG, ConfigFile, GameName, ledger_of
from pbp.config.settings import load_config
from pbp.errors import UsageError
from pbp.games.assembly import assemble
from pbp.store.erased import FORGOTTEN
from pbp.store.erasure.forget import Rewrite, forget_player, forget_post, posts_of
from pbp.store.ledger import Ledger
from pbp.store.seats import Seats, name_key
from pbp.store.tables import Delivery, PostRow, Reply, ThreadRow
from pbp_engine.values.wording import counted

Forgetting = Callable[[Rewrite | None], set[int]]


def forget(
    game: GameName,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="All that they wrote, and who they are.")
    ] = None,
    post: Annotated[
        str | None, typer.Option(metavar="ID", help="One post, by its id or its address.")
    ] = None,
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Erase a person or a post from a game's records, for good. The dice stay, and still verify."""
    if bool(player) == bool(post):
        raise UsageError("Say what to forget: either --player NAME or --post ID.")
    with ledger_of(game, config, writing=True) as ledger:
        forgetting, posts = _player(ledger, player) if player else _post(ledger, post or "")
        erased = forgetting(_outbox(ledger, config))
        left = undelivered(game).where(Reply.state != Delivery.WAITING, col(Reply.to_seat).is_(None))
        on_their_way = ledger.session.exec(left).all()
    print(f"Erased {counted(posts, 'post')}, and the words of {counted(len(erased), 'entry', 'entries')}.")
    print("The forum itself, earlier exports and backups are not changed.")
    if on_their_way:
        print("A reply had already left for the forum. The bot will keep it as it finds it there.")


def _player(ledger: Ledger, name: str) -> tuple[Forgetting, int]:
    if name_key(name) == FORGOTTEN:
        raise UsageError("They have been forgotten already.")
    as_guest = [p for p in posts_of(ledger) if not (p.seat or p.own) and name_key(p.author) == name_key(name)]
    try:
        seats = seats_named(Log(ledger), name)
    except UsageError:
        if not as_guest:
            raise
        seats = []
    posts = as_guest + [post for post in posts_of(ledger) if post.seat in seats]
    return partial(forget_player, ledger, seats, posts), len(posts)


def _post(ledger: Ledger, typed: str) -> tuple[Forgetting, int]:
    named = or_(PostRow.forum_id == typed.strip().lstrip("#"), PostRow.url == typed.strip())
    match ledger.session.exec(
        select(PostRow).join(ThreadRow).where(ThreadRow.game == ledger.game.name, named)
    ).all():
        case [post]:
            return partial(forget_post, ledger, post), 1
        case []:
            raise UsageError(
                f'Game {ledger.game.name} has no post "{typed}". `pbp log` and `pbp scan` show the ids.'
            )
        case several:
            raise UsageError(
                f"Several posts have that id. Give its address: {' or '.join(p.url for p in several)}"
            )


def _outbox(ledger: Ledger, config: Path) -> Rewrite | None:
    """Only if a reply is waiting, since it needs the forum's settings, passwords and all."""
    if not ledger.session.exec(undelivered(ledger.game.name)).first():
        return None
    for campaign in (campaign for venue in assemble(load_config(config)) for campaign in venue.campaigns):
        if campaign.name == ledger.game.name:
            return Outbox(ledger, campaign, Seats(ledger.session, campaign.name, campaign.site)).rewrite
    return None
