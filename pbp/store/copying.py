"""Copying a whole database, of any revision and between any two kinds, while it is in use."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, MetaData, Table, func, select

from pbp.store.backends import Sqlite
from pbp.store.schema import migrate, revision_of
from pbp.store.session import Session

_ROWS_A_BATCH = 1000


def snapshot(source: Connection, file: Path) -> None:
    """Write one moment of `source` to a new SQLite file."""
    target = Sqlite(file)
    try:
        if source.dialect.name == "sqlite":
            revision_of(source)  # a read, which fixes the moment
            file.touch(0o600)
            with closing(sqlite3.connect(file)) as copy:
                source.connection.backup(copy)
        else:
            with Session(target, target.begin_writing, writes=True) as session:
                fill(session.connection(), source)
    finally:
        target.close()


def fill(target: Connection, source: Connection) -> None:
    """Give an empty database the tables and rows of another."""
    migrate(target, revision_of(source))
    originals = _tables(source)
    for name, table in _tables(target).items():
        rows = source.execute(select(originals[name]), execution_options={"yield_per": _ROWS_A_BATCH})
        for batch in rows.mappings().partitions():
            target.execute(table.insert(), list(map(dict, batch)))
        if target.dialect.name == "postgresql" and "id" in table.c:
            target.execute(select(func.setval(func.pg_get_serial_sequence(name, "id"), func.max(table.c.id))))


def _tables(connection: Connection) -> dict[str, Table]:
    """Each after those that it refers to."""
    found = MetaData()
    found.reflect(connection)
    return {table.name: table for table in found.sorted_tables if table.name != "alembic_version"}
