"""The log, the desk and the exports of a huge game: python benchmarks/audit.py [ENTRIES]

A few rounds are really played, and their entries and posts are then copied in bulk, so the chain does not
verify. A million entries need about 2 GB of temporary space.
"""

import subprocess
import sys
from datetime import timedelta
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import requests
from sqlalchemy import insert
from sqlmodel import select

from pbp.audit.export import FORMATS
from pbp.config.settings import load_config
from pbp.demo.sample_game import GAME, SampleGame
from pbp.desk.rights import named_in
from pbp.desk.server import new_link, serving
from pbp.games.context import utc_now
from pbp.store.row import layout_of
from pbp.store.tables import Entry, Flag, Flagged, GameRow, PostRow

ROUNDS = 7
YEARS = 5
ENTRIES_A_ROUND = 25
ROUNDS_A_TALE = 20
FLAG_EVERY = {Flag.SECRET: 20, Flag.EDITED: 50, Flag.REPEATED: 100, Flag.LATE: 500, Flag.DELETED: 100_000}
BATCH = 10_000


def values_of(row):
    return {name: getattr(row, name) for name in layout_of(type(row)).columns}


def fill(database, total):
    with database.writing() as session:
        game = session.get(GameRow, GAME)
        entries = [values_of(row) for row in session.exec(select(Entry).where(Entry.seq > 1))]
        posts = {row.id: values_of(row) for row in session.exec(select(PostRow))}
        start, gap = utc_now() - timedelta(days=365 * YEARS), timedelta(days=365 * YEARS) / total
        for entry in session.exec(select(Entry)):
            entry.at = start
        copies, last_post, copied = enumerate(cycle(entries), game.length + 1), max(posts), None
        while batch := list(islice(copies, min(BATCH, total - game.length))):
            rows = {PostRow: [], Entry: [], Flagged: []}
            for seq, entry in batch:
                at, (tale, round) = start + seq * gap, divmod(seq // ENTRIES_A_ROUND, ROUNDS_A_TALE)
                if entry["post"] not in (None, copied):
                    last_post, copied = last_post + 1, entry["post"]
                    place = {"id": last_post, "forum_id": f"p{last_post}", "position": last_post}
                    rows[PostRow].append(posts[copied] | place | {"posted_at": at})
                place = {"seq": seq, "at": at, "tale": f"Tale {tale}", "round": round + 1}
                rows[Entry].append(entry | place | {"post": entry["post"] and last_post})
                flags = (flag for flag, every in FLAG_EVERY.items() if seq % every == 0)
                rows[Flagged] += ({"game": GAME, "flag": flag, "seq": seq} for flag in flags)
            for table, values in rows.items():
                if values:
                    session.connection().execute(insert(table.__table__), values)
            game.length += len(batch)


def time_pages(database, config, total):
    long_ago = f"{utc_now() - timedelta(days=1000):%Y-%m-%d}"
    filters = [
        *(
            "",
            f"up_to={total // 2}",
            "player=Alice",
            "character=Birch",
            "tale=Tale+7",
            "round=3",
            "kind=roll",
        ),
        *(f"until={long_ago}", "flag=secret", "flag=deleted", "player=Bob&flag=edited"),
        # Each half is common, and no entry has both: the worst case.
        *("player=Alice&kind=turn", "player=Alice&character=Birch", "round=2&kind=open&flag=secret"),
        f"player=Alice&kind=roll&round=5&since={long_ago}",
    ]
    paths = ["/", f"/game/{GAME}", f"/dice/{GAME}", *(f"/log/{GAME}?{each}" for each in filters)]
    with (
        serving(database, lambda: config, "127.0.0.1", 0, say=lambda _: None) as address,
        requests.Session() as browser,
    ):
        browser.trust_env = False
        browser.get(new_link(database, *named_in(config), address))
        times = {path: [] for path in paths}
        for path in paths * ROUNDS:
            began, worked = perf_counter(), process_time()
            browser.get(address + path).raise_for_status()
            times[path].append((perf_counter() - began, process_time() - worked))
    for path, taken in times.items():
        wall, processor = (1000 * min(each) for each in zip(*taken, strict=True))
        print(f"{wall:6.0f} ms  ({processor:3.0f} ms of processor time)  {path}", flush=True)


def measure_export(config_file, format):
    # A child's peak starts at its parent's size, so the command is started by a small process.
    starter = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)"
    )
    export = [sys.executable, "-m", "pbp", "export", GAME, "--format", format, "--config", config_file]
    began = perf_counter()
    command = [sys.executable, "-c", starter, *export]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    megabytes = int(done.stderr) / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{megabytes:6.0f} MB  at most, in {perf_counter() - began:.0f} s: export as {format}", flush=True)


def main(total=1_000_000):
    with TemporaryDirectory() as folder:
        sample = SampleGame(Path(folder), "freeform")
        list(sample.play())
        database = sample.app.database
        fill(database, total)
        print(f"{total:,} entries. Pages are fetched over HTTP, best of {ROUNDS}.")
        time_pages(database, load_config(sample.config_file), total)
        database.close()
        for format in FORMATS:
            measure_export(sample.config_file, format)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
