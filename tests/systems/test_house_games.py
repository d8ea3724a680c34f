"""The parts of the house format that hold a real game. The seven games' rules are in tests/scripts/house."""

import re
from collections import Counter
from itertools import product
from pathlib import Path

import pytest

from pbp.games.systems import load_system
from pbp_engine.game import rules_for
from pbp_engine.systems.house import BadSystem, HouseSystem
from tests.support import ROOT
from tests.table.support import Tabletop

MANUAL = "".join((ROOT / f"docs/house-{page}.md").read_text("utf-8") for page in ("systems", "format"))
PIRATES, _, *ADDITIONS = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
WHOLE = "\n".join([PIRATES, *ADDITIONS])


def pirates(more=""):
    table = Tabletop(HouseSystem("p", WHOLE + more))
    table.say("alice", "!join Anne nerve=1 climb=2 gold=3")
    table.say("gm", "!npc Bosun template=marine nerve=3\n!npc Cook")
    return table


# Each spoils the manual's examples. The mistake is on the line where the new text ends.
@pytest.mark.parametrize(
    ("right", "wrong", "told"),
    [
        ('"climb, gunnery, haggle"', '"climb, gun nery"', "one word"),
        ('"climb, gunnery, haggle"', '"climb, gold"', "gold is taken"),
        ("heat = { most = 5 }", 'heat = "hot"', "only numbers and dice"),
        ('"@hp = 0"', '"hp = 0"', "Write @hp"),
        ("gunnery = 2, hp", "gunery = 2, hp", "Did you mean gunnery?"),
        ("gunnery = 2, hp", "gunnery = 9, hp", "up to 4"),
        ('"+1d"', '"+d"', '"+1d"'),
        ("inputs.swig = false", "inputs.swig = true", "must be false"),
        ("inputs.swig = false", 'inputs.swig = "one of lot"', "Did you mean loot?"),
        ("inputs.vs = 1", "inputs.wary = false", "another input"),
        ("inputs.vs = 1", "inputs.gold = 1", "is taken"),
        ('"@hp < 3"', '"@total < 3"', "@total is no number"),
        ('"@hp < 3"', '"@hp < 1d6"', "rolls no dice"),
        ('"@hp < 3"', '"@hp <"', "Compare numbers"),
        ('"@hp < 3"', '"0 and @hp ** 2"', "Compare numbers"),
        ('"@hp < 3"', '"open(1)"', "no open(…)"),
        ('"@hp < 3"', '"(1).real"', "Compare numbers"),
        ('"@hp < 3"', '"@cutlass > 3"', "dice as a number"),
        ('"@hp < 3"', '"count(6) > 0"', "after a roll"),
        ('"@hp < 3"', '"' + "1 + " * 99 + '1"', "300 letters"),
        ('"max(1, @chosen + @extra + @swig)"', '"@total + 1"', "@total is no number"),
        ('"max(1, @chosen + @extra + @swig)"', '"1 if @swig"', "write a choice whole"),
        ("'reckless'", "'wreckless'", "Did you mean reckless?"),
        ('"count(6) >= 2", self', '"count(six) >= 2", self', "count(6, @step)"),
        ('"count(6) >= 2", self', '"count(6, @poll) >= 2", self', "Did you mean pool?"),
        ('show = "margin"', 'show = "margn"', "Did you mean margin?"),
        ('like = "duel"', 'like = "broadside"', "a move above"),
        ("targets = 4", "targets = 40", "20 at most"),
        ("self.add.grudges", "self.add.grudge", "Did you mean grudges?"),
        ('name = "@what"', 'name = "@wat"', "Did you mean @what?"),
        ("self.gain.grudge.heat", "self.gain.grudge.heet", "Did you mean grudge.heat?"),
        ('["duel", "gamble"]', '["swig"]', "a roll of its own"),
        ('["duel", "gamble"]', '["broadside"]', "several targets"),
        ("!= 'overboard'", "!= 'overbored'", "Did you mean overboard?"),
        ('"rum empties"', '"rum empty"', "Did you mean rum empties?"),
        ('"rum empties"', '"joker is drawn"', "not a moment"),
        ("Navy = 6", "Navy = 0", "1 to 40"),
        ('["Albatross", "Fair wind x3", "Black spot"]', '["Albatross"]', "2 to 200 cards"),
        ('"5-12 Clear skies"', '"6-12 Clear skies"', "5"),
        ("tick.Navy", "tick.Navi", "Did you mean navy?"),
        ('title = "Pirates"', "actions = 0", '"any"'),
        ('title = "Pirates"', 'npc_numbers = "hiden"', "Did you mean hidden?"),
        ('"@hp < 3"', '"@hp = 1 or 2"', "always true or always false"),
        ('"@hp < 3"', '"1-3"', "always true or always false"),
        ("'reckless'", "'reckless' or 'wary'", "always true or always false"),
        ('"@hp < 3"', "\"@hp = 'low'\"", "@hp is a number"),
        ('"@hp < 3"', '"@stance = 1"', "@stance holds words"),
        ('"@hp < 3"', '"@self.hp < 3"', "Write @hp."),
        ("[moves.resent]", "[moves.bear a grudge]", "no spaces"),
        ("heat = { most = 5 }", "heat = { max = 5 }", "Write most."),
        ("heat = { most = 5 }", "heat = { most = 5, }", "Take out the comma"),
        ("heat = { most = 5 }", "heat = { least = 0 most = 5 }", "Put a comma"),
        ("loot = {}", "búzios = {}", "between quotes"),
        ("self.damage = 1", "damage = 1", "Say whom"),
        ("self.gain.grudge.heat = 1", "self.gold = 1", "write gain.gold"),
        ("self.gain.grudge.heat = 1", "self.gain.gold = -2", "Write lose.gold = 2."),
        ("self.gain.grudge.heat = 1", 'self.write.gold = "lots"', "holds words"),
        ('"rum empties"', '"gold empties"', "move gold to [resources]"),
        ('"Navy fills"', '"Nvy fills"', "Did you mean navy fills?"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_told_with_its_line(right, wrong, told):
    before, found, after = WHOLE.partition(right)
    assert found
    with pytest.raises(BadSystem) as caught:
        HouseSystem("pirates", before + wrong + after)
    assert str(caught.value).startswith(f"line {(before + wrong).count(chr(10)) + 1}: ")
    assert told in str(caught.value)


def test_each_target_has_its_own_outcome_and_the_damage_is_rolled_once():
    table = pirates()
    reply = table.say("alice", "!broadside Bosun Cook Anne", 4, 5, 3)
    assert (reply["Bosun.hp"], reply["Cook.hp"], reply["Anne.hp"]) == (8, 7, 8)


def test_an_amended_roll_keeps_its_damage():
    table = pirates()
    assert table.say("alice", "!duel Bosun", 4, 4)["outcome"] == "parried"
    assert table.say("alice", "!bribe", 5)["Bosun.hp"] == 3
    reply = table.say("alice", "!bribe")
    assert (reply["total"], reply["Bosun.hp"], reply["Anne.gold"]) == (11, 3, 1)


def test_a_roll_for_the_gms_alone_is_not_shown_to_its_player_by_amending_it():
    table = pirates()
    table.say("alice", "!secret gamble", 3, 4)
    assert not table.say("alice", "!bribe")["ok"]
    assert not table.say("alice", "!bribe", private=True)["ok"]
    assert table.say("alice", "!secret bribe")["Anne.gold"] == 2


def test_a_files_clock_deck_and_table_are_used_by_moves_and_triggers():
    table = pirates()
    reply = table.say("gm", "!raid", 1, 6)
    assert reply["clock.Navy"] == 2
    assert "Albatross" in reply.text
    assert "A map" in reply.text
    assert table.say("gm", "!tale start X\n!next\n!next")["clock.Navy"] == 3


def test_triggers_that_would_set_each_other_off_happen_once():
    table = pirates(
        '[triggers.a]\non = "rum empties"\nself.set.rum = 2\nself.gain.gold = 1\n'
        '[triggers.b]\non = "rum fills"\nself.set.rum = 0\nself.gain.gold = 10\n'
    )
    reply = table.say("alice", "!spend rum 2")
    assert (reply["Anne.rum"], reply["Anne.gold"]) == (0, 14)
    assert table.say("alice", "!spend gold")["Anne.gold"] == 13


def test_a_trigger_sets_off_one_above_it_and_all_that_wait_for_one_moment_happen():
    table = pirates(
        '[triggers.a]\non = "hp empties"\nself.set.hp = 1\nself.set.rum = 0\n'
        '[triggers.b]\non = "hp empties"\nself.gain.gold = 1\n'
    )
    reply = table.say("gm", "!damage Anne 20")
    assert (reply["Anne.hp"], reply["Anne.gold"]) == (1, 4)
    assert "now has hp 1/11" in reply.text
    assert "The last drop" in reply.text


def test_a_clock_that_fills_sets_off_its_trigger_and_undo_takes_both_back():
    table = pirates()
    assert table.say("gm", "!tick Navy 5")["Anne.gold"] == 3
    reply = table.say("gm", "!tick Navy", 2)
    assert (reply["Anne.gold"], reply["clock.Navy"]) == (1, 0)
    reply = table.say("gm", "!undo")
    assert (reply["Anne.gold"], reply["clock.Navy"]) == (3, 5)
    reply = table.say("gm", "!tale start X\n!next\n!next", 1)
    assert (reply["Anne.gold"], reply["clock.Navy"]) == (2, 0)


def test_a_hidden_clock_that_its_trigger_fills_again_does_not_loop():
    trigger = '[triggers.a]\non = "mutiny fills"\ntext = "To arms!"\ntick.Mutiny = -4\n'
    table = pirates(trigger + '[triggers.b]\non = "mutiny fills"\ntick.Mutiny = 4')
    assert "To arms" not in table.say("gm", "!tick Mutiny 3").text
    reply = table.say("gm", "!tick Mutiny")
    assert (reply.text.count("To arms"), reply["clock.Mutiny"]) == (1, 4)
    assert "●" not in reply.text
    assert "To arms" not in table.say("alice", "!spend gold").text


def test_a_slip_in_the_name_of_an_effect_is_a_mistake():
    with pytest.raises(BadSystem, match=r"bleeding uses @has.mery.*Did you mean merry"):
        HouseSystem("p", WHOLE.replace("@has.bleeding", "@has.mery"))


def test_names_as_a_gm_would_choose_them():
    table = Tabletop(
        HouseSystem(
            "p",
            '[values]\nluck = 0\n[lists]\ngear = { bonus = 2 }\n[templates]\n"orc chief" = { luck = 3 }\n'
            '[moves.hack-and-slash]\ninputs.with = "one of gear"\nroll = "1d6 + @with.bonus + @luck"',
        )
    )
    table.say("alice", '!join Ash template="Orc Chief" gear=axe')
    assert table.say("alice", "!Hack and slash axe", 1)["total"] == 6


def test_a_move_writes_words_and_gives_several_effects_for_a_rolled_time():
    table = Tabletop(
        HouseSystem(
            "p",
            '[values]\nform = "Human"\n[moves.shift]\ninputs.into = "text"\nself.write.form = "@into"\n'
            'self.effect = ["Wild", { name = "Dazed", rounds = "1d4 - 1" }]\n'
            "also.howl = { when = \"@form = 'grey wolf'\", text = 'Awoo' }",
        )
    )
    first = table.say("alice", "!join Ash\n!shift Grey Wolf", 1)
    assert (first["Ash.form"], "Wild" in first.text, "Dazed" in first.text) == ("Grey Wolf", True, False)
    second = table.say("alice", "!shift Bear", 3)
    assert "Awoo" in second.text
    assert "Dazed for 2 rounds" in second.text


def test_an_npcs_numbers_are_the_gms_and_its_fall_is_told():
    table = Tabletop(load_system("savage", Path()))
    table.say("gm", "!npc Thug template=thug")
    said = table.say("alice", "!join Ash\n!hurt Thug d12", 11).text.partition("Hurt")[2]
    assert "is incapacitated" in said
    assert "1/1" not in said


def test_a_trigger_does_not_name_a_hidden_npc():
    table = pirates('[triggers.a]\non = "round ends"\nself.gain.gold = 1\n')
    table.say("gm", "!npc Ghost hidden", private=True)
    reply = table.say("gm", "!tale start X\n!next\n!next")
    assert reply["Ghost.gold"] == 1
    assert "Cook" in reply.text
    assert "Ghost" not in reply.text


def test_a_value_may_have_a_name_that_the_format_has_since_taken():
    values = "[values]\nround = 1\nnpc = 2\nchoice = 4\nrepeats = 8\noutcome = 16\nskills = 32\nx = 0\n"
    move = '[moves.m]\nchoose = "skills"\nroll = "1d6"\noutcomes.only = {}\n'
    sum_ = 'self.set.x = "@round + @npc + @choice + @repeats + @outcome + @chosen"'
    table = Tabletop(HouseSystem("p", values + move + sum_))
    assert table.say("alice", "!join A\n!m skills", 1)["A.x"] == 63


@pytest.mark.parametrize(
    ("game", "joining", "move", "dice"),
    [
        ("blades", "prowl=2", "action prowl +1d", [6, 6, 6]),
        ("blades", "prowl=2", "action sway", [6, 6]),
        ("fate", "fight=1", "overcome fight vs 1", [3, 3, 3, 3]),
        ("pathfinder2", "lore=4", "check lore vs 15", [20]),
        ("storyteller", "hunger=1", "pool 2 vs 2", [10, 10]),
    ],
)
def test_odds_agree_with_playing_every_throw(game, joining, move, dice):
    table = Tabletop(load_system(game, Path()))
    table.say("alice", f"!join Ash {joining}")
    said = re.findall(r"(\w[\w ]*?) *\| ([\d.]+)%", table.say("alice", f"!odds {move}").text)
    throws = list(product(*(range(1, sides + 1) for sides in dice)))
    seen = Counter(table.say("alice", f"!{move}", *faces)["outcome"] for faces in throws)
    assert {name: float(share) for name, share in said if float(share)} == {
        name: round(100 * count / len(throws), 2) for name, count in seen.items()
    }


@pytest.mark.parametrize(
    "game", ["blades", "ironsworn", "savage", "cthulhu", "pathfinder2", "fate", "storyteller"]
)
def test_a_bare_sheet_is_enough_and_help_gives_the_credit(game):
    system = load_system(game, Path())
    table = Tabletop(system)
    assert table.say("gm", "!npc Wolf ac=15 hp=20")["ok"]
    reply = table.say("alice", "!join Ash\n!help")
    assert reply["ok"]
    assert system.credit
    assert system.credit in reply.text


def test_odds_say_where_they_are_not_exact(monkeypatch):
    table = Tabletop(load_system("savage", Path()))
    said = table.say("alice", "!join Ash fighting=d8\n!odds trait fighting").text
    assert re.search(r"\nfailure *\| 16.67%", said)  # three faces of each die, less the two ones
    assert "cut short" in said
    monkeypatch.setattr("pbp_engine.dice.budget.MAX_STEPS", 20_000)
    table = pirates('[moves.x]\nsteps.a = "40d20"\noutcomes.a.when = "pairs() > 3"\noutcomes.b = {}')
    assert "steps allowed" in table.say("alice", "!odds x").text


@pytest.mark.parametrize(
    ("name", "digest"),
    [("2d6", "fbeea4cb01385026"), ("d20", "cd365c51fe43f807"), ("d100", "87d5bd8ad50d941b")],
)
def test_the_first_three_have_the_digests_of_their_release(name, digest):
    assert rules_for(load_system(name, Path()), {}).digest.system.startswith(digest)


@pytest.mark.parametrize(
    ("key", "amount", "told"),
    [("wounds", 1, "1 in wounds"), ("wounds", 2, "2 wounds"), ("focus", 1, "1 focus")],
)
def test_an_amount_agrees_with_the_name_of_its_value(key, amount, told):
    rules = f"[values]\n{key} = 5\n[moves.toil]\ncost.{key} = {amount}\nself.gain.{key} = {amount}"
    table = Tabletop(HouseSystem("x", rules))
    reply = table.say("alice", "!join Ash\n!toil").text
    assert f"gains {told}" in reply
    assert f"spends {told}" in reply
