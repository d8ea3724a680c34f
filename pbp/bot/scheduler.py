"""Running the bot: a thread for each forum, and an eye on the config file."""

import gc
import logging
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from threading import Event

from pbp.bot.incidents import describe, drop_stale_troubles
from pbp.bot.shift import Shift
from pbp.config.settings import Config, load_config
from pbp.errors import UsageError
from pbp.games.assembly import ForumContext, assemble
from pbp.games.context import App

TICK_SECONDS = 1
_MOST_THREADS = 10_000  # they are made only as forums need them

log = logging.getLogger(__name__)


def calm_garbage_collector() -> None:
    """Otherwise a busy bot spends much of its time walking all that it has imported."""
    gc.freeze()
    gc.set_threshold(30_000)


def run_once(installation: App, venues: Sequence[ForumContext]) -> bool:
    """True if all went well."""
    drop_stale_troubles(installation, venues)
    shifts = [Shift(installation, venue) for venue in venues]
    with ThreadPoolExecutor(len(shifts)) as pool:
        list(pool.map(Shift.run_once, shifts))
        return all(list(pool.map(Shift.finish_run, shifts)))


class Scheduler:
    def __init__(self, installation: App, config: Config, venues: Sequence[ForumContext]) -> None:
        # Here, since a run from cron needs no scheduler.
        from apscheduler.executors.pool import ThreadPoolExecutor as JobPool
        from apscheduler.schedulers.background import BackgroundScheduler

        # A tick that is skipped because the last is still at work is no cause for a warning.
        logging.getLogger("apscheduler").setLevel(logging.ERROR)
        self._scheduler = BackgroundScheduler(timezone=UTC, executors={"default": JobPool(_MOST_THREADS)})
        self._installation, self.config = installation, config
        self._saved = self._settling = self._config_stamp()
        self._shifts: dict[str, Shift] = {}
        self._staff(venues)

    @contextmanager
    def running(self) -> Iterator[None]:
        """On leaving, whatever is in hand is finished."""
        self._scheduler.start()
        try:
            yield
        finally:
            for shift in self._shifts.values():
                shift.stop()
            self._scheduler.shutdown()
            for shift in self._shifts.values():
                shift.end()

    def run_until_signalled(
        self, on_reload: Callable[[Sequence[ForumContext]], None] = lambda _: None
    ) -> None:
        stop = Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        with self.running():
            while not stop.wait(TICK_SECONDS):
                if self.follow_config():
                    on_reload([shift.venue for shift in self._shifts.values()])

    def follow_config(self) -> bool:
        """Take up a changed config, once it has stood still for a tick. A mistake in it changes nothing."""
        stamp, settling = self._config_stamp(), self._settling
        self._settling = stamp
        if stamp == self._saved or stamp != settling:
            return False
        self._saved = stamp
        try:
            config = load_config(self.config.path)
            if (config.database, config.key_file) != (self.config.database, self.config.key_file):
                raise UsageError("Another database or key needs a restart.")
            self._staff(assemble(config, [shift.venue for shift in self._shifts.values()]))
        except Exception as error:
            log.error("%s The bot goes on with the config as it was.", describe("the new config", error))
            return False
        self.config = config
        log.info("The config has changed. It has %s games.", len(config.games))
        return True

    def _staff(self, venues: Sequence[ForumContext]) -> None:
        wanted = {venue.name: venue for venue in venues}
        for name, shift in list(self._shifts.items()):
            if name in wanted and wanted[name].forum is shift.venue.forum:
                shift.venue = wanted.pop(name)
            else:
                self._scheduler.remove_job(name)
                self._shifts.pop(name).end()
        for name, venue in wanted.items():
            self._shifts[name] = Shift(self._installation, venue)
            self._scheduler.add_job(
                self._shifts[name].tick,
                "interval",
                id=name,
                seconds=TICK_SECONDS,
                next_run_time=datetime.now(UTC),
                coalesce=True,
                misfire_grace_time=None,
            )
        drop_stale_troubles(self._installation, venues)

    def _config_stamp(self) -> tuple[int, int] | None:
        try:
            status = self.config.path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size
