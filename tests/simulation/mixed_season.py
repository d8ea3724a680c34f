"""A whole site under every fault: tales, quests and Mafia, of which one game was begun by release 0.1.0."""

import random
from datetime import timedelta
from itertools import cycle
from unittest.mock import patch

from pbp.config.settings import GameConfig, HostingConfig
from pbp.games.assembly import game_context
from pbp.games.context import ForumContext
from pbp.games.listed import ListedGame
from tests.simulation import old_release
from tests.simulation.audit import is_all_answered
from tests.simulation.host import Host
from tests.simulation.people import LOBBY, Mafia, Quest, Tale

KINDS = (Tale, Quest, Mafia, Tale)
HOSTING = HostingConfig(hosting="anyone", lobby=LOBBY)
_MOST_TICKS_TO_FINISH = 100
_MOST_HOURS_TO_SETTLE = 72


class MixedSeason(Host):
    def __init__(self, folder, *, seed, games):
        super().__init__(folder, old_release.unpack(folder), seed)
        self.folder, self.seed = folder, seed
        self.is_over = False
        self.in_config, self.people, self._plays = {}, [], {}
        old = self.add_site(old_release.SITE, has_messages=True)
        old_release.copy_thread(old, folder)
        self._add_game(old_release.GAME, old, old_release.OldTale, by_request=False)
        sites = [
            self.add_site("plain", has_messages=True),
            self.add_site("tree", has_messages=True, threaded=True, shows_held=True),
            self.add_site("rewriting", has_messages=True),
            self.add_site("changing", has_messages=True, shows_held=True),
        ]
        self._rewriting, self._changing = sites[2:]
        self._rewriting.rewrites_links = True
        for site in self.sites:
            site.post(LOBBY, "Staff", "Ask for a game here.")
        kinds = self.random.sample(KINDS, len(KINDS))
        for number, site in zip(range(games - 1), cycle(sites)):
            kind = kinds[(number + number // len(sites)) % len(kinds)]
            self._add_game(f"game{number}", site, kind, by_request=(number + seed) % 2)

    def context(self, forum):
        settings = ((name, game) for name, game in self.in_config.items() if self.games[name] is forum.site)
        games = [game_context(name, game, forum, self.folder) for name, game in settings]
        names = frozenset(self.in_config)
        return ForumContext(forum.site.name, {}, forum, forum.memory, games, HOSTING, self.folder, names)

    @property
    def posts(self):
        return sum(people.posts for people in self.people)

    def play(self, posts, *, fault_rate):
        """For this many posts and messages, or more if a fault has yet to strike. Then it turns calm."""
        # Salts are part of every ledger and reply. In the product they stay the system's own.
        with patch("secrets.token_bytes", random.Random(f"salts {self.seed}").randbytes):
            old_release.upgrade(self, self.folder)
            self.start()
            # What a mailbox or a lobby holds when it is first read is history. The old forum's has been read.
            for worker in self.workers[1:]:
                worker.tick()
            self.faults.rate = fault_rate
            change_at = self.random.randint(posts // 4, posts // 2)
            while self.posts < posts * (1 if self.faults.have_all_struck() else 3):
                self._changing.rewrites_links = self.posts > change_at
                self._disturb_clock()
                self._let_people_post([self.random.choice(self.people)])
                self.tick(self.random.randint(1, 240))
            self._settle()

    def _add_game(self, name, site, kind, *, by_request):
        self.games[name] = site
        people = kind(self, name, f"Keeper{len(self.people)}" if by_request else "Morgan")
        if name not in site.threads:
            site.post(name, people.gm, "Welcome.")
        if not by_request:
            settings = {"thread": name, "gms": [people.gm], "system": kind.system, "options": kind.options}
            config = GameConfig(forum=site.name, status_post=kind.status_post, **settings)
            self.in_config[name] = ListedGame.of(config, None)
        self.people.append(people)
        self._plays[people] = self._play_game(people)

    def _play_game(self, people):
        if people.game not in self.in_config:
            yield from people.ask_for_game()
        yield from people.until(lambda: people.site.replies(people.game))
        yield from people.set_up()
        while not self.is_over:
            yield from people.play_round()

    def _disturb_clock(self):
        """By a minute to a month, for about ten ticks."""
        if self.random.random() < 0.1:
            self.clock_error = timedelta()
        for way, sign in self.random.sample((("ahead", 1), ("behind", -1)), 2):
            if self.faults.happens(f"host's clock {way}"):
                self.clock_error = sign * timedelta(minutes=round(43_200 ** self.random.random()))
                return

    def _let_people_post(self, chosen):
        """And any who were waiting for the bot."""
        for people, play in list(self._plays.items()):
            if (people in chosen or people.expected.is_waiting) and next(play, "over"):
                del self._plays[people]

    def _settle(self):
        self.is_over, self.clock_error, self.faults.rate = True, timedelta(), 0
        for _ in range(_MOST_TICKS_TO_FINISH):
            if self._plays:
                self._let_people_post(self.people)
                self.tick(600)
        # A post that was approved far back is found only when its page is next reread.
        for _ in range(_MOST_HOURS_TO_SETTLE // 3):
            for _ in range(3):
                self.tick(3600)
            if is_all_answered(self):
                return
