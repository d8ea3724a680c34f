"""Seeded random play, checked after every step. Any system can use it: see test_random_play.py.

In a command, `{who}` is any character's name, `{mine}` one of the poster's, `{player}` any player's,
and `{n}` a small number.
`{secret}` is a word that must stay out of sight if the command is secret or sent in private.
A hidden NPC's numbers are watched if they have six digits and begin with 777.
"""

import json
import random
import re
from datetime import timedelta

from pbp_engine import dice
from pbp_engine.game import Game
from pbp_engine.values.report import ARROW
from pbp_engine.values.state import privacy_of, unmarked
from tests.table.support import Tabletop

PLAYERS = ("alice", "bobby", "carol")
ANY_PLAYER = """
    act {secret}; act {secret}; back; act {secret}; pass; pass; retract; roll 1d20 # {secret};
    secret roll 2d6 # {secret}; pick a, b; assist {who}; queue act later; queue pass; queue clear;
    order act standing; order clear; macro m pass; m; away 3d; back; back; leave; sheet; sheet {who};
    status; help; timezone Asia/Tokyo; propose damage {who} 1; as {who} pass; next; undo
"""
ANY_GM = """
    next; resume; resume; tale start Again; next; next; next; undo; undo {entry}; tale start Onward;
    tale start Rest free; tale end; combat start; combat end; session start; session end; rest long; pause;
    resume; deadline 3h; damage {who} 1d4; heal {who} {n}; reveal; secret damage {who} 1d2 # {secret};
    effect {who} Dazed rounds={n}; approve {who}; deny {who}; as {who} pass; as {who} act {secret};
    as {who} back; roll all 1d6; ask all 1d6 vs 4; seat {player} carol; sheet {who}; status
"""
_HIDDEN_NUMBER = re.compile(r"(?<![0-9a-f])777\d{3}(?![0-9a-f])")
_SECRET_WORD = re.compile(r"zq\d+x")


def commands(text):
    return [command.strip() for command in text.split(";")]


def play_at_random(system, *, setup, player, gm, seed, steps=300, **options):
    """`setup` is a list of (account, text). `player` and `gm` are commands, with semicolons between them."""
    play = RandomPlay(Tabletop(system, seed=str(seed).encode(), **options), random.Random(seed))
    try:
        for account, text in setup:
            play.post(account, text, private=" hidden" in text)
        for _ in range(steps):
            play.step(commands(ANY_PLAYER) + commands(player) * 2, commands(ANY_GM) + commands(gm) * 2)
    except Exception as error:
        error.add_note("The last steps:\n" + "\n".join(play.transcript[-30:]))
        raise
    return play.table


