"""The posts on the pages for players and GMs get the answers that those pages give."""

import re

import pytest

from pbp_engine import dice
from tests.examples.table import JOINED, Table
from tests.support import ROOT
from tests.table.support import Tabletop
from tests.test_manual import PAGES, page

IN_A_TALE = [*JOINED, ("Morgan", "!tale start The ford")]
# What has been posted before each page's first example.
BEFORE = {
    "README.md": JOINED,
    "docs/clocks-decks-tables.md": IN_A_TALE,
    "docs/desk.md": IN_A_TALE,
    "docs/dice-dialects.md": JOINED,
    "docs/dice.md": JOINED,
    "docs/fights.md": IN_A_TALE,
    "docs/forum-hosting.md": [],
    "docs/gms.md": JOINED,
    "docs/limits.md": JOINED,
    "docs/options.md": IN_A_TALE,
    "docs/players-browser.md": JOINED,
    "docs/players.md": IN_A_TALE,
    "docs/polls.md": JOINED,
    "docs/scenes.md": IN_A_TALE,
    "docs/secrets.md": IN_A_TALE,
    "docs/start.md": [],
}
POST = re.compile(r"(?m)^> \*\*(\w+)\*\* (writes|answers)(.*):\n>\n((?:>.*\n)+)")
RECEIPT = re.compile(r">\n> \[✓ .*\n")


def test_every_quoted_post_is_played():
    assert {path for path, text in PAGES.items() if POST.search(text)} == {ROOT / name for name in BEFORE}


@pytest.mark.parametrize("name", BEFORE)
def test_the_bot_answers_as_the_page_says(name, tmp_path):
    table, answers = Table(tmp_path, BEFORE[name]), []
    for post in POST.finditer(page(name)):
        author, _, place, quote = post.groups()
        if author == "dicebot":
            answer = answers.pop(0)
            assert post[0] == (answer if RECEIPT.search(quote) else RECEIPT.sub("", answer))
        else:
            assert not answers
            answers = table.say(author, quote, is_private=bool(place))
    table.close()
    assert not answers


def test_the_notation_on_the_dice_pages_is_read():
    notation = page("docs/dice.md").partition("## Write a roll")[2].partition("## Label")[0]
    cells = re.findall(r"(?m)^\| (`.*?`) \|", notation)
    examples = [text for text in re.findall(r"`([^`]+)`", " ".join(cells)) if "a, b" not in text]
    assert len(examples) > 40
    for example in examples:
        assert dice.parse(example, values={"str": 3, "level": 2})


def test_what_the_dice_page_calls_unclear_is_not_rolled_and_its_corrections_are():
    text, table = page("docs/dice.md"), Tabletop()
    rows = re.findall(r"(?m)^\| (`.*?) \| .*? \|(.*)\|$", text.partition("## If the bot does not roll")[2])
    assert len(rows) > 10
    for wrong, right in rows:
        for cell, is_rolled in ((wrong, False), (right, True)):
            for roll in re.findall(r"`(.*?)`", cell):
                assert table.say("alice", roll if "[[" in roll else f"!roll {roll}")["ok"] == is_rolled, roll


# What a command needs besides the table that each is tried on.
NEEDS = {
    "!ask clear": "!ask all 1d20",
    "!clock Doom shown": "!clock Doom 8 hidden",
    "!combat end": "!combat start",
    "!gm remove Carol": "!gm add Carol",
    "!npc Wolf": "!remove Wolf",
    "!play": "!deck Fate Queen of Hearts x5\n!secret draw Fate",
    "!poll close": "!poll Which way? left, right",
    "!resume": "!pause",
    "!scene": "!scene start Tunnel with Birch",
}


@pytest.mark.parametrize("name", ["gms", "fights", "scenes", "polls", "clocks-decks-tables"])
def test_what_the_tables_tell_gms_to_type_is_played(name):
    cells = re.findall(r"(?m)^\| (`!(?!thread).*?`) \|", page(f"docs/{name}.md"))
    assert len(cells) > 3
    for command in re.findall(r"`(.*?)`", " ".join(cells)):
        table = Tabletop()
        for author, text in [*JOINED, ("Carol", "Hello"), ("gm", "!set Ash gold=0/99")]:
            table.say(author, text)
        table.say("gm", "!npc Wolf dex=1\n!npc Bear dex=1\n!tale start The ford")
        table.say("gm", "!clock Alarm 6\n!tick\n!deck Fate standard\n!table Loot gold, a map")
        table.say("gm", next((need for start, need in NEEDS.items() if command.startswith(start)), ""))
        reply = table.say("gm", command)
        assert reply.events, command
        assert reply["ok"], reply.text
