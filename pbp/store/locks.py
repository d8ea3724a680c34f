"""The locks that copies of the bot share: a file beside SQLite's, or one of PostgreSQL's own."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout
from sqlalchemy import Connection, Engine, func, select
from sqlalchemy.exc import DBAPIError, PendingRollbackError


class Lock(Protocol):
    """Let go when its holder dies."""

    def take(self) -> bool:
        """Whether this process holds it now. Never waits."""

    def release(self) -> None: ...


class LockFile:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._lock = FileLock(path, thread_local=False)

    def take(self) -> bool:
        if not self._lock.is_locked:
            with suppress(Timeout):
                self._lock.acquire(blocking=False)
        return self._lock.is_locked

    def release(self) -> None:
        self._lock.release()


class AdvisoryLock:
    """Held by a connection of its own, and lost with it."""

    def __init__(self, engine: Engine, name: str) -> None:
        self._engine = engine.execution_options(isolation_level="AUTOCOMMIT")
        self._number = int.from_bytes(sha256(f"pbp {name}".encode()).digest()[:8], signed=True)
        self._holder: Connection | None = None

    def take(self) -> bool:
        if self._holder:
            try:
                return bool(self._holder.scalar(select(1)))
            except DBAPIError:
                self.release()
                return False
        connection = self._engine.connect()
        if connection.scalar(select(func.pg_try_advisory_lock(self._number))):
            self._holder = connection
        else:
            connection.close()
        return self._holder is not None

    def release(self) -> None:
        if holder := self._holder:
            self._holder = None
            with suppress(DBAPIError, PendingRollbackError):
                holder.scalar(select(func.pg_advisory_unlock(self._number)))
            holder.close()
