"""The database's revision, and the migrations that raise it."""

import re
from pathlib import Path

from sqlalchemy import Connection, inspect, text

MIGRATIONS = Path(__file__).with_name("migrations")


def newest_revision() -> int:
    """From the files' names, since importing Alembic would slow every command."""
    names = (re.match(r"v(\d+)_", file.name) for file in (MIGRATIONS / "versions").iterdir())
    return max(int(name[1]) for name in names if name)


def revision_of(connection: Connection) -> int:
    """0 for an empty database."""
    if not inspect(connection).has_table("alembic_version"):
        return 0
    return int(connection.scalar(text("SELECT version_num FROM alembic_version")) or 0)


def migrate(connection: Connection, revision: int) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, str(revision))
