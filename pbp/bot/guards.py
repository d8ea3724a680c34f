"""Turning errors into incidents: of the whole forum, or of only the game that met them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pbp.bot.backoff import Backoff
from pbp.bot.incidents import Health
from pbp.games import lockout
from pbp.games.context import App
from pbp.store.incidents import Subject
from pbp_adapters import errors
from pbp_adapters.forum import Forum

FORUM_WIDE = (errors.LoginRefused, errors.TooFast)
_SILENCES_OF_A_DEAD_FORUM = 3


class Guards:
    def __init__(
        self, app: App, forum: Forum, subject: Subject, health: Health, count_games: Callable[[], int]
    ) -> None:
        self._app, self._clock, self._forum = app, app.clock, forum
        self._subject, self._health, self._count_games = subject, health, count_games
        self.backoff = Backoff()  # the forum's
        self._silences = 0
        self._is_dead = False

    @contextmanager
    def of_forum(self) -> Iterator[None]:
        try:
            yield
            # A tick in which every game was still waiting proves nothing.
            if not self._is_dead:
                self.backoff.succeed()
                self._health.clear(self._subject)
        except Exception as error:
            if isinstance(error, errors.LoginRefused):
                error = lockout.note_refusal(self._app, self._forum, error)
                self.backoff = Backoff()  # the lock-out asks nothing of the forum, so look again each poll
            self.backoff.fail(self._clock(), self._forum.settings.poll, getattr(error, "wait", None))
            self._health.report(self._subject, error)

    @contextmanager
    def of(self, subject: Subject) -> Iterator[None]:
        """For a job of one step, which needs no pause after a failure. It must not hold up another."""
        try:
            yield
        except Exception as error:
            self.note_failure(subject, None, error)
        else:
            self.note_success(subject, None)

    def note_failure(self, subject: Subject, backoff: Backoff | None, error: Exception) -> None:
        """Raises the error again if it is the whole forum's."""
        if isinstance(error, FORUM_WIDE):
            raise error
        if backoff:
            backoff.fail(self._clock(), self._forum.settings.poll)
        self._silences = self._silences + 1 if isinstance(error, errors.Unreachable) else 0
        if self._silences >= _SILENCES_OF_A_DEAD_FORUM and self._count_games() > self._silences:
            self._silences, self._is_dead = 0, True
            raise error
        self._health.report(subject, error)

    def end_silence(self) -> None:
        self._silences = 0

    def note_success(self, subject: Subject, backoff: Backoff | None) -> None:
        self.end_silence()
        if backoff:
            self._is_dead = False
            backoff.succeed()
        self._health.clear(subject)
