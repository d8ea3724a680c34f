"""Counts and causes over all games, which show whether the bot keeps up."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import col, func, select

from pbp.store.incidents import Aspect, Scope, Subject
from pbp.store.replies import IS_UNDELIVERED
from pbp.store.tables import SENT_DIRECTLY, Arrival, GameRow, Incident, Reply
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
    causes: list[dict[str, str | None]]


def games_with_messages(store: Transaction) -> set[str]:
    """Those with a private message to play or to send."""
    to_send = select(Reply.game).where(IS_UNDELIVERED, col(Reply.to_seat).is_not(None)).distinct()
    return {*store.arrivals.games_with(SENT_DIRECTLY), *store.exec(to_send)}


def health_of(
    store: Transaction, forums: Collection[str], now: datetime, discreet: Collection[str] = ()
) -> Health:
    """The private messages of `discreet` games are left out, since anyone may watch these numbers."""
    secret_reply = col(Reply.game).in_(discreet) & col(Reply.to_seat).is_not(None)
    secret_arrival = col(Arrival.game).in_(discreet) & col(Arrival.kind).in_(SENT_DIRECTLY)
    secret_waits = {str(Subject(Scope.GAME, game, Aspect.MESSAGES_TO_SEND)) for game in discreet}
    incidents = [incident for incident in store.incidents.all() if incident.subject not in secret_waits]
    return Health(
        games=store.exec(select(func.count()).select_from(GameRow)).one(),
        entries=int(store.exec(select(func.sum(GameRow.length))).one() or 0),
        unattended_forums=sum(not store.heartbeats.is_alive(forum, now) for forum in forums),
        troubles=len(incidents),
        unplayed=store.exec(select(func.count()).select_from(Arrival).where(~secret_arrival)).one(),
        undelivered_replies=store.exec(select(func.count()).where(IS_UNDELIVERED, ~secret_reply)).one(),
        causes=list(map(_cause_of, incidents)),
    )


def _cause_of(incident: Incident) -> dict[str, str | None]:
    since, until = (
        at.isoformat(timespec="seconds") if at else None for at in (incident.since, incident.until)
    )
    return {"cause": incident.cause, "since": since, "until": until}
