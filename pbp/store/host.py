"""A ledger, as the rules see it."""

from collections.abc import Callable, Iterator

from sqlmodel import col, select

from pbp.store.entries import event_of
from pbp.store.ledger import Ledger
from pbp.store.tables import Seat
from pbp_engine.game import Game, Rules
from pbp_engine.values.host import DiceNotReady, Past, SaltedDigest


class ReadOnlyHost:
    """A `Host` for looking at a game: it has the past, but no dice to give."""

    can_whisper = False
    players_page = ""

    def __init__(self, ledger: Ledger, gms: frozenset[int]) -> None:
        self.ledger, self.gms = ledger, gms

    @property
    def next_entry(self) -> int:
        return self.ledger.game.length + 1

    def past(self, number: int) -> Past | None:
        entry = self.ledger.get(number)
        return Past(number, event_of(entry)) if entry else None

    def history(self) -> Iterator[Past]:
        return (Past(entry.seq, event_of(entry)) for entry in reversed(self.ledger))

    def dice(self, request: str, tag: int) -> Callable[[int], int]:
        raise DiceNotReady(request)

    def commit(self, seat: int, command: str) -> SaltedDigest:
        return SaltedDigest("", "")

    def seat_of(self, account: str) -> int | None:
        return None

    def enrol(self, account: str) -> int:
        raise NotImplementedError("A game that is only looked at takes no players.")

    def name_of(self, seat: int) -> str:
        return self.ledger.session.get_one(Seat, (self.ledger.game.name, seat)).name

    def names(self) -> dict[int, str]:
        known = (Seat.game == self.ledger.game.name, col(Seat.account).is_not(None))
        return dict(self.ledger.session.exec(select(Seat.number, Seat.name).where(*known)))


def load_game(ledger: Ledger, rules: Rules, gms: frozenset[int] = frozenset()) -> Game:
    """As it stands, for anything that needs no dice."""
    return Game(rules, ledger.state(), ReadOnlyHost(ledger, gms))
