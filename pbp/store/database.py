"""Opening the database, and bringing it up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import BaseFileLock, FileLock
from sqlalchemy import URL, Connection, event
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, create_engine

from pbp.errors import Failure

_BUSY_SECONDS = 60


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)), connect_args={"timeout": _BUSY_SECONDS}, max_overflow=-1
        )
        event.listen(self._engine, "connect", _prepare_sqlite)
        event.listen(self._engine, "begin", _begin_sqlite)
        with self.lock("upgrade"), self.writing() as session:
            self._upgrade(session.connection())

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._explained(), Session(self._engine, expire_on_commit=False) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One durable transaction. It holds up every other writer, so never wait for a network inside it."""
        engine = self._engine.execution_options(writing=True)
        with self._explained(), Session(engine, expire_on_commit=False) as session, session.begin():
            yield session

    def lock(self, name: str) -> BaseFileLock:
        """Shared by every copy of the bot, and let go when its holder dies."""
        folder = self.path.with_name(f"{self.path.name}.locks")
        folder.mkdir(parents=True, exist_ok=True)
        return FileLock(folder / name, thread_local=False)

    def close(self) -> None:
        self._engine.dispose()

    def _upgrade(self, connection: Connection) -> None:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "pbp.store:migrations")
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise Failure(f"{self.path} was written by a newer pbp. Upgrade pbp to open it.") from error

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            raise Failure(f"The database {self.path} cannot be used: {error.orig}.") from error


def _prepare_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # transactions begin in `_begin_sqlite`
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # A writer takes its lock at once: one that reads first could not wait for it later.
    connection.exec_driver_sql(
        "BEGIN IMMEDIATE" if connection.get_execution_options().get("writing") else "BEGIN"
    )
