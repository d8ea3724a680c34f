"""Turning a proof into dice."""

from collections.abc import Callable, Iterator
from hashlib import sha256
from itertools import count
from struct import Struct

_WORDS = 1 << 32
_BLOCK = Struct(">8I")


def dice_from(proof: bytes, tag: int) -> Callable[[int], int]:
    """The dice of a request's `tag`-th drawing command: sides in, face out."""
    return dice_of(words_from(proof, tag))


def dice_of(words: Iterator[int]) -> Callable[[int], int]:
    def die(sides: int) -> int:
        if not 1 <= sides <= _WORDS:
            raise ValueError(f"a die has 1 to {_WORDS} sides, not {sides}")
        # Words past the last whole multiple would favour the low faces.
        limit = _WORDS - _WORDS % sides
        while (word := next(words)) >= limit:
            pass
        return word % sides + 1

    return die


def words_from(proof: bytes, tag: int) -> Iterator[int]:
    seed = proof + tag.to_bytes(4)
    for block in count():
        yield from _BLOCK.unpack(sha256(seed + block.to_bytes(4)).digest())
