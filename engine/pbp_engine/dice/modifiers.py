"""What can follow a dice term: keeping, rerolling, exploding, counting."""

import operator
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from pbp_engine.dice.pool import Die, Number, Shape, Throw, live
from pbp_engine.values.text import with_minus

COMPARISONS: dict[str, Callable[[Number, Number], bool]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
ENDS = ("h", "l")


class Test(NamedTuple):
    """Which dice are meant: those that compare so with a number, or that many of the highest or lowest."""

    sign: str
    number: int


class Modifier:
    """`word` is its spelling. It acts on the dice that pass any of its tests."""

    order = 0  # modifiers act in this order, where the dialect does not go by the written one
    words: tuple[str, ...] = ()  # the spellings of this kind
    signed = False  # its = is written out

    def __init__(self, word: str, tests: tuple[Test, ...] = ()) -> None:
        self.word = word
        self.tests = tests
        self.bare = not tests  # its usual test goes without saying
        self.once = word in ("ro", "uo")  # it rerolls a die one time at most

    def apply(self, pool: list[Die], shape: Shape, throw: Throw) -> None:
        raise NotImplementedError

    def __str__(self) -> str:
        if self.bare:
            return self.word
        return "".join(
            f"{self.word}{number}"
            if sign == "=" and number >= 0 and not self.signed
            else f"{self.word}{sign}{number}"
            for sign, number in self.tests
        )

    @property
    def by_rank(self) -> bool:
        return any(test.sign in ENDS for test in self.tests)

    def passes(self, value: Number) -> bool:
        return any(COMPARISONS[sign](value, number) for sign, number in self.tests)

    def select(self, dice: list[Die]) -> set[Die]:
        chosen: set[Die] = set()
        for sign, number in self.tests:
            if sign in ENDS:
                chosen.update(sorted(dice, key=lambda die: die.value, reverse=sign == "h")[:number])
            else:
                chosen.update(die for die in dice if COMPARISONS[sign](die.value, number))
        return chosen

    def share(self, faces: Sequence[int]) -> float:
        """How many of these faces pass, from 0 to 1, without visiting each of a million."""
        edges = {bisect_left(faces, test.number + step) for test in self.tests for step in (0, 1)}
        runs = pairwise(sorted({0, len(faces), *edges}))
        return sum(end - start for start, end in runs if self.passes(faces[start])) / len(faces)


class Clamp(Modifier):
    order = 1
    words = ("min", "max")

    def clamped(self, value: int) -> int:
        return (max if self.word == "min" else min)(value, self.tests[0].number)

    def apply(self, pool: list[Die], shape: Shape, throw: Throw) -> None:
        for die in live(pool):
            if (value := self.clamped(die.value)) != die.value:
                die.value = value
                die.note += f"{'↑' if self.word == 'min' else '↓'}{value}"


class Explode(Modifier):
    order = 2
    words = ("!", "!!", "!p", "!!p")

    def __init__(self, word: str, tests: tuple[Test, ...] = ()) -> None:
        super().__init__(word, tests)
        self.compounds = word.startswith("!!")
        self.penetrates = word.endswith("p")

    def apply(self, pool: list[Die], shape: Shape, throw: Throw) -> None:
        for first in live(pool):
            die, shown, extras = first, first.value, []
            while self.passes(shown):
                die.note = die.note + "!" if die is first else "!" + die.note
                [die] = throw.draw(shape, 1)
                shown = die.face
                if self.penetrates:
                    die.value -= 1
                    die.note = "−1"
                die.is_part = self.compounds
                extras.append(die)
            pool += extras
            if self.compounds:
                first.parts = [*first.parts, *extras]
                first.value += sum(extra.value for extra in extras)


class AddOne(Modifier):
    """Avrae's `ra`: one more die, if any die passes."""

    order = 2
    words = ("ra",)

    def apply(self, pool: list[Die], shape: Shape, throw: Throw) -> None:
        dice = live(pool)
        if chosen := self.select(dice):
            next(die for die in dice if die in chosen).note += "!"
            pool += throw.draw(shape, 1)


class Reroll(Modifier):
    order = 3
    words = ("r", "ro")

    def apply(self, pool: list[Die], shape: Shape, throw: Throw) -> None:
        dice = live(pool)
        for die in filter(self.select(dice).__contains__, dice):
            while True:
                die.drop()
                [die] = throw.draw(shape, 1)
                pool.append(die)
                if self.once or not self.passes(die.value):
                    break


class Unique(Modifier):
    order = 4
    words = ("u", "uo")

    def apply(self, pool: list[Die], shape: Shape, throw: Throw) -> None:
        seen = set()
        for die in live(pool):
            while die.value in seen and self.passes(die.value):
                die.drop()
                [die] = throw.draw(shape, 1)
                pool.append(die)
                if self.once:
                    break
            seen.add(die.value)


class Keep(Modifier):
    """Keeps the dice that pass (`k`), or drops them (`p`)."""

    order = 5
    words = ("k", "p")

    def __str__(self) -> str:
        ranked = "k" if self.word == "k" else "d"
        return "".join(
            f"{ranked if sign in ENDS else self.word}{sign}{number}" for sign, number in self.tests
        )

    def apply(self, pool: list[Die], shape: Shape, throw: Throw) -> None:
        dice = live(pool)
        chosen = self.select(dice)
        for die in dice:
            if (die in chosen) != (self.word == "k"):
                die.drop()


class Success(Modifier):
    """With this, a term is worth its successes less its failures."""

    order = 6
    words = ("",)

    def __str__(self) -> str:
        return "".join(f"{sign}{number}" for sign, number in self.tests)

    def apply(self, pool: list[Die], shape: Shape, throw: Throw) -> None:
        for die in self.select(live(pool)):
            die.score = 1
            die.note += "✓"


class Double(Modifier):
    """A success that passes this test too counts twice."""

    order = 7
    words = ("ds",)

    def apply(self, pool: list[Die], shape: Shape, throw: Throw) -> None:
        for die in self.select(live(pool)):
            if die.score == 1:
                die.score = 2
                die.note += "✓"


class Failure(Modifier):
    order = 7
    words = ("f",)

    def apply(self, pool: list[Die], shape: Shape, throw: Throw) -> None:
        for die in self.select(live(pool)):
            if not die.score:
                die.score = -1
                die.note += "✗"


class Critical(Modifier):
    order = 8
    words = ("cs", "cf")

    def apply(self, pool: list[Die], shape: Shape, throw: Throw) -> None:
        if self.select(live(pool)):
            throw.remarks.append("critical" if self.word == "cs" else "fumble")


class Sort(Modifier):
    """The dice stay as they were drawn, which is what a proof vouches for; their order is a remark."""

    order = 9
    words = ("sa", "sd")

    def apply(self, pool: list[Die], shape: Shape, throw: Throw) -> None:
        values = sorted((die.value for die in live(pool)), reverse=self.word == "sd")
        throw.remarks.append(f"sorted {', '.join(map(with_minus, values))}".rstrip())
