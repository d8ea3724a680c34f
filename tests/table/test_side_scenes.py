"""A party that has split: each scene has its own rounds and clock."""

import pytest

from pbp_engine.systems.house import HouseSystem
from pbp_engine.systems.magical_girl import MagicalGirl
from pbp_engine.systems.mouse_guard import MouseGuard
from pbp_engine.systems.witch_quest import WitchQuest
from tests.table.random_play import play_at_random
from tests.table.smugglers import Smugglers
from tests.table.support import Tabletop


@pytest.fixture
def table():
    """The main scene's deadline is in 24 hours, and the tunnel's in 48."""
    table = Tabletop(Smugglers(), remind="none")
    table.say("alice", "!join Ash")
    table.say("bob", "!join Birch")
    table.say("carol", "!join Cedar")
    table.say("gm", "!tale start The cove")
    table.later("24h")
    table.split = table.say("gm", "!split Tunnel Birch Cedar")
    return table


def status(table):
    return table.show(table.game.status())


def test_a_side_scene_begins_with_its_own_summary(table):
    assert "The cove · Tunnel · Round 1" in table.split.text
    assert "To act: Birch (@bob) and Cedar (@carol)." in table.split.text
    assert table.split["turn.waiting"] == ["Ash"]


def test_each_deadline_falls_on_its_own_scene(table):
    first, second = table.later("25h").text, table.later("24h").text
    assert ("has passed for Ash." in first, "Birch" in first) == (True, False)
    assert ("has passed for Birch and Cedar." in second, "Ash" in second) == (True, False)


def test_one_scene_goes_on_while_the_other_waits(table):
    table.say("gm", "!effect Ash Birch Wet rounds=1")
    table.say("alice", "!pass")
    table.say("bob", "!act dig")
    reply = table.say("gm", "!next")
    assert (reply["turn.round"], "Ash’s “Wet” has run out" in reply.text) == (2, True)
    assert "Birch’s" not in reply.text and "Elsewhere: Birch and Cedar (Tunnel)" in reply.text
    assert "Birch has acted this round" in table.say("bob", "!pass").text
    assert "The GM’s turn" in table.say("carol", "!pass").text
    reply = table.say("gm", "!as Birch next")
    assert ("Tunnel · Round 2" in reply.text, "Birch’s “Wet” has run out" in reply.text) == (True, True)
    assert (reply["turn.round"], reply["turn.waiting"]) == (2, ["Ash"])


def test_a_slot_is_the_scenes_own_only_if_it_lasts_no_longer_than_a_combat(table):
    table.say("alice", "!rummage")
    assert table.say("bob", "!rummage").text == "Noise 1, loot 2."


def test_a_fight_and_a_call_concern_one_scene(table):
    reply = table.say("gm", "!as Birch npc Rat hp=2\n!as Birch initiative 1d6", 6, 1, 3)
    assert "Initiative: Birch 6 · Rat 3 · Cedar 1" in reply.text
    assert (table.game.turn().in_combat, reply["turn.waiting"]) == (False, ["Ash"])
    assert table.say("gm", "!ask all 1d6").text.startswith("Ash (@alice): roll")
    assert table.say("gm", "!effect all Wet").text == "Ash: Wet."
    assert "Birch is in another scene" in table.say("gm", "!ask Birch 1d6").text


def test_a_pause_stops_every_clock(table):
    table.say("gm", "!pause")
    assert table.later("9d").text == ""
    table.say("gm", "!resume")
    assert ["passed" in table.later(length).text for length in ("23h", "2h", "22h", "2h")] == [
        False,
        True,
        False,
        True,
    ]


@pytest.mark.parametrize("command", ["!rejoin tunnel", "!undo"])
def test_a_party_comes_together_again(table, command):
    assert table.say("gm", command)["turn.waiting"] == ["Ash", "Birch", "Cedar"]
    assert [key for key in table.game.state if "tunnel" in key] == []


def test_a_tales_end_ends_every_scene(table):
    table.say("gm", "!as Birch tale end")
    assert (table.game.due, table.game.turn().round, "Round" in status(table)) == (None, None, False)


def test_the_status_post_shows_every_scene(table):
    assert status(table).count("Deadline") == 2


@pytest.mark.parametrize("seed", range(3))
def test_random_play(seed):
    table = play_at_random(
        Smugglers(),
        setup=[("alice", "!join Ash hp=9/9"), ("bobby", "!join Birch hp=9/9"), ("gm", "!tale start X")],
        player="rummage; wink {who}; arm",
        gm="split A {who}; split B {who}; rejoin A; as {who} next; as {who} initiative 1d6",
        seed=seed,
    )
    assert "split" in {event.verb for event in table.ledger if event.ok}


def apart(system, first, second, foe):
    """Ash fights the Wolf in the main scene, and Birch the Rat in the tunnel."""
    table = Tabletop(system)
    table.say("alice", f"!join Ash {first}")
    table.say("bob", f"!join Birch {second}")
    table.say("gm", f"!npc Wolf {foe}\n!npc Rat {foe}\n!tale start\n!scene start Tunnel with Birch Rat")
    table.say("gm", "!combat start\n!scene Tunnel combat start")
    return table


def test_a_magical_girls_round_plays_only_its_own_scene():
    table = apart(MagicalGirl(), "str=6", "str=6 mag=8 mana=0", "str=3")
    assert table.say("bob", "!attack Rat str")["ok"]
    main = table.say("gm", "!next")
    assert "Birch attacks" not in main.text and main["Birch.mana"] == 0
    assert "Birch attacks" in table.say("gm", "!scene Tunnel next").text


def test_a_cats_hit_lands_when_its_own_scene_has_thrown():
    table = apart(WitchQuest(), "role=cat", "role=cat", "hp=10")
    table.say("carol", "!join Cedar role=cat")
    table.say("gm", "!scene move Cedar to Tunnel")
    table.say("bob", "!fight Rat", 1, 3)
    assert table.say("alice", "!fight Wolf", 3, 3)["Rat.hp"] == 10
    assert table.say("carol", "!pass")["Rat.hp"] == 9


def test_all_means_the_mice_of_one_scene():
    table = apart(MouseGuard(), "nature=3 health=3", "nature=3 health=3", "nature=3")
    reply = table.say("gm", "!condition all tired")
    assert (reply["Ash.tired"], reply["Birch.tired"]) == (True, False)
    assert "Ash against Wolf" in table.say("gm", "!conflict start nature health vs=Wolf").text


def test_a_house_trigger_follows_a_rest_only_for_those_who_rested():
    rules = '[values]\nnaps = 0\n[triggers.nap]\non = "short rest"\nself.gain.naps = 1'
    reply = apart(HouseSystem("naps", rules), "", "", "").say("gm", "!scene Tunnel rest short")
    assert (reply["Ash.naps"], reply["Birch.naps"]) == (0, 1)


def test_a_gm_who_acts_as_someone_acts_by_the_phase_of_their_scene():
    table = apart(MouseGuard(), "nature=3 checks=1", "nature=3 checks=1", "nature=3")
    table.say("gm", "!scene Tunnel next")
    assert table.say("gm", "!as Birch donate Ash")["Ash.checks"] == 2
