import json

import pytest

from pbp_engine.commands.posting import Tag
from pbp_engine.commands.tags import defuse, find_tags
from pbp_engine.values.text import clean
from tests.support import SHARED, needs_shared


@pytest.mark.parametrize(
    "tag",
    [
        Tag("[roll]2d6+1[/roll]", "roll 2d6+1", form="[roll]"),
        Tag("[ROLL] 1D4\r\n+1 [/Roll]", "roll 1D4 +1", form="[roll]"),
        Tag("[roll=Sneak]2d6[fire][/roll]", "roll 2d6[fire]", "Sneak", "[roll]"),
        Tag("[dice=“Hide & Seek”]1d20[/dice]", "roll 1d20", "Hide & Seek", "[dice]"),
        Tag("[roll 2d6[fire]+1]", "roll 2d6[fire]+1", form="[roll]"),
        Tag("[[2d6[fire]]]", "2d6[fire]", form="[["),
        Tag("[[attack “Big Wolf”]]", 'attack "Big Wolf"', form="[["),
        Tag("[[/r 1d6]]", "roll 1d6", form="[["),
        Tag(r"\[\[2\*1d6\]\]", "2*1d6", form="[["),
        Tag("［［２ｄ\u200b６］］", "2d6", form="[["),
        Tag("[ro\u200bll]1d6[/roll]", "roll 1d6", form="[roll]"),
        Tag("!r 2d6 # label", "roll 2d6 # label"),
        Tag("[\u200b[1d6]]", "1d6", form="[["),
        Tag("!\u200broll 1d6", "roll 1d6"),
        Tag("!r2d6", "roll 2d6"),
        Tag("!rest long", "rest long"),
        Tag("！set Aldo wits=−1", "set Aldo wits=-1"),
        Tag("/roll 2d6", "roll 2d6", form="/"),
        Tag("[roll]1d20", "roll 1d20", form="[roll]", unclosed=True),
        Tag("[[1d20]", "1d20", form="[[", unclosed=True),
    ],
    ids=lambda tag: tag.source,
)
def test_each_form(tag):
    assert find_tags(f"Before\\.\r\n  {tag.source}\r\nAfter.") == [tag]


@pytest.mark.parametrize(
    "text",
    ["!!!", "Stop !roll 1d6", "/r/rpg", "/me waves", "[rolling]", "[[]]"],
)
def test_not_tags(text):
    assert find_tags(text) == []


def test_order_and_switching_forms_off():
    text = "[roll]1d4 then [dice]1d6[/dice]\n!act I lunge [[1d8]][[1d10]]\n/r 1d12"
    commands = ["roll 1d4 then", "roll 1d6", "act I lunge", "1d8", "1d10", "roll 1d12"]
    assert [tag.command for tag in find_tags(text)] == commands
    assert [tag.command for tag in find_tags(text, ["[[", "!"])] == commands[2:5]
    assert find_tags(text, []) == []


@needs_shared
def test_tags_from_real_forums():
    objects = []
    for path in SHARED.glob("forums/*/expected.json"):
        json.loads(path.read_text(), object_hook=objects.append)
    lists = [each["live_tags"] for each in objects if isinstance(each.get("live_tags"), list)]
    typed = [tag for tags in lists for tag in tags if "[b]" not in tag]
    assert typed
    assert [tag.source for tag in find_tags("\n".join(typed))] == typed


@pytest.mark.parametrize(
    "text", ["Épée ⚔️", "Hide & Seek (2/3)!", "می\u200cخواهم", "👩\u200d🚀", "“Run” — 猫"]
)
def test_ordinary_text_is_not_defused(text):
    assert defuse(text) == text


def test_cleaning_leaves_prose_readable():
    assert clean(" I wait — ½ a day…\xa0\\*C:\\tmp\\* ") == "I wait — ½ a day… *C:\\tmp*"
