"""The way into the database for the rest of pbp."""

from collections.abc import Sequence

from sqlmodel import col, select

from pbp.proofs import chain
from pbp.store.admins import Admins, Quotas
from pbp.store.arrivals import Arrivals, SeenMessages
from pbp.store.calendars import Calendars
from pbp.store.desk_commands import DeskCommands
from pbp.store.incidents import Heartbeats, Incidents
from pbp.store.ledger import Ledger
from pbp.store.listings import Listings
from pbp.store.replies import Replies
from pbp.store.requests import Notices, Requests
from pbp.store.retries import Retries
from pbp.store.seats import Seats, bindings_of, seats_of
from pbp.store.session import Session
from pbp.store.sign_ins import SignIns
from pbp.store.tables import GameRow, Seat, ThreadRow
from pbp.store.threads import Posts, Threads


class Transaction(Session):
    """A row that it gives out is saved by changing it. Only this package uses the methods of `Session`."""

    def game_names(self) -> Sequence[str]:
        return self.exec(select(GameRow.name))

    def public_keys(self) -> list[str]:
        return sorted(set(self.exec(select(GameRow.public_key))))

    def game(self, name: str) -> GameRow | None:
        return self.get(GameRow, name)

    def add_game(self, name: str, home_url: str) -> GameRow:
        game = GameRow(name=name, home_url=home_url, head=chain.GENESIS)
        self.add(game)
        return game

    def games_with_table_id(self, table_id: str) -> set[str]:
        return set(self.exec(select(GameRow.name).where(GameRow.table_id == table_id)))

    @property
    def listings(self) -> Listings:
        return Listings(self)

    def ledger(self, game: str, *, lock: bool = False) -> Ledger:
        """With `lock`, others who ask for the lock wait until this transaction ends."""
        return Ledger(self, self.get_one(GameRow, game, lock=lock))

    def seats(self, game: str, site: str) -> Seats:
        return Seats(self, game, site)

    def seats_of(self, site: str, account: str) -> Sequence[Seat]:
        """An account's seat in each of its games. Without an account, those that are known only by name."""
        return self.exec(seats_of(site, account))

    def seats_bound_to(self, gm: str) -> Sequence[Seat]:
        """In every game that has bound this name of its `gms` to an account."""
        return self.exec(select(Seat).where(col(Seat.gm_as).in_(bindings_of(gm))))

    @property
    def threads(self) -> Threads:
        return Threads(self)

    def posts(self, thread: ThreadRow) -> Posts:
        return Posts(self, thread)

    def seen_messages(self, mailbox: str) -> SeenMessages:
        return SeenMessages(self, mailbox)

    @property
    def arrivals(self) -> Arrivals:
        return Arrivals(self)

    def desk_commands(self, game: str) -> DeskCommands:
        return DeskCommands(self, game)

    def replies(self, game: str) -> Replies:
        return Replies(self, game)

    @property
    def requests(self) -> Requests:
        return Requests(self)

    @property
    def notices(self) -> Notices:
        return Notices(self)

    def admins(self, forum: str) -> Admins:
        return Admins(self, forum)

    def quotas(self, forum: str) -> Quotas:
        return Quotas(self, forum)

    @property
    def incidents(self) -> Incidents:
        return Incidents(self)

    @property
    def heartbeats(self) -> Heartbeats:
        return Heartbeats(self)

    @property
    def sign_ins(self) -> SignIns:
        return SignIns(self)

    @property
    def calendars(self) -> Calendars:
        return Calendars(self)

    @property
    def retries(self) -> Retries:
        return Retries(self)
