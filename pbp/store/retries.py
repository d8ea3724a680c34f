"""An admin's wish that the bot try again now whatever has failed on a forum."""

from sqlmodel import Field, delete

from pbp.store.row import Row
from pbp.store.rows import Rows


class Retry(Row, table=True):
    __tablename__ = "retry"

    forum: str = Field(primary_key=True)


class Retries(Rows):
    def ask(self, forum: str) -> None:
        self._session.put(Retry(forum=forum))

    def is_asked(self, forum: str) -> bool:
        return self._session.get(Retry, forum) is not None

    def clear(self, forum: str) -> None:
        self._session.exec(delete(Retry).filter_by(forum=forum))
