from pathlib import Path
from typing import Annotated

import typer

from pbp.audit.filters import seats_named
from pbp.cli.options import DEFAULT_CONFIG, ConfigFile, GameName, ledger_of
from pbp.cli.outbox import outbox_of
from pbp.errors import UsageError
from pbp.store.entries import FORGOTTEN
from pbp.store.erasure.forget import Rewrite, forget_player, forget_post
from pbp.store.ledger import Ledger
from pbp.store.log import Log
from pbp.store.seats import name_key
from pbp.store.tables import Delivery, PostRow
from pbp_engine.values.wording import counted


def forget(
    game: GameName,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Erase this person's name and all that they wrote.")
    ] = None,
    post: Annotated[
        str | None, typer.Option(metavar="ID", help="Erase one post. Give its address or its id.")
    ] = None,
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Erase a person or a post from a game's records.

    This cannot be undone. The dice stay, and can still be checked. The forum itself is not changed.

    Example: pbp forget keep --player Alice
    """
    if bool(player) == bool(post):
        raise UsageError("Say what to forget: either --player NAME or --post ID.")
    with ledger_of(game, config, writing=True) as ledger:
        log, replies = Log(ledger), ledger.replies
        if player:
            seats, posts = _player(log, player)
            erased = forget_player(ledger, seats, posts, _rewriter(ledger, config))
        else:
            posts = [_post(log, (post or "").strip())]
            erased = forget_post(ledger, posts[0], _rewriter(ledger, config))
        on_their_way = [r for r in replies.undelivered() if r.state != Delivery.WAITING and not r.to_seat]
    entries = counted(len(erased), "entry", "entries")
    print(f"Erased {counted(len(posts), 'post')}, and the words of {entries}.")
    print("The forum itself, earlier exports and backups are not changed.")
    if on_their_way:
        print("A reply had already left for the forum. The bot will keep it as it finds it there.")


def _player(log: Log, name: str) -> tuple[list[int], list[PostRow]]:
    """Their seats and their posts, those made as a guest included."""
    if name_key(name) == FORGOTTEN:
        raise UsageError("They have been forgotten already.")
    as_guest = [p for p in log.posts() if not (p.seat or p.own) and name_key(p.author) == name_key(name)]
    try:
        seats = seats_named(log, name)
    except UsageError:
        if not as_guest:
            raise
        seats = []
    return seats, as_guest + [post for post in log.posts() if post.seat in seats]


def _post(log: Log, typed: str) -> PostRow:
    match log.posts_with(id=typed.lstrip("#"), url=typed):
        case [post]:
            return post
        case []:
            raise UsageError(
                f'Game {log.game.name} has no post "{typed}". `pbp log` and `pbp scan` show the ids.'
            )
        case several:
            raise UsageError(
                f"Several posts have that id. Give its address: {' or '.join(p.url for p in several)}"
            )


def _rewriter(ledger: Ledger, config: Path) -> Rewrite | None:
    """Only if a reply is waiting, since it needs the key and the forum's settings."""
    box = outbox_of(ledger, config) if ledger.replies.undelivered() else None
    return box.rewrite if box else None
