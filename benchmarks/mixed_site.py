"""A site of fifth edition, Mafia and quests: python benchmarks/mixed_site.py [GAMES]

The forum is in memory and answers at once, so only the bot is measured. The database is a SQLite file.
"""

import resource
import sys
import time
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from pbp.bot.scheduler import calm_garbage_collector
from pbp.store.entries import body_of
from tests.simulation.audit import audit, replies
from tests.simulation.season import Season
from tests.simulation.site import rendered

PLAYERS = ("Alice", "Bob", "Carol", "Dan", "Erin", "Frank", "Gwen")
FIGHTERS = PLAYERS[:4]
FIGHTER = "class=fighter level=3 str=16 con=14 ac=18 hp=28 weapons=battleaxe"
OPENINGS = {
    "dnd5e": [
        *((player, f"!join {player}a {FIGHTER}") for player in FIGHTERS),
        ("Morgan", "!monster ogre x4\n!tale start The road"),
    ],
    "mafia": [
        *((player, "Here.") for player in PLAYERS),
        ("Morgan", f"!players {', '.join(PLAYERS)}\n!tale start The inn"),
    ],
    "quest": [("Morgan", "The door is locked.\n!poll open")],
}
ROUNDS = {
    "dnd5e": [(player, f"!attack Ogre{number}") for number, player in enumerate(FIGHTERS, 1)],
    "mafia": [(player, f"**VOTE: {other}**") for player, other in pairwise(PLAYERS[:5])],
    "quest": [
        (player, f"[X] {choice}") for player, choice in zip(PLAYERS, ("Knock", "Dig") * 2, strict=False)
    ],
}


def main(folder, count):
    season = Season(folder, seed=0, games=count, forums=1, systems=list(OPENINGS))
    [site] = season.sites
    games = {system: [name for name in season.games if season.systems[name] == system] for system in OPENINGS}
    for system, names in games.items():
        for name in names:
            for author, text in OPENINGS[system]:
                site.post(name, author, **rendered(text))
    for _ in range(3):
        season.tick(60)

    seconds = dict.fromkeys(games, 0)
    for posts in zip(*ROUNDS.values(), strict=True):
        for system, (author, text) in zip(ROUNDS, posts, strict=True):
            for name in games[system]:
                site.post(name, author, **rendered(text))
            began = time.perf_counter()
            season.tick(60)
            season.tick(60)
            seconds[system] += time.perf_counter() - began
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

    check(season)
    for system, names in games.items():
        print(f"{system}: {len(names) * len(ROUNDS[system]) / seconds[system]:.0f} posts a second")
    posts = sum(len(games[system]) * len(ROUNDS[system]) for system in games)
    print(f"{count:,} games: {posts / sum(seconds.values()):.0f} posts a second, in {megabytes:.0f} MB")


def check(season):
    """A post that was refused or passed over would be quick."""
    assert not audit(season, [replies])
    [site] = season.sites
    with season.database.reading() as db:
        for name, system in season.systems.items():
            played = {body.post for body in map(body_of, db.ledger(name)) if not body.refused}
            posts = [post.id for post in site.shown(name) if post.author in PLAYERS]
            assert played >= set(posts[-len(ROUNDS[system]) :]), name


if __name__ == "__main__":
    calm_garbage_collector()
    with TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 999)
