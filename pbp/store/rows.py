"""What every collection of rows has."""

from sqlmodel import Session, SQLModel


class Rows:
    def __init__(self, session: Session) -> None:
        self._session = session

    def add(self, row: SQLModel) -> None:
        """A new row, or one from an earlier transaction whose changes this one should save."""
        self._session.add(row)

    def remove(self, row: SQLModel) -> None:
        self._session.delete(row)
