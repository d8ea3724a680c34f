"""A forum's worker, at work for as long as this copy of the bot holds that forum's lock."""

import logging
import time
from contextlib import suppress
from datetime import timedelta
from threading import Lock

from sqlmodel import col, delete

from pbp.bot.backoff import AT_ONCE
from pbp.bot.worker import ForumWorker
from pbp.errors import OperationError
from pbp.games.assembly import ForumContext
from pbp.games.context import App
from pbp.games.locks import lock_name
from pbp.store.tables import Heartbeat

_BEAT = timedelta(seconds=30)

log = logging.getLogger(__name__)


class Shift:
    def __init__(self, installation: App, venue: ForumContext) -> None:
        self._installation, self._database = installation, installation.database
        self.venue = self._working_on = venue  # set `venue` to change the games from the next tick
        self._lock = self._database.lock(lock_name(venue.table))
        self._busy = Lock()
        self._holds_forum: bool | None = None
        self._beat_at = AT_ONCE
        self._worker = ForumWorker(installation, venue.name, venue.forum, venue.campaigns)

    def tick(self) -> None:
        with self._busy:
            if self._worker.stopping.is_set() or not self._take_forum():
                return
            if (venue := self.venue) is not self._working_on:
                self._working_on = venue
                self._worker.take_on(venue.campaigns)
            self._worker.on_progress = self._beat
            self._beat()
            self._worker.tick()

    def run_once(self) -> None:
        if self._take_forum():
            self._worker.run_once(time.sleep)

    def finish_run(self) -> bool:
        """True if all went well."""
        if self._holds_forum:
            self._worker.finish_run(time.sleep)
            self._lock.release()
        return not (self._worker.health.troubles or self._worker.health.alerts)

    def stop(self) -> None:
        """After the game in hand."""
        self._worker.stopping.set()

    def end(self) -> None:
        self.stop()
        with self._busy:
            if self._holds_forum:
                with suppress(OperationError), self._database.writing() as session:
                    session.exec(delete(Heartbeat).where(col(Heartbeat.forum) == self.venue.name))
            self._lock.release()

    def _take_forum(self) -> bool:
        held = self._holds_forum
        try:
            self._holds_forum = self._database.take(self._lock)
        except OperationError as failure:
            self._holds_forum = False
            self._worker.health.report(f"forum {self.venue.name}", failure)
            return False
        if self._holds_forum and not held:
            self.venue.memory.reload()
            self._worker.health.reload()
            log.info("Forum %s: at work.", self.venue.name)
        elif not self._holds_forum and held is not False:
            log.warning("Forum %s: another copy of pbp is at work there, so this one waits.", self.venue.name)
        return self._holds_forum

    def _beat(self) -> None:
        now = self._installation.clock()
        if now >= self._beat_at + _BEAT:
            self._beat_at = now
            # The worker reports a database that fails.
            with suppress(OperationError), self._database.writing() as session:
                session.merge(Heartbeat(forum=self.venue.name, at=now))
