"""Taking several games through one job, step by step, so that no game's failure holds up another."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import timedelta
from functools import partial
from typing import TypeVar

from pbp.bot.backoff import Backoff
from pbp.bot.game_loop import GameLoop
from pbp.bot.guards import Guards
from pbp.errors import OperationError
from pbp.games.context import App, Clock
from pbp.store.incidents import Subject
from pbp.store.transaction import Transaction

Value = TypeVar("Value")
LONGEST_WAIT_FOR_OTHERS = timedelta(seconds=1)


def while_quick(waiting: deque[GameLoop], clock: Clock) -> Iterator[GameLoop]:
    """Takes the first, and then more until the work on them has taken long."""
    began = clock()
    while waiting:
        yield waiting.popleft()
        if abs(clock() - began) >= LONGEST_WAIT_FOR_OTHERS:
            return


class Steps:
    """A game that fails gets an incident, and is left out of the steps that follow."""

    def __init__(self, app: App, guards: Guards, job_of: Callable[[GameLoop], tuple[Subject, Backoff]]):
        self._app, self._guards, self._job_of = app, guards, job_of
        self._failed: set[GameLoop] = set()

    def going_on(self, loops: Iterable[GameLoop]) -> list[GameLoop]:
        return [loop for loop in loops if loop not in self._failed]

    def take(self, loop: GameLoop, step: Callable[[GameLoop], Value]) -> Value | None:
        """None if the game fails, or has failed."""
        if loop in self._failed:
            return None
        try:
            value = step(loop)
        except Exception as error:
            self._fail(loop, error)
            return None
        self._guards.end_silence()
        return value

    def gather(
        self, loops: Iterable[GameLoop], step: Callable[[GameLoop], Value | None]
    ) -> dict[GameLoop, Value]:
        """Takes the step for each game, and leaves out those for which it gives None or False."""
        return {loop: value for loop in loops if (value := self.take(loop, step))}

    def write(
        self,
        loops: Iterable[GameLoop],
        step: Callable[[GameLoop, Transaction], Value],
        *,
        synced: bool = False,
    ) -> list[tuple[GameLoop, Value]]:
        """The games share a transaction. Returns what the step gave for each whose changes are committed."""
        waiting, outcomes = deque(self.going_on(loops)), dict[GameLoop, Value | Exception]()
        while waiting:
            outcomes |= self._write_some(waiting, step, synced)
        # Only now, since an incident needs a transaction of its own.
        for loop, outcome in outcomes.items():
            if isinstance(outcome, Exception):
                self._fail(loop, outcome)
        return [(loop, outcome) for loop, outcome in outcomes.items() if not isinstance(outcome, Exception)]

    def finish(self, loops: Collection[GameLoop]) -> None:
        for loop in self.going_on(loops):
            self._guards.note_success(*self._job_of(loop))

    def _write_some(
        self, waiting: deque[GameLoop], step: Callable[[GameLoop, Transaction], Value], synced: bool
    ) -> dict[GameLoop, Value | Exception]:
        outcomes: dict[GameLoop, Value | Exception] = {}
        left = list(waiting)
        try:
            with self._app.database.writing(synced=synced) as db:
                for loop in while_quick(waiting, self._app.clock):
                    outcomes[loop] = db.attempt(partial(step, loop, db))
        except OperationError as error:
            waiting.clear()
            return dict.fromkeys(left, error)
        return outcomes

    def _fail(self, loop: GameLoop, error: Exception) -> None:
        self._failed.add(loop)
        self._guards.note_failure(*self._job_of(loop), error)
