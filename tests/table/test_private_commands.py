"""What a private command shows, and to whom."""

from pathlib import Path

import pytest

from pbp.games.systems import load_system
from tests.table.support import Tabletop
from tests.table.test_audiences import sent_to
from tests.table.test_twins import CASTS


@pytest.fixture
def table():
    table = Tabletop()
    table.say("alice", "!join Ash hp=10/10 gold=9 rage=2/2")
    table.say("bob", "!join Birch hp=10/10 job=baker")
    table.say("gm", "!tale start The village")
    return table


def everything_public(table):
    asked = [table.say(who, "!sheet Birch\n!sheet Ash\n!status").text for who in ("alice", "bob", "gm")]
    exported = [c for e in table.ledger if not e.hidden for c in e.changes if c.privacy != "secret"]
    return str([asked, exported, table.game.sheets(), [event.report for event in table.ledger]])


@pytest.mark.parametrize("pair", ["role=traitor", "job=traitor", 'oath="a traitor still"', "bribe=4471"])
def test_what_is_set_in_private_is_for_the_gms_and_that_player(table, pair):
    word = "4471" if "4471" in pair else "traitor"
    assert word in sent_to(table, table.say("gm", f"!set Birch {pair}", private=True), "bob")
    sees = [word in table.say(who, "!sheet Birch", private=True).whispers for who in ("alice", "bob", "gm")]
    assert sees == [False, True, True]
    assert word not in everything_public(table)
    assert word in table.say("gm", "!reveal Birch").text and word in table.say("alice", "!sheet Birch").text


def test_a_new_secret_value_is_not_announced(table):
    assert table.say("gm", "!set Birch role=traitor", private=True).text == ""


def test_revealing_a_secret_shows_the_values_that_it_set(table):
    table.say("gm", "!set Birch debt=4471", private=True)
    table.say("gm", "!secret set Birch role=traitor")
    table.say("gm", "!reveal")
    sheet = table.say("alice", "!sheet Birch").text
    assert "traitor" in sheet and "4471" not in sheet


def test_joining_in_private_keeps_words_private_and_numbers_usable(table):
    table.say("carol", "!join Cedar str=3 role=traitor", private=True)
    assert table.say("carol", "!roll 1d20+@str\n!sheet", 10)["total"] == 13
    assert "traitor" not in everything_public(table) and table.ledger[-1].report


@pytest.mark.parametrize(
    ("account", "command", "told"),
    [
        ("gm", "!secret damage Ash 1d6", "Ash’s hp changed in private."),
        ("gm", "!set Ash hp=3", "Ash’s hp changed in private."),
        ("gm", "!set Birch job=spy", "Birch’s job changed in private."),
        ("alice", "!spend rage", "Ash’s rage changed in private."),
        ("alice", "!give Birch gold 2", "Birch’s gold changed in private."),
        ("gm", "!effect Ash Cursed str=-1", "Ash’s sheet changed in private."),
        ("gm", "!npc Wolf hp=5/5", "Wolf enters."),
        ("gm", "!remove Birch", "Birch is removed."),
    ],
)
def test_the_thread_is_told_when_something_public_changes(table, account, command, told):
    assert told in table.say(account, command, private=True).text.splitlines()


def test_a_private_command_that_changes_nothing_public_says_nothing(table):
    assert table.say("alice", "!heal 3\n!macro flee pass\n!timezone Asia/Tokyo", private=True).text == ""
    assert [word for word in ("flee", "JST", "Tokyo") if word in everything_public(table)] == []


def test_undo_takes_back_a_private_change_along_with_its_notice(table):
    table.say("gm", "!damage Ash 4", private=True)
    assert table.say("gm", "!undo")["Ash.hp"] == 10


def test_an_effect_that_is_begun_in_private_keeps_its_name_secret(table):
    assert table.say("gm", "!effect Birch Charmed rounds=1", private=True).text == ""
    table.say("gm", "!effect Ash Cursed gold=-2", private=True)
    assert table.say("alice", "!roll 1d20+@gold", 10)["total"] == 17
    assert "Cursed (gold −2)" in table.say("gm", "!sheet Ash", private=True).whispers
    assert "Charmed” has run out" in table.say("gm", "!next\n!next").whispers
    assert [word for word in ("Charmed", "Cursed") if word in everything_public(table)] == []
    assert "Cursed" in table.say("gm", "!reveal Ash").text


@pytest.mark.parametrize("is_known", [False, True])
@pytest.mark.parametrize(
    "probe",
    [
        "!sheet {}",
        "!give {} gold 4",
        "!assist {}",
        "!as {} pass",
        "!set {} hp=1",
        "!damage {} 1",
        "!order give {} gold 4",
        "!propose damage {} 1",
        "!secret sheet {}",
        "!macro peek sheet {}\n!peek",
    ],
)
def test_a_hidden_npc_cannot_be_told_from_no_such_name_in_private(table, probe, is_known):
    table.say("gm", "!npc Ghost hp=22/22 gold=1/3 hidden", private=not is_known)
    answers = [table.say("alice", probe.format(name), private=True) for name in ("Ghost", "Spook")]
    one, other = (each.whispers.replace("Spook", "Ghost").replace("2", "1") for each in answers)
    assert one == other and answers[0]["ok"] == answers[1]["ok"]


