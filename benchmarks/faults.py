"""The fault simulation at full length: python benchmarks/faults.py [REQUESTS] [SEED]"""

import logging
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.simulation.season import Season


def main(requests=100_000, seed=1):
    logging.disable()
    began = time.perf_counter()
    with TemporaryDirectory() as folder:
        season = Season(Path(folder), seed=seed, games=40, forums=4)
        season.play(requests, fault_rate=0.005, crash_rate=0.0004)
        season.settle(hours=2000)
        harm = season.audit()
    faults = sum((site.faults for site in season.sites), Counter())
    print(f"{requests:,} tagged posts in {len(season.games)} games, in {time.perf_counter() - began:.0f} s")
    print(
        f"{sum(site.requests for site in season.sites):,} requests to the forums; {season.crashes:,} crashes"
    )
    print(", ".join(f"{fault}: {times:,}" for fault, times in faults.most_common()))
    print(", ".join(f"{kind}: {times}" for kind, times in harm.items()))
    return any(harm.values())


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
