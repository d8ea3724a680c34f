"""How all of a forum's games stand, in the same few queries however many there are."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlmodel import col, select

from pbp.store.incidents import Scope, Subject
from pbp.store.replies import IS_UNDELIVERED
from pbp.store.requests import Request
from pbp.store.tables import Delivery, Incident, Listing, Reply, Seat, ThreadRow
from pbp.store.transaction import Transaction


class Unsent(NamedTuple):
    """A reply that has not been seen, without its text or its reader."""

    is_private: bool
    state: Delivery
    tries: int
    tried_at: datetime | None


@dataclass(frozen=True)
class Standing:
    title: str  # of its first thread; empty until it has begun
    has_begun: bool
    read_at: datetime | None
    posted_at: datetime | None
    owner: str  # the name of the account that began it on the forum
    incidents: Sequence[Incident]
    unsent: Sequence[Unsent]


class Standings:
    def __init__(self, store: Transaction) -> None:
        self._incidents = {incident.subject: incident for incident in store.incidents.all()}
        self._begun = set(store.game_names())
        self._threads: dict[str, list[tuple[str, datetime, datetime]]] = defaultdict(list)
        threads = select(ThreadRow.game, ThreadRow.title, ThreadRow.read_at, ThreadRow.posted_at)
        for game, title, read_at, posted_at in store.exec(threads.where(ThreadRow.active).order_by("id")):
            self._threads[game].append((title, read_at, posted_at))
        is_owner = (col(Listing.game) == Seat.game) & (col(Listing.owner) == Seat.account)
        seated = store.exec(select(Seat.game, Seat.name).join(Listing, is_owner))
        asked = store.exec(select(Request.game, Request.name).order_by(col(Request.id)))
        self._owners = dict([*asked, *seated])
        self._unsent: dict[str, list[Unsent]] = defaultdict(list)
        for reply in store.exec(select(Reply).where(IS_UNDELIVERED).order_by(col(Reply.id))):
            tries = reply.sends + reply.refusals
            self._unsent[reply.game].append(Unsent(bool(reply.to_seat), reply.state, tries, reply.sent_at))

    def of(self, game: str) -> Standing:
        threads = self._threads[game]
        subjects = Subject(Scope.GAME, game).stored_names()
        return Standing(
            title=threads[0][0] if threads else "",
            has_begun=game in self._begun,
            read_at=min((read_at for _, read_at, _ in threads), default=None),
            posted_at=max((posted_at for _, _, posted_at in threads), default=None),
            owner=self._owners.get(game, ""),
            incidents=[self._incidents[key] for key in subjects if key in self._incidents],
            unsent=self._unsent[game],
        )


def accounts_on(store: Transaction, forum: str) -> dict[str, str]:
    """The name of each account that has a seat in one of the forum's games, or has asked for something."""
    in_its_thread = (col(ThreadRow.game) == Seat.game) & (col(ThreadRow.site) == Seat.site) & ThreadRow.active
    seats = select(Seat.account, Seat.name).join(ThreadRow, in_its_thread)
    seated = store.exec(seats.join(Listing, col(Listing.game) == Seat.game).where(Listing.forum == forum))
    asked = store.exec(select(Request.account, Request.name).filter_by(forum=forum).order_by(col(Request.id)))
    return {account: name for account, name in (*seated, *asked) if account}
