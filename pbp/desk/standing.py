"""How a game stands, for those who only look."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta, tzinfo
from functools import cached_property

from sqlmodel import col, func, select

from pbp.audit.chronicle import title_of
from pbp.audit.query import Log
from pbp.bot.incidents import is_alive
from pbp.bot.read.threads import active_threads
from pbp.bot.send.outbox import undelivered
from pbp.config.settings import Config
from pbp.store.entries import event_of
from pbp.store.ledger import Ledger
from pbp.store.tables import Arrival, ArrivalKind, Flag, Incident, Seat, ThreadRow
from pbp_engine.game import Game, Rules, TurnView
from pbp_engine.values.host import DiceNotReady, Past, SaltedDigest

FLAGS_OF_THE_LAST = timedelta(days=7)
_KEY_LENGTH = 24


class Standing:
    """It is also the rules' host, but one that has no dice to give."""

    can_whisper = False

    def __init__(self, ledger: Ledger, config: Config, rules: Rules, now: datetime) -> None:
        self.ledger, self.session, self.now, self.log = ledger, ledger.session, now, Log(ledger)
        self.name, self.config = ledger.game.name, config.games[ledger.game.name]
        self.is_practice = str(config.forums[self.config.forum].get("kind")).casefold() == "practice"
        self.rules = rules
        self.zone: tzinfo = rules.timezone

    @cached_property
    def game(self) -> Game:
        return Game(self.rules, self.ledger.state(), self)

    @cached_property
    def turn(self) -> TurnView:
        return self.game.turn(hidden=True)

    @cached_property
    def threads(self) -> Sequence[ThreadRow]:
        return active_threads(self.session, self.name)

    @cached_property
    def title(self) -> str:
        return title_of(self.log)

    @cached_property
    def gm_seats(self) -> dict[str, int]:
        """By their names in the config."""
        here = select(Seat).where(Seat.game == self.name, col(Seat.site).in_({t.site for t in self.threads}))
        return {seat.gm_as: seat.number for seat in self.session.exec(here) if seat.gm_as}

    @property
    def players_key(self) -> str:
        """From the receipt of the opening post, so that only those who can read the thread know it."""
        return self.ledger[1].head[:_KEY_LENGTH]

    @property
    def flags(self) -> dict[Flag, int]:
        return self.log.flag_counts(self.now - FLAGS_OF_THE_LAST)

    @property
    def unseen_replies(self) -> int:
        return self.session.exec(select(func.count()).select_from(undelivered(self.name).subquery())).one()

    @cached_property
    def commands(self) -> Sequence[Arrival]:
        """From the desk, and not yet played."""
        waiting = select(Arrival).where(Arrival.game == self.name, Arrival.kind == ArrivalKind.DESK)
        return self.session.exec(waiting.order_by(col(Arrival.id))).all()

    @cached_property
    def bot_is_running(self) -> bool:
        return is_alive(self.session, self.config.forum, self.now)

    @property
    def read_at(self) -> datetime | None:
        return min((thread.read_at for thread in self.threads), default=None)

    @property
    def next_entry(self) -> int:
        return self.ledger.game.length + 1

    @property
    def gms(self) -> frozenset[int]:
        return frozenset(self.gm_seats.values())

    def dice(self, request: str, tag: int) -> Callable[[int], int]:
        raise DiceNotReady(request)

    def commit(self, seat: int, command: str) -> SaltedDigest:
        return SaltedDigest("", "")

    def seat_of(self, account: str) -> int | None:
        return None

    def past(self, number: int) -> Past | None:
        entry = self.ledger.get(number)
        return Past(number, event_of(entry)) if entry else None

    def history(self) -> Iterator[Past]:
        return (Past(entry.seq, event_of(entry)) for entry in reversed(self.ledger))


def troubles_of(troubles: Sequence[Incident], subject: str) -> list[Incident]:
    """Those of `game keep`, and of `game keep's replies`."""
    return [each for each in troubles if each.subject == subject or each.subject.startswith(f"{subject}'s ")]
