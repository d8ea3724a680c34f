import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from pbp.errors import Failure
from pbp.store.database import Database
from pbp.store.tables import GameRow


def test_the_migrations_make_the_tables(tmp_path):
    with Database(tmp_path / "pbp.db").reading() as session:
        assert compare_metadata(MigrationContext.configure(session.connection()), GameRow.metadata) == []
        assert session.exec(text("PRAGMA journal_mode")).one() == ("wal",)


def test_a_newer_database_is_left_alone(tmp_path):
    with Database(tmp_path / "pbp.db").writing() as session:
        session.exec(text("UPDATE alembic_version SET version_num = '999'"))
    with pytest.raises(Failure, match="newer pbp"):
        Database(tmp_path / "pbp.db")


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "pbp.db").write_text("my notes " * 100)
    with pytest.raises(Failure, match=r"pbp\.db cannot be used"):
        Database(tmp_path / "pbp.db")
