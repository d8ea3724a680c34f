"""The drand beacon: public randomness that did not exist yet when a roll was asked for."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from itertools import chain, islice

import requests

from pbp import __version__
from pbp.errors import OperationError
from pbp.proofs.keys import Claim, is_signature

RELAYS = ("https://api.drand.sh", "https://drand.cloudflare.com")
DELAY_SECONDS = 120
_MAX_ANSWER_BYTES = 4096


@dataclass(frozen=True)
class Chain:
    hash: str
    public_key: str
    genesis: int
    period: int

    def round_for(self, asked_at: datetime) -> int:
        """Counted from the start of the minute, since many forums show no seconds."""
        earliest = int(asked_at.timestamp()) // 60 * 60 + DELAY_SECONDS
        return -((self.genesis - earliest) // self.period) + 1

    def time_of(self, round: int) -> datetime:
        return datetime.fromtimestamp(self.genesis + (round - 1) * self.period, UTC)

    def claim(self, round: int, signature: str) -> Claim:
        return Claim(signature, sha256(round.to_bytes(8)).digest(), self.public_key)

    def signed(self, round: int, signature: str) -> bool:
        return is_signature(*self.claim(round, signature))

    def fetch(self, round: int, relays: Sequence[str]) -> str:
        """The round's signature from the first relay that tells the truth."""
        troubles = []
        for relay in relays:
            try:
                signature = _ask(f"{relay.rstrip('/')}/{self.hash}/public/{round}")
            except (requests.RequestException, ValueError, KeyError, TypeError):
                troubles.append(f"{relay} does not have it")
                continue
            if self.signed(round, signature):
                return signature
            troubles.append(f"{relay} gave a false one")
        raise OperationError(f"The dice are waiting for drand round {round}: {', '.join(troubles)}.")


def _ask(url: str) -> str:
    with requests.get(url, headers={"User-Agent": f"pbp/{__version__}"}, timeout=10, stream=True) as answer:
        answer.raise_for_status()
        body = bytes(islice(chain.from_iterable(answer.iter_content(1024)), _MAX_ANSWER_BYTES))
        return str(json.loads(body)["signature"])


QUICKNET = Chain(
    hash="52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971",
    public_key=(
        "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d106451"
        "0d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"
    ),
    genesis=1692803367,
    period=3,
)
