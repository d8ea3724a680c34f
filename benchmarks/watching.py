"""The requests that a poll of 200 quiet games costs, with a forum's list of activity and without.

Usage: python benchmarks/watching.py [THREADS]

The bot is the real one, on a clock that is moved a poll at a time. The forums are the test suite's stand-ins,
which count every request: the list, the mailbox, and the rereading that looks for edits.
"""

import sys
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.setup.phpbb import PhpBBStandIn
from tests.setup.sweeps import Watcher
from tests.standins.nodebb import NodeBBStandIn

POSTS = 25  # more than a page
WATCHED_SWEEPS = 240  # four hours, in which each of 200 threads is reread
UNWATCHED_SWEEPS = 15  # at the start of a silence, which costs the most
MOST_A_SWEEP = 5


def main(threads: int) -> int:
    passed = True
    print(f"{threads} threads{'watched: mean':>17}{'most':>6}{'unwatched: mean':>18}{'a thread':>10}")
    for stand_in in (PhpBBStandIn, NodeBBStandIn):
        # phpBB's forms must be a second old before they are sent.
        with stand_in() as site, TemporaryDirectory() as folder, patch("time.sleep"):
            watcher = Watcher(site, Path(folder), threads, posts=POSTS)
            with watcher.running(watching=False):
                unwatched = mean(watcher.sweeps(UNWATCHED_SWEEPS))
            with watcher.running():
                watched = watcher.sweeps(WATCHED_SWEEPS)
        print(
            f"{site.kind:11}{mean(watched):17.1f}{max(watched):6}{unwatched:18.1f}{unwatched / threads:10.2f}"
        )
        passed &= max(watched) <= MOST_A_SWEEP and round(unwatched / threads) <= 1
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 200))
