"""The GM and players of each kind of game. Their methods yield whenever they stop posting for a while."""

from abc import ABC, abstractmethod
from collections import Counter

from tests.simulation.expected import Vote
from tests.simulation.site import rendered

LOBBY = "lobby"
BURST = 24  # the most posts that a game gets between two ticks


class People(ABC):
    system = options = None
    status_post = False

    def __init__(self, host, game, gm="Morgan"):
        self.game, self.gm, self.site = game, gm, host.games[game]
        self.random, self.expected = host.random, host.expected[game]
        self.posts = 0  # and private messages

    @abstractmethod
    def set_up(self):
        pass

    @abstractmethod
    def play_round(self):
        pass

    def ask_for_game(self):
        settings = {"name": self.game, "system": self.system, "status_post": self.status_post, **self.options}
        typed = " ".join(f"{name}={value}".lower() for name, value in settings.items())
        request = f"host {self.site.url}/{self.game} {typed}"
        if self.random.random() < 0.5:
            self.expected.asked_in = LOBBY
            self.site.post(LOBBY, self.gm, request)
        else:
            self.site.write_to_bot(self.gm, request)
        yield from self.until(lambda: self.site.replies(self.game))

    def until(self, is_so):
        self.expected.is_waiting = True
        while not is_so():
            yield
        self.expected.is_waiting = False

    def until_said(self, words, after):
        yield from self.until(lambda: any(words in post.text for post in self.site.replies(self.game, after)))

    def until_told(self, person, words, times=1):
        mailbox = self.site.mailboxes[person.casefold()]
        yield from self.until(lambda: len({each.subject for each in mailbox if words in each.text}) >= times)

    def post(self, author, text, **fields):
        self.posts += 1
        return self.site.post(self.game, author, text, **fields)

    def write_to_bot(self, author, text):
        self.posts += 1
        self.site.write_to_bot(author, f"{self.game}\n{text}")

    def chat(self):
        if self.random.random() < 0.2:
            self.site.chatter.setdefault(self.game, []).append(self.site.post(self.game, "Zed", "Just talk."))

    def tell(self, words, *readers):
        """Each of these is owed one more message with the words, and nobody else may ever see them."""
        accounts = [reader.casefold() for reader in readers]
        self.expected.secrets[words] = {*accounts, self.gm.casefold()}
        self.expected.messages.update((account, words) for account in accounts)


class Tale(People):
    """Open and secret rolls, in rounds with a deadline."""

    system, options, status_post = "freeform", {"deadline": "6h"}, True
    cast = (("Alice", "Alder"), ("Bob", "Beech"), ("Carol", "Cedar"))

    def begin(self):
        for player, character in self.cast:
            self.post(player, f"!join {character} hp=9/9\n!order roll 1d4")
        return self.post(self.gm, "!tale start The ford")

    def set_up(self):
        yield from self.until_said("The ford", self.begin())

    def play_round(self):
        for _ in range(self.random.randint(1, BURST)):
            self.roll()
            self.chat()
        for _ in range(self.random.randint(0, 2)):
            self.keep_secret()
        if self.random.random() < 0.2:
            self.post(self.gm, "!next")
        yield

    def roll(self):
        tags, (player, _) = self.random.choice((1, 1, 1, 2, 3)), self.random.choice(self.cast)
        post = self.post(player, "[[1d20+5]] " * tags, held_for=self.site.hold_up())
        self.expected.rolls[f"post:{post}"] = tags

    def keep_secret(self):
        word, (player, character) = f"hush{self.game}x{self.posts}x", self.random.choice(self.cast)
        match self.random.choice(("secret roll", "private roll", "whisper")):
            case "secret roll":
                self.post(self.gm, f"!secret roll 1d20 # {word}")
                self.expected.rolls[word] = 1
                self.tell(word, self.gm)
            case "private roll":
                self.write_to_bot(player, f"!roll 1d20 # {word}")
                self.expected.rolls[word] = 1
                self.tell(word, player, self.gm)
            case "whisper":
                self.write_to_bot(self.gm, f"!set {character} omen={word}")
                self.tell(word, player, self.gm)


class Voters(People):
    def vote(self, voters, choices, form):
        """Returns the vote, and each voter's last post. The GM waits for any that a moderator holds."""
        self.expected.votes.append(vote := Vote())
        last_posts = {}
        for _ in range(self.random.randint(1, 3)):
            for _ in range(self.random.randint(1, BURST)):
                voter = self.random.choice(voters)
                choice = vote.choices[voter] = self.random.choice([each for each in choices if each != voter])
                fields = rendered(form.format(choice))
                last_posts[voter] = self.post(voter, held_for=self.site.hold_up(), **fields)
                self.chat()
            if self.random.random() < 0.3:
                self.post(voter, "!tally")
            yield
        yield from self.until(lambda: not self.site.held(self.game))
        return vote, last_posts


class Quest(Voters):
    system, options = "quest", {"deadline": "48h"}
    readers = tuple(f"Reader{number}" for number in range(12))
    choices = ("Climb", "Dig", "Knock", "Swim")

    def set_up(self):
        yield

    def play_round(self):
        self.post(self.gm, "!poll open")
        vote, last_posts = yield from self.vote(self.readers, self.choices, "[X] {}")
        voter = self.random.choice(list(last_posts))
        vote.choices[voter] = self.random.choice(self.choices)
        self.site.edit(self.game, last_posts[voter], **rendered(f"[X] {vote.choices[voter]}"))
        vote.closed_by = self.post(self.gm, "!poll close")
        yield from self.until_said("Result:", vote.closed_by)


class Mafia(Voters):
    """It never ends, since only Townies are voted for, and the GM revives them."""

    system, options = "mafia", {"deadline": "48h", "majority": False}
    townies = ("Annabel", "Cyrus", "Dervla", "Edmund", "Gwen")
    cop, godfather = "Hamish", "Ingrid"
    players = (*townies, cop, godfather)

    def set_up(self):
        for player in self.players:
            self.post(player, "Here.")
        listed = self.post(self.gm, f"!players {', '.join(self.players)}")
        yield from self.until_said("7 players", listed)
        self.write_to_bot(self.gm, f"!role {self.cop} Cop\n!role {self.godfather} Godfather")
        self.tell("Cop", self.cop)
        self.tell("Godfather", self.godfather)
        yield from self.until_told(self.gm, "Godfather")
        yield from self.until_said("Day 1", self.post(self.gm, "!tale start The inn"))

    def play_round(self):
        vote, _ = yield from self.vote(self.players, self.townies, "**VOTE: {}**")
        day = len(self.expected.votes)
        vote.closed_by = self.post(self.gm, "!next")
        yield from self.until_said(f"Night {day}", vote.closed_by)
        (leader, most), *others = Counter(vote.choices.values()).most_common()
        if all(votes < most for _, votes in others):
            yield from self.until_said(leader, self.post(self.gm, f"!revive {leader}"))
        self.write_to_bot(self.cop, f"!inspect {self.random.choice(self.townies)}")
        self.tell("will inspect", self.cop)
        self.tell("not Mafia", self.cop)
        yield from self.until_told(self.cop, "will inspect", times=day)
        yield from self.until_said(f"Day {day + 1}", self.post(self.gm, "!next"))
