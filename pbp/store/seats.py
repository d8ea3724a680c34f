"""People are their account ids. A seat is a game's own number for one."""

from collections.abc import Iterable

from sqlmodel import Session, col, select

from pbp.store.tables import Seat
from pbp_adapters.posts import Account


def name_key(name: str) -> str:
    return " ".join(name.casefold().removeprefix("@").removeprefix("u/").split())


class Seats:
    def __init__(self, session: Session, game: str, site: str) -> None:
        self._session, self._game, self._site = session, game, site
        seats = session.exec(select(Seat).where(Seat.game == game).order_by(col(Seat.number)))
        self._all = {seat.number: seat for seat in seats}
        self._here = {seat.account: seat for seat in self._all.values() if seat.site == site and seat.account}

    def __getitem__(self, number: int) -> Seat:
        return self._all[number]

    def take(self, account: Account) -> Seat:
        """The account's seat, under its present name."""
        if account.id not in self._here:
            number = len(self._all) + 1
            seat = Seat(
                game=self._game, number=number, site=self._site, account=account.id, name=account.name
            )
            self._all[number] = self._here[account.id] = seat
            self._session.add(seat)
        self._here[account.id].name = account.name
        return self._here[account.id]

    def account(self, number: int) -> Account | None:
        """None for someone who has been forgotten, or was left behind on another forum."""
        seat = self._all[number]
        return Account(seat.account, seat.name) if seat.account and seat.site == self._site else None

    def named(self, name: str) -> Seat | None:
        return next((seat for seat in self._here.values() if name_key(seat.name) == name_key(name)), None)

    def bind_gms(self, names: Iterable[str]) -> None:
        """Once bound, a name stays with its account, whoever takes that name later."""
        bound = {seat.gm_as for seat in self._here.values()}
        for name in names:
            if name_key(name) not in bound and (seat := self.named(name)):
                seat.gm_as = name_key(name)

    def gms(self, names: Iterable[str]) -> frozenset[int]:
        wanted = set(map(name_key, names))
        return frozenset(seat.number for seat in self._here.values() if seat.gm_as in wanted)
