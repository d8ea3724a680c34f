"""Turning a proof into dice."""

from collections.abc import Callable, Iterator
from hashlib import sha256
from itertools import count
from struct import Struct

_WORDS = 1 << 32
_BLOCK = Struct(">8I")


def dice_from(proof: bytes, tag: int) -> Callable[[int], int]:
    """The dice of a request's `tag`-th drawing command: sides in, face out."""
    words = _words(proof + tag.to_bytes(4))

    def die(sides: int) -> int:
        if not 1 <= sides <= _WORDS:
            raise ValueError(f"a die has 1 to {_WORDS} sides, not {sides}")
        # Words past the last whole multiple would favour the low faces.
        limit = _WORDS - _WORDS % sides
        while (word := next(words)) >= limit:
            pass
        return word % sides + 1

    return die


def _words(seed: bytes) -> Iterator[int]:
    for block in count():
        yield from _BLOCK.unpack(sha256(seed + block.to_bytes(4)).digest())
