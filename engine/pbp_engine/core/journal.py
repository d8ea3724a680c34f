"""What one call into a game has done so far, and what it may look back at."""

from collections.abc import Callable, Iterator
from datetime import datetime

from pbp_engine.core.round_log import is_round_log
from pbp_engine.values.events import Event
from pbp_engine.values.host import Host, Past
from pbp_engine.values.prose import Prose
from pbp_engine.values.state import Store

_COUNTERS = "count/"


def is_counter(key: str) -> bool:
    return key.startswith(_COUNTERS)


def is_bookkeeping(key: str) -> bool:
    """Whether a change to it leaves the game itself as it was."""
    return is_counter(key) or is_round_log(key)


class Journal:
    def __init__(self, store: Store, host: Host, now: datetime) -> None:
        self.store = store
        self.host = host
        self.now = now  # new deadlines run from here
        self.at = now  # when the thing being played happened
        self.events: list[Event] = []
        self.in_secret = False  # whatever is remembered now is secret
        self.is_unknown: Callable[[str], bool] = lambda name: False  # of a hidden NPC, to whoever is playing
        self.request: str | None = None  # that open dice come from
        self.prose: Prose | None = None  # of the post that is being played
        self.seen: int | None = None  # the last entry that its author had seen, if it was given on a page
        self.is_one_command = False  # that post holds nothing else
        self.thread: int | None = None  # of the post, unless it is the game's main one
        self.is_in_scene_thread = False  # that thread is a side scene's, or was when the post was made
        # Told after that thread's own scene has settled, so that it gets one post and not two.
        self.notices_elsewhere: list[Callable[[], None]] = []
        self.draws = 0  # how many commands have drawn from it
        # Phases, each known by its scene and by the entry that opened it.
        self.queues_played: set[tuple[str, int]] = set()
        self.announced: set[tuple[str, int]] = set()
        self.new_rounds: set[str] = set()  # the scenes in which one has begun
        self._numbers: dict[str, int] = {}

    @property
    def next_entry(self) -> int:
        return self.host.next_entry + len(self.events)

    def is_new(self, entry: int) -> bool:
        """Whether this call made it."""
        return entry >= self.host.next_entry

    def history(self) -> Iterator[Past]:
        """Newest first."""
        first = self.host.next_entry
        for index in reversed(range(len(self.events))):
            yield Past(first + index, self.events[index])
        yield from self.host.history()

    def past(self, number: int) -> Past | None:
        index = number - self.host.next_entry
        if index < 0:
            return self.host.past(number)
        return Past(number, self.events[index]) if index < len(self.events) else None

    def next_dice(self, secret: int | None) -> tuple[str, int, Callable[[int], int]]:
        """A command's request, its place among those that draw from it, and its dice."""
        if secret:
            request, place = f"secret:{secret}", 0
        else:
            request = self.request = self.request or f"event:{self.take_number('event')}"
            place = self.draws
            self.draws += 1
        return request, place, self.host.dice(request, place)

    def count(self, series: str) -> int:
        stored = self.store.get(_COUNTERS + series)
        return self._numbers.get(series, stored if isinstance(stored, int) else 0)

    def take_number(self, series: str) -> int:
        """The next `event` or `secret`. It is kept apart until `keep_numbers`, where no refusal reaches."""
        self._numbers[series] = self.count(series) + 1
        return self._numbers[series]

    def keep_numbers(self) -> None:
        for series, number in self._numbers.items():
            self.store.put(_COUNTERS + series, number)
