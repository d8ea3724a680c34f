"""What signs a GM in to the desk. The database holds only the digest of each token."""

import secrets
from collections.abc import Iterable
from hashlib import sha256

from sqlmodel import Session, col, select

from pbp.store.tables import DeskToken


def has_token(session: Session, forum: str, gm: str) -> bool:
    return session.get(DeskToken, (forum, gm)) is not None


def new_token(session: Session, forum: str, gm: str) -> str:
    """Their old one stops working."""
    token = secrets.token_urlsafe(32)
    session.merge(DeskToken(forum=forum, gm=gm, digest=_digest(token)))
    return token


def holders_of(session: Session, tokens: Iterable[str]) -> set[tuple[str, str]]:
    """Each one's forum and GM."""
    known = select(DeskToken).where(col(DeskToken.digest).in_(list(map(_digest, tokens))))
    return {(row.forum, row.gm) for row in session.exec(known)}


def _digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()
