"""A short way for what most tags are: a small sum such as 2d20kh1+1d4-2, which needs no checks."""

import re

from pbp_engine.dice.modifiers import Keep, Test
from pbp_engine.dice.pool import numbered
from pbp_engine.dice.tree import OPERATIONS, Chain, Constant, Node, Term

_SHAPES = {str(sides): numbered(sides) for sides in (2, 3, 4, 6, 8, 10, 12, 20, 100)}
_TERM = rf"([1-9][0-9]?)d({'|'.join(_SHAPES)})(?![0-9])(?:k([hl])([1-9]))?"
_PART = re.compile(rf"([-+]?)(?:{_TERM}|([1-9][0-9]{{0,3}}))")
_PLAIN = re.compile(rf"{_TERM}(?:[-+](?:{_TERM}|[1-9][0-9]{{0,3}})){{0,8}}")


def plain_tree(text: str) -> Node | None:
    """The parser's tree for such a sum, typed just as it would be understood; None for anything else."""
    if not _PLAIN.fullmatch(text):
        return None
    steps = []
    for sign, count, sides, end, kept, digits in _PART.findall(text):
        node: Node
        if digits:
            node = Constant(digits)
        else:
            node = Term(int(count), _SHAPES[sides])
            if end:
                node.modifiers = [Keep("k", (Test(end, int(kept)),))]
        steps.append((sign, OPERATIONS[sign or "+"], node))
    return Chain(steps[0][2], steps[1:]) if len(steps) > 1 else steps[0][2]
