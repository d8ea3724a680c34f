"""What people ask of the bot outside any game, and what the bot has to tell them."""

import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Index, String, cast
from sqlmodel import Field, col, delete, func, select, update

from pbp.store import reports
from pbp.store.row import Row
from pbp.store.rows import Rows
from pbp.store.statements import SelectOfScalar, prepared
from pbp.store.tables import Delivery, GameState, Listing
from pbp_adapters.posts import Account
from pbp_engine.values.report import Report

HOST, LOGIN, HELP = "host", "login", "help"
KEPT_FOR = timedelta(days=7)
LONGEST_REQUEST = 2_000


class Via(StrEnum):
    MESSAGE = "message"
    LOBBY = "lobby"
    DESK = "desk"
    GAME = "game"  # a post in a game's thread


class Request(Row, table=True):
    """A `host`, a `login`, or a `help`, which stands for any other command that no game takes."""

    __tablename__ = "request"
    __table_args__ = (Index("request_by_account", "forum", "account", "at"),)

    id: int = Field(default=None, primary_key=True)
    forum: str  # as in the config
    account: str
    name: str
    text: str
    via: Via = Field(sa_type=String)
    post: str | None = None  # in the lobby
    at: datetime
    answer: list[Any] | None = Field(default=None, sa_type=JSON(none_as_null=True))
    game: str | None = None  # that it began

    @property
    def sender(self) -> Account:
        return Account(self.account, self.name)

    @property
    def report(self) -> Report | None:
        """Its answer, once there is one."""
        return None if self.answer is None else reports.load(self.answer)


class Notice(Row, table=True):
    """A private message or a post in the lobby, until it has been sent."""

    __tablename__ = "notice"

    id: int = Field(default=None, primary_key=True)
    forum: str
    request: int = Field(foreign_key="request.id")
    account: str  # whom it is for
    name: str
    mark: str  # tells it from all others: a forum may drop a message that is like an earlier one
    report: list[Any] = Field(sa_type=JSON)
    in_lobby: bool = False
    with_link: bool = False  # to sign in with, which is made when it is sent
    state: Delivery = Field(default=Delivery.WAITING, sa_type=String)
    tries: int = 0
    tried_at: datetime | None = None

    @property
    def reader(self) -> Account:
        return Account(self.account, self.name)


class Lobby(Row, table=True):
    """A lobby whose history has been passed over."""

    __tablename__ = "lobby"

    place: str = Field(primary_key=True)
    cursor: str  # of its last page


# A copy between two kinds of database holds JSON's null in the place of SQL's.
_IS_UNANSWERED = func.coalesce(cast(Request.answer, String), "null") == "null"


@prepared
def _unanswered(forum: str) -> SelectOfScalar[Request]:
    return select(Request).where(Request.forum == forum, _IS_UNANSWERED).order_by(col(Request.id))


@prepared
def _notices(forum: str) -> SelectOfScalar[Notice]:
    return select(Notice).filter_by(forum=forum).order_by(col(Notice.id))


class Requests(Rows):
    def ask(
        self, forum: str, sender: Account, text: str, via: Via, now: datetime, post: str | None = None
    ) -> Request:
        """The forum's worker answers it."""
        text = text[: LONGEST_REQUEST + 1]
        request = Request(
            forum=forum, account=sender.id, name=sender.name, text=text, via=via, at=now, post=post
        )
        self._session.add(request)
        self._session.flush()
        return request

    def get(self, id: int, *, lock: bool = False) -> Request | None:
        return self._session.get(Request, id, lock=lock)

    def unanswered(self, forum: str) -> Sequence[Request]:
        return self._session.exec(_unanswered(forum))

    def is_waiting(self, forum: str, account: str, text: str) -> bool:
        same = select(Request.id).filter_by(forum=forum, account=account, text=text)
        return bool(self._session.exec(same.where(_IS_UNANSWERED)).first())

    def made_by(self, forum: str, account: str) -> Sequence[Request]:
        """Newest first."""
        theirs = select(Request).filter_by(forum=forum, account=account)
        return self._session.exec(theirs.order_by(col(Request.id).desc()))

    def that_began(self, game: str) -> Request | None:
        """It is kept for as long as the game waits for approval."""
        latest = select(Request).filter_by(game=game).order_by(col(Request.id).desc())
        return self._session.exec(latest).first()

    def count_before(self, request: Request, within: timedelta) -> int:
        """Of its sender's."""
        theirs = select(func.count()).where(
            Request.forum == request.forum, Request.account == request.account
        )
        times = col(Request.at).between(request.at - within, request.at + within)
        return self._session.exec(theirs.where(Request.id < request.id, times)).one()

    def drop_old(self, now: datetime) -> None:
        waiting = select(Listing.game).filter_by(state=GameState.REQUESTED)
        old = delete(Request).where(
            col(Request.at) < now - KEPT_FOR,
            ~_IS_UNANSWERED,
            col(Request.id).not_in(select(Notice.request)),
            col(Request.game).is_(None) | col(Request.game).not_in(waiting),
        )
        self._session.exec(old)

    def forget(self, forum: str, account: str) -> None:
        theirs = select(Request.id).filter_by(forum=forum, account=account)
        self._session.exec(delete(Notice).where(col(Notice.request).in_(theirs)))
        for table in (Notice, Request):
            self._session.exec(delete(table).filter_by(forum=forum, account=account))

    def lobby(self, place: str) -> Lobby | None:
        return self._session.get(Lobby, place)


class Notices(Rows):
    def queue(
        self,
        request: Request,
        to: Account,
        report: Report,
        *,
        in_lobby: bool = False,
        with_link: bool = False,
    ) -> None:
        notice = Notice(
            forum=request.forum,
            request=request.id,
            account=to.id,
            name=to.name,
            mark=secrets.token_hex(3),
            report=reports.dump(report),
            in_lobby=in_lobby,
            with_link=with_link,
        )
        self._session.add(notice)

    def of(self, forum: str) -> Sequence[Notice]:
        """Oldest first."""
        return self._session.exec(_notices(forum))

    def change(self, notice: Notice, **values: Any) -> bool:
        """False if it has changed since it was read: another copy of the bot may be at work."""
        same = update(Notice).filter_by(
            mark=notice.mark, id=notice.id, state=notice.state, tries=notice.tries
        )
        is_changed = bool(self._session.exec(same.values(**values).returning(col(Notice.id))))
        if is_changed:
            notice.sqlmodel_update(values)
        return is_changed

    def drop(self, notice: Notice) -> None:
        self._session.exec(delete(Notice).filter_by(id=notice.id, mark=notice.mark))
