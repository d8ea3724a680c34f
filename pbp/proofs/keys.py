"""BLS signatures: for one key and one message exactly one is valid, so the bot cannot choose its dice."""

import secrets
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from py_arkworks_bls12381 import GT, G1Point, G2Point, Scalar

SCHEME = "pbp1"
SUITE = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"
BATCH = 1_000  # claims to check at once: more gain little


def message(table: str, request: str, beacon: str) -> bytes:
    return "\n".join((SCHEME, table, request, beacon)).encode()


class Key:
    """An installation's secret key."""

    def __init__(self, secret: bytes) -> None:
        self._scalar = Scalar.from_be_bytes(secret)
        if self._scalar.is_zero():
            raise ValueError("a key cannot be zero")
        self.public = (G2Point() * self._scalar).to_compressed_bytes().hex()

    @classmethod
    def generate(cls) -> "Key":
        # Twice the width of the field, so that reducing leaves no bias.
        return cls(Scalar.from_be_bytes_mod_order(secrets.token_bytes(64)).to_be_bytes())

    def export(self) -> bytes:
        return self._scalar.to_be_bytes()

    def sign(self, signed: bytes) -> str:
        return (G1Point.hash_to_curve(signed, SUITE) * self._scalar).to_compressed_bytes().hex()


class Claim(NamedTuple):
    """That `signature` is the one of `signed` under `public_key`."""

    signature: str
    signed: bytes
    public_key: str


def is_signature(signature: str, signed: bytes, public_key: str) -> bool:
    return not false_claims([Claim(signature, signed, public_key)])


def false_claims(claims: Sequence[Claim]) -> set[Claim]:
    """Check many at once: one pairing for each key, unless some are false."""
    false = set()
    by_key: dict[G2Point, list[_Pair]] = {}
    for claim in claims:
        point, key = _signature_point(claim.signature), _public_point(claim.public_key)
        if point and key:
            hashed = G1Point.hash_to_curve(claim.signed, SUITE)
            by_key.setdefault(key, []).append(_Pair(claim, point, hashed))
        else:
            false.add(claim)
    return false.union(*(_culprits(pairs, key) for key, pairs in by_key.items()))


class _Pair(NamedTuple):
    claim: Claim
    signature: G1Point
    hashed: G1Point


def _culprits(pairs: list[_Pair], key: G2Point) -> set[Claim]:
    signature, hashed = pairs[0].signature, pairs[0].hashed
    if len(pairs) > 1:
        # Weights that a forger cannot foresee, or two false signatures could be made to cancel out.
        weights = [Scalar(secrets.randbits(128)) for _ in pairs]
        signature = G1Point.multiexp_unchecked([pair.signature for pair in pairs], weights)
        hashed = G1Point.multiexp_unchecked([pair.hashed for pair in pairs], weights)
    if GT.pairing_check([-signature, hashed], [G2Point(), key]):
        return set()
    if len(pairs) == 1:
        return {pairs[0].claim}
    half = len(pairs) // 2
    return _culprits(pairs[:half], key) | _culprits(pairs[half:], key)


def _signature_point(signature: str) -> G1Point | None:
    try:
        point = G1Point.from_compressed_bytes(bytes.fromhex(signature))
    except ValueError:
        return None
    # A second spelling would be a second set of dice.
    return point if point.to_compressed_bytes().hex() == signature else None


@lru_cache(maxsize=8)
def _public_point(public_key: str) -> G2Point | None:
    try:
        point = G2Point.from_compressed_bytes(bytes.fromhex(public_key))
    except ValueError:
        return None
    # The identity passes the pairing for every message.
    return None if point == G2Point.identity() else point
