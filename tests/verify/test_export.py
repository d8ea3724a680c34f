"""Exports: one changed after the fact, and one made dishonestly from the start."""

import json
import subprocess
import sys

import pytest

from pbp.errors import UsageError
from pbp.proofs import chain
from pbp.verify.comparison import verify_both
from pbp.verify.export import verify_export
from pbp.verify.thread import Threads
from tests.bot.world import World
from tests.verify.support import kinds, play, transcript


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("played"))
    world.run()
    play(
        world, "Alice: [[2d6+1]] [[1d20]]", "Morgan: !secret roll 1d8\n!secret roll 1d4", "Morgan: !reveal 1"
    )
    return world


def rechained(lines):
    """As a forger would leave it: with every digest and head worked out again."""
    header, *entries = lines
    head = chain.GENESIS
    for entry in entries:
        if "parts" in entry:
            entry["digests"] |= {name: chain.digest(part) for name, part in entry["parts"].items()}
            entry["digest"] = chain.digest({k: entry[k] for k in entry.keys() - {"parts", "digest", "head"}})
        head = chain.next_head(head, entry["seq"], entry["kind"], entry["digest"])
        entry |= {"head": head} if "parts" in entry else {}
    return [header | {"head": head, "entries": len(entries)}, *entries]


def reword(entry, old, new):
    words = entry["parts"]["words"]
    entry["parts"]["words"] = json.loads(json.dumps(words).replace(old, new))


def withhold(lines, seq):
    lines[seq] = {name: lines[seq][name] for name in ("seq", "kind", "digest")}


FORGERIES = {
    "a face": (lambda lines: lines[2]["draws"][0].update(faces=[7, 7]), "face"),
    "a total": (lambda lines: lines[2]["draws"][0]["rolls"][0].update(total=14), "total"),
    "the total in the words": (lambda lines: reword(lines[2], " = ", " = 1"), "total"),
    "a proof": (lambda lines: lines[2].update(proof=lines[4]["proof"]), "proof"),
    "a beacon out of nowhere": (lambda lines: lines[2].update(beacon="ab"), "beacon"),
    "t used again": (lambda lines: lines[3].update(draws=lines[2]["draws"]), "gap"),
    "a second result": (lambda lines: lines.append(lines[4] | {"seq": 7}), "duplicate"),
    "an entry left out": (lambda lines: lines.pop(3), "gap"),
    "a roll withheld": (lambda lines: withhold(lines, 3), "gap"),
    "a revealed secret withheld": (lambda lines: withhold(lines, 4), "commitment"),
    "another command": (lambda lines: reword(lines[6], "roll 1d8", "roll 1d6"), "commitment"),
    "another key in the header": (lambda lines: lines[0].update(public_key="ab"), "opening"),
}


@pytest.mark.parametrize("what", FORGERIES)
def test_a_forgery_fails_even_with_a_sound_chain(game, what):
    forge, kind = FORGERIES[what]
    lines = list(map(json.loads, game.export()))
    assert verify_export(map(json.dumps, rechained(lines))).ok
    forge(lines)
    assert not verify_export(map(json.dumps, lines)).ok
    assert kind in kinds(verify_export(map(json.dumps, rechained(lines))).faults)


def test_rewritten_words_pass_alone_but_not_against_the_thread(game):
    lines = list(map(json.loads, game.export()))
    reword(lines[1], "final", "negotiable")
    assert kinds(verify_export(map(json.dumps, lines)).faults) == ["chain"]
    forged = list(map(json.dumps, rechained(lines)))
    assert verify_export(forged).ok
    [fault] = verify_both(forged, Threads([transcript(game.folder)])).faults
    assert "different histories" in fault.message


def test_another_games_export(game, world):
    [fault] = verify_both(world.export(), Threads([transcript(game.folder)])).faults
    assert "another game" in fault.message


def test_erased_words_still_verify(game):
    lines = [entry | {"parts": {}} if "parts" in entry else entry for entry in map(json.loads, game.export())]
    found = verify_both(map(json.dumps, lines), Threads([transcript(game.folder)]))
    assert (found.faults, found.rolls, kinds(found.notes)) == ([], 3, ["unrevealed"])


@pytest.mark.parametrize(
    "line", ["{", "[]", "null", '{"seq": "x"}', '{"seq": 3, "kind": 1, "digest": 2}', "[" * 9999]
)
def test_a_damaged_line_is_a_fault(game, line):
    lines = game.export()
    lines[3] = line
    assert "Line 4 is not a whole entry." in map(str, verify_export(lines).faults)


def test_an_export_cut_short_and_one_that_is_none(game):
    assert kinds(verify_export(game.export()[:-1]).faults) == ["chain"]
    with pytest.raises(UsageError, match="not a pbp1 export"):
        verify_export(game.export()[1:])


def test_the_verifier_loads_no_database_library():
    check = "import sys, pbp.cli.verify; sys.exit('sqlalchemy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
