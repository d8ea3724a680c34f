"""A roll that is ready to be made, what came of it, and the one shape in which it is posted."""

import math
from collections.abc import Iterable

from pbp_engine.dice import dialects
from pbp_engine.dice.modifiers import COMPARISONS, Test
from pbp_engine.dice.pool import Dice, Die, Number, Throw, live
from pbp_engine.dice.tree import Node
from pbp_engine.values import report as spans
from pbp_engine.values.report import ARROW, Aside, Line, Outcome, Span, Strong, leaves
from pbp_engine.values.text import harmless, in_quotes, with_minus

_LONGEST_LABEL = 100


class Roll:
    """One expression, understood and checked. It can be rolled any number of times."""

    def __init__(
        self,
        tree: Node,
        dialect: str,
        draws: bool,
        label: str,
        test: Test | None,
        names: frozenset[str] = frozenset(),
    ) -> None:
        self.tree = tree
        self.expression = str(tree)
        self.dialect = dialect
        self.draws = draws
        self.label = label
        self.test = test
        self.names = names  # of the sheet’s values that it uses
        self.target = test.number if test else None

    def roll(self, dice: Dice) -> "Result":
        throw = Throw(dice)
        return Result(self, self.rounded(self.tree.roll(throw)), throw)

    def rounded(self, value: Number) -> int:
        return int(value) if dialects.BY_NAME[self.dialect].keeps_fractions else math.floor(value)

    def succeeds(self, total: int) -> bool | None:
        return COMPARISONS[self.test.sign](total, self.test.number) if self.test else None

    @property
    def versus(self) -> str:
        """The target as it is shown: `vs 15`."""
        if not self.test:
            return ""
        return f"vs {self.test.sign.replace('>=', '').replace('<=', '≤')}{with_minus(self.test.number)}"

    def __repr__(self) -> str:
        return f"Roll({self.expression!r}, {self.dialect!r}, label={self.label!r}, target={self.target})"


class Result:
    def __init__(self, roll: Roll, total: int, throw: Throw) -> None:
        self.roll = roll
        self.total = total
        self.expression, self.dialect = roll.expression, roll.dialect
        self.label, self.target = roll.label, roll.target
        self._throw = throw

    @property
    def success(self) -> bool | None:
        """Whether the total met the target, if there was one."""
        return self.roll.succeeds(self.total)

    @property
    def dice(self) -> tuple[Die, ...]:
        """Every die, in the order drawn."""
        return tuple(self._throw.drawn)

    @property
    def kept(self) -> tuple[int, ...]:
        """The values of the dice that count, in the order drawn."""
        return tuple(die.value for die in live(self._throw.drawn))

    @property
    def natural(self) -> int | None:
        """20 or 1, if one d20 counts and shows it."""
        match [die for die in live(self._throw.drawn) if die.sides == 20]:
            case [die] if die.face == 20 or die.value == die.face == 1:
                return die.face
        return None

    def __repr__(self) -> str:
        return f"Result({self.expression!r}, faces={[die.face for die in self.dice]}, total={self.total})"


def report(result: Result, *, total: bool = True, natural: bool = True) -> Line:
    """`EXPRESSION → working = total`, then any verdict. Pools that are not added up leave off the total."""
    working = (f"{result.expression} {ARROW} ", *result.roll.tree.working(iter(result._throw.pools)))
    if not total:
        return (spans.Roll(_merged(working)),)
    line: list[Span] = [spans.Roll(_merged((*working, " = ", Strong(with_minus(result.total)))))]
    if (success := result.success) is not None:
        line += [" · ", Outcome(f"{'success' if success else 'failure'} {result.roll.versus}", success)]
    if natural and result.natural:
        line += [" · ", Outcome(f"natural {result.natural}", result.natural == 20, critical=True)]
    return (*line, *(f" · {remark}" for remark in dict.fromkeys(result._throw.remarks)))


def show(result: Result, *, total: bool = True) -> Line:
    """The same as plain text, `Strong` and `Dropped` alone."""
    spans = leaves(report(result, total=total))
    return _merged(span.text if isinstance(span, Outcome) else span for span in spans)


def _merged(parts: Iterable[Span]) -> Line:
    line: list[Span] = []
    for span in parts:
        if line and isinstance(span, str) and isinstance(line[-1], str):
            line[-1] += span
        else:
            line.append(span)
    return tuple(line)


def show_label(label: str) -> Aside:
    """A player's own words, set apart so that they cannot pass for the bot's."""
    return Aside(in_quotes(harmless(label, _LONGEST_LABEL)))
