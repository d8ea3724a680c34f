"""Mafia's days, nights and endings."""

import pytest

from pbp_engine.systems.mafia import Mafia
from tests.table.support import Tabletop

EXTRAS = ("Xan", "Yew", "Zia")


def village(*roles, **options):
    """Each player is named for their role, and there are three Townies more."""
    table = Tabletop(Mafia(), **options)
    table.say("gm", f"!players {', '.join((*roles, *EXTRAS))}")
    assert table.say("gm", "\n".join(f"!role {role} {role}" for role in roles), private=True)["ok"]
    table.say("gm", "!tale start")
    return table


def night(table, orders):
    assert table.say("gm", "!next")["turn.phase"] == "night"
    for order in orders.split("; "):
        reply = table.say(order.split()[0], "!" + order.split(maxsplit=1)[1], private=True)
        assert reply["ok"] and not reply.text and reply["turn.phase"] == "night"
    return table.say("gm", "!next")


def dead(reply):
    return [key.removesuffix(".alive") for key, value in reply.facts.items() if ".alive" in key and not value]


def told(table, reply, account):
    whispers = (whisper for event in reply.events for whisper in event.whispers)
    return " ".join(table.show(w.report) for w in whispers if table.seat(account) in w.seats)


def vote_out(table, name, *voters):
    return [table.say(voter, f"VOTE: {name}") for voter in voters][-1]


def test_the_day_ends_at_the_post_that_gives_a_majority():
    table = village("Goon", "Cop", "Doctor")
    assert vote_out(table, "Xan", "Goon", "Cop", "Doctor")["turn.phase"] == "day"
    reply = vote_out(table, "Xan", "Yew")
    assert (dead(reply), reply["turn.phase"]) == (["Xan"], "night")
    assert "was a Townie" in reply.text
    assert "cannot vote by night" in vote_out(table, "Cop", "Zia").text
    assert dead(table.say("gm", "!undo")) == []


@pytest.mark.parametrize(
    ("options", "voters", "faces", "out"),
    [
        ({}, ["Cop", "Yew"], [], ["Xan"]),
        ({}, ["Cop"], [], []),
        ({"tie": "random"}, ["Cop"], [2], ["Xan"]),
        ({"majority": False}, ["Cop", "Yew", "Zia"], [], ["Xan"]),
    ],
)
def test_at_the_deadline_the_most_votes_decide(options, voters, faces, out):
    table = village("Goon", "Cop", **options)
    vote_out(table, "Cop", "Goon")
    assert vote_out(table, "Xan", *voters)["turn.phase"] == "day"
    reply = table.later("48h", *faces)
    assert (dead(reply), reply["turn.phase"]) == (out, "night")


def test_a_night_lasts_its_full_length():
    table = village("Goon", "Cop")
    vote_out(table, "nobody", "Goon", "Cop", "Xan")
    table.say("Goon", "!kill Xan", private=True)
    table.say("Cop", "!inspect Xan", private=True)
    assert table.later("47h")["turn.waiting"] == []
    assert dead(table.later("59m")) == []
    assert dead(table.later("1m")) == ["Xan"]


@pytest.mark.parametrize(
    ("orders", "out"),
    [
        ("Goon kill Xan; Goon kill Yew", ["Yew"]),
        ("Goon kill Xan; Roleblocker kill Yew; Roleblocker block Zia", ["Yew"]),
        ("Goon kill Xan; Roleblocker kill nobody", []),
        ("Goon kill Xan; Vigilante kill Xan; Doctor protect Xan", []),
        ("Goon kill Xan; Doctor protect Xan; Roleblocker block Doctor", ["Xan"]),
        ("Vigilante kill Xan; Roleblocker block Vigilante", []),
        ("Goon kill Vigilante; Vigilante kill Goon; SK kill Xan", ["Goon", "Vigilante", "Xan"]),
    ],
)
def test_blocks_then_protection_then_kills(orders, out):
    table = village("Goon", "Roleblocker", "Doctor", "Vigilante", "SK")
    assert dead(night(table, orders)) == out
    assert dead(night(table, "Doctor protect Zia")) == out


@pytest.mark.parametrize(
    ("orders", "report"),
    [
        ("Cop inspect Roleblocker", "Roleblocker is Mafia."),
        ("Cop inspect Godfather", "Godfather is not Mafia."),
        ("Cop inspect Miller", "Miller is Mafia."),
        ("Cop inspect Xan; Roleblocker block Cop", "you were blocked, and have no result."),
        ("Tracker track Godfather; Godfather kill Xan", "Godfather visited Xan."),
        ("Tracker track Cop; Cop inspect Xan; Roleblocker block Cop", "Cop visited nobody."),
        ("Watcher watch Xan; Cop inspect Xan; Godfather kill Xan", "Xan was visited by Godfather and Cop."),
    ],
)
def test_reports(orders, report):
    table = village("Godfather", "Roleblocker", "Cop", "Tracker", "Watcher", "Miller")
    assert told(table, night(table, orders), orders.split()[0]) == f"Night 1: {report}"


