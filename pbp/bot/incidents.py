"""What is wrong right now: told once, and kept for the GM to look up until it clears."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from pbp.bot.read.confirmation import GameStopped
from pbp.errors import OperationError
from pbp.games.context import App, ForumContext
from pbp.games.forums import secrets_of, without_secrets
from pbp.store.incidents import Cause, Scope, Subject
from pbp.store.tables import GameState
from pbp_adapters import errors
from pbp_adapters.forum import Forum

_CAUSES = {
    errors.TooFast: Cause.TOO_FAST,
    errors.Unreachable: Cause.UNREACHABLE,
    errors.FateUnknown: Cause.UNREACHABLE,
    errors.LoginRefused: Cause.LOGIN,
    errors.Blocked: Cause.BLOCKED,
    errors.ThreadLocked: Cause.LOCKED,
    errors.Unreadable: Cause.UNREADABLE,
    errors.ForumError: Cause.REFUSED,
}

log = logging.getLogger(__name__)


class Delay(NamedTuple):
    """Nothing has failed, but a game has to wait."""

    cause: Cause
    message: str
    until: datetime | None = None


def describe(subject: Subject | str, error: Exception) -> str:
    """In one line, which begins with its subject."""
    if isinstance(error, OperationError | errors.ForumError | OSError):
        text = str(error)
    else:
        log.debug("An unexpected error", exc_info=error)
        text = f"A fault in pbp itself ({type(error).__name__}: {error})."
    text, name = " ".join(text.split()), str(subject)
    return text if isinstance(error, GameStopped) else f"{name[0].upper()}{name[1:]}: {text}"


def drop_stale_incidents(app: App, contexts: Sequence[ForumContext]) -> None:
    """Those of games and forums that have left the config would never clear."""
    forums = [Subject(Scope.FORUM, context.name) for context in contexts]
    games, names = [game.name for context in contexts for game in context.games], {c.name for c in contexts}
    with app.database.writing() as db:
        for listing in db.listings.all():
            if listing.from_file or listing.state == GameState.ENDED:
                continue
            if listing.forum in names:
                games.append(listing.game)
            else:
                log.warning(
                    "Game %s is not played: the config has no [forums.%s].", listing.game, listing.forum
                )
        db.incidents.keep_only([*forums, *(Subject(Scope.GAME, game) for game in games)])


class Health:
    """The incidents of one forum and its games."""

    def __init__(self, app: App, forum: Forum) -> None:
        self._database, self._clock = app.database, app.clock
        self._secrets = secrets_of(forum)
        self.incidents: dict[Subject, str] = {}  # that this process has met
        self.delays: dict[Subject, str] = {}
        self.alerts = 0
        self.reload()

    def reload(self) -> None:
        """Another process may have left incidents for this one to clear."""
        with self._database.reading() as db:
            self._stored = {incident.subject for incident in db.incidents.all()}

    def has(self, subject: Subject) -> bool:
        return str(subject) in self._stored

    def has_any(self, subject: Subject) -> bool:
        """Whether its forum or game has an incident, as a whole or in any aspect."""
        return bool(self._stored) and not self._stored.isdisjoint(subject.stored_names())

    def alert(self, subject: Subject, message: str) -> None:
        """Tell of something that went wrong and is over."""
        self.alerts += 1
        log.error("%s", describe(subject, OperationError(message)), extra={"subject": str(subject)})

    def report(self, subject: Subject, error: Exception, cause: Cause | None = None) -> None:
        message = describe(subject, error)
        if self.incidents.get(subject) != message:
            self.incidents[subject] = message
            causes = (each for kind, each in _CAUSES.items() if isinstance(error, kind))
            self._record(logging.ERROR, subject, message, cause or next(causes, Cause.OWN))

    def report_delay(self, subject: Subject, delay: Delay) -> None:
        message = describe(subject, OperationError(delay.message))
        if self.delays.get(subject) != message:
            self.delays[subject] = message
            self._record(logging.WARNING, subject, message, delay.cause, delay.until)

    def clear(self, subject: Subject) -> None:
        if not self.has(subject):
            return
        with self._database.writing() as db:
            db.incidents.clear(subject)
        self._stored.remove(str(subject))
        self.incidents.pop(subject, None)
        self.delays.pop(subject, None)
        log.info("All is well again with %s.", subject, extra={"subject": str(subject)})

    def _record(
        self, level: int, subject: Subject, message: str, cause: Cause, until: datetime | None = None
    ) -> None:
        self._stored.add(str(subject))
        message = without_secrets(message, self._secrets)  # the desk shows it
        log.log(level, "%s", message, extra={"subject": str(subject)})
        # What is wrong may be the database itself.
        with suppress(OperationError), self._database.writing() as db:
            db.incidents.report(subject, message, self._clock(), cause, until)
