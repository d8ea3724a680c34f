"""Who may sign in. A GM is a name on one forum."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pbp.config.settings import Config
from pbp.store.desk_tokens import holders_of
from pbp.store.seats import name_key
from pbp.store.transaction import Transaction


@dataclass(frozen=True)
class Gm:
    forum: str
    key: str
    name: str = field(compare=False)


def games_by_gm(config: Config) -> dict[Gm, list[str]]:
    games: dict[Gm, list[str]] = {}
    for title, game in config.games.items():
        for name in game.gms:
            games.setdefault(Gm(game.forum, name_key(name), name), []).append(title)
    return games


def opened_by(store: Transaction, config: Config, tokens: Iterable[str]) -> dict[str, Gm]:
    """The games that these tokens open, and as whom."""
    holders = holders_of(store, tokens)
    theirs = ((gm, games) for gm, games in games_by_gm(config).items() if (gm.forum, gm.key) in holders)
    return {game: gm for gm, games in theirs for game in games}
