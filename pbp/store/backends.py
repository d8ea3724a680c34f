"""What differs between SQLite and PostgreSQL: connecting, beginning a transaction, and locking."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, PoolProxiedConnection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from pbp.errors import OperationError, UsageError
from pbp.store.locks import AdvisoryLock, Lock, LockFile

_BUSY_SECONDS = 60
# With these, each end notices within a minute that the other's machine has vanished.
_POSTGRES = {
    "connect_timeout": 10,
    "keepalives_idle": 20,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 50_000,
    "options": "-c timezone=UTC -c tcp_keepalives_idle=30 -c tcp_keepalives_interval=10"
    " -c tcp_keepalives_count=3",
}


class Backend(ABC):
    # The statements that begin each kind of transaction.
    begin_reading: Sequence[str]
    begin_writing: Sequence[str]
    begin_unsynced: Sequence[str]

    def __init__(self, name: str, engine: Engine) -> None:
        self.name, self.engine = name, engine
        self.errors: tuple[type[Exception], ...] = (DBAPIError, engine.dialect.loaded_dbapi.Error)

    @abstractmethod
    def lock(self, name: str) -> Lock: ...

    def begin(self, statements: Sequence[str]) -> PoolProxiedConnection:
        connection = self._connect()
        try:
            for statement in statements:
                connection.cursor().execute(statement)
        except BaseException:
            self.release(connection)
            raise
        return connection

    def release(self, connection: PoolProxiedConnection) -> None:
        """Whatever has not been committed is taken back."""
        try:
            if connection.is_valid:
                connection.rollback()
        except self.errors:
            connection.invalidate()  # or the pool would find that it is lost, and log a traceback
        self._put_back(connection)

    def close(self) -> None:
        self.engine.dispose()

    def explained(self, error: Exception) -> OperationError:
        cause = str(getattr(error, "orig", error)).partition("\n")[0].rstrip(".")
        return OperationError(f"The database {self.name} cannot be used: {cause}.")

    def _connect(self) -> PoolProxiedConnection:
        return self.engine.raw_connection()

    def _put_back(self, connection: PoolProxiedConnection) -> None:
        connection.close()


class Sqlite(Backend):
    # A writer takes its lock at once: one that reads first could not wait for it later.
    begin_reading = ("BEGIN",)
    begin_writing = ("PRAGMA synchronous=FULL", "BEGIN IMMEDIATE")
    begin_unsynced = ("PRAGMA synchronous=NORMAL", "BEGIN IMMEDIATE")

    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        url = URL.create("sqlite", database=str(path))
        super().__init__(
            str(path), create_engine(url, connect_args={"timeout": _BUSY_SECONDS}, max_overflow=-1)
        )
        event.listen(self.engine, "do_connect", self._create)
        event.listen(self.engine, "connect", _prepare_sqlite)
        self._kept: list[PoolProxiedConnection] = []

    def _connect(self) -> PoolProxiedConnection:
        try:
            return self._kept.pop()
        except IndexError:
            return super()._connect()

    def _put_back(self, connection: PoolProxiedConnection) -> None:
        """One is kept at hand, since a trip to the pool takes longer than a small transaction."""
        if self._kept or not connection.is_valid:
            connection.close()
        else:
            self._kept.append(connection)

    def close(self) -> None:
        while self._kept:
            self._kept.pop().close()
        super().close()

    def lock(self, name: str) -> Lock:
        return LockFile(self.path.with_name(f"{self.path.name}.locks") / name)

    def _create(self, *_: object) -> None:
        if not self.path.exists():
            self.path.touch(0o600)  # it holds the games' secrets


class Postgres(Backend):
    # One snapshot for a whole read, as SQLite gives, so that an export agrees with its own header.
    begin_reading = ("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",)
    begin_writing = ()
    begin_unsynced = ("SET LOCAL synchronous_commit = off",)

    def __init__(self, address: str) -> None:
        try:
            url = make_url(address).set(drivername="postgresql+psycopg")
            engine = create_engine(
                url, connect_args=_POSTGRES, pool_pre_ping=True, paramstyle="format", max_overflow=-1
            )
        except ImportError:
            raise UsageError("PostgreSQL needs the extra `postgres`: install pbp again with it.") from None
        except (ArgumentError, ValueError):
            raise UsageError("The database's address should look like postgresql://user@host/name.") from None
        super().__init__(f"{url.database} on {url.host or 'this machine'}", engine)

    def lock(self, name: str) -> Lock:
        return AdvisoryLock(self.engine, name)


def _prepare_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # each `Session` begins its own transaction
    # Without `temp_store`, what a savepoint keeps would go to a temporary file, secrets and all.
    for pragma in ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON", "temp_store=MEMORY"):
        connection.execute(f"PRAGMA {pragma}")
