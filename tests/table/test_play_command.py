"""`pbp play`, and script files as people save them."""

import json
from pathlib import Path

import pytest

from pbp.errors import Failure, Mistake
from pbp.script.playing import play_script
from pbp.systems import load_system
from tests.support import pbp

SCRIPT = """gms = ["gm"]

[[post]]
by = "alice"
text = "!join Zoë hp=10/10\\n!roll 2d6"
faces = [3, 4]
expect = { total = 7, "Zoë".hp = 10 }

[[post]]
by = "alice"
text = "!sheet"
private = true
"""


def saved(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "game.toml"
    path.write_bytes(text.encode(encoding))
    return path


def test_it_prints_the_game(tmp_path):
    done = pbp("play", saved(tmp_path, SCRIPT))
    assert done.returncode == 0
    assert "#2  Zoë · 2d6 → (3, 4) = 7" in done.stdout and "(to alice) == Zoë ==" in done.stdout
    assert done.stdout.endswith("Steps played: 2. Checks passed: 2.\n")


def test_json_is_one_object_a_step_even_when_a_fact_fails(tmp_path):
    done = pbp("play", saved(tmp_path, SCRIPT + "expect = { ok = false }"), "--json")
    first, second = map(json.loads, done.stdout.splitlines())
    assert first["public"][1] == "Zoë · 2d6 → (3, 4) = 7"
    assert first["facts"].items() >= {"ok": True, "total": 7, "Zoë.hp": 10, "turn.waiting": []}.items()
    assert (second["public"], second["private"][0]["to"]) == ([], "alice")
    assert done.returncode == 1
    assert done.stderr.endswith("step 2 (line 9): expected ok = false, but it is true.\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_files_from_other_editors(tmp_path, encoding, ending):
    first, _ = play_script(saved(tmp_path, SCRIPT.replace("\n", ending), encoding))
    assert first.facts["Zoë.hp"] == 10


@pytest.mark.parametrize(
    ("old", "new", "error", "message"),
    [
        ("[3, 4]", "[3]", Mistake, "step 1 (line 3): too few faces"),
        ("[3, 4]", "[3, 4, 5]", Mistake, "too many faces"),
        ("[3, 4]", "[3, 7]", Mistake, "a d6 cannot show 7"),
        ("[3, 4]", '"3, 4"', Mistake, "faces must be a list of whole numbers"),
        ("faces", "face", Mistake, "Did you mean faces?"),
        ("gms = ", "gms =\xa0", Mistake, "no-break spaces"),
        ("gms = ", "```toml\ngms = ", Mistake, "Remove the lines of"),
        ('["gm"]', "[“gm”]", Mistake, "curly quotes"),
        ('gms = ["gm"]', 'system = "freefrom"', Mistake, "Did you mean freeform?"),
        ('gms = ["gm"]', 'options.deadlin = "1h"', Mistake, "Did you mean deadline?"),
        ("private = true", 'after = "2"', Mistake, "with its unit"),
        ('text = "!sheet"', "", Mistake, "needs both by and text"),
        (SCRIPT, "", Mistake, "has no steps"),
        ("total = 7", "total = 8", Failure, "expected total = 8, but it is 7"),
        ("total = 7", "ok = 1", Failure, "expected ok = 1, but it is true"),
        (".hp", ".hq", Failure, "Did you mean Zoë.hp?"),
        ("private = true", 'says = "Wolf"', Failure, 'does not say "Wolf"'),
        ("private = true", 'says_not = ["hp"]', Failure, 'the reply says "hp"'),
        ("private = true", 'whispers = ["hp"]', Failure, 'no private message says "hp"'),
    ],
)
def test_mistakes_are_named(tmp_path, old, new, error, message):
    with pytest.raises(Failure) as raised:
        list(play_script(saved(tmp_path, SCRIPT.replace(old, new))))
    assert type(raised.value) is error and message in str(raised.value)


def test_files_that_cannot_be_read(tmp_path):
    with pytest.raises(Mistake, match="line 5: this is not UTF-8"):
        list(play_script(saved(tmp_path, SCRIPT, "cp1252")))
    with pytest.raises(Mistake, match="No such file"):
        list(play_script(tmp_path / "absent.toml"))


def test_systems_are_found_by_name_in_any_case():
    assert load_system("Freeform", Path()).name == "freeform"
