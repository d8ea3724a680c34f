"""The manual says what the product does. Its examples are replayed in tests/examples and tests/systems."""

import re
import tomllib
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from operator import attrgetter

import pytest
import typer

from pbp.cli import COMMANDS, function_of
from pbp.config.settings import load_config
from pbp.games.assembly import assemble
from pbp.script.playing import play_script
from pbp_engine.game import live_tags
from tests.support import ROOT
from tests.table.support import Tabletop

PAGES = {
    path: path.read_text("utf-8")
    for path in (ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md")))
}


def page(name):
    return PAGES[ROOT / name]


def blocks(text, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)


def anchors(text):
    return {
        re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
        for title in re.findall(r"(?m)^#+ (.*)", text)
    }


def flags_of(command):
    app = typer.Typer(add_completion=False)
    app.command()(function_of(command))
    return {flag for parameter in typer.main.get_command(app).params for flag in parameter.opts}


def links(text):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", text)
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose)


def test_links_lead_somewhere():
    found = [(path, *link) for path, text in PAGES.items() for link in links(text)]
    assert len(found) > 100
    for path, file, anchor in found:
        target = (path.parent / file).resolve() if file else path
        assert target.exists(), f"{path.name}: {file}"
        assert not anchor or anchor in anchors(PAGES[target]), f"{path.name}: {file}#{anchor}"


def test_the_way_of_a_post_names_what_is_in_the_code():
    places = re.findall(r"`([\w.]+)`\s+\(`([\w/]+\.py)`\)", page("docs/architecture.md"))
    assert len(places) > 15
    for name, path in places:
        module = import_module(re.sub(r"^(engine|adapters)/|\.py$", "", path).replace("/", "."))
        assert attrgetter(name)(module)


def test_the_readme_links_every_page():
    assert [
        path.name for path in PAGES if f"({path.relative_to(ROOT).as_posix()}" not in page("README.md")
    ] == ["README.md"]


def test_every_command_is_shown_and_only_with_flags_that_it_has():
    # That page names every command, so with it no command could be missed.
    manual = "\n".join(text for path, text in PAGES.items() if path.name != "compatibility.md")
    calls = re.findall(
        r"(?m)(?:`|^    |^)pbp ([a-z]+)((?: [^`#\n]*)?)(?=`|#|$)",
        "\n".join(re.findall(r"(?m)`pbp [^`]*`|^    pbp .*", manual) + blocks(manual, "sh")),
    )
    assert {command for command, _ in calls} == set(COMMANDS)
    for command, rest in calls:
        assert set(re.findall(r"--[a-z-]+", rest)) <= flags_of(command) | {"--help"}, (command, rest)


CONFIG = """
[forums.home]
kind = "{kind}"
url = "https://forum.example"
{forum}
[games.soi]
forum = "home"
thread = "42"
system = "{system}"
{game}
"""


def load_as_config(folder, kind="phpbb", forum="", system="freeform", game=""):
    config = CONFIG.format(kind=kind, forum=forum, system=system, game=game)
    (folder / "config.toml").write_text(config, encoding="utf-8")
    assemble(load_config(folder / "config.toml"))


def as_config(text, folder):
    (folder / "config.toml").write_text(re.sub(r"(password)_env", r"\1", text), encoding="utf-8")
    assert assemble(load_config(folder / "config.toml"))


def as_forum(text, folder):
    as_config(text + '[games.keep]\nforum = "home"\nthread = "42"', folder)


def as_forum_keys(text, folder):
    load_as_config(folder, forum=text)


def as_witch_quest_options(text, folder):
    load_as_config(folder, system="witch-quest", game=text)


def as_profile(text, folder, kind="phpbb"):
    (folder / "skin.toml").write_text(text, encoding="utf-8")
    load_as_config(folder, kind, 'profile = "skin.toml"')


def as_whole_profile(text, folder):
    as_profile(text, folder, "custom")


def as_house_file(text, folder):
    (folder / "pirates.toml").write_text(text, encoding="utf-8")
    load_as_config(folder, system="pirates.toml")


def as_end_of_the_house_file(text, folder):
    file = folder / "pirates.toml"
    so_far = file.read_text("utf-8") if file.exists() else toml_examples(page("docs/house-systems.md"))[0]
    as_house_file(so_far + text, folder)


def as_script(text, folder):
    (folder / "game.toml").write_text(text, encoding="utf-8")
    assert len(list(play_script(folder / "game.toml"))) == text.count("[[post]]")


def as_entry_point(text, folder):
    [(group, points)] = tomllib.loads(text)["project"]["entry-points"].items()
    assert entry_points(group=group)
    [(name, target)] = points.items()
    assert EntryPoint(name, target, group).attr


# What each page's TOML examples are, in their order. Those of one page share a folder.
TOML_EXAMPLES = {
    "docs/admins.md": [as_config],
    "docs/config.md": [as_config],
    "docs/forums.md": [as_forum],
    "docs/house-format.md": [as_end_of_the_house_file] * 8,
    "docs/house-systems.md": [as_house_file, as_script],
    "docs/profile-format.md": [as_forum_keys, as_whole_profile, as_profile],
    "docs/profiles.md": [as_forum_keys, as_forum_keys],
    "docs/scripts.md": [as_script],
    "docs/systems/witch-quest.md": [as_witch_quest_options],
    "docs/writing-adapters.md": [as_entry_point],
    "docs/writing-systems.md": [as_entry_point],
}


def toml_examples(text):
    indented = re.findall(r"(?m)^    \[[\w.]+\]\n(?:    .*\n)+", text)
    return blocks(text, "toml") + indented


def test_every_toml_example_is_tried():
    assert {path for path, text in PAGES.items() if toml_examples(text)} == {
        ROOT / name for name in TOML_EXAMPLES
    }


@pytest.mark.parametrize("name", TOML_EXAMPLES)
def test_toml_examples_load_as_what_they_are(name, tmp_path):
    for load, text in zip(TOML_EXAMPLES[name], toml_examples(page(name)), strict=True):
        load(text, tmp_path)


def test_what_the_guide_tells_players_to_type_is_accepted():
    commands = re.findall(r"`(![a-z][^`…]*)`", re.sub(r"(?m)^>.*", "", page("docs/players.md")))
    assert len(commands) > 20
    answers = ("!roll", "!roll adv", "!roll +1d4")
    before = {"!retract": "!act wait", "!back": "!away 2d"}
    for command in commands:
        table = Tabletop()
        table.say("bob", "!join Birch gold=0/99")
        if not command.startswith("!join"):
            table.say("alice", "!join Ash str=3 rage=2/2 gold=9/99")
        if not command.startswith("!set"):
            table.say(
                "gm", "!tale start The ford\n!ask Birch 1d20" + "\n!ask Ash 1d20" * (command in answers)
            )
        table.say("gm", "!poll Which way? left, right")
        table.say("alice", before.get(command, ""))
        assert live_tags(command)
        assert (reply := table.say("alice", command))["ok"], reply.text
