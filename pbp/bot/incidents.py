"""What is wrong right now: told once, and kept for the GM to look up until it clears."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from pbp.bot.read.confirmation import GameStopped
from pbp.bot.send.sender import ReplySender
from pbp.errors import OperationError
from pbp.games.context import App, ForumContext, GameContext
from pbp.store.incidents import Aspect, Scope, Subject
from pbp_adapters.document import Paragraph
from pbp_adapters.errors import ForumError

_LASTING = timedelta(hours=1)

log = logging.getLogger(__name__)


def describe(subject: Subject | str, error: Exception) -> str:
    """In one line, which begins with its subject."""
    if isinstance(error, OperationError | ForumError | OSError):
        text = str(error)
    else:
        log.debug("An unexpected error", exc_info=error)
        text = f"A fault in pbp itself ({type(error).__name__}: {error})."
    text, name = " ".join(text.split()), str(subject)
    return text if isinstance(error, GameStopped) else f"{name[0].upper()}{name[1:]}: {text}"


def drop_stale_incidents(app: App, contexts: Sequence[ForumContext]) -> None:
    """Those of games and forums that have left the config would never clear."""
    forums = [Subject(Scope.FORUM, context.name) for context in contexts]
    games = [Subject(Scope.GAME, game.name) for context in contexts for game in context.games]
    with app.database.writing() as db:
        db.incidents.keep_only([*forums, *games])


class Health:
    """The incidents of one forum and its games."""

    def __init__(self, app: App) -> None:
        self._database, self._clock = app.database, app.clock
        self.incidents: dict[Subject, str] = {}  # that this process has met
        self.alerts = 0
        self.reload()

    def reload(self) -> None:
        """Another process may have left incidents for this one to clear."""
        with self._database.reading() as db:
            self._stored = {incident.subject for incident in db.incidents.all()}

    def has(self, subject: Subject) -> bool:
        return str(subject) in self._stored

    def alert(self, subject: Subject, message: str) -> None:
        """Tell of something that went wrong and is over."""
        self.alerts += 1
        log.error("%s", describe(subject, OperationError(message)), extra={"subject": str(subject)})

    def report(self, subject: Subject, error: Exception) -> None:
        message = describe(subject, error)
        if self.incidents.get(subject) == message:
            return
        self.incidents[subject] = message
        self._stored.add(str(subject))
        log.error("%s", message, extra={"subject": str(subject)})
        # What is wrong may be the database itself.
        with suppress(OperationError), self._database.writing() as db:
            db.incidents.report(subject, message, self._clock())

    def clear(self, subject: Subject) -> None:
        if not self.has(subject):
            return
        with self._database.writing() as db:
            db.incidents.clear(subject)
        self._stored.remove(str(subject))
        self.incidents.pop(subject, None)
        log.info("All is well again with %s.", subject, extra={"subject": str(subject)})

    def tell_gm(self, game: GameContext, sender: ReplySender) -> None:
        """A GM may never see the log, so an incident that lasts is worth one private message."""
        forum = game.forum
        subjects = [Subject(Scope.GAME, game.name, aspect) for aspect in (None, Aspect.REPLIES, Aspect.TURNS)]
        if not (any(map(self.has, subjects)) and forum.traits.private_messages and sender.ready):
            return
        with suppress(OperationError, ForumError):
            with self._database.writing() as db:
                if not (incident := db.incidents.untold(subjects, since=self._clock() - _LASTING)):
                    return
                incident.told = True
                seats = db.seats(game.name, game.site)
                gm = next(filter(None, map(seats.account, sorted(seats.gms(game.config.gms)))), None)
            if gm:
                forum.whisper(gm, f"{game.name} needs you", forum.write([Paragraph(((incident.message,),))]))
                sender.keep_gap()
