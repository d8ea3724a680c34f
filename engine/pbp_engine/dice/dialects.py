"""Where the sites disagree."""

from typing import NamedTuple

from pbp_engine.dice.errors import DiceError


class Dialect(NamedTuple):
    name: str
    keeps_faces: bool = False  # k3 keeps the dice showing 3, and kh1kl1 keeps both ends
    compares_sums: bool = False  # 4d6>=5 is 1 or 0, and != is a comparison
    inclusive: bool = False  # >5 takes in 5
    in_written_order: bool = False  # otherwise each kind of modifier has its turn
    keeps_fractions: bool = False  # until the end, which rounds toward zero


_DIALECTS = {
    "standard": Dialect("standard"),
    "avrae": Dialect(
        "avrae", keeps_faces=True, compares_sums=True, in_written_order=True, keeps_fractions=True
    ),
    "roll20": Dialect("roll20", inclusive=True),
}
DIALECTS = tuple(_DIALECTS)


def dialect_named(name: str) -> Dialect:
    if name not in _DIALECTS:
        raise DiceError(f"There is no dialect {name!r}: choose from {', '.join(DIALECTS)}.")
    return _DIALECTS[name]
