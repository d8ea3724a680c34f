"""How fast dice are parsed and rolled, beside the d20 package: python benchmarks/dice.py"""

import subprocess
import sys
from itertools import count
from pathlib import Path
from time import perf_counter, process_time

import d20

from pbp.proofs.stream import dice_from
from pbp_engine.commands.tags import find_tags
from pbp_engine.dice import notation, roll

EXPRESSIONS = ("1d20+5", "2d6+1", "4d6kh3", "2d20kl1+7", "8d6", "3d6+1d4-2")
PROOF = bytes(range(48))
ROUNDS = 15
POSTS = {
    "prose": "Saxon creeps along the wall, and listens. " * 20 + "[roll]2d6+1[/roll]\n",
    "only tags": "[[1d20]] ",
    "open brackets": "[",
    "unclosed tags": "[roll]1d6 [[a [roll=b ",
    "backslashes": "\\[\u200b",
}


def best(*contenders, clock=process_time):
    """The least time that each takes. They take turns, so that a busy machine slows all alike."""
    times = [[] for _ in contenders]
    for _ in range(ROUNDS):
        for contender, taken in zip(contenders, times, strict=True):
            start = clock()
            contender()
            taken.append(clock() - start)
    return [min(taken) for taken in times]


def rolling(*, cached):
    work = EXPRESSIONS * 200
    roller, tags = d20.Roller(), count()
    ours_remembered = notation._read_cached
    if not cached:
        notation._read_cached = notation._read
        # With comments allowed d20 skips its cache, but takes a slower grammar; this is its quick one.
        roller._parse_no_comment = lambda text: d20.diceast.parser.parse(text, start="expr")
    ours, theirs = best(
        # Each roll opens a stream of its own, as each tag does.
        lambda: [roll(text, dice_from(PROOF, next(tags)))[0].total for text in work],
        lambda: [roller.roll(text).total for text in work],
    )
    notation._read_cached = ours_remembered
    print(
        f"caches {'on ' if cached else 'off'}: pbp {len(work) / ours:,.0f} rolls/s, "
        f"d20 {len(work) / theirs:,.0f} rolls/s, {theirs / ours:.1f} times as fast"
    )
    return theirs / ours >= 2


def starting():
    def run(*command):
        return lambda: subprocess.run(command, check=True, capture_output=True)

    ours, theirs = best(
        run(Path(sys.executable).with_name("pbp"), "roll", "1d20"),
        run(sys.executable, "-c", "import d20"),
        clock=perf_counter,
    )
    print(f"whole process: pbp {ours * 1000:.0f} ms, d20 {theirs * 1000:.0f} ms")
    return ours <= theirs


def finding(name, piece):
    short, long = (piece * (size // len(piece)) for size in (20_000, 200_000))
    quick, slow = best(lambda: find_tags(short), lambda: find_tags(long))
    print(f"tags in {name}: 20 kB in {quick * 1000:.1f} ms, 200 kB in {slow * 1000:.1f} ms")
    return slow / quick < 20


if __name__ == "__main__":
    met = [rolling(cached=True), rolling(cached=False), starting()]
    met += [finding(name, piece) for name, piece in POSTS.items()]
    sys.exit(0 if all(met) else "A target was missed.")
