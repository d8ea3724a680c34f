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

    def each(
        self, loops: Iterable[GameLoop], step: Callable[[GameLoop], Value | None]
    ) -> dict[GameLoop, Value]:
        """Returns the games for which the step gave something."""
        given = {}
        for loop in (loop for loop in loops if loop not in self._failed):
            try:
                if value := step(loop):
                    given[loop] = value
            except Exception as error:
                self._fail(loop, error)
            else:
                self._guards.note_answer()
        return given

    def each_writing(
        self,
        loops: Iterable[GameLoop],
        step: Callable[[GameLoop, Transaction], Value],
        then: Callable[[GameLoop, Value], None],
        *,
        synced: bool = False,
    ) -> None:
        """The games share a transaction. Once it is committed, `then` is given what each step gave."""
        waiting = deque(self.going_on(loops))
        while waiting:
            outcomes = self._write_some(waiting, step, synced)
            for loop, outcome in outcomes.items():
                if not isinstance(outcome, Exception):
                    then(loop, outcome)
            # Last, since an incident needs a transaction of its own, and one error may end the visit.
            for loop, outcome in outcomes.items():
                if isinstance(outcome, Exception):
                    self._fail(loop, outcome)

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
