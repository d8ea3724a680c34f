import random
from collections import Counter
from fractions import Fraction

import pytest

from pbp.proofs.stream import dice_from
from pbp_engine import dice
from pbp_engine.dice.odds import odds, odds_report, percent
from tests.dice.support import SHEET, any_expression, any_term, plain


class NeedsDie(Exception):
    pass


def brute_force(roll, most_dice):
    """Each total's chance, by rolling every run of faces; and the chance of the runs that were too long."""
    chances, too_long, runs = Counter(), 0, [((), Fraction(1))]
    while runs:
        faces, chance = runs.pop()
        left = list(faces)

        def die(sides, left=left):
            if not left:
                raise NeedsDie(sides)
            return left.pop(0)

        try:
            chances[roll.roll(die).total] += chance
        except NeedsDie as needed:
            [sides] = needed.args
            if len(faces) == most_dice:
                too_long += chance
            else:
                runs += [((*faces, face), chance / sides) for face in range(1, sides + 1)]
    return chances, too_long


@pytest.mark.parametrize("dialect", dice.DIALECTS)
def test_odds_agree_with_brute_force(dialect):
    rng, compared = random.Random(dialect), 0
    for _ in range(200):
        text = any_expression(rng, lambda rng: any_term(rng, ("1", "2"), ("3", "3", "F")), depth=1)
        try:
            [found] = odds(text, dialect, SHEET)
        except dice.DiceError:
            continue
        compared += 1
        chances, too_long = brute_force(found.roll, most_dice=6)
        assert sum(found.chances.values()) == 1
        if not too_long:
            assert found.chances == chances, text
        # What brute force did not reach can only add to a total's chance.
        assert all(found.chances.get(total, 0) >= chance - 1e-8 for total, chance in chances.items()), text
    assert compared > 120


@pytest.mark.parametrize(
    "text", ["4d6kh3", "3d6!", "3d6!kh2", "2d6!!p", "4d6r1dl1", "6d10!10>=8f1", "3d6u", "d66", "{2d6+1d8}kh2"]
)
def test_the_roller_follows_the_odds(text):
    [found], rolls = odds(text), 4000
    source = dice_from(b"proof", 0)
    seen = Counter(found.roll.roll(source).total for _ in range(rolls))
    assert set(seen) <= set(found.chances)
    for total, chance in found.at_least().items():
        # Kolmogorov's bound: a fair roller strays this far once in 100,000 tries.
        assert abs(sum(count for each, count in seen.items() if each >= total) / rolls - chance) < 0.04


def test_known_chances():
    assert odds("2d6")[0].chances[7] == Fraction(1, 6)
    assert odds("4d6kh3")[0].mean == Fraction(15869, 1296)
    assert odds("1d20+5 adv vs 15")[0].success == Fraction(319, 400)
    for sides in (150, 2000):
        assert odds(f"1d{sides}kh1")[0].chances[1] == Fraction(1, sides)
    [exploding] = odds("1d6!")
    assert (exploding.chances[13], exploding.exact) == (Fraction(1, 216), False)


def test_a_report_is_short():
    assert [plain(line) for line in odds_report("3#1d20+5 vs 15 hit; 2d1")] == [
        "Odds of 1d20+5 vs 15 “hit”: 55% to succeed · 6 to 25, average 15.5",
        "Odds of 2d1: always 2",
    ]
    line, table = odds_report("10d10")
    assert plain(line) == "Odds of 10d10: 10 to 100, average 55"
    assert len(table.rows) == 6
    assert odds_report("2d6")[1].rows[5] == (("7",), ("16.67%",), ("58.33%",))


def test_a_percentage_is_never_rounded_to_certainty():
    chances = [0, Fraction(1, 10**9), 1 - Fraction(1, 10**9), 1]
    assert list(map(percent, chances)) == ["0%", "<0.01%", ">99.99%", "100%"]


@pytest.mark.parametrize("text", ["1000d1000", "1d1000000", "500d100kh250", "1d1000*1d2000", "30d20!kh15"])
def test_past_the_budget_it_says_so(text):
    with pytest.raises(dice.DiceError, match="1,000,000 steps"):
        odds(text)
