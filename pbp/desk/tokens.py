"""Who may sign in. A GM is a name on one forum, and the database holds only the digest of their token."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import sha256

from sqlmodel import Session, col, select

from pbp.config.settings import Config
from pbp.store.seats import name_key
from pbp.store.tables import DeskToken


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


def has_token(session: Session, gm: Gm) -> bool:
    return session.get(DeskToken, (gm.forum, gm.key)) is not None


def new_token(session: Session, gm: Gm) -> str:
    """Their old one stops working."""
    token = secrets.token_urlsafe(32)
    session.merge(DeskToken(forum=gm.forum, gm=gm.key, digest=_digest(token)))
    return token


def opened_by(session: Session, config: Config, tokens: Iterable[str]) -> dict[str, Gm]:
    """The games that these tokens open, and as whom."""
    known = session.exec(select(DeskToken).where(col(DeskToken.digest).in_(list(map(_digest, tokens)))))
    holders = {(row.forum, row.gm) for row in known}
    theirs = ((gm, games) for gm, games in games_by_gm(config).items() if (gm.forum, gm.key) in holders)
    return {game: gm for gm, games in theirs for game in games}


def _digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()
