"""Running the workers: one thread for each forum, and only while this copy holds that forum's lock."""

import logging
import signal
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from threading import Event

from apscheduler.executors.pool import ThreadPoolExecutor as JobPool
from apscheduler.schedulers.background import BackgroundScheduler
from filelock import BaseFileLock, Timeout

from pbp.bot.assembly import Venue
from pbp.bot.context import Installation, site_of
from pbp.bot.worker import Worker
from pbp_adapters.forum import Forum

TICK_SECONDS = 1

log = logging.getLogger(__name__)


def forum_lock(installation: Installation, forum: Forum) -> BaseFileLock:
    account = f"{forum.settings.username}@{site_of(forum)}"
    return installation.database.lock(f"forum-{sha256(account.encode()).hexdigest()[:16]}")


class Shift:
    """A forum's worker, for as long as this copy of the bot holds the forum."""

    def __init__(self, installation: Installation, venue: Venue) -> None:
        self._venue = venue
        self._lock = forum_lock(installation, venue.forum)
        self._has_waited = False
        self.worker = Worker(installation, venue.name, venue.forum, venue.campaigns)

    def tick(self) -> None:
        if self._holds_forum():
            self.worker.tick()

    def run_once(self) -> None:
        if self._holds_forum():
            self.worker.run_once(time.sleep)

    def finish_run(self) -> bool:
        """True if all went well."""
        if self._lock.is_locked:
            self.worker.finish_run(time.sleep)
            self.end()
        return not (self.worker.health.troubles or self.worker.health.alerts)

    def end(self) -> None:
        self._lock.release(force=True)

    def _holds_forum(self) -> bool:
        if self._lock.is_locked:
            return True
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            if not self._has_waited:
                log.warning(
                    "Forum %s: another copy of pbp is at work there, so this one is not.", self._venue.name
                )
            self._has_waited = True
            return False
        self._venue.memory.reload()
        return True


def run_once(installation: Installation, venues: Sequence[Venue]) -> bool:
    shifts = [Shift(installation, venue) for venue in venues]
    with ThreadPoolExecutor(len(shifts)) as pool:
        list(pool.map(Shift.run_once, shifts))
        return all(list(pool.map(Shift.finish_run, shifts)))


def run_forever(installation: Installation, venues: Sequence[Venue]) -> None:
    """Until SIGTERM or Ctrl-C, after which whatever is in hand is finished."""
    shifts = [Shift(installation, venue) for venue in venues]
    # A tick that is skipped because the last is still at work is no cause for a warning.
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    scheduler = BackgroundScheduler(timezone="UTC", executors={"default": JobPool(len(shifts))})
    for shift in shifts:
        scheduler.add_job(
            shift.tick, "interval", seconds=TICK_SECONDS, coalesce=True, misfire_grace_time=None
        )
    stop = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    scheduler.start()
    while not stop.wait(TICK_SECONDS):
        pass
    for shift in shifts:
        shift.worker.stopping.set()
    scheduler.shutdown()
    for shift in shifts:
        shift.end()
