"""Games on simulated forums, for tests and benchmarks that make the posts themselves."""

from itertools import cycle
from pathlib import Path

from pbp.games.assembly import game_context
from pbp.games.context import ForumContext
from pbp.games.listed import ListedGame
from pbp.proofs.keys import Key
from tests.simulation.host import Host
from tests.simulation.people import Tale

OPTIONS = {"deadline": "6h"}


class Season(Host):
    def __init__(self, folder, *, seed, games, forums=2, systems=("freeform",)):
        super().__init__(folder, Key(b"\x07" * 32), seed)
        self.database.upgrade(folder)
        sites = [self.add_site(f"forum{number}", threaded=number == 1) for number in range(forums)]
        self.games = {f"game{number}": sites[number % forums] for number in range(games)}
        self.systems = dict(zip(self.games, cycle(systems)))
        for game, site in self.games.items():
            site.post(game, "Morgan", "Welcome.")
        self.start()
        self.tick(0)

    def context(self, forum):
        games = [self._game(name, forum) for name, site in self.games.items() if site is forum.site]
        return ForumContext(forum.site.name, {}, forum, forum.memory, games)

    def _game(self, name, forum):
        listed = ListedGame(
            forum="any", thread=name, gms=["Morgan"], system=self.systems[name], options=OPTIONS
        )
        return game_context(name, listed, forum, Path())

    def begin_tales(self):
        for game in self.games:
            Tale(self, game).begin()

    def roll(self, game):
        Tale(self, game).roll()