class RandomPlay:
    def __init__(self, table, chance):
        self.table, self.chance = table, chance
        self.transcript = []
        self.fold = {}
        self.draws = {}  # how many commands have drawn from each request
        self.kept = {}  # secret words, and the entries that hold them
        self.revealed = set()

    def step(self, player, gm):
        luck = self.chance.random()
        if luck < 0.08:
            length = timedelta(hours=self.chance.choice((1, 13, 37, 49, 100)))
            self.transcript.append(f"+{length}")
            self.check(self.table.wait(length))
            assert not self.table.game.due or self.table.game.due > self.table.now
        elif luck < 0.11:
            self.restart(erasing=luck < 0.09)
        else:
            account = "gm" if luck < 0.45 else self.chance.choice(PLAYERS)
            chosen = self.chance.choices(
                gm if account == "gm" else player, k=self.chance.choice((1, 1, 2, 3))
            )
            private = self.chance.random() < 0.15
            sheets = self.table.game.sheets(hidden=True)
            text = "\n".join("!" + self.filled(command, account, private, sheets) for command in chosen)
            self.post(account, text, private=private, sheets=sheets)

    def filled(self, command, account, private, sheets):
        names = [f'"{sheet.name}"' for sheet in sheets] or ["Nobody"]
        mine = [f'"{sheet.name}"' for sheet in sheets if sheet.seat == self.table.seat(account)] or names
        hushed = private or command.startswith("secret")
        fillers = {
            "who": lambda: self.chance.choice(names),
            "mine": lambda: self.chance.choice(mine),
            "player": lambda: self.chance.choice([f'"{s.name}"' for s in sheets if s.seat] or ["Nobody"]),
            "n": lambda: str(self.chance.randint(1, 4)),
            "entry": lambda: str(max(1, self.table.next_entry - self.chance.randint(1, 12))),
            "secret": lambda: f"zq{self.chance.randrange(10**9)}x" if hushed else "aloud",
        }
        return re.sub(r"\{(\w+)\}", lambda found: fillers[found[1]](), command)

    def restart(self, *, erasing):
        """As the bot does: from stored JSON, in another order, and perhaps with people's words erased."""
        self.transcript.append(f"restart, erasing={erasing}")
        self.fold = {k: v for k, v in self.fold.items() if not (erasing and privacy_of(v) == "words")}
        state = json.loads(json.dumps(self.fold, sort_keys=True))
        self.table.game = Game(self.table.game.rules, state, self.table)

    def post(self, account, text, *, private=False, sheets=None):
        self.transcript.append(f"[{self.table.next_entry}] {account}{'*' * private}: {text!r}")
        seats = {sheet.name: sheet.seat for sheet in sheets or self.table.game.sheets(hidden=True)}
        was_gm = self.table.seat(account) in self.table.game.gms
        events = self.table.post(account, text, private=private)
        for event in events:
            if event.tag is not None and event.ok and not was_gm:
                verb = self.table.game.rules.verbs.get(event.name)
                assert not (verb and verb.gm), "a player used a GM's verb"
                assert seats.get(event.character, event.seat) == event.seat, (
                    "a player used another's character"
                )
        self.check(events)

    def check(self, events):
        published = set(self.draws)
        for number, event in enumerate(events, self.table.next_entry - len(events)):
            self.check_changes(event)
            self.check_dice(event, published)
            self.check_secrecy(number, event)
        state = self.table.game.state
        assert self.fold == state
        for key, stored in state.items():
            if key.startswith("sheet/") and "most" in (value := unmarked(stored)):
                assert 0 <= value["value"] <= value["most"], key
        assert not re.search("|".join(PLAYERS), json.dumps(state))
        for series in ("event", "secret"):
            numbers = {int(request.partition(":")[2]) for request in self.draws if request.startswith(series)}
            assert max(numbers, default=0) <= state.get(f"count/{series}", 0)
            assert series == "secret" or len(numbers) == state.get("count/event", 0)
        self.check_hidden(self.table.show(self.table.game.status()))

    def check_changes(self, event):
        for change in event.changes:
            assert event.ok or (event.draw and change.key.startswith(("count/", "game/secret"))), change
            assert self.fold.get(change.key) == change.before
            self.fold[change.key] = change.after
            if change.after is None:
                del self.fold[change.key]

    def check_dice(self, event, published):
        draw = event.draw
        shown = event.whispers[0].report if event.hidden and draw else event.report
        if event.name != "reveal":
            assert self.table.show(shown).count(ARROW) == (len(draw.rolls) if draw else 0)
        if draw:
            assert draw.request not in published, "dice came from a proof that was already known"
            assert draw.request.startswith("secret:") <= event.hidden
            assert draw.tag == self.draws.get(draw.request, 0)
            self.draws[draw.request] = draw.tag + 1
            faces = list(draw.faces)
            for rolled in draw.rolls:
                again = dice.roll_one(rolled.expression, lambda sides: faces.pop(0), rolled.dialect)
                assert again.total == rolled.total
            assert not faces

    def check_secrecy(self, number, event):
        self.revealed |= set(event.reveals)
        if event.hidden:
            for word in _SECRET_WORD.findall(event.command):
                self.kept.setdefault(word, number)
        public = [self.table.show(event.report)]
        if not event.hidden:
            public += [
                event.command if event.ok else "",
                *(str(c) for c in event.changes if c.privacy != "secret"),
            ]
        if event.name != "reveal":
            self.check_hidden(" ".join(public))
        for whisper in event.whispers:
            if not set(whisper.seats) <= self.table.game.gms:
                self.check_hidden(self.table.show(whisper.report), words=False)

    def check_hidden(self, text, *, words=True):
        assert not _HIDDEN_NUMBER.search(text), text
        for word in _SECRET_WORD.findall(text) if words else ():
            assert word not in self.kept or self.kept[word] in self.revealed, text
