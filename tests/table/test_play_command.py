"""`pbp play`, and script files as people save them."""

import json
import unicodedata
from pathlib import Path

import pytest

from pbp.errors import OperationError, UsageError
from pbp.games.systems import load_system
from pbp.script.playing import play_script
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
        ("[3, 4]", "[3]", UsageError, "step 1 (line 3): too few faces"),
        ("[3, 4]", "[3, 4, 5]", UsageError, "too many faces"),
        ("[3, 4]", "[3, 7]", UsageError, "a d6 cannot show 7"),
        ("[3, 4]", '"3, 4"', UsageError, "line 6: faces must be a list"),
        ("faces", "face", UsageError, "Did you mean faces?"),
        ("[3, 4]", "[3, true]", UsageError, "line 6: faces must be a whole number"),
        ("private = true", "private = 1", UsageError, "line 12: private must be true or false"),
        ('["gm"]', "[“gm”]", UsageError, "not curly ones"),
        ('gms = ["gm"]', 'system = "freefrom"', UsageError, "Did you mean freeform?"),
        ('gms = ["gm"]', 'options.deadlin = "1h"', UsageError, "Did you mean deadline?"),
        ("private = true", 'after = "2"', UsageError, "with its unit"),
        ('text = "!sheet"', "", UsageError, "needs both by and text"),
        (SCRIPT, "", UsageError, "has no steps"),
        ("total = 7", "total = 8", OperationError, "expected total = 8, but it is 7"),
        ("total = 7", "ok = 1", OperationError, "expected ok = 1, but it is true"),
        (".hp", ".hq", OperationError, "Did you mean Zoë.hp?"),
        ("private = true", 'says = "Wolf"', OperationError, 'does not say "Wolf"'),
        ("private = true", 'says_not = ["hp"]', OperationError, 'the reply says "hp"'),
        ("private = true", 'whispers = ["hp"]', OperationError, 'no private message says "hp"'),
    ],
)
def test_mistakes_are_named(tmp_path, old, new, error, message):
    with pytest.raises(OperationError) as raised:
        list(play_script(saved(tmp_path, SCRIPT.replace(old, new))))
    assert type(raised.value) is error and message in str(raised.value)


def test_a_pasted_script_loses_its_fences_but_a_post_keeps_its_own(tmp_path):
    post = "```\n!roll\xa01d6\n```"
    [played] = play_script(saved(tmp_path, f'```toml\n[[post]]\nby\xa0= "a"\ntext = """{post}\n"""\n```'))
    assert (played.step.text, played.public) == (f"{post}\n", [])


def test_files_that_cannot_be_read(tmp_path):
    with pytest.raises(UsageError, match="line 5: this is not UTF-8"):
        list(play_script(saved(tmp_path, SCRIPT, "cp1252")))
    with pytest.raises(UsageError, match="No such file"):
        list(play_script(tmp_path / "absent.toml"))


def test_systems_are_found_by_name_in_any_case():
    assert load_system("Freeform", Path()).name == "freeform"


@pytest.mark.parametrize(
    "line", ["faces = " + "[" * 5000 + "]" * 5000, "expect." + "a." * 2000 + "a = 1"], ids=["lists", "tables"]
)
def test_thousands_of_nested_brackets_are_refused(tmp_path, line):
    with pytest.raises(UsageError, match=r"line 4: .* nested 20 deep"):
        list(play_script(saved(tmp_path, f'[[post]]\nby = "a"\ntext = "x"\n{line}\n')))


def test_a_letter_and_its_accent_may_be_saved_apart(tmp_path):
    file = tmp_path / "script.toml"
    step = '[[post]]\nby = "a"\ntext = "!join Zoë pal=Noël"\nexpect = { "Zoë".pal = "Noël" }\nsays = "Zoë"\n'
    file.write_text(unicodedata.normalize("NFD", step + 'says_not = "Zoë"'), "utf-8")
    with pytest.raises(OperationError, match='the reply says "Zoë"'):
        list(play_script(file))
