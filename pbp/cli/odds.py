"""`pbp odds`"""

import json
from fractions import Fraction
from math import ceil

from pbp.cli.flags import Json
from pbp.cli.roll import CONTEXT, Dialect, Expression, joined
from pbp.errors import UsageError
from pbp.render.plain import print_line
from pbp_engine.dice import DiceError
from pbp_engine.dice import odds as exact
from pbp_engine.dice.odds import CUT_SHORT, Odds, percent, summary

__all__ = ["CONTEXT", "odds"]

_ROWS = 40
_BAR = 40
_RARE = Fraction(1, 1000)


def odds(expression: Expression, dialect: Dialect = "standard", as_json: Json = False) -> None:
    """Show the exact chances of a roll, without rolling it.

    Example: pbp odds "2d6+1 vs 7"
    """
    try:
        found = exact.odds(joined(expression), dialect)
    except DiceError as error:
        raise UsageError(str(error)) from None
    if as_json:
        rolls = [_as_json(each) for each in found]
        print(json.dumps(rolls[-1] | {"rolls": rolls}))
        return
    for each in found:
        if each is not found[0]:
            print()
        print_line(summary(each))
        print(*_histogram(each), sep="\n")
        if not each.exact:
            print(CUT_SHORT)


def _as_json(odds: Odds) -> dict[str, object]:
    return {
        "expression": odds.roll.expression,
        "exact": odds.exact,
        "min": min(odds.chances),
        "max": max(odds.chances),
        "mean": float(odds.mean),
        "target": odds.roll.target,
        "success": None if odds.success is None else float(odds.success),
        "chances": {total: str(chance) for total, chance in odds.chances.items()},
    }


def _histogram(odds: Odds) -> list[str]:
    at_least = odds.at_least()
    bands = _bands(at_least)
    names = [str(band[0]) if len(band) == 1 else f"{band[0]} to {band[-1]}" for band in bands]
    chances = [sum((odds.chances[total] for total in band), Fraction()) for band in bands]
    width = max(map(len, ["Total", *names]))
    return [f"{'Total':>{width}}  Exactly  At least"] + [
        f"{name:>{width}}  {percent(chance):>7}  {percent(at_least[band[0]]):>8}  "
        f"{'█' * round(_BAR * chance / max(chances))}".rstrip()
        for name, band, chance in zip(names, bands, chances, strict=True)
    ]


def _bands(at_least: dict[int, Fraction]) -> list[list[int]]:
    """A row for each total if they fit; else equal runs of them, and one row for each thin tail."""
    totals = list(at_least)
    if len(totals) <= _ROWS:
        return [[total] for total in totals]
    first = max(sum(chance > 1 - _RARE for chance in at_least.values()) - 1, 0)
    last = sum(chance >= _RARE for chance in at_least.values())
    step = ceil((last - first) / _ROWS)
    middle = [totals[start : min(start + step, last)] for start in range(first, last, step)]
    return [band for band in (totals[:first], *middle, totals[last:]) if band]
