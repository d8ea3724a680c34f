"""Many voters before the real bot, on a forum that shows times to the minute and holds some posts back."""

import random
from collections import Counter
from dataclasses import replace

from pbp.store.host import load_game
from tests.bot.world import World, showing

NAMES = "Annabel Bram Cyrus Dervla Edmund Fiona Gustav Hester Ivo Juno Kasimir Lotte Magnus"
CHAT = "I have thought about this for some time, and I am still not sure.\n\n> {}\n\nWhat do you all say?"


class Crowd(World):
    def __init__(self, folder, system, options="", forum=""):
        super().__init__(folder)
        self.configure(system=system, options=options, forum=forum)
        self.random = random.Random(0)
        self.tamper = self._tamper
        self.votes = {}  # the truth: each voter's last choice, in the forum's order
        [self.worker] = self.start()
        self.tick()

    def _tamper(self, forum):
        showing(lambda post: replace(post, posted_at=post.posted_at.replace(second=0)))(forum)

    def tick(self, seconds=60):
        self.wait(seconds)
        self.worker.run_once(self.wait)

    def talk(self, voters, choices, spellings, *, posts, a_minute, share_of_votes):
        """A post in fifty appears only after the next minute's."""
        for first in range(0, posts, a_minute):
            self.board.approve("keep")
            for _ in range(min(a_minute, posts - first)):
                voter = self.random.choice(voters)
                choice = self.random.choice(choices(voter))
                text = self.random.choice(spellings).format(choice)
                if self.random.random() < share_of_votes:
                    self.votes[voter] = choice
                else:
                    text = CHAT.format(text)
                post = self.board.post("keep", voter, text)
                if self.random.random() < 0.02:
                    self.board.hold(post)
            self.tick()
        self.board.approve("keep")
        self.tick()

    @property
    def truth(self):
        return dict(Counter(self.votes.values()))

    @property
    def counted(self):
        with self.app.database.reading() as db:
            ledger = db.ledger("keep")
            rules = self.contexts[0].games[0].rules
            return next(load_game(ledger, rules).polls()).count.counts


def quest(folder, *, voters, posts):
    crowd = Crowd(folder, "quest")
    crowd.post("Morgan", "The gate is shut.\n[X] Knock\n!poll open")
    names, plans = [f"reader{n}" for n in range(voters)], [f"Take the {n}th road" for n in range(4, 20)]
    spellings = ("[X] {}", "Surely:\n**[X] {}**", "~~[X] Knock~~\n[X] {}")
    crowd.talk(names, lambda voter: plans, spellings, posts=posts, a_minute=20, share_of_votes=0.6)
    crowd.post("Morgan", "!poll close")
    crowd.tick()
    return crowd


def mafia_day(folder, *, posts, in_last_minute):
    """No name can reach a majority, so the deadline decides. A vote just after it does not count."""
    players = NAMES.split()
    minutes = -(-(posts - in_last_minute) // 20) + 10
    crowd = Crowd(folder, "mafia", f'deadline = "{minutes}m"\nremind = "none"')
    crowd.post("Morgan", f"!players {', '.join(players)}\n!tale start")
    crowd.tick()
    spellings = ("VOTE: {}", "Enough. **unvote, vote {}**", "[v]{}[/v]", "!vote {}")

    def choices(voter):
        return [players[(players.index(voter) + step) % len(players)] for step in range(1, 6)]

    crowd.talk(players, choices, spellings, posts=posts - in_last_minute, a_minute=20, share_of_votes=0.2)
    with crowd.app.database.reading() as db:
        crowd.now = db.game("keep").due_at
    crowd.tick(-90)
    crowd.wait(40)
    for _ in range(in_last_minute):
        voter = crowd.random.choice(players)
        crowd.votes[voter] = crowd.random.choice(choices(voter))
        crowd.board.post("keep", voter, crowd.random.choice(spellings).format(crowd.votes[voter]))
    crowd.wait(120)
    crowd.post(players[0], "VOTE: nobody")
    crowd.tick()
    return crowd
