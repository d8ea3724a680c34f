"""What a system can do without touching shared code."""

import pytest

from pbp_engine.game import BadOption
from pbp_engine.kit import Phase, Refused, verb
from tests.table.skirmish import Skirmish
from tests.table.support import Tabletop


@pytest.fixture
def table():
    table = Tabletop(Skirmish())
    table.say("alice", "!join Ash nerve=1")
    table.say("bob", "!join Birch nerve=0")
    table.say("gm", "!npc Wolf\n!tale start The wood")
    return table


def extended(*verbs, **members):
    return type("Extended", (Skirmish,), {"verbs": (*Skirmish.verbs, *verbs), **members})()


def test_a_refused_sheet_makes_no_character(table):
    assert not table.say("carol", "!join Cedar nerve=4")["ok"]
    assert table.say("carol", "!join Cedar nerve=3")["Cedar.bloodied"] is False


def test_options_are_checked_and_read():
    with pytest.raises(BadOption, match="from 2 to 12"):
        Tabletop(Skirmish(), target=13)
    table = Tabletop(Skirmish(), target=3)
    assert table.say("alice", "!join Ash\n!dare", 1, 2)["outcome"] == "success"


def test_an_amended_roll_is_worked_out_again(table):
    failed = table.say("alice", "!dare # leap", 1, 2)
    assert "Ash · nerve · “leap” · 2d6+1 → (1, 2) + 1 = 4: fail (lessons 1)" in failed.text
    pushed = table.say("alice", "!push")
    assert (pushed["outcome"], pushed["Ash.lessons"], pushed["Ash.luck"]) == ("success", 0, 0)
    assert "→" not in pushed.text
    undone = table.say("gm", "!undo")
    assert (undone["Ash.lessons"], undone["Ash.luck"]) == (1, 1)


def test_an_amendment_keeps_what_else_has_changed(table):
    table.say("alice", "!dare", 1, 2)
    table.say("gm", "!as Ash gain lessons 3")
    assert table.say("alice", "!push")["Ash.lessons"] == 3


def test_what_has_been_spent_cannot_be_amended_away(table):
    table.say("alice", "!dare", 1, 2)
    table.say("gm", "!as Ash gain lessons\n!as Ash spend lessons 2\n!set Ash lessons=x")
    refused = table.say("alice", "!push")
    assert (refused["ok"], refused["Ash.luck"]) == (False, 1)


@pytest.mark.parametrize(("who", "closing"), [("alice", "!roll 1d6"), ("gm", "!next\n!next")])
def test_another_roll_or_the_rounds_end_closes_a_roll(table, who, closing):
    table.say("alice", "!dare", 1, 2)
    table.say(who, closing)
    assert "no open dare" in table.say("alice", "!push").text


def test_a_waiting_roll_draws_from_the_post_that_frees_it(table):
    waiting = table.say("alice", "!dare together")
    assert waiting["ok"] and waiting["total"] is None and "`!assist Ash`" in waiting.text
    assert table.say("bob", "!spend luck").events[1:] == []
    freed = table.say("bob", "!assist Ash\n!roll 1d4", 4, 3, 3)
    assert freed["total"] == 8
    assert [(e.draw.request, e.draw.tag) for e in freed.events if e.draw] == [("post:6", 0), ("post:6", 1)]
    assert table.say("alice", "!dare together")["total"] is None
    assert "stops waiting" in table.say("alice", "!retract").text
    assert table.say("bob", "!assist Ash")["total"] is None


def test_sealed_and_open_declarations_land_together(table):
    assert table.say("gm", "!combat start")["turn.waiting"] == ["Ash", "Birch", "Wolf"]
    sealed = table.say("alice", "!strike Wolf", private=True)
    assert "Wolf" not in sealed.text and sealed["turn.waiting"] == ["Birch", "Wolf"]
    assert not table.say("bob", "!strike Nobody", private=True)["ok"]
    table.say("bob", "!strike Ash\n!retract\n!pass")
    landed = table.say("gm", "!as Wolf strike Birch", 6, 1, 2, 2)
    assert (landed["Wolf.hp"], landed["Ash.hp"], landed["outcome"]) == (1, 6, "blocked")
    assert [event.total for event in landed.events if event.name == "strike" and event.draw] == [5, 0]
    assert landed["turn.phase"] == "gm"
    undone = table.say("gm", "!undo")
    assert (undone["Wolf.hp"], undone["turn.phase"], undone["turn.waiting"]) == (6, "declare", ["Wolf"])


def test_an_optional_phase_has_an_action_of_its_own(table):
    table.say("gm", "!combat start\n!damage Ash 2\n!as Wolf pass\n!as Birch pass")
    assert table.say("alice", "!pass")["turn.phase"] == "tend"
    assert not table.say("bob", "!act help")["ok"]
    assert table.say("alice", "!act bind the wound")["turn.phase"] == "gm"


def test_a_system_can_leave_the_order_of_phases(table):
    assert table.say("gm", "!combat start\n!parley")["turn.phase"] == "parley"
    back = table.say("gm", "!as Ash pass\n!as Birch pass")
    assert (back["turn.phase"], back["turn.round"]) == ("declare", 1)


def test_a_hidden_npcs_dice_in_anothers_result_are_secret(table):
    table.say("gm", "!npc Ghost hp=77/77 hidden", private=True)
    table.say("gm", "!combat start\n!as Ash strike Ghost")
    landed = table.say("gm", "!next", 5, 2)
    assert "Ghost · guard · rolls in secret: 2 (secret 1)" in landed.text
    assert "74" not in landed.text and "hp 74/77" in landed.whispers
    assert [e.draw.request for e in landed.events if e.draw] == ["post:6", "secret:1"]


