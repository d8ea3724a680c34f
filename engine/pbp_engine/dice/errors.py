"""What the dice refuse, and how they say so."""

import re

from pbp_engine.values.text import defuse

MAX_DICE = 1_000  # in a roll, rerolls and explosions included
MAX_TAG_DICE = 2_000
MAX_ROLLS = 100  # in a tag
MAX_LENGTH = 1_000
MAX_NESTING = 20
MAX_SIDES = 1_000_000
MAX_DIGITS = 9
MAX_TOTAL = 10**15  # exact in JSON, and in a spreadsheet

_RESULT_LIKE = re.compile(r"[=＝]+(?=\W*\d)")
_INNER_QUOTES = str.maketrans('"“”', "'''")


class DiceError(ValueError):
    """Dice that cannot be rolled. Its texts are safe to post."""

    def __init__(self, problem: str, suggestion: str = "") -> None:
        super().__init__(problem, suggestion)
        self.problem = problem
        self.suggestion = suggestion

    def __str__(self) -> str:
        return f"{self.problem} Try: {self.suggestion}" if self.suggestion else self.problem


def harmless(text: str, longest: int) -> str:
    """Someone's words, cut short, and with nothing in them that could pass for a result."""
    text = _RESULT_LIKE.sub(":", defuse(text[: 4 * longest]))
    return shortened(text, longest)


def quoted(text: str) -> str:
    """A piece of an expression, for a message."""
    return defuse(in_quotes(shortened(text.strip(), 40)))


def in_quotes(text: str) -> str:
    return f"“{text.translate(_INNER_QUOTES)}”"


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"
