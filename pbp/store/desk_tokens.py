"""The lasting links that the host gives to names in the config. Only digests of their tokens are stored."""

import secrets

from sqlmodel import select

from pbp.store.session import Session
from pbp.store.sign_ins import SignIns, digest_of
from pbp.store.tables import DeskToken


def has_token(session: Session, forum: str, gm: str) -> bool:
    return session.get(DeskToken, (forum, gm)) is not None


def new_token(session: Session, forum: str, gm: str) -> str:
    """Their old one stops working, and so do the sessions that it began."""
    if has_token(session, forum, gm):
        SignIns(session).end_all_of_name(gm, forum)
    token = secrets.token_urlsafe(32)
    session.put(DeskToken(forum=forum, gm=gm, digest=digest_of(token), signed_out=False))
    return token


def find_token(session: Session, token: str) -> DeskToken | None:
    return session.exec(select(DeskToken).filter_by(digest=digest_of(token))).first()
