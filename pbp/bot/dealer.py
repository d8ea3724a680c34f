"""The rules' window on the world: dice from proofs, the seats and the ledger."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import col, func, select

from pbp.bot.context import Campaign
from pbp.bot.seats import Seats
from pbp.proofs import chain
from pbp.proofs.keys import Key, message
from pbp.proofs.stream import dice_from
from pbp.store.entries import event_of
from pbp.store.ledger import Ledger
from pbp.store.tables import PostRow, Reply
from pbp_engine.play import Commitment, DiceNotReady, Past


@dataclass(frozen=True)
class Signed:
    proof: str
    beacon: str


class Unannounced(DiceNotReady):
    """With a beacon, the thread must hear of a request before its dice can exist."""


class RoundWanted(DiceNotReady):
    def __init__(self, request: str, round: int) -> None:
        super().__init__(request)
        self.round = round


class Dealer:
    """The `Host` of a game on a forum."""

    def __init__(self, ledger: Ledger, campaign: Campaign, seats: Seats, key: Key, rounds: Mapping[int, str]):
        self._ledger, self._campaign, self._seats, self._key, self._rounds = (
            ledger,
            campaign,
            seats,
            key,
            rounds,
        )
        self._posted: dict[str, datetime] = {}
        self.signed: dict[str, Signed] = {}

    @property
    def next_entry(self) -> int:
        return self._ledger.game.length + 1

    @property
    def gms(self) -> frozenset[int]:
        return self._seats.gms(self._campaign.gms)

    @property
    def can_whisper(self) -> bool:
        return self._campaign.forum.traits.private_messages

    def request_for(self, post: PostRow) -> str | None:
        """None if a post on the game's former forum had this id: its dice are known."""
        request = f"post:{post.forum_id}"
        self._posted[request] = post.posted_at
        return None if self._ledger.first_with(request) else request

    def dice(self, request: str, tag: int) -> Callable[[int], int]:
        if request not in self.signed:
            beacon = self._beacon(request)
            proof = self._key.sign(message(self._ledger.game.table_id, request, beacon))
            self.signed[request] = Signed(proof, beacon)
        return dice_from(bytes.fromhex(self.signed[request].proof), tag)

    def commit(self, seat: int, command: str) -> Commitment:
        salt = secrets.token_bytes(32)
        return Commitment(chain.commitment(salt, self._ledger.game.table_id, seat, command), salt.hex())

    def seat_of(self, account: str) -> int | None:
        seat = self._seats.named(account)
        return seat.number if seat else None

    def past(self, number: int) -> Past | None:
        entry = self._ledger.get(number)
        return Past(number, event_of(entry)) if entry else None

    def history(self) -> Iterator[Past]:
        return (Past(entry.seq, event_of(entry)) for entry in reversed(self._ledger))

    def _beacon(self, request: str) -> str:
        if not self._campaign.beacon:
            return ""
        round = self._campaign.beacon.round_for(self._posted.get(request) or self._announced(request))
        if round not in self._rounds:
            raise RoundWanted(request, round)
        return self._rounds[round]

    def _announced(self, request: str) -> datetime:
        entry = self._ledger.first_with(request)
        if not entry:
            raise Unannounced(request)
        shown = select(func.min(Reply.posted_at)).where(
            Reply.game == entry.game,
            Reply.last >= entry.seq,
            Reply.first <= entry.seq,
            col(Reply.to_seat).is_(None),
        )
        if at := self._ledger.session.exec(shown).one():
            return at
        raise DiceNotReady(request)
