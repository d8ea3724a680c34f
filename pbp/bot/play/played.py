"""What came of one turn at playing a game."""

from dataclasses import dataclass, field
from datetime import datetime

from pbp.bot.play.look_ups import LookUp
from pbp.games.context import GameContext
from pbp.store.tables import GameRow
from pbp_engine.game import Outlook


@dataclass
class Played:
    more: bool = False  # is left for the next turn
    waiting: bool = False  # for dice
    round_wanted: int | None = None
    thread_wanted: LookUp | None = None
    game: GameContext | None = None  # afterwards, since its set-up may have changed
    due_at: datetime | None = None
    outlook: Outlook | None = None  # unless the rules failed
    head: str = ""  # of the ledger
    receipted: int = 0  # the last entry that a reply covers
    faults: list[str] = field(default_factory=list)  # of the rules, on posts
    turn_faults: list[str] = field(default_factory=list)  # and in keeping the turns

    @property
    def awaits_showing(self) -> bool:
        """A deadline may be waiting for the thread to show it."""
        return not self.outlook or self.outlook.awaits_showing

    def outlook_for(self, game: GameRow) -> Outlook | None:
        """Unless the game has changed since: by an entry, or by an erasure, which resets `due_at`."""
        return self.outlook if (game.head, game.due_at) == (self.head, self.due_at) else None
