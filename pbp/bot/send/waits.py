"""When the bot may next write to a forum: the gap between posts, and a wait for each kind of write."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from pydantic import TypeAdapter

from pbp.bot.backoff import AT_ONCE
from pbp.games.context import Clock
from pbp.store.tables import Reply
from pbp_adapters.errors import ForumError, TooFast
from pbp_adapters.forum import Forum

_GAP_ENDS = "pbp.next_post"
_WAITS = "pbp.waits"
_FIRST_GUESS = timedelta(seconds=10)
_MOST_DOUBLINGS = 6
_REMEMBERED_FOR = timedelta(hours=1)  # after its end, so that runs from cron count refusals in a row


class Write(StrEnum):
    REPLY = "reply"
    EDIT = "edit"
    MESSAGE = "private message"


@dataclass(frozen=True)
class Target:
    """What a wait holds back: a kind of write, or only those to one thread or seat, or only one entry's."""

    write: Write
    game: str = ""
    place: int | None = None
    entry: int | None = None


@dataclass(frozen=True)
class Wait:
    target: Target
    cause: str
    began: datetime  # at the first of the refusals in a row
    refusals: int
    refused_at: datetime
    until: datetime
    is_limit: bool  # the forum said to slow down, and did not simply refuse
    is_guess: bool  # nobody said for how long


_STORED = TypeAdapter(list[Wait])


def targets_of(reply: Reply) -> tuple[Target, Target, Target]:
    """Its kind, its place and itself."""
    write, place = (Write.MESSAGE, reply.to_seat) if reply.to_seat else (Write.REPLY, reply.thread)
    return Target(write), Target(write, reply.game, place), Target(write, reply.game, place, reply.first)


class Waits:
    """Kept between runs. One that would begin in the future was set by another clock, and does not count."""

    def __init__(self, forum: Forum, clock: Clock) -> None:
        self._memory, self._gap, self._clock = forum.memory, forum.settings.post_gap, clock

    @property
    def gap_ends(self) -> datetime:
        end = datetime.fromisoformat(saved) if (saved := self._memory.get(_GAP_ENDS)) else AT_ONCE
        return end if end <= self._clock() + self._gap else AT_ONCE

    def keep_gap(self) -> None:
        if self._gap:
            self._memory[_GAP_ENDS] = (self._clock() + self._gap).isoformat()

    def on(self, *targets: Target) -> Wait | None:
        """The longest that holds back any of these now."""
        now = self._clock()
        holding = (wait for wait in self._all() if wait.target in targets and now < wait.until)
        return max(holding, key=lambda wait: wait.until, default=None)

    def end_of(self, *targets: Target) -> datetime:
        return wait.until if (wait := self.on(*targets)) else AT_ONCE

    def allow_post(self, write: Write) -> bool:
        return self.gap_ends <= self._clock() and not self.on(Target(write))

    def start(self, target: Target, error: ForumError, length: timedelta | None = None) -> None:
        """For as long as the forum asks, or for `length`, or else twice as long as the last time."""
        now, waits = self._clock(), {wait.target: wait for wait in self._all()}
        began, before = (last.began, last.refusals) if (last := waits.get(target)) else (now, 0)
        length = error.wait if isinstance(error, TooFast) else length
        guess = max(self._gap, _FIRST_GUESS) * 2 ** min(before, _MOST_DOUBLINGS)
        waits[target] = Wait(
            target=target,
            cause=str(error),
            began=began,
            refusals=before + 1,
            refused_at=now,
            until=now + (length or guess),
            is_limit=isinstance(error, TooFast),
            is_guess=not length,
        )
        self._save(waits.values())

    def end(self, *targets: Target) -> None:
        self._drop(lambda wait: wait.target in targets)

    def end_guesses(self, game: str) -> None:
        """A new post may be what the forum was waiting for in one of the game's threads."""
        self._drop(
            lambda wait: wait.is_guess and wait.target.game == game and wait.target.write == Write.REPLY
        )

    def end_own(self) -> None:
        """Those that the bot chose, and the forum did not ask for."""
        self._drop(lambda wait: wait.is_guess or not wait.is_limit)

    def end_all(self) -> None:
        self._save(())

    def _all(self) -> list[Wait]:
        if _WAITS not in self._memory:
            return []
        now, waits = self._clock(), _STORED.validate_json(self._memory[_WAITS])
        return [wait for wait in waits if wait.refused_at <= now < wait.until + _REMEMBERED_FOR]

    def _drop(self, is_over: Callable[[Wait], bool]) -> None:
        self._save([wait for wait in self._all() if not is_over(wait)])

    def _save(self, waits: Collection[Wait]) -> None:
        if waits:
            self._memory[_WAITS] = _STORED.dump_json(list(waits)).decode()
        else:
            self._memory.pop(_WAITS, None)
