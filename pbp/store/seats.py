"""People are their account ids. A seat is a game's own number for one."""

import re
import unicodedata
from collections.abc import Iterable

from sqlmodel import col, select

from pbp.store.session import Session
from pbp.store.statements import SelectOfScalar, prepared
from pbp.store.tables import Seat
from pbp_adapters.posts import Account


def name_key(name: str) -> str:
    """For searching. Several accounts may share a key, so it never says who someone is."""
    return _folded(name).removeprefix("@").removeprefix("u/").strip()


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def account_named(typed: str, names: Iterable[str], *, plain_names: bool = False) -> str | None:
    """The one of these accounts' names that was typed. Only its letter case may differ.

    Where the forum has `plain_names`, it may also be typed as a mention: @Robin or u/Robin.
    """
    names, tidy = list(names), " ".join(unicodedata.normalize("NFC", typed).split())
    spellings = [typed, tidy, re.sub("^(?:@|[uU]/)", "", tidy)] if plain_names else [typed, tidy]
    for spelling in spellings:
        # Both ways, or the Kelvin sign would pass for a K, and ſ for an s.
        cases = (spelling.lower(), spelling.upper())
        if alike := [name for name in names if (name.lower(), name.upper()) == cases]:
            return spelling if spelling in alike else alike[0]
    return None


def bound_to(gm: str, seats: Iterable[Seat]) -> Seat | None:
    """The seat that this name in `gms` was bound to, when its account was first seen."""
    bound = {seat.gm_as: seat for seat in seats}
    return next(filter(None, map(bound.get, bindings_of(gm))), None)


def bindings_of(gm: str) -> tuple[str, str]:
    """What `Seat.gm_as` may hold for this name, the closer first."""
    return _folded(gm), name_key(gm)


@prepared
def seats_in(game: str) -> SelectOfScalar[Seat]:
    return select(Seat).filter_by(game=game).order_by(col(Seat.number))


@prepared
def seats_of(site: str, account: str) -> SelectOfScalar[Seat]:
    return select(Seat).filter_by(site=site, account=account).order_by(col(Seat.game))


class Seats:
    def __init__(self, session: Session, game: str, site: str) -> None:
        self._session, self._game, self._site = session, game, site
        self._all = {seat.number: seat for seat in session.exec(seats_in(game))}
        self._here = {seat.account: seat for seat in self._all.values() if seat.site == site and seat.account}

    def __getitem__(self, number: int) -> Seat:
        return self._all[number]

    @property
    def here(self) -> Iterable[Seat]:
        """Those of this forum's accounts."""
        return self._here.values()

    def take(self, account: Account) -> Seat:
        """The account's seat, under its present name."""
        if account.id not in self._here:
            self._here[account.id] = self._enrolled_as(account.name) or self._add(account.name)
        seat = self._here[account.id]
        seat.account, seat.name = account.id, account.name
        return seat

    def for_admin(self, account: Account) -> Seat:
        """Their seat, or else one that only names them in the ledger, and makes them no player."""
        site = f"admin of {self._site}"
        earlier = (seat for seat in self._all.values() if (seat.site, seat.name) == (site, account.name))
        if not (seat := self._here.get(account.id) or next(earlier, None)):
            seat = self._add(account.name)
            seat.site, seat.account = site, account.id
        return seat

    def enrol(self, name: str) -> Seat:
        """A seat that the first account of this name will take."""
        return self.named(name) or self._add(name)

    def claim(self, account: Account) -> None:
        """Take a seat only if one is kept for it. Its name stays as typed, so nothing public changes."""
        if account.id not in self._here and (seat := self._enrolled_as(account.name)):
            seat.account, self._here[account.id] = account.id, seat

    def is_enrolled(self, number: int) -> bool:
        """Whether the seat is known only by name, as yet."""
        return (self._all[number].account, self._all[number].site) == ("", self._site)

    def _enrolled_as(self, name: str) -> Seat | None:
        enrolled = (seat for seat in self._all.values() if self.is_enrolled(seat.number))
        return next((seat for seat in enrolled if account_named(seat.name, [name])), None)

    def _add(self, name: str) -> Seat:
        seat = Seat(game=self._game, number=len(self._all) + 1, site=self._site, account="", name=name)
        self._all[seat.number] = seat
        self._session.add(seat)
        return seat

    def account(self, number: int) -> Account | None:
        """None for someone who has been forgotten, or was left behind on another forum."""
        seat = self._all[number]
        return Account(seat.account, seat.name) if seat.account and seat.site == self._site else None

    def named(self, typed: str, *, plain_names: bool = False) -> Seat | None:
        name = account_named(typed, (seat.name for seat in self._here.values()), plain_names=plain_names)
        return next((seat for seat in self._here.values() if seat.name == name), None) or self._enrolled_as(
            typed
        )

    def behind_proxy(self, name: str) -> Seat | None:
        return next(
            (seat for seat in self._here.values() if _folded(name) in map(_folded, seat.proxies)), None
        )

    def free_proxy(self, name: str) -> None:
        if seat := self.behind_proxy(name):
            seat.proxies = [each for each in seat.proxies if _folded(each) != _folded(name)]

    def bind_gms(self, names: Iterable[str], *, plain_names: bool) -> None:
        """Once bound, a name stays with its account, whoever takes that name later."""
        for name in names:
            if not bound_to(name, self._here.values()) and (
                seat := self.named(name, plain_names=plain_names)
            ):
                seat.gm_as = name_key(name) if plain_names else _folded(name)

    def gms(self, names: Iterable[str], owner: str | None = None) -> frozenset[int]:
        """`owner` is an account's id."""
        seats = [*(bound_to(name, self._here.values()) for name in names), self._here.get(owner or "")]
        return frozenset(seat.number for seat in seats if seat)
