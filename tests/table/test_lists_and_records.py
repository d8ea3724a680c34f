"""Sheet values that hold others."""

import json

import pytest

from pbp_engine.game import Game
from tests.table.smugglers import Smugglers
from tests.table.support import Tabletop


@pytest.fixture
def table():
    table = Tabletop(Smugglers())
    table.say("alice", "!join Ash\n!pack old rope\n!pack lamp\n!arm")
    return table


def test_they_are_shown_as_they_were_stored(table):
    table.game = Game(table.game.rules, json.loads(json.dumps(table.game.state, sort_keys=True)), table)
    reply = table.say("alice", "!sheet")
    assert "gear “old rope”, “lamp” · sword (damage 1d8, bonus 2, marks keen)" in reply.text
    assert (reply["Ash.gear"], reply["Ash.sword.bonus"]) == (["old rope", "lamp"], 2)


def test_a_records_fields_can_be_rolled(table):
    assert table.say("alice", "!roll @sword.damage+@sword.bonus", 5)["total"] == 7


@pytest.mark.parametrize("command", ["!spend gear", "!spend sword", "!roll 1d6+@gear", "!roll 1d6+@sword"])
def test_they_are_not_numbers(table, command):
    reply = table.say("alice", command)
    assert (reply["ok"], reply["Ash.gear"]) == (False, ["old rope", "lamp"])


def test_peoples_words_in_them_can_be_erased(table):
    privacy = {change.key: change.privacy for event in table.ledger for change in event.changes}
    assert (privacy["sheet/@ash/gear"], privacy["sheet/@ash/sword"]) == ("words", "open")


def test_a_change_to_one_can_be_undone(table):
    assert table.say("gm", "!undo 3")["Ash.gear"] == ["old rope"]
