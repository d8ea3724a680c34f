"""The machine that the bot runs on in a simulation. It may crash, and its clock may be wrong."""

import random
import sqlite3
from abc import ABC, abstractmethod
from collections import defaultdict
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

from pbp.bot.worker import ForumWorker
from pbp.games.context import App
from pbp.store.database import Database
from tests.simulation.expected import Expected
from tests.simulation.faults import Faults
from tests.simulation.forum import UnreliableForum
from tests.simulation.site import Site

START = datetime(2027, 3, 1, 12, 1, tzinfo=UTC)  # just after the stored games of release 0.1.0 stop


class Crash(BaseException):
    pass


class FragileDatabase(Database):
    """A power cut comes just before a synced transaction, and takes back unsynced ones that led up to it."""

    def __init__(self, file, host):
        super().__init__(file)
        self._file, self._host = file, host
        self._on_disk = None  # what the coming power cut will leave

    @contextmanager
    def writing(self, *, synced=True):
        if synced and self._on_disk:
            self._host.crash()
        if not (synced or self._on_disk) and self._host.faults.happens("power cut"):
            self._on_disk = sqlite3.connect(":memory:")
            with closing(sqlite3.connect(self._file)) as file:
                file.backup(self._on_disk)
        with super().writing(synced=synced) as session:
            yield session
            self._host.step()
        self._host.note_commit()
        self._host.step()

    def recover(self):
        if self._on_disk:
            with closing(self._on_disk) as on_disk, closing(sqlite3.connect(self._file)) as file:
                on_disk.backup(file)
            self._on_disk = None


class Memory(dict):
    def reload(self):
        """No other process writes to it."""


class Host(ABC):
    def __init__(self, folder, key, seed):
        self.random = random.Random(seed)
        random.seed(seed)  # the bot's jitter
        self.now, self.clock_error = START, timedelta()
        self.crash_at, self.steps = None, 0
        self.faults = Faults(self.random)
        self.sites, self.memories = [], defaultdict(Memory)
        self.games = {}  # the site of each
        self.expected = defaultdict(Expected)  # by game
        self.database = FragileDatabase(folder / "pbp.db", self)
        self.app = App(self.database, key, self.clock)

    @abstractmethod
    def context(self, forum):
        """What the config file says of this forum."""

    def clock(self):
        return self.now + self.clock_error

    def add_site(self, name, **traits):
        site = Site(name, lambda: self.now, self.faults, **traits)
        site.step = self.step
        self.sites.append(site)
        return site

    def step(self):
        self.steps += 1
        if self.steps == self.crash_at or self.faults.happens("crash"):
            self.crash()

    def crash(self):
        for site in self.sites:
            site.just_sent.clear()
        raise Crash

    def note_commit(self):
        for site in self.sites:
            while site.just_sent:
                site.just_sent.pop().is_noted = True

    def start(self):
        forums = (UnreliableForum(site, self.memories[site]) for site in self.sites)
        self.workers = [ForumWorker(self.app, self.context(forum)) for forum in forums]

    def tick(self, seconds):
        self.now += timedelta(seconds=seconds)
        try:
            for worker in self.workers:
                worker.tick()
        except Crash:
            self.database.recover()
            self.start()

    def length(self, game):
        with self.database.reading() as db:
            return db.game(game).length
