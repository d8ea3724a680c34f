"""Private messages to the bot, each handed to the game that it is meant for."""

import logging
from collections.abc import Collection
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from pbp.bot.read.changes import storable
from pbp.games.context import App, site_of
from pbp.store.seats import name_key
from pbp.store.tables import Arrival, ArrivalKind, Seat, SeenMessage, ThreadRow
from pbp_adapters import errors
from pbp_adapters.forum import Forum
from pbp_adapters.posts import Post
from pbp_engine.game import live_tags

_REMEMBERED = 500  # more than any forum lists at once
_OPENED = ""  # stands for the first look into a mailbox: what it found is history
_PRECISION = timedelta(minutes=1)  # of the times that forums show
_LONGEST_HOLD = timedelta(days=7)

log = logging.getLogger(__name__)


class Mailbox:
    def __init__(self, installation: App, forum: Forum) -> None:
        self._database, self._clock, self._forum = installation.database, installation.clock, forum
        self._name = f"{forum.settings.username}@{site_of(forum)}"
        self.read_at: datetime | None = None  # when the last read began

    def read(self, games: Collection[str]) -> None:
        began = self._clock()
        try:
            if self._forum.traits.private_messages:
                self._collect(games)
        except (errors.NotAllowed, errors.NotFound, errors.Unsupported, errors.Blocked) as error:
            # An account without a mailbox has no unread orders, so deadlines may still fall.
            if not self.read_at:
                log.warning("Private messages to %s cannot be read. %s", self._name, error)
        self.read_at = began

    def _collect(self, games: Collection[str]) -> None:
        seen = select(SeenMessage.forum_id).where(SeenMessage.mailbox == self._name)
        with self._database.reading() as session:
            known = set(session.exec(seen.order_by(col(SeenMessage.id).desc()).limit(_REMEMBERED)))
        letters = self._forum.inbox(known)
        if known and not letters:
            return
        now = self._clock()
        with self._database.writing() as session:
            if not known:
                session.add(SeenMessage(mailbox=self._name, forum_id=_OPENED))
            for letter in letters:
                if session.exec(seen.where(SeenMessage.forum_id == letter.id)).first():
                    continue
                if known and letter.author_id:
                    seats = self._seats_of(session, games, letter)
                    if self._has_overtaken_a_post(session, games, letter, seats):
                        continue
                    at = min(letter.posted_at or now, now)
                    _hand_over(session, seats, letter, max(at, self.read_at or at))
                session.add(SeenMessage(mailbox=self._name, forum_id=letter.id))

    def _seats_of(self, session: Session, games: Collection[str], letter: Post) -> list[Seat]:
        sender = select(Seat).filter_by(site=site_of(self._forum), account=letter.author_id)
        return [seat for seat in session.exec(sender.order_by(col(Seat.game))) if seat.game in games]

    def _has_overtaken_a_post(
        self, session: Session, games: Collection[str], letter: Post, seats: list[Seat]
    ) -> bool:
        """Whether its sender's first post in the game may lie unread. If so, it is left for a later look."""
        heading, sent_at = _heading(letter), letter.posted_at
        meant = {game for game in games if name_key(game) == heading} or set(games)
        if not sent_at or any(seat.game in meant for seat in seats) or not live_tags(letter.text):
            return False
        behind = select(ThreadRow.game).where(ThreadRow.active, ThreadRow.read_at < sent_at + _PRECISION)
        return self._clock() - sent_at < _LONGEST_HOLD and not meant.isdisjoint(session.exec(behind))


def _heading(letter: Post) -> str:
    return name_key(letter.text.strip().partition("\n")[0]).rstrip(":")


def _hand_over(session: Session, seats: list[Seat], letter: Post, at: datetime) -> None:
    text = storable(letter.text)
    match [seat for seat in seats if name_key(seat.game) == _heading(letter)] or seats:
        case [seat]:
            session.add(Arrival(game=seat.game, kind=ArrivalKind.MESSAGE, at=at, seat=seat.number, text=text))
        case [seat, *_] if live_tags(text):
            names = "\n".join(seat.game for seat in seats)
            session.add(
                Arrival(game=seat.game, kind=ArrivalKind.STRAY_MESSAGE, at=at, seat=seat.number, text=names)
            )
