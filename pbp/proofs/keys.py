"""BLS signatures: for one key and one message exactly one is valid, so the bot cannot choose its dice."""

import secrets
from functools import lru_cache

from py_arkworks_bls12381 import GT, G1Point, G2Point, Scalar

SCHEME = "pbp1"
SUITE = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"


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


def is_signature(signature: str, signed: bytes, public_key: str) -> bool:
    try:
        point = G1Point.from_compressed_bytes(bytes.fromhex(signature))
        key = _public_point(public_key)
    except ValueError:
        return False
    # The identity passes the pairing for every message, and a second spelling would be a second set of dice.
    if key == G2Point.identity() or point.to_compressed_bytes().hex() != signature:
        return False
    return GT.pairing_check([-point, G1Point.hash_to_curve(signed, SUITE)], [G2Point(), key])


@lru_cache(maxsize=8)
def _public_point(public_key: str) -> G2Point:
    return G2Point.from_compressed_bytes(bytes.fromhex(public_key))
