"""What the dice refuse, and how they say so."""

from pbp_engine.values.text import defuse, in_quotes, shortened

MAX_DICE = 1_000  # in a roll, rerolls and explosions included
MAX_TAG_DICE = 2_000
MAX_ROLLS = 100  # in a tag
MAX_LENGTH = 1_000
MAX_NESTING = 20
MAX_SIDES = 1_000_000
MAX_DIGITS = 9
MAX_TOTAL = 10**15  # exact in JSON, and in a spreadsheet


class DiceError(ValueError):
    """Dice that cannot be rolled. Its texts are safe to post."""

    def __init__(self, problem: str, suggestion: str = "") -> None:
        super().__init__(problem, suggestion)
        self.problem = problem
        self.suggestion = suggestion

    def __str__(self) -> str:
        return f"{self.problem} Try: {self.suggestion}" if self.suggestion else self.problem


def quoted(text: str) -> str:
    """A piece of an expression, for a message."""
    return defuse(in_quotes(shortened(text.strip(), 40)))
