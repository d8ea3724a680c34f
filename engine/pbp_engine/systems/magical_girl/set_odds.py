"""Exact chances, counted face by face: rolls that come to the same sets are counted together."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import NamedTuple

from pbp_engine.systems.magical_girl.sets import LEAST_WIDTH, Blow, Set, ranked

Sets = tuple[Set, ...]
Chances = dict[Sets, Fraction]


class Throw(NamedTuple):
    dice: int
    sides: int
    pocket: Set | None = None


def _count(throw: Throw, keep: Callable[[Sets], Sets]) -> Chances:
    """`keep` forgets the sets that cannot matter. It is given those kept so far and one more, a lower one."""
    ways: Counter[tuple[int, Sets]] = Counter({(throw.dice, ()): 1})
    for face in range(throw.sides, 0, -1):
        pocketed = throw.pocket.width if throw.pocket and throw.pocket.height == face else 0
        before, ways = ways, Counter()
        for (left, sets), so_far in before.items():
            for showing in range(left + 1) if face > 1 else (left,):
                width = showing + pocketed
                kept = keep((*sets, Set(width, face))) if width >= LEAST_WIDTH else sets
                ways[left - showing, kept] += so_far * comb(left, showing)
    return {sets: Fraction(count, throw.sides**throw.dice) for (_, sets), count in ways.items()}


@lru_cache(maxsize=64)
def best_sets(throw: Throw, wanted: int = 1, prefer: str = "") -> Chances:
    return _count(throw, lambda sets: tuple(ranked(sets, prefer)[:wanted]))


def defences(throw: Throw, blow: Blow) -> Chances:
    """A defence matters only by its widest set at each height that the blow calls for."""
    return _widest(throw, tuple(sorted({each.height + blow.focused for each in blow.sets})))


@lru_cache(maxsize=256)
def _widest(throw: Throw, heights: tuple[int, ...]) -> Chances:
    def keep(sets: Sets) -> Sets:
        widths = (
            (max((s.width for s in sets if s.height >= height), default=0), height) for height in heights
        )
        return tuple(Set(width, height) for width, height in widths if width)

    return _count(throw, keep)
