"""What came of one turn at playing a game."""

from dataclasses import dataclass, field
from datetime import datetime

from pbp.bot.play.look_ups import LookUp
from pbp.games.context import GameContext


@dataclass
class Played:
    more: bool = False  # is left for the next turn
    waiting: bool = False  # for dice
    round_wanted: int | None = None
    thread_wanted: LookUp | None = None
    game: GameContext | None = None  # afterwards, since its set-up may have changed
    due_at: datetime | None = None
    awaits_showing: bool = True  # a deadline may be waiting for the thread to show it
    receipted: int = 0  # the last entry that a reply covers
    faults: list[str] = field(default_factory=list)  # of the rules, on posts
    turn_faults: list[str] = field(default_factory=list)  # and in keeping the turns
