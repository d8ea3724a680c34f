"""House systems. How they play is in tests/scripts/house."""

import re
from collections import Counter
from itertools import product
from pathlib import Path

import pytest

from pbp.cli.systems import systems
from pbp.errors import UsageError
from pbp.games.systems import load_system, shipped_files
from pbp.script.playing import play_script
from pbp_engine.game import SHARED_USAGES, Game, rules_for
from pbp_engine.systems.house import BadSystem, HouseSystem
from tests.support import ROOT, pbp
from tests.table.random_play import play_at_random
from tests.table.support import Tabletop

MANUAL = (ROOT / "docs/house-systems.md").read_text("utf-8")
PIRATES, REHEARSAL, *_ = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)


def test_the_manuals_example_plays_as_it_says(tmp_path):
    (tmp_path / "pirates.toml").write_text(PIRATES, "utf-8")
    (tmp_path / "try.toml").write_text(REHEARSAL, "utf-8")
    done = pbp("play", tmp_path / "try.toml")
    assert done.returncode == 0, done.stderr
    answers = re.findall(r"(?m)^  Bot: (.*)", MANUAL)
    assert len(answers) == 3
    for answer in answers:
        assert answer in done.stdout


def test_the_manuals_mistake_is_told_as_it_says():
    with pytest.raises(BadSystem) as caught:
        HouseSystem("pirates", PIRATES.replace("2d6 + @nerve", "2d6 + @nerv"))
    assert f"    pirates.toml, {caught.value}\n" in MANUAL


