"""The bytes that the ledger hashes. docs/proof-format.md describes them for other verifiers."""

import json
import secrets
from collections.abc import Mapping
from hashlib import sha256
from typing import Any, TypedDict

from pbp.proofs.keys import SCHEME
from pbp.proofs.receipts import unmarked
from pbp_engine.values.text import clean, defuse

GENESIS = "0" * 64
_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False)


class Part(TypedDict):
    """A piece of an entry that is chained by its digest alone, so that it can be withheld or erased."""

    salt: str
    value: Any


def canonical(value: object) -> str:
    return _CANONICAL.encode(value)


def digest(value: Mapping[str, object]) -> str:
    return sha256(canonical(value).encode()).hexdigest()


def salted(value: object) -> Part:
    return {"salt": secrets.token_hex(16), "value": value}


def next_head(head: str, seq: int, kind: str, entry_digest: str) -> str:
    return sha256("\n".join((SCHEME, head, str(seq), kind, entry_digest)).encode()).hexdigest()


def commitment(salt: bytes, table: str, seat: int, command: str) -> str:
    """It binds the command as a post can show it, since that is all that a reader will have."""
    shown = unmarked(defuse(clean(command))).replace("…", "...")
    return sha256(salt + "\n".join((table, str(seat), shown)).encode()).hexdigest()
