"""Prose is left in peace, and a near miss gets one hint."""

import pytest

from pbp_engine.commands.recognition import is_live
from pbp_engine.commands.tags import find_tags
from pbp_engine.features import SHARED_VERBS
from pbp_engine.game import SHARED_USAGES, live_tags
from tests.table.support import Tabletop

PROSE = """
    [[brb, dinner]]|[[Wiki Page]]|[[pass the salt]]|[[next time, then]]|!!!|/me waves|!important|[roll call]
    |use the [roll] tag|[[Wiki|[[back in 5]]|[[rest in peace]]|[[give me a break]]|[[Secret Door]]|[[as if]]
    |[[Order of the White Branch]]|[[help me]]|[[damage control]]|[[away from keyboard]]|[[join the club]]
    |[[Session 3]]|[[Text]]|[[set in stone]]|[[1]]|[[@alice]]|[[leave it]]
    |[[roll over]]|[[ask him]]|[[pick one]]|[[join us]]|[[remove this]]|[[assist me]]|[[deny everything]]
    |[[give me strength]]|[[give me 5 minutes]]|[[npc there]]
"""
NEAR_MISSES = """
    [roll]1d20|[[1d20|[[act run|!rol 1d20|[[1d2o]]|[[rol 1d20]]|[roll]twenty[/roll]|!pass the salt|!statsu
    |[[joni Ash hp=3]]|[[spend]]|[[Stealth 1d20+5]]|[[spend rgae]]|[[roll the 1d20 again]]
"""
COMMANDS = """
    [[1d20]]|[roll 2d6+1]|[dice]d%[/dice]|!r 2d6|/roll 2d6|!d20|[[status]]|[[Help roll]]|!status.|[[join Ash]]
    |[[pick a, b]]|[[timezone Europe/Oslo]]|[[secret roll 1d6]]|[[roll: 1d6]]
"""


def cases(text):
    return [case.strip() for case in text.split("|")]


@pytest.mark.parametrize("text", cases(PROSE))
def test_prose_gets_no_reply(text):
    assert live_tags(text) == []
    assert Tabletop().say("alice", text).events == []


@pytest.mark.parametrize("text", cases(NEAR_MISSES) + cases(COMMANDS))
def test_what_gets_one_reply(text):
    assert len(live_tags(text)) == 1
    assert [event.ok for event in Tabletop().say("alice", text).events] == [text in cases(COMMANDS)]


def test_the_tables_own_words_make_a_tag_live():
    table = Tabletop()
    tags = find_tags("[[give Ash gold]] [[roll stealth]] [[hide]]")
    assert len(tags) == 3
    assert not any(table.game.is_live(tag, table.seat("alice")) for tag in tags)
    table.say("alice", "!join Ash stealth=3\n!macro hide pass")
    assert all(table.game.is_live(tag, table.seat("alice")) for tag in tags)


def test_every_verb_has_help_and_an_example_that_fits_its_usage():
    for verb in SHARED_VERBS.values():
        assert verb.about.partition("\n")[0].endswith(".")
        for tag in find_tags(f"[[{verb.example}]]"):
            assert is_live(tag, SHARED_USAGES, lambda word: False), verb.example


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("End combat", "combat end"),
        ("start tale The ford", "tale start The ford"),
    ],
)
def test_a_gms_words_in_the_other_order_get_a_hint(typed, meant):
    table = Tabletop()
    assert f"Did you mean `!{meant}`?" in table.say("gm", f"!{typed}").text
    assert table.say("gm", f"[[{typed}]]").text == table.say("alice", f"!{typed}").text == ""
