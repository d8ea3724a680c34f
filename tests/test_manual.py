"""The manual says what the product does. Each system's worked example is replayed in tests/systems."""

import re
import tomllib
from importlib import import_module

import pytest
import typer

from pbp.cli import COMMANDS
from pbp_engine import dice
from pbp_engine.game import live_tags
from tests.support import ROOT, pbp
from tests.table.support import Tabletop

PAGES = {path: path.read_text("utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")))}
each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)


def page(name):
    return PAGES[ROOT / name]


def blocks(text, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)


def plain(markdown):
    return re.sub(r"\*+|<br>", "", markdown).replace("~~", "~")


def anchors(text):
    return {
        re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
        for title in re.findall(r"(?m)^#+ (.*)", text)
    }


def flags_of(command):
    app = typer.Typer(add_completion=False)
    app.command()(getattr(import_module(f"pbp.cli.{command}"), command))
    return {flag for parameter in typer.main.get_command(app).params for flag in parameter.opts}


@each_page
def test_links_lead_somewhere(path):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", PAGES[path])
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = (path.parent / file).resolve() if file else path
        assert target.exists(), file
        assert not anchor or anchor in anchors(PAGES[target]), f"{file}#{anchor}"


def test_the_readme_links_every_page():
    assert [
        path.name for path in PAGES if f"({path.relative_to(ROOT).as_posix()}" not in page("README.md")
    ] == ["README.md"]


def test_every_command_is_shown_and_only_with_flags_that_it_has():
    manual = "\n".join(PAGES.values())
    calls = re.findall(
        r"(?m)(?:`|^    |^)pbp ([a-z]+)((?: [^`#\n]*)?)(?=`|#|$)",
        "\n".join(re.findall(r"(?m)`pbp [^`]*`|^    pbp .*", manual) + blocks(manual, "sh")),
    )
    assert {command for command, _ in calls} == set(COMMANDS)
    for command, rest in calls:
        assert set(re.findall(r"--[a-z-]+", rest)) <= flags_of(command) | {"--help"}, (command, rest)


@each_page
def test_toml_examples_parse(path):
    assert all(map(tomllib.loads, blocks(PAGES[path], "toml")))


def test_the_readmes_post_gets_the_readmes_reply():
    table = Tabletop()
    table.say("alice", "!join Ash str=3 rage=2/2")
    post = re.search(r"> (Ash wades.*)", page("README.md"))[1].replace("`", "")
    assert table.say("alice", post, 9, 14).text.splitlines() == re.findall(
        r"> #\d (.*)", plain(page("README.md"))
    )


def test_the_players_first_post_gets_its_reply():
    table, guide = Tabletop(), page("docs/players.md")
    table.say("alice", "!join Ash")
    table.say("gm", "!tale start The ford")
    shown = re.findall(r"(?m)^> (.+)", plain(guide))
    assert table.say("alice", blocks(guide, "")[0], 11).text.splitlines()[: len(shown)] == shown


def test_what_the_guide_tells_players_to_type_is_accepted():
    commands = re.findall(r"`(![a-z][^`…]*)`", page("docs/players.md"))
    assert len(commands) > 20
    before = {"!retract": "!act wait", "!back": "!away 2d"}
    for command in commands:
        table = Tabletop()
        table.say("bob", "!join Birch gold=0/99")
        if not command.startswith("!join"):
            table.say("alice", "!join Ash str=3 rage=2/2 gold=9/99")
        if not command.startswith("!set"):
            table.say(
                "gm", "!tale start The ford\n!ask Birch 1d20" + "\n!ask Ash 1d20" * (command == "!roll")
            )
        table.say("alice", before.get(command, ""))
        assert live_tags(command)
        assert (reply := table.say("alice", command))["ok"], reply.text


def test_the_notation_in_the_dice_page_is_read():
    notation = page("docs/dice.md").partition("## Notation")[2].partition("### After")[0]
    examples = [text for text in re.findall(r"`([^`]+)`", notation) if dice.looks_like_dice(text)]
    assert len(examples) > 10
    for example in examples:
        assert dice.parse(example, values={"str": 3, "level": 2})


def test_the_example_script_passes(tmp_path):
    (tmp_path / "game.toml").write_text(blocks(page("docs/scripts.md"), "toml")[0], encoding="utf-8")
    assert pbp("play", tmp_path / "game.toml").returncode == 0


def test_the_example_system_plays():
    module = {}
    exec(blocks(page("docs/writing-systems.md"), "python")[0], module)
    table = Tabletop(module["Skirmish"]())
    table.say("alice", "!join Ash nerve=1")
    table.say("gm", "!tale start The wall")
    assert table.say("alice", "!dare", 3, 3)["outcome"] == "success"
