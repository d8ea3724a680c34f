"""What each release stored opens, whole, in this one. The files here are never changed."""

import json
import shutil
from pathlib import Path

import pytest

from pbp.config.settings import load_config
from pbp.store.backup import restore
from pbp.verify.export import verify_export
from tests.bot.world import World
from tests.releases.record import SYSTEMS
from tests.verify.support import honest

RELEASES = [backup.parent for backup in Path(__file__).parent.glob("*/backup.zip")]


def test_there_is_a_release():
    assert RELEASES


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def test_its_export_verifies(release):
    found = verify_export((release / "keep.jsonl").read_text().splitlines())
    assert (found.faults, found.rolls) == ([], 6)


def test_its_games_go_on_from_its_database_key_and_threads(release, tmp_path):
    world = World(tmp_path)
    shutil.copytree(release, tmp_path, dirs_exist_ok=True)
    restore(load_config(world.config), release / "backup.zip")
    world.start()
    then = (release / "keep.jsonl").read_text().splitlines()
    assert list(map(json.loads, world.export()[1:])) == list(map(json.loads, then[1:]))

    world.wait(hours=1)
    assert "unsent" in world.run()[0]
    world.wait(hours=48)
    summary = "".join(world.run())
    assert [
        text for text in ("cut the rope", "keep watch", "rage 1/2", "Blessed") if text not in summary
    ] == []
    world.post("Morgan", "!reveal 2")
    world.post("Alice", "[[swim]]")
    reply = "".join(world.run())
    assert "ambush" in reply
    assert "2d20kh1+3 →" in reply
    honest(world)

    for system in SYSTEMS:
        world.post("Carol", "!sheet", system)
    world.run()
    for system, sheet in SYSTEMS.items():
        assert sheet.split()[0] in world.replies(system)[-1]
        assert not world.entries(system)[-1].get("refused")