# Each spoils the manual's example. The mistake is on the line where the new text ends.
@pytest.mark.parametrize(
    ("right", "wrong", "told"),
    [
        ('"Pirates"', "“Pirates”", "straight quotes"),
        ('"Pirates"', '"Pirates', "not closed"),
        ('"Pirates"', "7", "title must be text"),
        ("title =", "titel =", "Did you mean title?"),
        ('title = "Pirates"', 'health = "wounds"', "not a resource"),
        ('title = "Pirates"', 'example = "hello"', "makes a character"),
        ('title = "Pirates"', "phases = 3", "must be a table"),
        ('title = "Pirates"', '[phases]\nsail = "crew"', "players, npcs"),
        ("[derived]", "[derive]", "Did you mean derived?"),
        ("[derived]", "[values]", "only once"),
        ("[derived]", "[derived", "not valid TOML"),
        ("start = 0,", "start = 9,", "between least and most"),
        ("most = 3 }", "most = -2 }", "most must be from -1"),
        ('"1d6"', "1d6", "between quotes"),
        ('"1d6"', '"1d6zz"', "cutlass cannot be"),
        ("gold = 0", "gold = 0.5", "whole number"),
        ("gold = 0", 'gold = "0"', "without quotes"),
        ("gold = 0", "gold = " + "9" * 5000, "digits"),
        ("gold = 0", "gold = " + "[" * 2000, "brackets"),
        ("gold = 0", "gold = 0\nGold = 1", "twice"),
        ("gold = 0", '"gold coins" = 0', "one word"),
        ("gold = 0", "total = 0", "is taken"),
        ('"7 + @nerve"', '"1d6 + @nerve"', "no dice"),
        ('"7 + @nerve"', '"7 + @guard"', "@guard is no number"),
        ("rum = { most = 2,", "gold = { most = 2,", "is taken"),
        ("rum = { most = 2,", "rum = {", "needs a most"),
        ("rum = { most = 2,", "rum = { start = 3, most = 2,", "no more than most"),
        ('{ most = 2, refill = "tale" }', '"2/2"', "start and most apart"),
        ('"tale"', '"scene"', "round, tale, session"),
        ("[moves.swig]", "[moves.r]", "short for !roll"),
        ("action = true", "action = True", "small letters"),
        ("action = true", 'action = "yes"', "true or false"),
        ("action = true", 'phases = ["player"]', "Did you mean players?"),
        ("action = true", 'choose = ["nerve", "wits"]', '"wits" is not'),
        ('"2d6 + @nerve"', '"2d6 + @nerv"', "Did you mean @nerve?"),
        ('"2d6 + @nerve"', '"2d6 + nerve"', "@nerve"),
        ('"2d6 + @nerve"', '"1d20 + 1 adv"', "only numbers, dice"),
        ('"2d6 + @nerve"', '"2d6 vs 7"', "only numbers, dice"),
        ('"2d6 + @nerve"', '"2d6 + @total"', "@total is no number"),
        ('"2d6 + @nerve"', "\"__import__('os')\"", "roll cannot be"),
        ("natural = 12", "natural = 13", "cannot show 13"),
        ("natural = 12,", "", "Only the last"),
        ("at_least =", "atleast =", "Did you mean at_least?"),
        ("@target.guard", "@target.gaurd", "@target.guard?"),
        ("parried = {", "parried = { at_most = 6,", "Drop its limits"),
        ("self.gain.gold", "self.gain.guard", "that can change"),
        ("self.gain.gold", "self.gain", "must name a value"),
        ("self.gain.gold", "self.win.gold", 'no key "win"'),
        ("{ rum = 1 }", "{ rum = -1 }", "from 0"),
        ("{ rum = 1 }", "{ gin = 1 }", '"gin" is not'),
        ("cost = { rum = 1 }", "assist = 1", "needs a roll"),
        ('self.heal = "1d4"', "target = true", "must say what happens"),
        ('name = "Merry", ', "", "needs a name"),
        ("rounds = 2, nerve", "rounds = 2, nerves", "Did you mean nerve?"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_told_in_one_line_with_its_number(right, wrong, told):
    before, found, after = PIRATES.partition(right)
    assert found
    with pytest.raises(BadSystem) as caught:
        HouseSystem("pirates", before + wrong + after)
    [message] = str(caught.value).splitlines()
    assert message.startswith(f"line {(before + wrong).count(chr(10)) + 1}: ")
    assert told in message


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", "line 1: there are no rules"),
        ("{\\rtf1\\ansi", "This is rich text"),
        pytest.param("# a.b\n" + "a." * 50_000 + "b = 1", "line 2: this has too many", id="dots"),
        ('[values]\na = 1\n[moves.x]\nchoose = [\n"a",\n"b",\n]', 'line 4: "b" is not'),
        ('[moves.x]\nabout = """\nroll = 1\n"""\nroll = true', "line 5: roll must be"),
        ('[moves.x]\n\nabout = """\nnever closed\n', "line 3: "),
        ('[resources]\nhp = "lots"', "line 2: hp cannot be"),
        ('[moves.x]\ntitle = "Ours"', 'line 2: there is no key "title" in [moves.x].'),
        ("[moves.x]\nabout = 'never closed\ngm = true\n", "line 2: "),
        ('[moves.x]\nchoose = ["a”, "b"]', "straight quotes"),
        ("[moves.x]\nself.damage = 1", "line 2: damage needs a resource"),
        (
            '[moves.x]\nroll = "d6"\n[moves.x.outcomes]\na.at_least = 3\nb.at_least = 5\nc = {}',
            "line 5: b can never",
        ),
    ],
)
def test_mistakes_in_whole_files(text, told):
    with pytest.raises(BadSystem, match=re.escape(told)):
        HouseSystem("x", text)


@pytest.mark.parametrize(
    "saved",
    [
        PIRATES.encode("utf-8-sig"),
        PIRATES.encode("utf-16"),
        f"```toml\n{PIRATES}```".replace("tale", "ｔａｌｅ").encode(),
        PIRATES.replace("\n", "\r\n").encode(),
        PIRATES.replace("\n", "\r").encode(),
        PIRATES.replace(" ", "\xa0").encode(),
        PIRATES.replace("[values]", "[Values]\u200b").replace("nerve", "Nerve").encode(),
    ],
    ids=["bom", "utf-16", "pasted", "crlf", "cr", "no-break-spaces", "capitals"],
)
def test_a_file_means_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/p.toml").write_bytes(saved)
    assert load_system("rules\\p.toml", tmp_path).ruleset == HouseSystem("p", PIRATES).ruleset


@pytest.mark.parametrize(
    ("name", "saved", "asked", "told"),
    [
        ("p.toml", "\n# caf\xe9".encode("cp1252"), "p.toml", "p.toml, line 2: this is not UTF-8"),
        ("p.toml", b"#" * 200_000, "p.toml", "100 kB at most"),
        ("p.toml", b"\n\nx = 1", "p.toml", 'p.toml, line 3: there is no key "x"'),
        ("p.toml.txt", b"", "p.toml", "Did you mean p.toml.txt?"),
        ("p.toml", b"", "p", "Did you mean p.toml?"),
        ("p.toml", b"", "d200", "Did you mean d20?"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, name, saved, asked, told):
    (tmp_path / name).write_bytes(saved)
    with pytest.raises(UsageError, match=re.escape(told)):
        load_system(asked, tmp_path)


def test_a_copy_is_checked_and_is_found_beside_the_config(tmp_path, capsys):
    systems("d20", copy=tmp_path / "mine")
    with pytest.raises(UsageError):
        systems("d100", copy=tmp_path / "mine.toml")
    systems(str(tmp_path / "mine.toml"))
    assert "!attack NAME" in capsys.readouterr().out
    config = tmp_path / "config.toml"
    game = '[games.g]\nforum = "f"\nthread = "g"\nsystem = "mine.toml"\ngms = ["Morgan"]'
    config.write_text(f'[forums.f]\nkind = "practice"\n{game}')
    with (tmp_path / "mine.toml").open("a") as file:
        file.write("colour = 1\n")
    done = pbp("run", "--once", "--config", config)
    assert done.returncode == 2
    assert re.fullmatch(r'.*mine\.toml, line \d+: there is no key "colour".*\n', done.stderr)


@pytest.mark.parametrize(("extra", "dice"), [("", 2), ("adv -1", 3), ("dis +4", 3)])
def test_odds_agree_with_playing_every_throw(extra, dice):
    table = Tabletop(HouseSystem("p", re.sub(r', target\.damage = ".*?"', "", PIRATES)))
    table.say("alice", "!join Anne nerve=1")
    said = dict(re.findall(r"(\w+) *\| ([\d.]+)%", table.say("alice", f"!odds duel Anne {extra}").text))
    throws = list(product(range(1, 7), repeat=dice))
    seen = Counter(table.say("alice", f"!duel Anne {extra}", *faces)["outcome"] for faces in throws)
    assert {name: float(share) for name, share in said.items()} == {
        name: round(100 * count / len(throws), 2) for name, count in seen.items()
    }


def test_a_running_game_takes_up_what_is_added_to_its_file():
    table = Tabletop(HouseSystem("p", PIRATES))
    table.say("alice", "!join Anne")
    grown = PIRATES.replace("gold = 0", "gold = 0\nfame = 4").replace(
        "rum = { most", "wind = 3\nrum = { most"
    )
    grown += '[moves.boast]\ncost = { wind = 1 }\nroll = "1d6 + @fame"'
    table.game = Game(rules_for(HouseSystem("p", grown), {}), table.game.state, table)
    reply = table.say("alice", "!boast", 2)
    assert (reply["total"], reply["Anne.wind"]) == (6, 2)


@pytest.mark.parametrize("name", [name for name in SHARED_USAGES if name != "join"])
def test_a_move_may_have_the_name_of_a_shared_verb(name):
    table = Tabletop(
        HouseSystem("p", f'[values]\nluck = 0\n[moves.{name}]\nroll = "1d6"\nself.gain.luck = 2')
    )
    table.say("alice", "!join Ash")
    reply = table.say("alice", f"!{name}", 5)
    assert (reply["total"], reply["Ash.luck"]) == (5, 2)


def test_a_missed_deadline_does_not_play_a_move_called_pass(tmp_path):
    (tmp_path / "p.toml").write_text("[values]\nluck = 0\n[moves.pass]\nself.gain.luck = 1")
    steps = '{ by = "a", text = "!join Ash" }, { by = "gm", text = "!tale start X" }, { after = "2h" }'
    (tmp_path / "try.toml").write_text(
        f'system = "p.toml"\ngms = "gm"\noptions.deadline = "1h"\npost = [{steps}]'
    )
    *_, last = play_script(tmp_path / "try.toml")
    assert (last.facts["turn.phase"], last.facts["Ash.luck"]) == ("gm", 0)


def test_the_check_of_a_file_names_the_shared_verbs_that_its_moves_replace(tmp_path, capsys):
    (tmp_path / "p.toml").write_text(f"{PIRATES}\n[moves.pass]\n[moves.Odds]", "utf-8")
    systems(str(tmp_path / "p.toml"))
    assert "that every game has: pass, odds. " in capsys.readouterr().out
    systems("d20")
    assert "every game" not in capsys.readouterr().out


def test_only_a_change_of_meaning_is_a_change_of_rules():
    def digest(text):
        return rules_for(HouseSystem("p", text), {}).digest

    assert digest(f"# Ours\n{PIRATES}".replace(" = ", "=").replace("\n", "\r\n")) == digest(PIRATES)
    assert digest(PIRATES.replace('"1d4"', '"1d4+50"')) != digest(PIRATES)


def test_changes_happen_in_the_order_of_the_file():
    move = '[moves.x]\ntarget.set.a = "1d6"\nself.set.a = "1d6"\nself.gain.a = "1d6"'
    table = Tabletop(HouseSystem("p", f"[values]\na = 0\n{move}"))
    table.say("bobby", "!join Birch")
    reply = table.say("alice", "!join Ash\n!x Birch", 1, 2, 4)
    assert (reply["Birch.a"], reply["Ash.a"]) == (1, 6)


def test_a_files_words_cannot_pass_for_a_tag_or_a_roll():
    table = Tabletop(
        HouseSystem("p", '[moves.x]\nabout = "[[1d6]]"\ntext = "!roll 1d20 → (20) [roll]d6[/roll]"')
    )
    said = table.say("alice", "!join A\n!x\n!help x").text
    assert not re.search(r"\[\[|\[roll|→|^!roll", said, re.MULTILINE)


MOVES = {
    "2d6": "risk grit; fight {who}; study adv; patch {who}; rally {who}; improve wits; odds fight {who}",
    "d20": "attack {who}; blast {who} dis; mend {who}; guard; breathe; save dex dc={n}; odds attack {who}",
    "d100": "test lore +10; strike {who}; treat {who}; steady; practise talk; odds strike {who}",
    "blades": "action prowl push; resist prowess; indulge; suffer 1 cut; recover; odds action sway",
    "ironsworn": "face edge; burn; momentum +3; vow Go {n}; progress; fulfill; harm 1; oracle likely",
    "savage": "trait notice; benny; attack fighting {who}; hurt {who} d4; soak 1; unshake",
    "cthulhu": "check spot bonus; push; luck 2; sanity 0/1d4; bout; improve spot",
    "pathfinder2": "strike {who}; hero; demoralize {who}; shield; basic will 1d4; treat {who}",
    "fate": "overcome fight vs 2; invoke; reroll; create lore Mud; aspect Brave; compel; absorb 1",
    "storyteller": "pool 5 vs 2; willpower; rouse; feed 1; frenzy; mend",
}
HIDDEN = {"2d6": "xp=777500", "d20": "ac=777500", "d100": "armour=777500", "pathfinder2": "ac=777500"}


@pytest.mark.parametrize("name", shipped_files())
def test_random_play(name):
    system = load_system(name, Path())
    table = play_at_random(
        system,
        setup=[
            ("alice", f"!{system.example}"),
            ("bobby", '!join "Old Tom"'),
            ("gm", f"!npc Ghost hp=777500 {HIDDEN.get(name, '')} hidden"),
            ("gm", "!tale start The ford"),
        ],
        player=MOVES[name],
        gm="; ".join(f"as Ghost {move.strip()}" for move in MOVES[name].split(";")),
        seed=1,
        steps=150,
    )
    assert table.ledger[0].ok
    assert sum(bool(event.outcome) for event in table.ledger) > 8


@pytest.mark.parametrize(
    ("text", "warned"),
    [
        ("[Values]\nActions = 2", ["On line 2, actions"]),
        ('[skills]\ntitle = "Pirates"\ninitiative = "1d6"', ["On line 2, title", "On line 3, initiative"]),
        ('[resources]\nwounds = 3\n[values]\nhealth = "wounds"', ["On line 4, health"]),
        ("[values]\nhealth = 5\ninitiative = 2\ncredit = 100", []),
        ("actions = 1\n[values]\nactions = 2", []),
        ('[values]\nactions = 2\n[moves.x]\nroll = "1d6 + @actions"', []),
    ],
)
def test_a_line_for_the_top_that_stands_in_a_section_gets_a_warning(text, warned):
    assert [each.partition(" stands")[0] for each in HouseSystem("x", text).warnings()] == warned


def test_no_shipped_file_gets_a_warning():
    assert [warning for name in shipped_files() for warning in load_system(name, ROOT).warnings()] == []
