"""A forum's admins, and the quotas that they set."""

from collections.abc import Collection, Sequence

from sqlmodel import Field, col, delete, func, select

from pbp.store.row import Row
from pbp.store.seats import account_named
from pbp.store.session import Session
from pbp.store.sign_ins import Person
from pbp.store.tables import GameState, Listing, Seat
from pbp_adapters.posts import Account

_EVERYONE = ""  # in place of an account's id


class Admin(Row, table=True):
    """The account that a name in `admins` was bound to, when it was first seen."""

    __tablename__ = "admin"

    forum: str = Field(primary_key=True)  # both as in the config
    listed_as: str = Field(primary_key=True)
    site: str
    account: str
    name: str


class Quota(Row, table=True):
    """One account's or everyone's, in place of the config's."""

    __tablename__ = "quota"

    forum: str = Field(primary_key=True)
    account: str = Field(primary_key=True)
    name: str
    games: int


class Admins:
    """`names` is always the config's `admins`: whoever has left it is no admin."""

    def __init__(self, session: Session, forum: str) -> None:
        self._session, self._forum = session, forum
        self._bound = {row.listed_as: row for row in session.exec(select(Admin).filter_by(forum=forum))}

    def account(self, name: str) -> Account | None:
        """None until an account of that name has been seen."""
        listed_as = account_named(name, self._bound)
        return Account(self._bound[listed_as].account, self._bound[listed_as].name) if listed_as else None

    def accounts(self, names: Collection[str]) -> list[Account]:
        return list({each.id: each for each in map(self.account, names) if each}.values())

    def person(self, name: str) -> Person | None:
        """As `account`, for the desk."""
        row = self._bound.get(account_named(name, self._bound) or "")
        return Person(row.forum, row.name, row.site, row.account) if row else None

    def has(self, names: Collection[str], account: str | None) -> bool:
        return any(each.id == account for each in self.accounts(names))

    def bind(
        self, names: Collection[str], site: str, seen: Collection[Account], *, plain_names: bool
    ) -> None:
        """Once bound, a name stays with its account, whoever takes that name later."""
        by_name = {account.name: account for account in seen}
        for name in names:
            if not self.account(name) and (found := account_named(name, by_name, plain_names=plain_names)):
                row = Admin(
                    forum=self._forum, listed_as=name, site=site, account=by_name[found].id, name=found
                )
                self._bound[name] = row
                self._session.add(row)

    def keep_only(self, names: Collection[str], site: str) -> None:
        """An id means someone else on another site."""
        for listed_as, row in list(self._bound.items()):
            if row.site != site or not account_named(listed_as, names):
                self._session.delete(self._bound.pop(listed_as))
        self._session.flush()

    def candidates(self, site: str) -> list[Account]:
        """Everyone who has a seat."""
        seated = select(Seat.account, Seat.name).where(Seat.site == site, col(Seat.account) != "")
        return [Account(str(account), name) for account, name in self._session.exec(seated.distinct())]

    def forget(self, account: str) -> None:
        self._session.exec(delete(Admin).filter_by(forum=self._forum, account=account))


class Quotas:
    def __init__(self, session: Session, forum: str) -> None:
        self._session, self._forum = session, forum

    def all(self) -> Sequence[Quota]:
        """Those of single accounts."""
        own = select(Quota).where(Quota.forum == self._forum, Quota.account != _EVERYONE)
        return self._session.exec(own.order_by(col(Quota.name)))

    def of(self, account: str, default: int) -> int:
        own = self._session.get(Quota, (self._forum, account))
        return own.games if own else self.for_all(default)

    def for_all(self, default: int) -> int:
        """`default` is the config's."""
        everyones = self._session.get(Quota, (self._forum, _EVERYONE))
        return everyones.games if everyones else default

    def set_for_all(self, games: int, default: int) -> None:
        """Setting it back to the config's lets the config decide again."""
        if games == default:
            self.reset(_EVERYONE)
        else:
            self.set(Account(_EVERYONE, ""), games)

    def set(self, account: Account, games: int) -> None:
        self._session.put(Quota(forum=self._forum, account=account.id, name=account.name, games=games))

    def reset(self, account: str) -> None:
        """To the forum's."""
        self._session.exec(delete(Quota).filter_by(forum=self._forum, account=account))

    def used(self, account: str) -> int:
        """Its games that are requested, running or paused."""
        theirs = select(func.count()).where(Listing.forum == self._forum, Listing.owner == account)
        return self._session.exec(theirs.where(Listing.state != GameState.ENDED)).one()
