"""Lines and sheet values that only some may see, and secret draws."""

import json
from itertools import product

import pytest

from tests.bot.world import World
from tests.table.smugglers import Smugglers
from tests.table.support import Tabletop
from tests.verify.support import honest, play


def seated():
    table = Tabletop(Smugglers())
    table.say("alice", "!join Ash hp=5/5")
    table.say("bob", "!join Birch hp=5/5")
    return table


@pytest.fixture
def table():
    """Ash is the informer, and Birch the deckhand."""
    table = seated()
    table.dealt = table.say("gm", "!deal", 2, 2)
    return table


def sent_to(table, reply, account):
    whispers = (whisper for event in reply.events for whisper in event.whispers)
    return "\n".join(table.show(w.report) for w in whispers if table.seat(account) in w.seats)


def test_words_go_to_their_audience_and_the_gms_alone(table):
    reply = table.say("alice", "!wink Birch")
    assert reply.text == "Ash winks."
    assert [sent_to(table, reply, who) for who in ("alice", "bob", "gm")] == [
        "",
        "Ash winks: midnight.",
        "Ash winks: midnight.",
    ]


def test_a_private_command_tells_no_third_party(table):
    reply = table.say("alice", "!wink Birch", private=True)
    assert (reply.text, sent_to(table, reply, "alice"), sent_to(table, reply, "bob")) == (
        "",
        "Ash winks.",
        "",
    )


def test_each_player_is_sent_their_own_draw_and_none_of_the_dice(table):
    assert sent_to(table, table.dealt, "alice") == "Ash has a role (role informer)."
    assert sent_to(table, table.dealt, "bob") == "Birch has a role (role deckhand)."
    assert "1d3 → (2)" in sent_to(table, table.dealt, "gm")
    assert table.dealt.text.splitlines()[:3] == [
        "Ash has a role.",
        "Birch has a role.",
        "gm · Secret 1, sent in private.",
    ]


def test_every_deal_is_as_likely_as_any_other():
    deals = [seated().say("gm", "!deal", *faces) for faces in product((1, 2, 3), (1, 2))]
    assert len({(deal["Ash.role"], deal["Birch.role"]) for deal in deals}) == 6
    assert [deal for deal in deals if deal["Ash.role"] == deal["Birch.role"]] == []


def test_more_cannot_be_drawn_than_there_are():
    table = seated()
    table.say("carol", "!join Cedar\n!join Dell")
    assert "4 cannot be drawn from 3." in table.say("gm", "!deal").text


@pytest.mark.parametrize(
    ("account", "private", "sees"),
    [
        ("alice", False, False),
        ("alice", True, True),
        ("bob", True, False),
        ("gm", False, False),
        ("gm", True, True),
    ],
)
def test_a_sheet_shows_a_value_only_to_its_audience(table, account, private, sees):
    reply = table.say(account, "!sheet Ash", private=private)
    shown = sent_to(table, reply, account) if private else reply.text
    assert ("hp 5/5" in shown, "role informer" in shown) == (True, sees)


def test_a_value_keeps_its_audience_as_it_changes(table):
    replies = [table.say("alice", command) for command in ("!spend purse 1", "!spend purse 9999", "!status")]
    replies.append(table.say("gm", "!tale start X\n!undo 5"))
    assert replies[0].text == "Ash spends 1 purse."
    assert sent_to(table, replies[0], "alice") == "Ash spends 1 purse (purse 4470)."
    public = [reply.text for reply in replies] + [str(table.game.sheets()), str(table.game.status())]
    public += [str(c) for event in table.ledger for c in event.changes if c.privacy != "secret"]
    assert [text for text in public if "447" in text or "informer" in text] == []


def test_a_value_can_be_made_public(table):
    assert table.say("gm", "!unmask Ash").text == "Ash is unmasked (role informer)."
    assert table.game.sheets()[0].values == {"hp": 5, "role": "informer"}


def test_secrets_go_with_a_character_to_its_next_player(table):
    table.say("carol", "Hello.")
    table.say("gm", "!seat Ash carol")
    told = [table.say(account, "!sheet Ash", private=True).whispers for account in ("alice", "carol")]
    assert ["informer" in text for text in told] == [False, True]


def test_a_secret_draw_stays_out_of_the_export_and_verifies_once_revealed(tmp_path, monkeypatch):
    monkeypatch.setattr("pbp.games.systems.load_system", lambda *_: Smugglers())
    world = World(tmp_path)
    world.run()
    play(world, "Alice: !join Ash", "Bob: !join Birch", "Morgan: !deal")
    public = json.dumps([world.replies(), world.export()])
    assert [role for role in ("captain", "informer", "deckhand") if role in public] == []
    assert "Ash** has a role (role " in world.board.inbox("Alice")[0].text
    play(world, "Morgan: !reveal")
    assert "1d3 → " in world.replies()[-1]
    assert honest(world).rolls == 2
