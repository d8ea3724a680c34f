"""The fault simulation at full length, on all cores: python benchmarks/faults.py [--posts N] [SEED…]"""

import logging
import sys
import time
from argparse import ArgumentParser
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from pbp.bot.scheduler import calm_garbage_collector
from tests.simulation.audit import HARMS, audit, digest, repeated_messages
from tests.simulation.faults import FAULTS
from tests.simulation.mixed_season import MixedSeason

POSTS = 5000  # for each seed
GAMES = 10
FAULT_RATE = 0.005
CASES_SHOWN = 3


def run(seed, posts):
    """Returns what to print of this seed, and its counts."""
    logging.disable()
    calm_garbage_collector()
    began = time.process_time()
    with TemporaryDirectory() as folder:
        season = MixedSeason(Path(folder), seed=seed, games=GAMES)
        season.play(posts, fault_rate=FAULT_RATE)
        found = audit(season)
        lines = [f"Seed {seed}: {digest(season)}, in {time.process_time() - began:.0f} s of processor time"]
    lines += [f"  {harm}: {case}" for harm, cases in found.items() for case in cases[:CASES_SHOWN]]
    games = season.expected.values()
    counts = {
        "posts and private messages": season.posts,
        "rolls": sum(game.rolls.total() for game in games),
        "secrets": sum(len(game.secrets) for game in games),
        "final counts of votes": sum(len(game.votes) for game in games),
        "games begun on a forum": GAMES - len(season.in_config),
        "requests to the forums": sum(site.requests for site in season.sites),
        "messages sent again, as the bot could not know that they had arrived": repeated_messages(season),
        **{fault: season.faults.struck[fault] for fault in FAULTS},
        **{harm: len(found.get(harm, ())) for harm in HARMS},
    }
    return "\n".join(lines), counts


def main(seeds, posts):
    totals = Counter()
    with ProcessPoolExecutor() as pool:
        for text, counts in pool.map(partial(run, posts=posts), seeds):
            print(text, flush=True)
            totals.update(counts)
    for name, count in totals.items():
        if name in (FAULTS[0], HARMS[0]):
            print("Harm" if name in HARMS else "Faults")
        print(f"{count:>9,} {name}")
    return any(totals[harm] for harm in HARMS)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, default=range(1, 21))
    parser.add_argument("--posts", type=int, default=POSTS)
    sys.exit(main(**vars(parser.parse_args())))
