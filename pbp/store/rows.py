"""What every collection of rows has."""

from pbp.store.row import Row
from pbp.store.session import Session


class Rows:
    def __init__(self, session: Session) -> None:
        self._session = session

    def add(self, row: Row) -> None:
        """A new row, or one from an earlier transaction whose changes this one should save."""
        self._session.add(row)

    def remove(self, row: Row) -> None:
        self._session.delete(row)
