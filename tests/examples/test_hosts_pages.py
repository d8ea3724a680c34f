"""The examples on the pages for hosts and programmers, and in `--help`, do what they show."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

import pytest
import typer

from pbp import __version__
from pbp.cli import COMMANDS, function_of
from pbp_engine import kit
from tests.bot.world import World
from tests.examples.console import check_console
from tests.table.support import Tabletop
from tests.test_manual import blocks, page

SAVED_PAGE = """<html><body id="phpbb"><h2 class="topic-title">The Sunken Keep</h2>
<div id="p101" class="post"><p class="author">
<a class="username" href="memberlist.php?mode=viewprofile&u=7">Alice</a>
<time datetime="2027-03-01T12:00:00+00:00"></time></p>
<div class="content">Ash wades into the river.<br>!roll 2d6+1</div></div></body></html>"""


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """The game that the pages show."""
    world = World(tmp_path_factory.mktemp("keep"))
    (world.folder / "pbp.key").write_text("02" * 32)
    (world.folder / "page.html").write_text(SAVED_PAGE)
    for author, text in (("Morgan", "Welcome."), ("Alice", "!join Ash"), ("Alice", "!roll 2d6+1")):
        world.run()
        world.post(author, text)
    world.run()
    return world


@pytest.mark.parametrize("name", ["hosting", "profiles", "verify"])
def test_commands_print_what_the_page_shows(run, world, monkeypatch, name):
    monkeypatch.chdir(world.folder)
    check_console(run, page(f"docs/{name}.md"))


def test_a_mistake_in_the_config_is_told_as_shown(run):
    text = page("docs/config.md")
    Path("config.toml").write_text(blocks(text, "toml")[0].replace("\n", '\npol = "60s"\n', 1))
    done = run("check")
    assert (done.code, [done.err]) == (2, blocks(text, "text"))


def test_the_version(run):
    assert run("--version").out == f"pbp {__version__}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example_that_the_command_takes(run, name):
    example = " ".join(re.search(r"(?s)Example: (.*?)\n\n", run(name, "--help").out)[1].split())
    app = typer.Typer(add_completion=False)
    app.command()(function_of(name))
    program, command, *arguments = shlex.split(example.partition(" > ")[0])
    assert (program, command) == ("pbp", name)
    typer.main.get_command(app).make_context(name, arguments)


def test_the_reply_and_its_receipt(world):
    said, link = world.board.posts("keep")[-1].text.split("\n\n")
    assert f"> {said}\n>\n> <sub>{link.partition('(')[0]}(" in page("docs/proofs.md")
    receipt, text = world.receipts()[-1], page("docs/proof-format.md")
    assert blocks(text, "text")[0].replace("HEAD", receipt.marker.head).splitlines() == receipt.lines
    names = {}
    exec(blocks(text, "python")[0], names)
    assert names["proof"].hex() == receipt.proofs[0].proof


def test_the_program_of_the_first_release():
    exec(blocks(page("docs/compatibility.md"), "python")[0], {})


def test_the_example_system_answers_as_shown():
    text, names = page("docs/writing-systems.md"), {}
    exec(blocks(text, "python")[0], names)
    table = Tabletop(names["Skirmish"]())
    table.say("alice", "!join Ash nerve=1")
    reply = table.say("alice", "!dare", 3, 3)
    assert f"> {reply.text}\n" in text
    assert reply["outcome"] == "success"


def test_the_pieces_of_a_system_play():
    names = {name: getattr(kit, name) for name in kit.__all__} | {"dataclass": dataclass}
    pieces = blocks(page("docs/writing-systems.md"), "python")[1:]

    @kit.verb("piece N")
    def piece(scene, args):
        cast = {"hero": scene.me, "friend": scene.table.named("Birch"), "foe": scene.table.named("Wolf")}
        names.update(cast, scene=scene, args=args)
        exec(pieces[args.number() - 1], names)

    def game(**members):
        members |= {"name": "pieces", "title": "Pieces", "verbs": [piece]}
        members["options"] = [kit.Option("target", 7)]
        table = Tabletop(type("Pieces", (kit.System, kit.Voting), members)())
        table.say("alice", "!join Ash luck=1/1 glory=0")
        table.say("bob", "!join Birch")
        table.say("gm", "!npc Wolf\n!tale start The wall")
        return table

    table = game()
    replies = [table.say("alice", f"!piece {number}") for number in range(1, len(pieces) + 1)]
    assert [reply.text for reply in replies if not reply["ok"]] == []
    assert (replies[-1]["Ash.glory"], replies[-1]["Ash.luck"]) == (1, 0)
    assert any("· Bless +1d4" in reply.text for reply in replies)
    table = game(reads_posts=True, post_read=names["post_read"], starts_with=names["starts_with"])
    assert "agrees" in table.say("alice", "**Aye**").text
    assert table.say("gm", "!tick Heat")["ok"]
