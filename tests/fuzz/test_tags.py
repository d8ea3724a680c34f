"""A post's own words in each markup, and the tags in them."""

import unicodedata

import pytest

from pbp_adapters.markup.bbcode import BBCode
from pbp_adapters.markup.html import Html
from pbp_adapters.markup.markdown import Markdown
from pbp_engine.commands.tags import defuse, find_tags
from pbp_engine.game import live_tags
from pbp_engine.values.report import ARROW
from tests.fuzz.fuzzer import LONGEST_POST
from tests.markup.test_reading import BBCODE, HTML, MARKDOWN

PIECES = [
    *"[]!/\\ \n\r=［！→\u200b\u200d\u202e\x00\u2028",
    "[[",
    "]]",
    "[/roll]",
    "roll",
    "dice",
    "ro",
    "ll",
    "r",
    "1d6",
]
TAGS = [
    "I try. [roll=Sneak]1d20+5[/roll]",
    "[[2d6+1]](damage)",
    "[roll 2d6 [fire] # Burn]",
    "[dice]d%[/dice]",
    "!r 2d6",
    "/roll 2d6",
    "@dicebot roll 1d6",
    '[roll="a b"]1d4[/roll]',
    "[dice=2]6[/dice]",
    "[rollv]3d6[/rollv]",
    "\\[\\[1d6\\]\\]",
    "[[1d20+[[1d4]]]]",
    "!table Loot\n1 gold\n2 gems",
    "[roll0]",
    "[ooc]!pass[/ooc]",
    "[[/r 1d6]]",
    "**!roll 1d6**",
]


def any_text(fuzz):
    return "".join(fuzz.choices(PIECES, k=fuzz.randint(0, 12)))


def test_tags_stand_in_the_text_in_order(fuzz):
    found = 0
    for _ in fuzz.rounds(700):
        for text in (any_text(fuzz), fuzz.mangled(" \n".join(fuzz.choices(TAGS, k=2)), PIECES)):
            with fuzz.trying(text):
                place = 0
                for tag in find_tags(text, bots=["dicebot"]):
                    place = text.index(tag.source, place) + len(tag.source)
                    found += 1
    assert found > 500


def test_the_longest_posts(fuzz):
    for _ in fuzz.rounds(6):
        text = fuzz.stretched(fuzz.choice(TAGS), LONGEST_POST)
        with fuzz.trying(text):
            live_tags(text)


@pytest.mark.parametrize("piece", ["[", "[[a ", "[roll=", "[roll a [b] ", "\\", " ", "\n", "[[[a]"])
def test_a_tag_is_found_after_any_run_of_openings(fuzz, piece):
    with fuzz.trying(piece):
        tags = find_tags(piece * 10_000 + "\n\n[dice]1d6[/dice]")
    assert tags[-1].source.endswith("[dice]1d6[/dice]")


def test_defused_text_holds_no_tag_however_it_is_joined(fuzz):
    """A near miss may stay, as in `Go! !roll 1d6`, since one is never played."""
    for _ in fuzz.rounds(1_000):
        parts = [defuse(any_text(fuzz)) for _ in range(3)]
        assert all(tag.hint for tag in find_tags(fuzz.choice(["", " ", "\n"]).join(parts))), parts
        assert not any(each == ARROW or unicodedata.category(each) in ("Cc", "Zl") for each in "".join(parts))
        assert "\u202e" not in "".join(parts)


@pytest.mark.parametrize(
    ("markup", "samples"),
    [(BBCode(), [*BBCODE]), (Markdown(), [*MARKDOWN]), (Html(), [*HTML])],
    ids=["bbcode", "markdown", "html"],
)
def test_markup(fuzz, markup, samples):
    texts = [fuzz.mangled("\n".join(fuzz.choices(samples, k=2)), samples) for _ in fuzz.rounds(50)]
    texts += [fuzz.stretched(fuzz.choice(samples), LONGEST_POST) for _ in fuzz.rounds(1)]
    for text in texts:
        with fuzz.trying(text):
            markup.read(text)
            markup.marked(text)
