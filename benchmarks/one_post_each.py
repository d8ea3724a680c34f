"""Posts that come one to a game, beside another checkout: python benchmarks/one_post_each.py OTHER_FOLDER

The other checkout needs its `.venv`. Each bot runs in a process of its own, on its own simulated forum and a
SQLite file, and they take turns. The time that a forum takes to store a reply is left out.
"""

import gc
import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

GAMES, ROUNDS = 1000, 4  # in which each thread turns a page
GOAL = 5


def serve_rounds(folder):
    """It runs under both versions, so it uses only what their simulations share."""
    from pbp.proofs.keys import Key
    from tests.simulation import season as simulation
    from tests.simulation.forum import UnreliableForum

    gc.freeze()
    gc.set_threshold(30_000)
    simulation.Key = lambda _: Key.generate()  # that of 0.1.0's simulation is tiny, and signs too quickly
    season = simulation.Season(folder, seed=0, games=GAMES, forums=1)
    del type(season.database).writing  # where the simulation makes the bot crash
    [site], reply, replies = season.sites, UnreliableForum.reply, []

    def timed_reply(*arguments, **options):
        began = time.perf_counter()
        sent = reply(*arguments, **options)
        replies.append(time.perf_counter() - began)
        return sent

    def timed_tick():
        replies.clear()
        began = time.perf_counter()
        season.tick(60)
        return time.perf_counter() - began - sum(replies)

    UnreliableForum.reply = timed_reply
    for game in season.games:
        site.post(game, "Morgan", "!join Ash hp=9/9\n!tale start The ford")
    for _ in range(3):
        season.tick(60)
    print("ready", flush=True)
    for number, _ in enumerate(sys.stdin):
        for game in season.games:
            site.post(game, "alice", f"[[1d20+{number}]]")
        answering = timed_tick()
        assert len(replies) == GAMES
        print(json.dumps([answering, timed_tick()]), flush=True)


def start(checkout):
    python = next(checkout.glob(".venv/*/python"))
    command = [python, "-P", Path(__file__).resolve(), "--serve"]
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    bot = subprocess.Popen(command, cwd=checkout, env={"PYTHONPATH": str(checkout)}, **options)
    bot.stdout.readline()
    return bot


def main(other):
    bots = {"This version": start(Path(__file__).resolve().parents[1]), "The other": start(other.resolve())}
    answering, confirming = dict.fromkeys(bots, 0), dict.fromkeys(bots, 0)
    for _ in range(ROUNDS):
        for name, bot in bots.items():
            print(file=bot.stdin)
            first, second = json.loads(bot.stdout.readline())
            answering[name] += first
            confirming[name] += first + second
    for bot in bots.values():
        bot.communicate()
    for title, seconds in (("Read, played and answered", answering), ("And seen in the thread", confirming)):
        rates = ", ".join(f"{name.lower()} {GAMES * ROUNDS / each:.1f}" for name, each in seconds.items())
        print(f"{title}, a second: {rates}: {seconds['The other'] / seconds['This version']:.2f} times")
    return answering["The other"] / answering["This version"] < GOAL


if __name__ == "__main__":
    if sys.argv[1] == "--serve":
        with TemporaryDirectory() as scratch:
            serve_rounds(Path(scratch))
    else:
        sys.exit(main(Path(sys.argv[1])))
