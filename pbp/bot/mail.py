"""Private messages to the bot, each handed to the game that it is meant for."""

import logging
from collections.abc import Container
from datetime import datetime

from sqlmodel import Session, col, select

from pbp.bot.context import Installation, site_of
from pbp.bot.intake import storable
from pbp.bot.seats import name_key
from pbp.store.tables import Arrival, Happened, Letter, Seat
from pbp_adapters import errors
from pbp_adapters.forum import Forum
from pbp_adapters.posts import Post
from pbp_engine.commands.live import live_tags

_REMEMBERED = 500  # more than any forum lists at once
_OPENED = ""  # stands for the first look into a mailbox: what it found is history

log = logging.getLogger(__name__)


class Mailbox:
    def __init__(self, installation: Installation, forum: Forum) -> None:
        self._database, self._clock, self._forum = installation.database, installation.clock, forum
        self._name = f"{forum.settings.username}@{site_of(forum)}"
        self.read_at: datetime | None = None  # when the last read began

    def read(self, games: Container[str]) -> None:
        began = self._clock()
        try:
            if self._forum.traits.private_messages:
                self._collect(games)
        except (errors.NotAllowed, errors.NotFound, errors.Unsupported, errors.Blocked) as error:
            # An account without a mailbox has no unread orders, so deadlines may still fall.
            if not self.read_at:
                log.warning("Private messages to %s cannot be read. %s", self._name, error)
        self.read_at = began

    def _collect(self, games: Container[str]) -> None:
        seen = select(Letter.forum_id).where(Letter.mailbox == self._name)
        with self._database.reading() as session:
            known = set(session.exec(seen.order_by(col(Letter.id).desc()).limit(_REMEMBERED)))
        letters = self._forum.inbox(known)
        if known and not letters:
            return
        now = self._clock()
        with self._database.writing() as session:
            if not known:
                session.add(Letter(mailbox=self._name, forum_id=_OPENED))
            for letter in letters:
                if session.exec(seen.where(Letter.forum_id == letter.id)).first():
                    continue
                session.add(Letter(mailbox=self._name, forum_id=letter.id))
                at = min(letter.posted_at or now, now)
                if known and letter.author_id:
                    _hand_over(session, site_of(self._forum), games, letter, max(at, self.read_at or at))


def _hand_over(session: Session, site: str, games: Container[str], letter: Post, at: datetime) -> None:
    sender = select(Seat).where(Seat.site == site, Seat.account == letter.author_id).order_by(col(Seat.game))
    seats = [seat for seat in session.exec(sender) if seat.game in games]
    text = storable(letter.text)
    heading = name_key(text.strip().partition("\n")[0]).rstrip(":")
    match [seat for seat in seats if name_key(seat.game) == heading] or seats:
        case [seat]:
            session.add(Arrival(game=seat.game, kind=Happened.LETTER, at=at, seat=seat.number, text=text))
        case [seat, *_] if live_tags(text):
            names = "\n".join(seat.game for seat in seats)
            session.add(
                Arrival(game=seat.game, kind=Happened.STRAY_LETTER, at=at, seat=seat.number, text=names)
            )
