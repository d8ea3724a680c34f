"""The commands of every system, in the midst of its scripted games."""

import re
import tomllib
from datetime import timedelta
from functools import cache

import pytest

from pbp.demo.sample_game import SAMPLES
from pbp.games.systems import load_rules, shipped_files, system_names
from pbp.script.memory import MemoryGame
from pbp_engine.flow.commands import LONGEST_COMMAND
from pbp_engine.values.times import read_length
from tests.fuzz.fuzzer import NUMBERS, ODD_LETTERS, words_in
from tests.fuzz.games import copy_of, look_at, post
from tests.support import ROOT

ARGUMENTS = """
    all clear start end hp hp=3 hp= hp=2/5@tale rounds=2 damage=1d4 save=half 1d6 @hp @x vs # , " ' = / 5d mon
    20:00 + free hidden always add gm a,b 1-2 $secret \\ ( x2 * adv -t
"""


@cache
def scripts():
    """By the name of their system."""
    found = {system: [{"gms": ["Morgan"], **read(path)}] for system, path in SAMPLES.items()}
    for path in sorted((ROOT / "tests/scripts").rglob("*.toml")):
        found.setdefault((script := read(path))["system"], []).append(script)
    return found


def read(path):
    return tomllib.loads(path.read_text("utf-8"))


def by_usage(fuzz, verb, words):
    """A command in the shape that `help` gives, with any words where that has capitals."""
    usage = re.sub(r"\[([^][]*)\]", lambda part: fuzz.choice(("", part[1])), fuzz.choice(verb.usages))
    usage = re.sub(r"[^\s|]+(?:\|[^\s|]+)+", lambda choices: fuzz.choice(choices[0].split("|")), usage)
    return re.sub(r"[A-Z]+…?", lambda _: fuzz.choice(fuzz.choice(words)), usage)


def any_command(fuzz, table, words):
    rules = table.game.rules
    verb = fuzz.choice(fuzz.choice((list(rules.verbs.values()), rules.system.verbs)) or [rules.verbs["roll"]])
    names = [f'"{sheet.name}"' for sheet in table.game.sheets(hidden=True)] or words
    if verb.example and fuzz.random() < 0.4:
        return "!" + fuzz.mangled(verb.example, names + words)
    return "!" + by_usage(fuzz, verb, (names, names, words, words, NUMBERS, ODD_LETTERS))


def variants(fuzz, table, step, words):
    """What is posted in the place of a step, and by whom."""
    yield step["by"], fuzz.mangled(step["text"], words)
    yield fuzz.choice((step["by"], table.accounts[0])), any_command(fuzz, table, words)
    if fuzz.random() < 0.1:
        yield step["by"], fuzz.stretched(step["text"], LONGEST_COMMAND)


def try_in_place_of(step, fuzz, table, words):
    """If what is typed instead is accepted, the game must be able to go on from there."""
    for account, text in variants(fuzz, table, step, words):
        other, private = copy_of(table), step.get("private", False)
        with fuzz.trying((account, text, "in place of", step)):
            if post(other, account, text, private=private != (fuzz.random() < 0.1)):
                post(other, step["by"], step["text"], private=private)
                other.wait(timedelta(hours=49))
                look_at(other)


@pytest.mark.parametrize("system", system_names())
def test_commands(fuzz, system):
    tries = 2 if system in shipped_files() else 10  # the house systems share their code
    for _ in fuzz.rounds(1):
        script = fuzz.choice(scripts()[system])
        rules = load_rules(system, ROOT, script.get("options", {}))
        table = MemoryGame(rules, script["gms"], seed=fuzz.randbytes(8))
        # Odds are slow to work out, and `any_command` asks for some.
        steps = [step for step in script["post"] if "!odds" not in step.get("text", "")]
        posts = [step for step in steps if step.get("text")]
        words, chosen = words_in(ARGUMENTS, *(step["text"] for step in posts)), fuzz.choices(posts, k=tries)
        for step in steps:
            if "after" in step:
                table.wait(read_length(step["after"]))
            for _ in range(chosen.count(step)):
                try_in_place_of(step, fuzz, table, words)
            if step.get("text"):
                post(table, step["by"], step["text"], private=step.get("private", False))
        assert any(event.ok for event in table.ledger)
