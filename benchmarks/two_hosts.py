"""Two hosts share PostgreSQL, and the one at work is killed: python benchmarks/two_hosts.py

Each is a real `pbp run`, in a folder of its own. They play on one practice forum, by the real clock.
"""

import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from pbp.audit.export import jsonl
from pbp.proofs.keys import Key
from pbp.proofs.links import markers_of
from pbp.store.database import Database
from pbp.store.entries import body_of
from pbp.verify.export import verify_export
from pbp_adapters.posts import Post
from pbp_adapters.practice import Board
from tests.postgres import running_server
from tests.simulation.site import BOT, rendered

GAMES = [f"game{number}" for number in range(100)]
ROUNDS = 6
CONFIG = """
database = "{database}"

[forums.home]
kind = "practice"
file = "{board}"
resend_after = "20s"
"""
GAME = """
[games.{0}]
forum = "home"
thread = "{0}"
gms = ["Morgan"]
"""
PATIENCE = 120  # seconds


def start_host(folder, config, key):
    folder.mkdir()
    (folder / "config.toml").write_text(config)
    (folder / "pbp.key").write_text(key.export().hex())
    return subprocess.Popen([sys.executable, "-m", "pbp", "run"], cwd=folder, stderr=subprocess.DEVNULL)


def replies_in(board, game):
    return [post for post in board.posts(game) if post.author == BOT]


def wait_for(board, replies, games=GAMES):
    """Until each of these games has so many of the bot's posts."""
    give_up_at = time.monotonic() + PATIENCE
    for game in games:
        while len(replies_in(board, game)) < replies:
            assert time.monotonic() < give_up_at, f"{game} has not been answered"
            time.sleep(0.05)


def harm_done(database, board, asked):
    harm = Counter()
    with database.reading() as db:
        for game in GAMES:
            ledger = db.ledger(game)
            rolled = Counter(body.post for body in map(body_of, ledger) if body.draw)
            posts = (
                Post(id="", author=BOT, author_id=BOT, **rendered(p.text)) for p in replies_in(board, game)
            )
            markers = (marker for post in posts for marker in markers_of(post))
            shown = Counter(seq for marker in markers for seq in range(marker.first, marker.last + 1))
            harm["lost"] += len(asked[game] - rolled)
            harm["rolled twice"] += len(rolled - asked[game])
            harm["unanswered"] += ledger.game.length - len(shown)
            harm["answered twice"] += sum(times > 1 for times in shown.values())
            harm["bad ledgers"] += bool(verify_export(jsonl(ledger)).faults)
    return harm


def main(folder, address):
    board, key = Board(folder / "practice.db"), Key.generate()
    config = CONFIG.format(database=address, board=(folder / "practice.db").as_posix())
    config += "".join(map(GAME.format, GAMES))
    asked = {game: Counter() for game in GAMES}
    for game in GAMES:
        board.open(game)
    with ExitStack() as hosts:
        hosts.callback((first := start_host(folder / "first", config, key)).kill)
        wait_for(board, 1)
        hosts.callback(start_host(folder / "second", config, key).kill)
        for number in range(1, ROUNDS + 1):
            began = time.monotonic()
            for game in GAMES:
                asked[game][str(board.post(game, "Alice", f"[[1d20+{number}]]"))] += 1
            if is_the_middle := number == ROUNDS // 2 + 1:
                wait_for(board, 1 + number, GAMES[: len(GAMES) // 2])
                first.kill()
            wait_for(board, 1 + number)
            times = sorted(replies_in(board, game)[number].at for game in GAMES)
            pause = max(after - before for before, after in pairwise(times)).total_seconds()
            print(
                f"Round {number}{', with the kill' * is_the_middle}: {len(GAMES)} posts answered in "
                f"{time.monotonic() - began:.1f} s; the longest pause between replies was {pause:.2f} s"
            )
    harm = harm_done(Database(address), board, asked)
    print(", ".join(f"{count} {name}" for name, count in harm.items()))
    return any(harm.values())


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, running_server(is_durable=True) as server:
        sys.exit(main(Path(scratch), f"{server}/postgres"))
