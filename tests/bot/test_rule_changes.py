"""A change of rules or options is an entry, and the thread is told."""

import pytest

from pbp.bot.locking import LockedWorker
from pbp.bot.scheduler import Scheduler
from pbp.config.settings import load_config
from pbp.games import systems
from pbp_engine.game import live_tags
from tests.bot.world import World
from tests.desk.support import Client, desk_for
from tests.verify.support import honest, restart

RULES = 'title = "Ours"\n\n[moves.hit]\nroll = "1d6"\n'
EDITED = RULES.replace("1d6", "1d6+50")


def configure(world, rules=RULES, **tables):
    (world.folder / "ours.toml").write_text(rules, newline="")
    world.configure(**tables)
    world.config.write_text(world.config.read_text().replace("gms =", 'system = "ours.toml"\ngms =', 1))


@pytest.fixture
def world(new_world):
    configure(new_world)
    new_world.run()
    new_world.post("Alice", "!join Ash\n!hit")
    new_world.run()
    return new_world


def kinds(world):
    return [entry["kind"] for entry in world.entries()]


def test_an_edited_house_file_is_told_once_before_it_is_played(world):
    configure(world, EDITED)
    world.post("Alice", "!hit")
    said = "".join(world.run())
    assert said.index("The rules file has changed.") < said.index("1d6+50")
    assert world.run() == []
    assert kinds(world) == ["open", "join", "hit", "rules", "hit"]
    opening, _, before, change, after = world.entries()
    assert before["total"] <= 6 < 50 < after["total"]
    assert opening["rules"]["system"] != change["rules"]["system"]
    honest(world)


@pytest.mark.parametrize("rules", [f"# Ours\n{RULES}\n\n", RULES.replace("\n", "\r\n")])
def test_comments_line_endings_and_defaults_are_no_change(world, rules):
    configure(world, rules, options='deadline = "48h"\nstatus_post = false')
    assert (world.run(), kinds(world)) == ([], ["open", "join", "hit"])


def test_each_changed_option_is_named(world):
    configure(world, options='deadline = "24h"\nremind = "2h"')
    [told] = world.run()
    assert 'The option deadline is now "24h".' in told
    assert "rules file" not in told

    configure(world, options='remind = "2h"\nstatus_post = true')
    told = world.run()[0]
    assert "The option deadline is back at its default." in told
    assert "The option status_post is now true." in told
    assert "remind" not in told
    assert world.entries()[-1]["rules"]["options"] == {"remind": '"2h"', "status_post": "true"}
    honest(world)


def test_new_terms_and_new_rules_are_one_post(world):
    configure(world, EDITED, options='tags = ["[roll]", "[[", "!"]')
    [told] = world.run()
    assert "how this game is set up" in told
    assert "The rules file has changed." in told
    assert "The option tags is now" in told
    assert live_tags(told) == []
    assert (world.run(), kinds(world)[3:]) == ([], ["terms"])
    honest(world)


def test_neither_a_move_nor_a_fresh_start_hides_a_change(world):
    configure(world, EDITED)
    restart(world)
    assert "The rules file has changed." in world.replies()[-1]
    world.board.open("moor")
    configure(world, RULES, thread="moor")
    [told] = world.run("moor")
    assert "The rules file has changed." in told


def test_every_thread_is_told(world):
    world.board.open("chat")
    configure(world, options='also_read = ["chat"]')
    world.run()
    configure(world, EDITED, options='also_read = ["chat"]')
    world.run()
    for thread in ("keep", "chat"):
        assert "The rules file has changed." in world.replies(thread)[-1]


def test_a_move_called_rules_is_no_record_of_them(new_world):
    configure(new_world, RULES.replace("hit", "rules"))
    new_world.run()
    new_world.post("Alice", "!join Ash\n!rules")
    new_world.run()
    configure(new_world, EDITED.replace("hit", "rules"))
    [told] = new_world.run()
    assert "The rules file has changed." in told


def test_a_running_bot_takes_up_a_house_file_unless_it_is_broken(world, caplog):
    world.start()
    scheduler = Scheduler(world.app, load_config(world.config), world.contexts)
    [worker] = scheduler._workers.values()

    def save_and_hit(rules):
        before = len(world.replies())
        (world.folder / "ours.toml").write_text(rules)
        taken_up = [scheduler.follow_config() for _ in range(3)].count(True)
        world.post("Alice", "!hit")
        world.wait(minutes=5)
        worker.tick()
        return taken_up, "".join(world.replies()[before:])

    taken_up, said = save_and_hit(EDITED.replace("roll =", "roll"))
    assert (taken_up, "1d6" in said, "+50" in said, "changed" in said) == (0, True, False, False)
    assert caplog.text.count("ours.toml") == 1

    taken_up, said = save_and_hit(EDITED)
    assert taken_up == 1
    assert said.index("The rules file has changed.") < said.index("1d6+50")
    worker.close()
    honest(world)


def test_a_copy_that_takes_over_again_tells_of_its_own_rules(world):
    world.start()
    worker = LockedWorker(world.app, *world.contexts)
    worker.tick()
    configure(world, EDITED)
    world.run()
    world.post("Alice", "!hit")
    worker.take_over()
    worker.tick()
    worker.close()
    assert kinds(world)[3:] == ["rules", "rules", "hit"]


def test_the_desk_follows_the_house_file_and_its_buttons_are_never_house_moves(world):
    world.post("Morgan", "!tale start The ford")
    world.run()
    with desk_for(world):
        morgan = Client(world.address, world.links["Morgan"])
        assert "not valid TOML" not in morgan.get("/").text
        configure(world, "broken")
        assert "not valid TOML" in morgan.get("/").text
        configure(world, RULES.replace("hit", "pause"))
        morgan.press("/game/keep", "Pause")
    assert "Paused" in "".join(world.run())


def test_a_plug_ins_new_definition_is_told(tmp_path, monkeypatch):
    world = World(tmp_path)
    world.run()
    monkeypatch.setattr("pbp_engine.systems.freeform.Freeform.definition", 2)
    monkeypatch.setattr(systems, "_RULES", {})  # as after a restart
    [reply] = world.run()
    assert "The game's system has changed." in reply
