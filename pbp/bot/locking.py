"""The forum's lock and the heartbeat: only one copy of the bot works on a forum, and says that it does."""

import logging
import time
from contextlib import suppress
from datetime import timedelta
from threading import Lock

from pbp.bot.backoff import AT_ONCE
from pbp.bot.single_run import Sleep
from pbp.bot.worker import ForumWorker
from pbp.errors import OperationError
from pbp.games.context import App, ForumContext
from pbp.games.locks import lock_name

_BEAT = timedelta(seconds=30)

log = logging.getLogger(__name__)


class LockedWorker(ForumWorker):
    """A `ForumWorker` that works only while this copy of the bot holds the forum's lock."""

    def __init__(self, app: App, context: ForumContext) -> None:
        super().__init__(app, context)
        self._database = app.database
        self._lock = self._database.lock(lock_name(context.table))
        self._busy = Lock()
        self._holds_forum: bool | None = None
        self._beat_at = AT_ONCE

    def tick(self) -> None:
        with self._busy:
            if not self.stopping.is_set() and self._take_forum():
                self.on_progress = self._beat
                self._beat()
                super().tick()

    def run_once(self, sleep: Sleep = time.sleep) -> None:
        if self._take_forum():
            super().run_once(sleep)

    def finish_run(self, sleep: Sleep = time.sleep) -> None:
        if self._holds_forum:
            super().finish_run(sleep)
            self._lock.release()

    def close(self) -> None:
        """After the visit in hand."""
        self.stopping.set()
        with self._busy:
            if self._holds_forum:
                with suppress(OperationError), self._database.writing() as db:
                    db.heartbeats.stop(self.name)
            self._lock.release()

    def _take_forum(self) -> bool:
        held = self._holds_forum
        try:
            self._holds_forum = self._database.take(self._lock)
        except OperationError as failure:
            self._holds_forum = False
            self.health.report(self.subject, failure)
            return False
        if self._holds_forum and not held:
            self.take_over()
            log.info("Forum %s: at work.", self.name)
        elif not self._holds_forum and held is not False:
            log.warning("Forum %s: another copy of pbp is at work there, so this one waits.", self.name)
        return self._holds_forum

    def _beat(self) -> None:
        now = self._clock()
        if abs(now - self._beat_at) >= _BEAT:
            self._beat_at = now
            # A database that fails is reported with the games.
            with suppress(OperationError), self._database.writing() as db:
                db.heartbeats.beat(self.name, now)
