"""The token in the address of each account's calendar. Only its digest is stored."""

import secrets

from sqlmodel import Field, delete, select

from pbp.store.row import Row
from pbp.store.rows import Rows
from pbp.store.sign_ins import Person, digest_of
from pbp.store.tables import Seat


class CalendarToken(Row, table=True):
    __tablename__ = "calendar_token"

    forum: str = Field(primary_key=True)  # as the config calls it
    site: str = Field(primary_key=True)
    account: str = Field(primary_key=True)
    digest: str = Field(unique=True)


class Calendars(Rows):
    def has(self, forum: str, seat: Seat) -> bool:
        return self._session.get(CalendarToken, (forum, seat.site, seat.account)) is not None

    def new_token(self, forum: str, seat: Seat) -> str:
        """For all the games of that seat's account. Its earlier token stops working."""
        token = secrets.token_hex(20)
        self._session.put(
            CalendarToken(forum=forum, site=seat.site, account=seat.account or "", digest=digest_of(token))
        )
        return token

    def owner_of(self, token: str) -> Person | None:
        row = self._session.exec(select(CalendarToken).filter_by(digest=digest_of(token))).first()
        return Person(row.forum, "", row.site, row.account) if row else None

    def end(self, seat: Seat, forum: str | None = None) -> None:
        """On one forum of the config, or on all that are at the seat's site."""
        theirs = delete(CalendarToken).filter_by(site=seat.site, account=seat.account)
        self._session.exec(theirs.filter_by(forum=forum) if forum else theirs)
