"""What is wrong with a forum or a game right now, and whether a bot is at work on a forum."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from sqlmodel import col, delete, select

from pbp.store.rows import Rows
from pbp.store.tables import Heartbeat, Incident

WHILE_UNREAD = (
    "Dice go on, but no deadline falls until private messages can be read. "
    "To play without sealed actions, set read_direct_messages = false for this forum."
)
_LONGEST_SILENCE = timedelta(minutes=5)


class Scope(StrEnum):
    FORUM = "forum"
    GAME = "game"


class Aspect(StrEnum):
    REPLIES = "replies"
    TURNS = "turns"
    OLD_THREAD = "old thread"
    PRIVATE_MESSAGES = "private messages"
    OUTBOX = "outbox"
    HELD_REPLIES = "held replies"
    MESSAGES_TO_SEND = "private messages to send"
    STATUS_POST = "status post"
    SEALED_ORDERS = "sealed orders"
    DEADLINES = "deadlines"
    LOBBY = "lobby"
    REQUESTS = "requests"
    ANSWERS = "answers to requests"
    SETTINGS = "settings"


_ENDINGS = {aspect: f"'s {aspect}" if aspect else "" for aspect in (None, *Aspect)}


class Cause(StrEnum):
    """Why something is wrong, in words that name nobody, since `/health` shows them to anyone."""

    TOO_FAST = "the forum asks the bot to slow down"
    HELD = "the forum holds a post for a moderator"
    LOST = "a post does not appear"
    QUEUE = "more waits than the gap between posts lets through"
    UNREAD_MESSAGES = "private messages cannot be read"
    CLOCK = "the host's clock is ahead of the forum's"
    UNREACHABLE = "the forum does not answer"
    LOGIN = "the forum refuses the login"
    BLOCKED = "the forum blocks the bot"
    LOCKED = "a thread is locked"
    UNREADABLE = "a page cannot be read"
    REFUSED = "the forum refuses a request"
    OWN = "a fault in the rules, the config, the database or pbp"


@dataclass(frozen=True)
class Subject:
    """What an incident is about: a forum or a game as a whole, or one aspect of it."""

    scope: Scope
    name: str
    aspect: Aspect | None = None

    def about(self, aspect: Aspect | None) -> "Subject":
        return Subject(self.scope, self.name, aspect)

    def __str__(self) -> str:
        """As it is logged and stored. It is never split again, since a name may have "'s" in it too."""
        whole = f"{self.scope} {self.name}"
        return whole + _ENDINGS[self.aspect]

    def stored_names(self) -> list[str]:
        """Those of its whole forum or game, and of each aspect."""
        whole = str(Subject(self.scope, self.name))
        return [whole + ending for ending in _ENDINGS.values()]


class Incidents(Rows):
    def all(self) -> Sequence[Incident]:
        return self._session.exec(select(Incident))

    def of(self, *subjects: Subject) -> Sequence[Incident]:
        """Those of these forums and games, in any aspect."""
        return self._session.exec(select(Incident).where(col(Incident.subject).in_(_keys(subjects))))

    def untold(self, subjects: Iterable[Subject], since: datetime) -> Incident | None:
        """One that has lasted since then, and that no GM has been told of."""
        lasting = select(Incident).where(~col(Incident.told), Incident.since <= since)
        return self._session.exec(lasting.where(col(Incident.subject).in_(map(str, subjects)))).first()

    def report(
        self, subject: Subject, message: str, now: datetime, cause: Cause, until: datetime | None = None
    ) -> None:
        incident = self._session.get(Incident, str(subject)) or Incident(subject=str(subject), since=now)
        incident.message, incident.until = message, until
        incident.cause = f"{subject.aspect}: {cause}" if subject.aspect else cause.value
        self._session.add(incident)

    def clear(self, subject: Subject) -> None:
        self._session.exec(delete(Incident).filter_by(subject=str(subject)))

    def keep_only(self, subjects: Iterable[Subject]) -> None:
        """Those of these forums and games, in any aspect."""
        kept = _keys(subjects)
        for incident in self.all():
            if incident.subject not in kept:
                self._session.delete(incident)


class Heartbeats(Rows):
    def is_alive(self, forum: str, now: datetime) -> bool:
        """Whether some copy of the bot is at work on the forum."""
        beat = self._session.get(Heartbeat, forum)
        return beat is not None and abs(now - beat.at) < _LONGEST_SILENCE

    def beat(self, forum: str, now: datetime) -> None:
        self._session.put(Heartbeat(forum=forum, at=now))

    def stop(self, forum: str) -> None:
        self._session.exec(delete(Heartbeat).filter_by(forum=forum))


def _keys(subjects: Iterable[Subject]) -> set[str]:
    return {name for subject in subjects for name in subject.stored_names()}