def test_a_systems_own_approvals(table):
    table.say("gm", "!as Ash gain lessons 2")
    assert table.say("alice", "!learn climbing\n!learn swimming")["Ash.lessons"] == 0
    assert "`!approve Ash swimming`" in table.say("gm", "!approve Ash").text
    assert table.say("gm", "!approve Ash Climbing")["Ash.climbing"] is True
    assert table.say("gm", "!deny Ash")["Ash.lessons"] == 1


def test_shared_verbs_can_be_extended_or_dropped(table):
    assert "%" in table.say("alice", "!odds dare").text
    assert "%" in table.say("alice", "!odds 1d4").text
    assert "no use for initiative" in table.say("gm", "!initiative").text
    listed = table.say("alice", "!help").text
    assert "`!strike NAME` Declare a blow." in listed and "initiative" not in listed


def test_a_system_can_forbid_a_shared_verb_for_some_values(table):
    assert "not a resource" in table.say("alice", "!give Birch nerve 1").text


def test_the_gm_can_call_for_a_systems_own_roll(table):
    assert not table.say("gm", "!ask all dare quickly")["ok"]
    table.say("carol", "!join Cedar")
    table.say("gm", "!ask all dare damage=1d4")
    failed = table.say("alice", "!roll", 1, 1, 2)
    assert (failed["outcome"], failed["Ash.lessons"], failed["Ash.hp"]) == ("fail", 1, 4)
    assert table.say("bob", "!dare # bravely", 6, 6)["Birch.hp"] == 6
    made = table.later("48h", 1, 2)
    assert "so I roll for Cedar" in made.text and (made["Cedar.hp"], made["Cedar.lessons"]) == (4, 1)
    assert "must still" not in made.text


def test_the_gm_can_make_a_systems_own_roll_for_everyone(table):
    rolled = table.say("gm", "!roll all dare", 1, 1, 6, 6)
    assert [event.outcome for event in rolled.events if event.draw] == ["fail", "success"]
    assert table.say("gm", "!undo")["Ash.lessons"] == 0
    hidden = table.say("gm", "!secret roll all dare", 1, 1, 6, 6)
    assert "2d6" not in hidden.text and hidden.whispers.count("2d6") == 2


def test_a_system_can_see_who_is_awaited_and_what_is_sealed():
    @verb("peek")
    def peek(scene, args):
        scene.say(
            str([(each.name, each.sealed) for each in scene.table.cast if each not in scene.table.waiting])
        )

    table = Tabletop(extended(peek))
    table.say("alice", "!join Ash\n!join Elm")
    table.say("gm", "!tale start X")
    table.say("alice", "!as Elm strike Ash", private=True)
    assert table.say("gm", "!peek").text == "[('Elm', ['strike Ash'])]"


def test_a_move_can_end_a_run_of_missed_deadlines():
    table = Tabletop(extended(verb("nod")(lambda scene, args: scene.attend(scene.me))))
    table.say("alice", "!join Ash")
    table.say("gm", "!tale start X")
    for _ in range(4):
        table.say("alice", "!nod")
        assert "marked away" not in table.later("48h").text
        table.say("gm", "!next")


def test_no_dice_are_drawn_for_a_command_with_words_left_over(table):
    [event] = table.say("alice", "!dare quickly").events
    assert not event.ok and event.draw is None


def test_a_refusal_after_dice_shows_them_and_uses_up_their_number():
    @verb("fumble")
    def fumble(scene, args):
        scene.me.gain("lessons")
        scene.roll("1d6")
        scene.add(" → a forged arrow")
        raise Refused("No.")

    table = Tabletop(extended(fumble))
    table.say("alice", "!join Ash")
    refused, rolled = table.say("alice", "!fumble\n!roll 1d6", 3, 4).events
    assert (refused.ok, refused.changes, refused.draw.faces, rolled.draw.tag) == (False, (), (3,), 1)
    assert str(refused.report).count("→") == 1


def test_a_fault_in_a_system_leaves_the_state_alone():
    @verb("crash")
    def crash(scene, args):
        scene.me.gain("lessons")
        raise KeyError("a bug")

    table = Tabletop(extended(crash))
    table.say("alice", "!join Ash")
    before = table.game.state
    with pytest.raises(KeyError):
        table.say("alice", "!spend luck\n!crash")
    assert table.game.state == before


def test_a_refusal_in_a_phases_own_rule_does_not_stop_the_game():
    phases = (Phase("toll", closes=lambda scene: scene.table.cast[0].spend("gold")), Phase("road"))
    table = Tabletop(extended(phases=lambda self, table: phases))
    table.say("alice", "!join Ash")
    closed = table.say("gm", "!tale start The bridge\n!next")
    assert closed["turn.phase"] == "road" and "The GM must settle this" in closed.text


def test_rounds_that_wait_for_nobody_do_not_spin():
    table = Tabletop(extended(phases=lambda self, table: [Phase("idle", lambda character: False)]))
    table.say("alice", "!join Ash")
    assert table.say("gm", "!tale start Limbo")["turn.round"] == 2


def test_proposals_keep_their_secret_and_are_paid_back_when_dropped():
    table = Tabletop(Skirmish())
    table.say("alice", "!join Ash lessons=2")
    table.say("alice", "!learn poison", private=True)
    aloud = table.say("alice", "!learn climbing")
    left = table.say("alice", "!leave")
    shown = [c for event in (*aloud.events, *left.events) for c in event.changes if c.privacy != "secret"]
    assert "poison" not in str(shown)
    assert (aloud["Ash.lessons"], left["Ash.lessons"]) == (0, 2)