def test_the_thread_cannot_ask_after_an_npc_that_it_has_never_met(table):
    table.say("gm", "!npc Ghost hp=22/22 hidden", private=True)
    assert "“ghost” cannot be used in this game" in table.say("alice", "!join ghost").text
    assert "no character called" in table.say("alice", "!sheet Ghost").text
    table.say("gm", "!as Ghost act moans")
    assert "is hidden" in table.say("alice", "!sheet Ghost").text


def game_of(name):
    table = Tabletop(load_system(name, Path()))
    table.say("alice", f"!join Ash {CASTS[name].ash}")
    table.say("bob", f"!join Birch {CASTS[name].birch}")
    table.say("gm", "!tale start The village")
    return table


@pytest.mark.parametrize("name", CASTS)
def test_a_value_of_the_gms_own_naming_is_private_in_every_system(name):
    table = game_of(name)
    assert table.say("gm", '!set Ash doom=3 traitor=yes goal="regicide"', private=True)["Ash.doom"] == 3
    table.say("alice", "!roll dooms\n!challenge dooms")
    for _ in range(3):
        table.say("gm", "!next")
    seen = everything_public(table).casefold().replace("dooms", "")
    assert [word for word in ("doom", "traitor", "regicide") if word in seen] == []


@pytest.mark.parametrize(
    ("name", "npc", "then"),
    [
        ("freeform", "hp=5", "ask Shade 1d20 vs 3"),
        ("freeform", "hp=5", "as Shade pass"),
        ("freeform", "rage=0/2@tale", "rest long"),
        ("witch-quest", "role=witch", "tale end"),
        ("magical-girl", "str=5", "combat start\n!as Shade pass"),
    ],
)
def test_a_hidden_npc_that_has_done_nothing_is_not_named(name, npc, then):
    table = game_of(name)
    assert table.say("gm", f"!npc Shade {npc} hidden", private=True)["ok"]
    table.say("gm", f"!{then}", private=True)
    table.say("gm", "!next\n!next\n!tale start Onward")
    assert "Shade" not in everything_public(table)


def test_hidden_is_not_taken_for_a_value(table):
    reply = table.say("gm", "!npc Shade hp=5 hidden=yes", private=True)
    assert reply.text == "" and "hidden takes no =" in reply.whispers
    table.say("gm", "!npc Shade hp=5 hidden", private=True)
    assert "reveal Shade" in table.say("gm", "!set Shade hidden=no", private=True).whispers


def test_gifts_cannot_measure_a_secret_resource(table):
    table.say("gm", "!set Birch gold=7/9", private=True)
    reply = table.say("alice", "!give Birch gold 5", private=True)
    assert (reply["Ash.gold"], reply["Birch.gold"]) == (4, 9)
    assert "no room for 3" in sent_to(table, reply, "gm") and "room" not in sent_to(table, reply, "alice")


def test_a_secret_value_that_is_set_in_the_thread_is_confirmed_in_private(table):
    table.say("gm", "!set Birch role=traitor", private=True)
    reply = table.say("gm", "!set Birch role=hero")
    assert "Still secret: role hero" in sent_to(table, reply, "gm") and "hero" not in reply.text


def test_undo_list_in_private_has_private_entries_but_no_sealed_action(table):
    table.say("gm", "!set Birch role=traitor", private=True)
    table.say("alice", "!act stab", private=True)
    table.say("bob", "!queue act flee", private=True)
    reply = table.say("gm", "!undo list", private=True)
    assert reply.text == "" and "role=traitor" in sent_to(table, reply, "gm")
    assert "stab" not in reply.whispers and "flee" not in reply.whispers
    assert "traitor" not in table.say("gm", "!undo list").text


def test_a_private_roll_says_that_its_helper_has_not_heard():
    reply = game_of("witch-quest").say("alice", "!challenge sewing help=1", private=True)
    assert "Birch has not been told" in reply.whispers


@pytest.mark.parametrize(
    ("who", "text", "private"), [("carol", "!join Cedar role=traitor", True), ("gm", "!npc Ogre hp=9", False)]
)
def test_a_newcomers_open_dice_are_not_in_a_concealed_entry(who, text, private):
    table = Tabletop(npc_numbers="hidden")
    table.say("alice", "!join Ash")
    table.say("gm", "!initiative")
    [rolled] = [event for event in table.say(who, text, private=private).events if event.draw]
    assert not rolled.hidden and "traitor" not in rolled.command + everything_public(table)
