"""An expression as understood. Each node can be written, rolled, and shown with its dice."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import cast

from pbp_engine.dice.modifiers import COMPARISONS, Keep, Modifier, Success
from pbp_engine.dice.pool import FUDGE, Die, Number, Shape, Throw, live
from pbp_engine.values.report import Aside, Dropped
from pbp_engine.values.text import with_minus

Piece = str | Aside | Dropped
Pools = Iterator[list[Die]]
Operation = Callable[[Number, Number], Number]


def _as_number(compare: Callable[[Number, Number], bool]) -> Operation:
    return lambda left, right: int(compare(left, right))


EXACT_DIVISION: Operation = Fraction
OPERATIONS: dict[str, Operation] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "//": operator.floordiv,
    "%": operator.mod,
    "^": operator.pow,
    "==": _as_number(COMPARISONS["="]),
    "!=": _as_number(COMPARISONS["<>"]),
    **{sign: _as_number(COMPARISONS[sign]) for sign in ("<", "<=", ">", ">=")},
}
FUNCTIONS: dict[str, Callable[..., Number]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda value: math.floor(value + Fraction(1, 2)),
    "abs": abs,
    "min": min,
    "max": max,
}
_PRINTED = {"-": "−", "*": "×", "/": "÷", "//": "÷", "%": "mod", ">=": "≥", "<=": "≤", "==": "is", "!=": "≠"}


class Node:
    annotation = ""

    def __str__(self) -> str:
        """Notation without spaces, which reads back as the same roll."""
        raise NotImplementedError

    def roll(self, throw: Throw) -> Number:
        raise NotImplementedError

    def pieces(self, pools: Pools) -> list[Piece]:
        raise NotImplementedError

    def working(self, pools: Pools) -> list[Piece]:
        """The node with its dice in place. It takes from `pools` what `roll` put there."""
        pieces = self.pieces(pools)
        return [*pieces, " ", Aside(self.annotation)] if self.annotation else pieces


class Constant(Node):
    def __init__(self, digits: str) -> None:
        self.digits = digits
        self.value: Number = Fraction(digits) if "." in digits else int(digits)

    def __str__(self) -> str:
        return self.digits

    def roll(self, throw: Throw) -> Number:
        return self.value

    def pieces(self, pools: Pools) -> list[Piece]:
        return [self.digits]


class Term(Node):
    """So many dice of one shape, and what is done with them."""

    modifiers: Sequence[Modifier] = ()

    def __init__(self, count: int, shape: Shape) -> None:
        self.count = count
        self.shape = shape

    def __str__(self) -> str:
        return f"{self.count}d{self.shape.name}" + "".join(map(str, self.modifiers))

    def roll(self, throw: Throw) -> Number:
        pool = throw.draw(self.shape, self.count)
        throw.pools.append(pool)
        return _modified(pool, self.modifiers, self.shape, throw)

    def pieces(self, pools: Pools) -> list[Piece]:
        signed = self.shape.faces[0] < 0
        return _listed("(", [[_shown(die, signed)] for die in next(pools)], ")")


class Group(Node):
    """Brackets. Modifiers treat each item's total as a die."""

    modifiers: Sequence[Modifier] = ()

    def __init__(self, brackets: str, items: Sequence[Node]) -> None:
        self.brackets = brackets
        self.items = items

    def __str__(self) -> str:
        items = ",".join(map(str, self.items))
        return items.join(self.brackets) + "".join(map(str, self.modifiers))

    @property
    def pools_dice(self) -> bool:
        """A lone item has no rival, so keeping chooses among its dice: `{4d6+3d8}kh3`."""
        return len(self.items) == 1 and any(isinstance(modifier, Keep) for modifier in self.modifiers)

    def roll(self, throw: Throw) -> Number:
        if not self.modifiers:
            return sum([item.roll(throw) for item in self.items])
        totals = []
        for item in self.items:
            first = len(throw.drawn)
            totals.append(Die(0, cast(int, item.roll(throw))))
            totals[-1].parts = throw.drawn[first:]
        throw.pools.append(totals)
        modifiers = self.modifiers
        if self.pools_dice:
            [total] = totals
            dice = live(total.parts)
            keeps = [modifier for modifier in modifiers if isinstance(modifier, Keep)]
            total.value += _modified(dice, keeps, FUDGE, throw) - sum(die.value for die in dice)
            modifiers = [modifier for modifier in modifiers if modifier not in keeps]
        # No modifier of a group draws, so any shape will do.
        return _modified(totals, modifiers, FUDGE, throw)

    def pieces(self, pools: Pools) -> list[Piece]:
        items = [item.working(pools) for item in self.items]
        if self.modifiers:
            items = [_marked(item, total) for item, total in zip(items, next(pools), strict=True)]
        elif len(items) == 1 and isinstance(self.items[0], Term):
            return items[0]
        elif len(items) == 1 and (items[0][0] == "(" or items[0][-1] == ")") and "[" not in items[0]:
            return _listed("[", items, "]")  # easier to read than two round brackets together
        return _listed(self.brackets[0], items, self.brackets[1])


