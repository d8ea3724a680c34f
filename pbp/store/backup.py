"""A backup is one zip file, with the database (always as SQLite) and the key."""

import shutil
import time
import zlib
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile
from zipfile import Path as ZipPath

from sqlalchemy import MetaData, text

from pbp.config.settings import Config
from pbp.errors import OperationError, UsageError
from pbp.store import schema
from pbp.store.copying import fill
from pbp.store.database import Database, has_database, open_database
from pbp.store.private import read_key, write_private
from pbp.store.tables import GameRow

_DATABASE, _KEY = "pbp.db", "pbp.key"


def back_up(config: Config, file: Path) -> None:
    if file.exists():
        raise UsageError(f"{file} is there already. Name another file.")
    if not (has_database(config) and config.key_file.exists()):
        raise OperationError("There is no database and key to back up. The first `pbp run` makes them.")
    read_key(config.key_file)
    with TemporaryDirectory(dir=file.parent) as name:
        folder = Path(name)
        open_database(config).save(folder / _DATABASE)
        (draft := folder / "draft").touch(0o600)
        with ZipFile(draft, "w", ZIP_DEFLATED) as archive:
            archive.write(folder / _DATABASE, _DATABASE)
            archive.write(config.key_file, _KEY)
        draft.replace(file)


def restore(config: Config, file: Path) -> tuple[list[str], Path | None]:
    """Returns the games, and the folder that keeps whatever was in the way. No bot may be running."""
    home = config.key_file.parent
    home.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=home) as name:
        folder = Path(name)
        games = _unpack(file, folder)
        aside = Path(mkdtemp(prefix=f"before-restore-{time.strftime('%Y%m%d')}-", dir=home))
        if config.key_file.exists():
            shutil.copy(config.key_file, aside)
        if isinstance(config.database, Path):
            _replace_file(config.database, folder / _DATABASE, aside)
        else:
            _replace_tables(Database(config.database), folder / _DATABASE, aside)
        write_private(config.key_file, read_key(folder / _KEY).export().hex() + "\n")
    if any(aside.iterdir()):
        return games, aside
    aside.rmdir()
    return games, None


def _unpack(file: Path, folder: Path) -> list[str]:
    """Nothing is replaced until the backup has proved whole."""
    if not file.exists():
        raise UsageError(f"There is no file {file}. Nothing was changed.")
    try:
        if file.is_dir():
            _copy_parts(file, folder, file)
        else:
            with ZipFile(file) as archive:
                _copy_parts(ZipPath(archive), folder, file)
    except (BadZipFile, zlib.error, EOFError):
        raise _damaged(file) from None
    read_key(folder / _KEY)
    database = Database(folder / _DATABASE)
    try:
        if _checked_revision(database, file) > schema.newest_revision():
            raise OperationError(f"{file} was written by a newer pbp. Upgrade pbp to restore it.")
        with database.reading() as session:
            return list(session.game_names())
    finally:
        database.close()


def _copy_parts(top: Traversable, folder: Path, file: Path) -> None:
    match list(_holders(top)):
        case []:
            raise UsageError(
                f"{file} is not a backup of pbp, which holds {_DATABASE} and {_KEY}. Nothing was changed."
            )
        case [holder]:
            # A copy of the bot's own folder has its newest records in the -wal file.
            for part in holder.iterdir():
                if part.name in (_DATABASE, f"{_DATABASE}-wal", _KEY):
                    (folder / part.name).touch(0o600)
                    with part.open("rb") as source, (folder / part.name).open("wb") as copy:
                        shutil.copyfileobj(source, copy)
        case _:
            raise UsageError(f"{file} holds several backups. Name the folder of one. Nothing was changed.")


def _holders(folder: Traversable) -> Iterator[Traversable]:
    """A backup that was unzipped and zipped again lies in a folder."""
    if (folder / _DATABASE).is_file() and (folder / _KEY).is_file():
        yield folder
    else:
        for each in folder.iterdir():
            yield from _holders(each) if each.is_dir() else ()


def _checked_revision(database: Database, file: Path) -> int:
    try:
        with database.reading() as session:
            is_sound = session.connection().scalar(text("PRAGMA quick_check")) == "ok"
        if is_sound and (revision := database.revision()):
            return revision
    except OperationError:
        pass
    raise _damaged(file)


def _damaged(file: Path) -> UsageError:
    return UsageError(f"{file} is cut short or damaged, or is no backup. Nothing was changed.")


def _replace_file(database: Path, restored: Path, aside: Path) -> None:
    database.parent.mkdir(parents=True, exist_ok=True)
    for suffix in ("", "-wal", "-shm"):
        if (old := database.with_name(database.name + suffix)).exists():
            shutil.move(old, aside)
    shutil.move(restored, database)


def _replace_tables(database: Database, restored: Path, aside: Path) -> None:
    if database.revision():
        database.save(aside / _DATABASE)
    source = Database(restored)
    with database.writing() as target, source.reading() as original:
        if schema.revision_of(target.connection()):
            ours = MetaData()
            ours.reflect(target.connection(), only=lambda name, _: name in GameRow.metadata.tables)
            ours.drop_all(target.connection())
            target.connection().execute(text("DROP TABLE alembic_version"))
        fill(target.connection(), original.connection())
    source.close()
    database.close()
