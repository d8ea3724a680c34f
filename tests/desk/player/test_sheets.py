"""A player makes or changes a character, by a form or from a file."""

import json
import re
from pathlib import Path

import pytest

from pbp.demo.sample_game import SAMPLES
from pbp.desk.player.sheets import Filling
from pbp.games.systems import load_system
from pbp.script.memory import MemoryGame
from pbp_engine.game import rules_for
from tests.desk.player.support import (
    playing,
    say,
    submit,
    words,
)
from tests.desk.support import page_of, signed_in_as
from tests.systems.dnd5e.samples import beyond
from tests.verify.support import honest


def test_a_sheet_is_filled_in_previewed_played_and_changed(tmp_path):
    with playing(tmp_path, "Alice: Hello.", "Bob: Hello.", system="dnd5e") as world:
        alice, bob = signed_in_as(world, "Alice"), signed_in_as(world, "Bob")
        values = {
            "class": "wizard",
            "int": "16",
            "skills": ["arcana", "history"],
            "spells": "fire bolt, shield",
        }
        typed = {"called": "Old Wren", **{f"value.{key}": value for key, value in values.items()}}
        refused = page_of(alice.press("/play-sheet/keep", "Preview", **typed, **{"value.level": "99"}))
        assert "from 1 to 20" in words(refused) and not refused.xpath("//button[@name = 'play']")
        for client in (alice, bob):
            page = page_of(client.press("/play-sheet/keep", "Preview", **typed))
            assert "Arcana +5" in words(page.get_element_by_id("preview"))
            submit(client, page, "Send it to the game")
        [reply] = world.run()
        assert "joins, played by Alice" in reply and "Bob" not in reply
        assert "Not played" in words(bob.page("/play/keep"))

        say(world, "Morgan: !tale start Ford")
        page = page_of(
            alice.press(
                "/play-sheet/keep?character=Old Wren",
                "Preview",
                **{"value.ac": "13", "value.skills": ["arcana", "history"]},
            )
        )
        submit(alice, page, "Send it to the game")
        assert re.search("proposes .*set .Old Wren. ac=13”", world.run()[0])
        assert honest(world).faults == []


def test_a_file_or_a_stat_block_is_imported_as_the_players_own(tmp_path):
    block = "Bog Imp\nSmall fey\nArmor Class 12\nHit Points 7\nSTR DEX CON INT WIS CHA\n8 14 10 10 8 8"
    with playing(tmp_path, "Alice: Hello.", system="dnd5e") as world:
        alice = signed_in_as(world, "Alice")
        file = {"file": ("wren.json", json.dumps(beyond(name="Wren", notes="x" * 600_000)))}
        for typed, shown in (({"files": file}, "Ranger 5"), ({"pasted": block}, "Bog Imp")):
            page = page_of(submit(alice, alice.page("/play-sheet/keep"), "Read it", **typed))
            assert shown in words(page.find_class("sheet")[0])
            submit(alice, page, "Send it to the game")
            assert "played by Alice" in world.run()[0]
        assert "not a D&amp;D Beyond" in submit(alice, page, "Read it", pasted="{}").text


@pytest.mark.parametrize("name", SAMPLES)
def test_each_systems_form_makes_a_character_from_its_own_examples(name):
    for form in load_system(name, Path()).sheet_forms():
        table = MemoryGame(rules_for(load_system(name, Path()), {}), ["Morgan"])
        given = {blank.key: [blank.example or next(iter(blank.choices), "")] for blank in form.blanks}
        command = Filling(0, form, None).command("Old Wren", given, form.others)
        assert all(event.ok for event in table.post("Alice", f"!{command}")), command
        assert [each.sheet.name for each in table.game.own_view(table.seat("Alice")).characters] == [
            "Old Wren"
        ]
