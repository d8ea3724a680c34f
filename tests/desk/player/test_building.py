"""A player builds a command, previews it and sends it sealed."""

import re

import pytest

from pbp.desk.player.usages import command_from, parts_of
from tests.bot.world import without_private_messages
from tests.desk.player.support import playing, say, send_in_private, submit, tried, words
from tests.desk.support import HOSTILE, page_of, signed_in_as
from tests.verify.support import honest

FIGHTER = "!join Ash class=fighter level=3 str=16 ac=18 hp=28 weapons=battleaxe,longbow"
CLERIC = "!join Birch class=cleric level=1 wis=16 hp=9 spells=sacred-flame"


def test_a_sealed_action_keeps_its_place_before_the_deadline_without_private_messages(tmp_path):
    with playing(tmp_path, "Alice: !join Ash", "Bob: !join Birch", "Morgan: !tale start Ford") as world:
        world.tamper = without_private_messages
        alice, bob = signed_in_as(world, "Alice"), signed_in_as(world, "Bob")
        assert all("Your move, as Ash" in words(alice.page(path)) for path in ("/", "/play/keep"))
        world.wait(hours=47)
        assert "Waiting: !act bar the door" in words(page_of(send_in_private(alice, "[[act bar the door]]")))
        world.wait(hours=2)
        send_in_private(bob, "act flee")
        said = "\n".join(world.run())
        assert "bar the door" in said and "flee" not in said and "Birch" in said
        assert "Sealed for Ash: “act bar the door”" in words(alice.page("/play/keep"))
        assert "Not played: !act flee" in words(bob.page("/play/keep"))
        assert not world.board.inbox("Alice") and honest(world).faults == []


def test_a_player_rolls_nothing_from_the_desk_and_has_no_gms_rights(tmp_path):
    posts = (f"Alice: {FIGHTER}", f"Bob: {CLERIC}", "Morgan: !monster goblin")
    with playing(tmp_path, *posts, system="dnd5e") as world:
        alice, bob, length = signed_in_as(world, "Alice"), signed_in_as(world, "Bob"), len(world.entries())
        key = alice.page("/play-sheet/keep").xpath("//input[@name = 'key']/@value")[0]
        page = tried(alice, "attack Goblin")
        assert "would roll 1d20+5" in words(page) and "→" not in words(page)
        assert "1d20" not in words(tried(bob, "cast sacred-flame Goblin").get_element_by_id("in-thread"))
        for text in (
            "roll 1d20",
            "secret roll 1d20",
            "help [[1d20]]",
            "next",
            "as Birch pass",
            "sheet Goblin\n!r 1d6",
        ):
            assert alice.post("/play-sealed/keep", key=key, text=text).status_code == 400, text
        for text in ("!roll 1d20", "!join Zed [[1d20]]", "!npc Wolf", ""):
            assert alice.post("/play-imported/keep", key=key, text=text, play="yes").status_code == 400, text
        assert (
            alice.post("/play-sheet/keep", key=key, character="Birch", others="hp=1", play="yes").status_code
            == 404
        )
        assert world.run() == [] and len(world.entries()) == length


def test_a_command_is_built_from_the_games_own_words_in_the_forms_that_it_takes(tmp_path):
    posts = (f"Alice: {FIGHTER}\n!join Elm", 'Morgan: !npc "Old Tom" hp=5 ac=9', "Morgan> !npc Ghost hidden")
    posts = tuple(re.sub(r"!(.*)", r"[[\1]]", post) for post in posts)
    with playing(tmp_path, *posts, system="dnd5e", options='tags = ["[["]') as world:
        alice = signed_in_as(world, "Alice")
        page = alice.page("/play-command/keep")
        assert page.xpath("//*[@id = 'part0-list']/option/@value") == ["Ash", "Elm", "Old Tom"]
        assert page.xpath("//*[@id = 'part1-list']/option/@value") == ["battleaxe", "longbow", "unarmed"]
        assert not {"next", "play CARD"} & set(page.xpath("//option/text()"))
        typed = {"part0": "Old Tom", "part1": "longbow", "part2": "adv", "part3": "1d4"}
        built = page_of(submit(alice, page, "See what it would do", **typed))
        [way] = built.xpath("//p[@class = 'copyable']/code/text()")
        assert way == '[[as Ash attack "Old Tom" longbow adv +1d4]]'
        assert "Old Tom" in say(world, f"Alice: {way}")[0] and world.rolls()
        assert not tried(alice, f"act {HOSTILE}").xpath("//main//img")


@pytest.mark.parametrize(
    ("usage", "given", "command"),
    [
        ("test SKILL ob=N", ["scout", "ob=3"], "test scout ob=3"),
        ("check SKILL [vs N] [adv|dis]", ["stealth", "15", ""], "check stealth vs 15"),
        (
            "attack NAME [pocket] [with=ABILITY]",
            ["Old Tom", "yes", "Big hit"],
            'attack "Old Tom" pocket with="Big hit"',
        ),
        ("treat fact TEXT", ["", "the door\nis ajar"], "treat fact the door is ajar"),
        ("pick A, B, C", ["left, right"], "pick left, right"),
    ],
)
def test_a_usage_becomes_fields(usage, given, command):
    assert command_from(usage, parts_of(usage, {}), given) == command
