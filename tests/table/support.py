"""A game to play in tests, of any system."""

from pbp.script.memory import MemoryGame
from pbp.script.playing import facts_of
from pbp_engine.game import rules_for
from pbp_engine.systems.freeform import Freeform
from pbp_engine.values.times import read_length


class Reply:
    def __init__(self, table, events):
        self.events = events
        self.facts = facts_of(table, events)
        self.text = "\n".join(table.show(event.report) for event in events if event.report)
        self.whispers = "\n".join(table.show(w.report) for event in events for w in event.whispers)

    def __getitem__(self, fact):
        return self.facts[fact]


class Tabletop(MemoryGame):
    """`table.say("alice", "!roll 2d6", 3, 4)["total"]`. The GM's account is `gm`."""

    def __init__(self, system=None, seed=b"seed", **options):
        super().__init__(rules_for(system or Freeform(), options), ["gm"], seed=seed)

    def say(self, account, text, *faces, private=False):
        self.faces = list(faces) or None
        return self._reply(self.post(account, text, private=private))

    def later(self, length, *faces):
        self.faces = list(faces) or None
        return self._reply(self.wait(read_length(length)))

    def _reply(self, events):
        assert not self.faces, f"{self.faces} were not rolled"
        return Reply(self, events)
