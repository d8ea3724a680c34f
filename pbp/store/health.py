"""Counts over all games, which show whether the bot keeps up."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import func, select

from pbp.store.tables import Arrival, GameRow
from pbp.store.transaction import Transaction


@dataclass(frozen=True)
class Health:
    """Its fields are those of `/health`, so their names never change."""

    games: int
    entries: int
    unattended_forums: int
    troubles: int
    unplayed: int
    undelivered_replies: int


def health_of(store: Transaction, forums: Collection[str], now: datetime) -> Health:
    games = store.exec(select(GameRow)).all()
    return Health(
        games=len(games),
        entries=sum(game.length for game in games),
        unattended_forums=sum(not store.heartbeats.is_alive(forum, now) for forum in forums),
        troubles=len(store.incidents.all()),
        unplayed=store.exec(select(func.count()).select_from(Arrival)).one(),
        undelivered_replies=sum(len(store.replies(game.name).undelivered()) for game in games),
    )