class Negative(Node):
    def __init__(self, operand: Node) -> None:
        self.operand = operand

    def __str__(self) -> str:
        return f"-{self.operand}"

    def roll(self, throw: Throw) -> Number:
        return -self.operand.roll(throw)

    def pieces(self, pools: Pools) -> list[Piece]:
        return ["−", *self.operand.working(pools)]


class Chain(Node):
    """Operations of one rank, worked from the left."""

    def __init__(self, first: Node, steps: Sequence[tuple[str, Operation, Node]]) -> None:
        self.first = first
        self.steps = steps

    def __str__(self) -> str:
        return str(self.first) + "".join([f"{sign}{operand}" for sign, _, operand in self.steps])

    def roll(self, throw: Throw) -> Number:
        value = self.first.roll(throw)
        for _, operation, operand in self.steps:
            value = operation(value, operand.roll(throw))
        return value

    def pieces(self, pools: Pools) -> list[Piece]:
        pieces = self.first.working(pools)
        for sign, _, operand in self.steps:
            pieces += [f" {_PRINTED.get(sign, sign)} ", *operand.working(pools)]
        return pieces


class Call(Node):
    def __init__(self, name: str, items: Sequence[Node]) -> None:
        self.name = name
        self.items = items

    def __str__(self) -> str:
        return f"{self.name}({','.join(map(str, self.items))})"

    def roll(self, throw: Throw) -> Number:
        return FUNCTIONS[self.name](*[item.roll(throw) for item in self.items])

    def pieces(self, pools: Pools) -> list[Piece]:
        return _listed(f"{self.name}(", [item.working(pools) for item in self.items], ")")


def counts(modifiers: Sequence[Modifier]) -> bool:
    return any(isinstance(modifier, Success) for modifier in modifiers)


def as_sum(node: Node) -> tuple[list[Term], Number]:
    """The terms of a plain sum of dice and numbers, and what its numbers come to; else no terms."""
    first, steps = (node.first, node.steps) if isinstance(node, Chain) else (node, ())
    terms: list[Term] = []
    constant: Number = 0
    for sign, operation, part in [("+", OPERATIONS["+"], first), *steps]:
        if sign == "+" and isinstance(part, Term) and not counts(part.modifiers):
            terms.append(part)
        elif sign in ("+", "-") and isinstance(part, Constant):
            constant = operation(constant, part.value)
        else:
            return [], 0
    return terms, constant


def _modified(pool: list[Die], modifiers: Sequence[Modifier], shape: Shape, throw: Throw) -> int:
    for modifier in modifiers:
        modifier.apply(pool, shape, throw)
    counted = counts(modifiers)
    return sum([die.score if counted else die.value for die in live(pool)])


def _shown(die: Die, signed: bool) -> Piece:
    text = with_minus((f"{die.face:+}" if signed and die.face else str(die.face)) + die.note)
    return text if die.kept else Dropped(text)


def _marked(item: list[Piece], total: Die) -> list[Piece]:
    if total.kept:
        return [*item, f" {total.note}"] if total.note else item
    return [Dropped("".join(piece if isinstance(piece, str) else piece.text for piece in item))]


def _listed(opening: str, items: Sequence[list[Piece]], closing: str) -> list[Piece]:
    return [opening, *[piece for item in items for piece in (", ", *item)][1:], closing]
