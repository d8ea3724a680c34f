"""`pbp scan` beside a bare BeautifulSoup parse of the same page, each as a whole process.

Usage: python benchmarks/scan.py PAGE.html...
"""

import subprocess
import sys
import time
from pathlib import Path

ROUNDS = 9
LIMIT = 2
BARE = "import sys, bs4; bs4.BeautifulSoup(open(sys.argv[1], 'rb').read(), 'lxml')"


def seconds(*arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def main(pages: list[str]) -> int:
    worst = 0.0
    print(f"{'page':42}{'KB':>5}{'bare ms':>9}{'scan ms':>9}{'ratio':>7}")
    for page in pages:
        rounds = [
            (seconds("-c", BARE, page), seconds("-m", "pbp", "scan", page, "--json")) for _ in range(ROUNDS)
        ]
        bare, scan = map(min, zip(*rounds, strict=True))
        worst = max(worst, scan / bare)
        size = Path(page).stat().st_size / 1000
        print(f"{page[-41:]:42}{size:5.0f}{bare * 1000:9.0f}{scan * 1000:9.0f}{scan / bare:7.2f}")
    return int(worst > LIMIT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
