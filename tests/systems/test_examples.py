"""The manual's worked examples and the demos, played for each game."""

import re
import tomllib

import pytest

from pbp.games.systems import load_system
from pbp.render.arranging import Said, arranged
from pbp.script.memory import MemoryGame
from pbp_engine.game import rules_for
from pbp_engine.values.times import read_length
from tests.support import ROOT

SYSTEMS = ["catthulhu", "dnd5e", "white-branch", "witch-quest", "magical-girl", "mouse-guard", "quest"]
# The system of each of a page's examples. Each example is a game of its own.
EXAMPLES = {
    **{f"systems/{system}": [system] for system in (*SYSTEMS, "mafia")},
    "systems/dnd5e-spells": ["dnd5e"],
    "systems/dnd5e-monsters": ["dnd5e"] * 2,
    "systems/mouse-guard": ["mouse-guard"] * 2,
    "house-games": ["blades", "ironsworn", "savage", "cthulhu", "pathfinder2", "fate", "storyteller"],
    "house-systems": ["first.toml"],
    "house-format": ["whole.toml"],
}
IN_PRIVATE = ", in private"
FATE_FACES = {"−1": 1, "0": 2, "+1": 3}


def new_game(system, seed=b"seed", folder=ROOT):
    return MemoryGame(rules_for(load_system(system, folder), {}), ["Morgan"], seed=seed)


def blocks(language, *pages):
    text = "".join((ROOT / f"docs/{page}.md").read_text("utf-8") for page in pages)
    return re.findall(rf"(?ms)^```{language}\n(.*?)\n```", text)


def hanging(who, text):
    return f"{who}: " + text.replace("\n", "\n  " + " " * len(who))


def transcript(table, who, text, faces):
    """A post and the bot's answers, without the turn summaries."""
    table.faces = faces or None
    account = who.removesuffix(IN_PRIVATE)
    events = [event for event in table.post(account, text, private=account != who) if event.name != "turn"]
    said = arranged(Said(number, event.report) for number, event in enumerate(events))
    lines = [hanging(who, text)]
    if said:
        lines.append(hanging("  Bot", "\n".join(table.show(each.report) for each in said)))
    for whisper in (whisper for event in events for whisper in event.whispers):
        readers = " and ".join(map(table.name_of, whisper.seats))
        lines.append(f"  Bot, to {readers}: " + table.show(whisper.report).replace("\n", "\n       "))
    return "\n".join(lines)


def faces_in(answer):
    shown = re.findall(r"[+−]?\d+", " ".join(re.findall(r"[→+] \((.*?)\)", answer)))
    return [int(FATE_FACES.get(face, face)) for face in shown]


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_manuals_examples_are_what_the_bot_says(page, tmp_path):
    pirates, _rehearsal, *additions = blocks("toml", "house-systems", "house-format")
    (tmp_path / "first.toml").write_text(pirates, "utf-8")
    (tmp_path / "whole.toml").write_text("\n".join([pirates, *additions]), "utf-8")
    for system, example in zip(EXAMPLES[page], blocks("text", page), strict=True):
        table = new_game(system, folder=tmp_path)
        for post in example.split("\n\n"):
            typed, _, answer = post.partition("\n  Bot")
            who, _, text = typed.partition(": ")
            assert transcript(table, who, re.sub(r"\n +", "\n", text), faces_in(answer)) == post


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("seed", range(12))
def test_the_demo_has_no_refusal_whatever_the_dice(system, seed):
    table = new_game(system, bytes([seed]))
    if seed < 6 and system in ("catthulhu", "white-branch"):  # the others roll until dice differ
        table.dice = lambda request, tag: lambda sides: seed + 1
    for post in tomllib.loads((ROOT / f"pbp/demo/games/{system}.toml").read_text("utf-8"))["post"]:
        events = [*table.wait(read_length(post["after"]))] if "after" in post else []
        if "by" in post:
            events += table.post(post["by"], post["text"], private=post.get("private", False))
        for event in events:
            assert event.ok, table.show(event.report)
