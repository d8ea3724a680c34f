"""The fault simulation at full length: python benchmarks/faults.py [SEED…]"""

import logging
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from pbp.bot.scheduler import calm_garbage_collector
from tests.simulation.season import Season

REQUESTS = 5000  # for each seed


def main(seeds):
    logging.disable()
    calm_garbage_collector()
    faults, harm = Counter(), Counter()
    for seed in seeds:
        with TemporaryDirectory() as folder:
            season = Season(Path(folder), seed=seed, games=10, forums=5)
            season.play(REQUESTS, fault_rate=0.005, crash_rate=0.001, burst=24)
            season.settle(hours=2000)
            harm.update(found := season.audit())
        for site in season.sites:
            faults.update(site.faults, **{"requests to the forums": site.requests})
        faults.update(crashes=season.crashes)
        print(f"Seed {seed}: {found}", flush=True)
    print(f"{REQUESTS * len(seeds):,} tagged posts")
    for name, times in (*faults.most_common(), *harm.items()):
        print(f"{times:>9,} {name}")
    return any(harm.values())


if __name__ == "__main__":
    sys.exit(main(list(map(int, sys.argv[1:])) or range(1, 21)))
