import shutil
import stat
from pathlib import Path

import pytest

from pbp.config.settings import load_config
from pbp.desk.server import serving
from pbp.errors import OperationError, UsageError
from pbp.games.locks import while_stopped
from pbp.store.backup import back_up, restore
from pbp.store.private import make_key, read_key
from tests.bot.world import World
from tests.forked import pbp


def goes_on(world, export):
    assert world.run() == []
    assert world.export() == export
    post = world.post("Morgan", "[[1d6]]")
    world.run()
    assert world.requests()[-1] == f"post:{post}"


def test_a_backup_made_in_mid_write_brings_back_database_and_key(world):
    export = world.export()
    with world.app.database.writing():
        assert pbp("backup", cwd=world.folder).returncode == 0
    world.app.database.close()
    [backup] = world.folder.glob("pbp-backup-*.zip")
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600

    (world.folder / "pbp.key").unlink()
    restored = pbp("restore", backup, cwd=world.folder)
    assert (restored.returncode, "keep" in restored.stdout) == (0, True)
    assert len(list(world.folder.glob("before-restore-*/pbp.db"))) == 1
    goes_on(world, export)


def test_a_backup_moves_a_game_between_kinds_of_database(world, request):
    export = world.export()
    back_up(load_config(world.config), world.folder / "move.zip")
    world.database = request.getfixturevalue("postgres") if world.database == "pbp.db" else "pbp.db"
    world.configure(options='deadline = "48h"\nstatus_post = true')
    restore(load_config(world.config), world.folder / "move.zip")
    goes_on(world, export)


def test_a_torn_backup_changes_nothing(world):
    config, file, export = load_config(world.config), world.folder / "torn.zip", world.export()
    back_up(config, file)
    with pytest.raises(UsageError, match="there already"):
        back_up(config, file)
    file.write_bytes(file.read_bytes()[:-100])
    with pytest.raises(UsageError, match="Nothing was changed"):
        restore(config, file)
    goes_on(world, export)


@pytest.fixture
def unzipped(world):
    back_up(load_config(world.config), world.folder / "keep.zip")
    shutil.unpack_archive(world.folder / "keep.zip", world.folder / "outer/keep")
    return world.folder / "outer/keep"


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_backup_that_was_unzipped_into_a_folder(world, unzipped, is_zipped):
    export, outer = world.export(), unzipped.parent
    (outer / "__MACOSX/keep").mkdir(parents=True)
    (outer / "__MACOSX/keep/._pbp.db").write_text("A Mac's notes")
    world.app.database.close()
    file = Path(shutil.make_archive(world.folder / "again", "zip", outer)) if is_zipped else outer
    assert restore(load_config(world.config), file)[0] == ["keep"]
    goes_on(world, export)


def test_a_copy_of_a_running_bots_folder_keeps_its_newest_records(tmp_path):
    world, copy = World(tmp_path), tmp_path / "copy"
    world.run()
    world.post("Morgan", "[[1d6]]")
    world.run()
    export = world.export()
    copy.mkdir()
    for name in ("pbp.db", "pbp.db-wal", "pbp.key"):
        shutil.copy(tmp_path / name, copy)
    world.app.database.close()
    restore(load_config(world.config), copy)
    goes_on(world, export)


def test_a_backup_that_cannot_be_used_says_why_and_changes_nothing(world, unzipped):
    config, export = load_config(world.config), world.export()
    shutil.copytree(unzipped, unzipped.with_name("older"))
    with pytest.raises(UsageError, match="several backups"):
        restore(config, unzipped.parent)
    with pytest.raises(UsageError, match="There is no file"):
        restore(config, unzipped / "keep.zip")
    whole = (unzipped / "pbp.db").read_bytes()
    for spoilt in (b"", b"words" * 999, whole[: len(whole) // 2], whole[:-4096] + bytes(4096)):
        (unzipped / "pbp.db").write_bytes(spoilt)
        with pytest.raises(UsageError, match="cut short or damaged"):
            restore(config, unzipped)
    (unzipped / "pbp.key").unlink()
    with pytest.raises(UsageError, match=r"holds pbp\.db and pbp\.key"):
        restore(config, unzipped)
    goes_on(world, export)


def test_nothing_is_restored_under_a_running_desk(world, unzipped):
    config = load_config(world.config)
    with serving(world.app.database, lambda: config, "127.0.0.1", 0):
        refused = pbp("restore", unzipped, cwd=world.folder)
    assert (refused.returncode, "The desk is running" in refused.stderr) == (1, True)


def test_nothing_is_restored_under_a_running_bot(world):
    config = load_config(world.config)
    with while_stopped(config), pytest.raises(OperationError, match="is running"), while_stopped(config):
        pass


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_key_that_was_saved_again_on_windows(tmp_path, encoding):
    key = make_key(file := tmp_path / "pbp.key")
    file.write_text(file.read_text(), encoding, newline="\r\n")
    assert read_key(file).public == key.public