def test_an_action_in_the_thread_gets_one_answer_whatever_the_role():
    table = village("Goon", "Cop")
    table.say("gm", "!next")
    answers = {table.say(name, "!kill Zia").text.replace(name, "") for name in ("Goon", "Cop", "Xan")}
    assert len(answers) == 1 and "only by private message" in answers.pop()
    assert "Send `!kill NAME`" in table.say("Goon", "Kill: Zia", private=True).whispers
    assert not table.say("Cop", "!kill Zia", private=True)["ok"]
    assert dead(table.say("gm", "!next")) == []


def test_undo_passes_over_night_actions():
    table = village("Goon", "Cop")
    table.say("gm", "!next")
    table.say("Goon", "!kill Zia", private=True)
    assert table.say("gm", "!undo")["turn.phase"] == "day"


@pytest.mark.parametrize(
    ("roles", "out", "winner"),
    [
        (["Goon", "Jester"], ["Goon"], "town"),
        (["Goon", "SK"], ["Goon", "SK"], "town"),
        (["Goon", "Godfather"], ["Xan"], "mafia"),
        (["Goon", "SK"], ["Goon", "Xan", "Yew"], "serial killer"),
    ],
)
def test_wins(roles, out, winner):
    table = village(*roles)
    *early, last = [table.say("gm", f"!eliminate {name}") for name in out]
    assert all(reply["turn.phase"] == "day" for reply in early)
    assert (last["outcome"], last["turn.phase"]) == (winner, None)
    assert all("role" in sheet.values for sheet in table.game.sheets())


def test_the_jester_wins_and_the_game_goes_on():
    reply = vote_out(village("Goon", "Jester"), "Jester", *EXTRAS)
    assert "The Jester wins" in reply.text and reply["turn.phase"] == "night"


def test_a_death_in_mid_day_drops_votes():
    table = village("Goon", "Cop", "Doctor")
    vote_out(table, "Xan", "Goon"), vote_out(table, "Cop", "Xan", "Yew")
    assert table.say("gm", "!eliminate Xan")["vote.counts"] == {"Cop": 1}
    assert "Xan is dead" in vote_out(table, "Xan", "Goon").text
    assert table.say("gm", "!revive Xan\n!eliminate nobody")["turn.phase"] == "night"
    assert dead(table.say("gm", "!eliminate Zia, Yew")) == ["Yew", "Zia"]


def test_with_no_roles_it_only_counts_and_keeps_time():
    table = village()
    assert "Xan is eliminated." in vote_out(table, "Xan", "Yew", "Zia").text
    assert "to the GM" in table.say("Yew", "!kill Zia", private=True).whispers
    assert table.later("48h")["turn.round"] == 2


def test_the_deal_is_secret_until_the_end_and_then_proved():
    table = Tabletop(Mafia())
    table.say("gm", "!players Ann, Bo, Cy, Di, Ed")
    assert "4 roles for 5 players" in table.say("gm", "!deal Goon, Townie x3").text
    reply = table.say("gm", "!deal VT, Mafia Goon x2, 2 masons", 5, 1, 2, 1, 1)
    assert [reply[f"{name}.role"] for name in ("Ann", "Bo", "Cy", "Di")] == [
        "Townie",
        "Goon",
        "Mason",
        "Goon",
    ]
    assert "The Mafia are Bo and Di." in told(table, reply, "Di")
    assert "The Masons are Cy and Ed." in told(table, reply, "Cy")
    assert "Bo" not in told(table, reply, "Ann") + reply.text
    table.say("gm", "!tale start")
    for command in (
        "reveal",
        "reveal all",
        "reveal 1",
        "reveal Bo",
        "tale start",
        "deal Townie x5",
        "players Zed",
    ):
        assert not table.say("gm", f"!{command}")["ok"]
    assert "1d4 → (1) · “Goon”" in table.say("gm", "!tale end").text


def test_the_gm_is_warned_of_roles_that_have_won_already():
    table = Tabletop(Mafia())
    table.say("gm", "!players Ann, Bo, Cy\n!role Ann Cop", private=True)
    reply = table.say("gm", "!tale start")
    assert "The town wins" in told(table, reply, "gm") and "wins" not in reply.text


def test_a_player_is_named_as_their_account_is_spelt():
    table = Tabletop(Mafia())
    table.say("Ann", "May I play?")
    assert dead(table.say("gm", "!players ann, Bo\n!eliminate ann")) == ["Ann"]


def test_without_private_messages_there_is_no_deal():
    table = Tabletop(Mafia())
    table.can_whisper = False
    assert "cannot send private messages" in table.say("gm", "!players Ann, Bo\n!deal Goon, Cop").text


def test_the_gm_is_told_of_silence():
    table = village("Goon", prod="24h")
    assert table.later("20h").whispers == ""
    table.say("Goon", "Still here."), table.say("Xan", "Me too.")
    reply = table.later("5h")
    assert (reply.text, told(table, reply, "gm")) == ("", "Silent for 24 hours or more: Yew and Zia.")


def test_a_poll_that_is_open_at_dawn_gets_its_result():
    table = village("Goon")
    table.say("gm", "!next\n!poll How long a day? short, long")
    table.say("Xan", "!vote short")
    dawn = table.say("gm", "!next")
    assert "Result: “short”" in dawn.text
    assert (dawn["turn.phase"], dawn["vote.counts"]) == ("day", {})
