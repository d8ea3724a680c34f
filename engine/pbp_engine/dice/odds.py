"""The chances of a roll, and how they are told."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

from pbp_engine.dice.cursor import Values
from pbp_engine.dice.notation import parse
from pbp_engine.dice.result import Roll, show_label
from pbp_engine.values.report import Aside, Grid, Line, Report, Span, Strong, Title
from pbp_engine.values.text import with_minus

CUT_SHORT = "Runs of explosions rarer than one in a billion are cut short."
_ROWS = 11  # enough for 2d6


@dataclass(frozen=True)
class Odds:
    roll: Roll
    chances: Mapping[int, Fraction]  # of each total, ascending
    exact: bool  # False if dice explode: see CUT_SHORT

    @property
    def mean(self) -> Fraction:
        return sum((total * chance for total, chance in self.chances.items()), Fraction())

    @property
    def success(self) -> Fraction | None:
        """The chance of meeting the target, if there is one."""
        met = [chance for total, chance in self.chances.items() if self.roll.succeeds(total)]
        return None if self.roll.target is None else sum(met, Fraction())

    def at_least(self) -> dict[int, Fraction]:
        below = accumulate(self.chances.values(), initial=Fraction())
        return {total: 1 - chance for total, chance in zip(self.chances, below, strict=False)}


def odds(text: str, dialect: str = "standard", values: Values | None = None) -> tuple[Odds, ...]:
    """The odds of each different roll in a text. Together they have one budget of work."""
    rolls = dict.fromkeys(parse(text, dialect, values))
    from pbp_engine.dice.distribution import OddsCalculator  # icepool is slow to import

    calculator = OddsCalculator()
    return tuple(Odds(roll, *calculator.totals(roll)) for roll in rolls)


def odds_report(text: str, dialect: str = "standard", values: Values | None = None) -> Report:
    """A line for each roll; and for a single roll with no target, a small table."""
    found = odds(text, dialect, values)
    report: list[Line | Title | Grid] = [summary(each) for each in found]
    if len(found) == 1 and found[0].success is None and len(found[0].chances) > 1:
        report.append(_table(found[0]))
    if not all(each.exact for each in found):
        report.append((Aside(CUT_SHORT),))
    return tuple(report)


def summary(odds: Odds) -> Line:
    roll, low, high = odds.roll, with_minus(min(odds.chances)), with_minus(max(odds.chances))
    spans: list[Span] = [f"Odds of {roll.expression} {roll.versus}".rstrip()]
    spans += [" ", show_label(roll.label), ": "] if roll.label else [": "]
    if odds.success is not None:
        spans += [Strong(percent(odds.success)), " to succeed · "]
    if low == high:
        return (*spans, f"always {low}")
    mean = with_minus(f"{float(odds.mean):.2f}".rstrip("0").rstrip("."))
    reach = f"{low} to {high}" if odds.exact else f"{low} and up" if min(odds.chances) >= 0 else "open-ended"
    return (*spans, reach, f", average {mean}")


def percent(chance: Fraction) -> str:
    """Never 0% or 100% unless it is so."""
    if 0 < chance < Fraction(1, 10_000):
        return "<0.01%"
    if 0 < 1 - chance < Fraction(1, 10_000):
        return ">99.99%"
    return f"{float(chance * 100):.2f}".rstrip("0").rstrip(".") + "%"


def _table(odds: Odds) -> Grid:
    at_least = odds.at_least()
    totals = list(at_least)
    if len(totals) > _ROWS:
        # The totals that are reached about 90% of the time, 75%, and so on.
        marks = [Fraction(mark, 100) for mark in (90, 75, 50, 25, 10, 1)]
        totals = sorted({min(totals, key=lambda total: abs(at_least[total] - mark)) for mark in marks})
    rows = [(with_minus(total), percent(odds.chances[total]), percent(at_least[total])) for total in totals]
    return Grid(("Total", "Exactly", "At least"), tuple(tuple((cell,) for cell in row) for row in rows))
