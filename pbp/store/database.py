"""Opening the database, and bringing it up to date."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy.exc import SQLAlchemyError

from pbp.config.settings import Config
from pbp.errors import OperationError
from pbp.store import schema
from pbp.store.backends import Postgres, Sqlite
from pbp.store.copying import snapshot
from pbp.store.locks import Lock
from pbp.store.transaction import Transaction

DatabaseError = SQLAlchemyError  # as raised within a transaction

log = logging.getLogger(__name__)


class Database:
    def __init__(self, location: Path | str) -> None:
        """A SQLite file or a postgresql:// address, as it is. Most callers want `open_database`."""
        self._backend = Sqlite(location) if isinstance(location, Path) else Postgres(location)
        self.name = self._backend.name

    def reading(self) -> Transaction:
        return Transaction(self._backend, self._backend.begin_reading, writes=False)

    def writing(self, *, synced: bool = True) -> Transaction:
        """One transaction. It may hold up every other writer, so never wait for a network in it.

        One that is not `synced` does not wait for the disk. It outlasts a crash of the bot, but a power cut
        may take it back, unless a synced one has followed. So use it only for work that can be done again.
        """
        begin = self._backend.begin_writing if synced else self._backend.begin_unsynced
        return Transaction(self._backend, begin, writes=True)

    def lock(self, name: str) -> Lock:
        return self._backend.lock(name)

    def take(self, lock: Lock) -> bool:
        try:
            return lock.take()
        except self._backend.errors as error:
            raise self._backend.explained(error) from error

    @contextmanager
    def alone(self, name: str) -> Iterator[None]:
        """Wait until no other copy of the bot is doing this."""
        lock = self.lock(name)
        while not self.take(lock):
            time.sleep(0.05)
        try:
            yield
        finally:
            lock.release()

    def revision(self) -> int:
        with self.reading() as session:
            return schema.revision_of(session.connection())

    def upgrade(self, backups: Path) -> None:
        """Migrate if need be, after leaving a copy of the database as it was in the folder `backups`."""
        newest = schema.newest_revision()
        with self.alone("upgrade"):
            found = self.revision()
            if found == newest:
                return
            if found > newest:
                raise OperationError(
                    f"The database {self.name} was written by a newer pbp. Upgrade pbp to open it."
                )
            if found:
                copy = backups / f"pbp-revision-{found}-{time.strftime('%Y%m%d-%H%M%S')}.db"
                self.save(copy)
                log.warning("Upgrading the database. It is kept as it was in %s.", copy)
            with self.writing() as session:
                schema.migrate(session.connection(), newest)

    def save(self, file: Path) -> None:
        with self.reading() as session:
            snapshot(session.connection(), file)

    def close(self) -> None:
        self._backend.close()


def open_database(config: Config) -> Database:
    database = Database(config.database)
    database.upgrade(config.key_file.parent)
    return database


def is_current(config: Config) -> bool:
    """For commands that only look: opening an empty or older database would change it."""
    return has_database(config) and Database(config.database).revision() >= schema.newest_revision()


def has_database(config: Config) -> bool:
    """For commands that must not leave an empty file behind."""
    return not isinstance(config.database, Path) or config.database.exists()
