"""Links that sign someone in once, and the sessions that they begin. Only digests of tokens are stored."""

import secrets
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from hashlib import sha256

from sqlmodel import Field, col, delete, select

from pbp.store.row import Row
from pbp.store.rows import Rows
from pbp.store.seats import name_key
from pbp.store.session import Session

LINK_LASTS = timedelta(minutes=30)
SESSION_LASTS = timedelta(days=30)
NAMED_SESSION_LASTS = timedelta(days=365)


@dataclass(frozen=True)
class Person:
    """An account on a forum. With no account, it is a name in the config that the host has vouched for."""

    forum: str  # as the config calls it
    name: str
    site: str = ""
    account: str = ""

    @property
    def stays_signed_in(self) -> timedelta:
        return SESSION_LASTS if self.account else NAMED_SESSION_LASTS


class SignIn(Row, table=True):
    __tablename__ = "sign_in"

    digest: str = Field(primary_key=True)
    is_link: bool  # or else a session
    forum: str
    name: str
    site: str
    account: str
    ends_at: datetime

    @property
    def person(self) -> Person:
        return Person(self.forum, self.name, self.site, self.account)


def digest_of(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def new_sign_in_link(db: Session, desk_url: str, person: Person, now: datetime) -> str:
    """Send it in private, and store it nowhere."""
    return f"{desk_url}/sign-in?code={SignIns(db).new_code(person, now)}"


class SignIns(Rows):
    def new_code(self, person: Person, now: datetime) -> str:
        """Any code that they have not yet used stops working."""
        theirs = delete(SignIn).filter_by(forum=person.forum, site=person.site, account=person.account)
        self._session.exec(theirs.filter_by(is_link=True))
        return self._add(person, now, LINK_LASTS, is_link=True)

    def owner_of_code(self, code: str, now: datetime) -> Person | None:
        return self._find(code, now, is_link=True)

    def use_code(self, code: str, now: datetime) -> Person | None:
        """Of two who try it at once, only one deletes its row."""
        person = self.owner_of_code(code, now)
        return person if person and self.end(code) else None

    def new_session(self, person: Person, now: datetime) -> str:
        return self._add(person, now, person.stays_signed_in, is_link=False)

    def owner_of_session(self, token: str, now: datetime) -> Person | None:
        return self._find(token, now, is_link=False)

    def end(self, token: str) -> bool:
        ending = delete(SignIn).filter_by(digest=digest_of(token))
        return bool(self._session.exec(ending.returning(col(SignIn.digest))))

    def end_all_of_account(self, site: str, account: str) -> None:
        self._session.exec(delete(SignIn).filter_by(site=site, account=account))

    def end_all_of_name(self, name: str, forum: str | None = None) -> None:
        """Those that the host vouched for, on one forum or on all."""
        for row in self._session.exec(select(SignIn).filter_by(account="")):
            if name_key(row.name) == name_key(name) and forum in (None, row.forum):
                self.remove(row)

    def _add(self, person: Person, now: datetime, lasts: timedelta, *, is_link: bool) -> str:
        self._session.exec(delete(SignIn).where(col(SignIn.ends_at) <= now))
        token = secrets.token_hex(20)  # letters and digits pass through any forum's markup unchanged
        self.add(SignIn(digest=digest_of(token), is_link=is_link, ends_at=now + lasts, **asdict(person)))
        return token

    def _find(self, token: str, now: datetime, *, is_link: bool) -> Person | None:
        row = self._session.get(SignIn, digest_of(token))
        return row.person if row and row.is_link == is_link and now < row.ends_at else None
