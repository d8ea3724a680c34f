"""How much work may go into odds. It is counted in steps, so a game plays alike on any machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from pbp_engine.dice.errors import DiceError

MAX_STEPS = 1_000_000  # a step is about the work of adding one outcome to another
# Everyday odds are still answered after others have used up a shared budget.
_LEAST_STEPS = 20_000
_shared: ContextVar[list["Budget"] | None] = ContextVar("budgets", default=None)


class Budget:
    def __init__(self) -> None:
        self.spent = 0
        earlier = _shared.get()
        self._allowed = max(_LEAST_STEPS, MAX_STEPS - sum(budget.spent for budget in earlier or ()))
        if earlier is not None:
            earlier.append(self)

    def spend(self, steps: int) -> None:
        if self.spent + steps > self._allowed:
            advice = " for one post. Ask in another, or try" if self._allowed < MAX_STEPS else ". Try"
            raise DiceError(
                f"Working out these odds exactly would take more than the {MAX_STEPS:,} steps allowed"
                f"{advice} fewer or smaller dice."
            )
        self.spent += steps


@contextmanager
def one_budget() -> Iterator[None]:
    """All odds worked out meanwhile share their steps, whichever system asks for them."""
    token = _shared.set([])
    try:
        yield
    finally:
        _shared.reset(token)
