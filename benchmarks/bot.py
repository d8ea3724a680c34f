"""The bot's speed and size, each beside its baseline: python benchmarks/bot.py [throughput|games|history]

The forum is in memory and answers at once, so only the bot is measured. The database is a SQLite file.
"""

import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from sqlalchemy import text

from pbp.bot.game_loop import GameLoop
from pbp.bot.guards import Guards
from pbp.bot.scheduler import calm_garbage_collector
from pbp.bot.send.sender import ReplySender
from pbp.bot.visit import Visit
from pbp.proofs.keys import message
from tests.simulation.season import Season

ROUNDS = 7
QUIET = 300  # seconds, after which every thread is due a read


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def throughput(folder, posts=1000):
    season = Season(folder, seed=0, games=1, forums=1)
    [worker], [site] = season.workers, season.sites
    guards = Guards(season.app, worker.forum, worker.subject, worker.health, lambda: 1)
    loop = GameLoop(season.app, *worker.context.games, ReplySender(season.app, worker.forum))
    key = season.app.key

    def sign():
        for number in range(posts):
            key.sign(message("forum.example/1", f"post:{number}", ""))

    def play():
        loop.wake()
        visit = Visit(season.app, guards, worker.health)
        visit.read([loop])
        while busy := visit.with_work(GameLoop.has_work):
            visit.play(busy, worker.context, season.now)

    signing, playing = [], []
    for _ in range(ROUNDS):
        for number in range(posts):
            site.post("game0", f"player{number % 5}", "I swing at the wolf. [roll=Attack]1d20+5[/roll]")
        signing.append(posts / timed(sign))
        playing.append(posts / timed(play))
    assert season.length("game0") == 1 + ROUNDS * posts
    print(f"Posts read, signed, stored and queued: {max(playing):,.0f} a second")
    print(f"Signing alone: {max(signing):,.0f} a second ({max(playing) / max(signing):.0%} of it reached)")


def games(folder):
    for count in (1, 1000, 10_000):
        subprocess.run([sys.executable, __file__, "live", str(count)], check=True)


def live(folder, count):
    """In a process of its own, so that its memory can be told."""
    count = int(count)
    season = Season(folder, seed=0, games=count, forums=1)
    [site] = season.sites
    for game in season.games:
        site.post(game, "Morgan", "!join Ash hp=9/9\n!tale start The ford")
    season.tick(QUIET)
    season.tick(QUIET)
    quiet = min(timed(lambda: season.tick(60)) for _ in range(ROUNDS))

    read_at, waits = {}, []
    site.on_read = lambda game: read_at.setdefault(game, time.perf_counter())
    site.on_reply = lambda game: waits.append(time.perf_counter() - read_at[game])
    for game in season.games:
        site.post(game, "alice", "[[1d20+5]]")
    busy = timed(lambda: season.tick(60))
    assert len(waits) == count
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{count:>6,} games: {megabytes:.0f} MB; a quiet sweep {quiet * 1000:.0f} ms; "
        f"a roll in each {busy:.2f} s; from read to reply {median(waits) * 1000:.0f} ms, "
        f"at worst {max(waits) * 1000:.0f} ms"
    )


def history(folder):
    seasons = {}
    for entries in (1000, 1_000_000):
        (folder / str(entries)).mkdir()
        season = seasons[entries] = Season(folder / str(entries), seed=0, games=1, forums=1)
        season.begin_tales()
        for _ in range(60):
            season.roll("game0")
            season.tick(QUIET)
        lengthen(season, entries)
    times = {entries: ([], []) for entries in seasons}
    for _ in range(50):
        for entries, season in seasons.items():
            season.sites[0].post("game0", "alice", "[[1d20+5]]")
            times[entries][0].append(timed(lambda season=season: season.tick(60)))
            season.tick(60)
            times[entries][1].append(timed(lambda season=season: season.tick(QUIET)))
    for entries, (busy, quiet) in times.items():
        assert not seasons[entries].workers[0].health.incidents
        print(
            f"{entries:>9,} entries, posts and replies: a tick with a roll {median(busy) * 1000:.1f} ms, "
            f"a quiet one {median(quiet) * 1000:.1f} ms"
        )


def lengthen(season, entries):
    """By copying one roll with its post and its reply: a tick reads none of them, and must not."""
    changes = {
        "entry": {"seq": "n", "request": "'post:old' || n"},
        "post": {"id": "NULL", "forum_id": "'old' || n", "position": "-n", "deleted": "1"},
        "reply": {"id": "NULL", "first": "n", "last": "n", "state": "'delivered'"},
    }
    first = season.length("game0") + 1
    counting = f"SELECT {first} UNION ALL SELECT n + 1 FROM numbers WHERE n < {entries}"
    numbers = f"WITH RECURSIVE numbers(n) AS ({counting})"
    with season.database.writing() as session:
        for table, changed in changes.items():
            columns = [row[1] for row in session.exec(text(f"PRAGMA table_info({table})"))]
            values = ", ".join(changed.get(column, f'"{column}"') for column in columns)
            model = f"SELECT * FROM {table} ORDER BY rowid DESC LIMIT 1"
            session.exec(text(f"{numbers} INSERT INTO {table} SELECT {values} FROM ({model}), numbers"))
        session.exec(text(f"UPDATE game SET length = {entries}, receipted = {entries}"))


if __name__ == "__main__":
    calm_garbage_collector()
    parts = {part.__name__: part for part in (throughput, games, history, live)}
    for name in sys.argv[1:2] or ["throughput", "games", "history"]:
        with TemporaryDirectory() as scratch:
            parts[name](Path(scratch), *sys.argv[2:])
