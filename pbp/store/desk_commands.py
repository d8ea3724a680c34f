"""Commands that were given at the desk, and what became of each."""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Index, String
from sqlmodel import Field, col, select

from pbp.store import reports
from pbp.store.row import Row
from pbp.store.session import Session
from pbp.store.tables import Arrival, ArrivalKind
from pbp_engine.values.report import Report

KEPT = 10  # of each seat, besides those that wait. The ledger is the record.


class Progress(StrEnum):
    WAITING = "waiting"
    ROLLING = "rolling"  # its dice have been asked of the beacon, so it cannot be withdrawn
    PLAYED = "played"
    REFUSED = "refused"
    WITHDRAWN = "withdrawn"


class DeskCommand(Row, table=True):
    __tablename__ = "desk_command"
    __table_args__ = (Index("desk_command_by_seat", "game", "seat"),)

    id: int = Field(default=None, primary_key=True)
    game: str = Field(foreign_key="game.name")
    seat: int
    at: datetime
    text: str  # as in a post, or for a button the bare command and then its paste
    private: bool = False
    button: bool = False
    seen: int | None = None  # the last entry of the page on which it was given
    arrival: int | None = None  # until it is settled
    progress: Progress = Field(default=Progress.WAITING, sa_type=String)
    answer: list[Any] = Field(default=[], sa_type=JSON)  # a report, for its seat alone

    @property
    def pasted(self) -> str:
        return self.text.partition("\n")[2]

    @property
    def report(self) -> Report:
        return reports.load(self.answer)

    def settle(self, progress: Progress, answer: Report = ()) -> None:
        self.progress, self.answer, self.arrival = progress, reports.dump(answer), None


class DeskCommands:
    """Change them only under the game's lock."""

    def __init__(self, session: Session, game: str) -> None:
        self._session, self._game = session, game
        self._all = select(DeskCommand).filter_by(game=game)

    def add(self, command: DeskCommand) -> None:
        """With the arrival that keeps its place among the game's posts."""
        arrival = Arrival(
            game=self._game, kind=ArrivalKind.DESK, at=command.at, seat=command.seat, text=command.text
        )
        self._session.add(arrival)
        self._session.flush()
        command.arrival = arrival.id
        self._session.add(command)
        for old in [each for each in self.latest(command.seat) if each.arrival is None][KEPT:]:
            self._session.delete(old)

    def of(self, arrival: Arrival) -> DeskCommand:
        """Earlier releases left only an arrival, and only for a button."""
        found = self._session.exec(self._all.filter_by(arrival=arrival.id)).first()
        return found or DeskCommand(
            game=self._game, seat=arrival.seat or 0, at=arrival.at, text=arrival.text, button=True
        )

    def latest(self, seat: int) -> Sequence[DeskCommand]:
        """Newest first."""
        return self._session.exec(self._all.filter_by(seat=seat).order_by(col(DeskCommand.id).desc()))

    def waiting(self) -> Sequence[DeskCommand]:
        """Of every seat, oldest first."""
        unsettled = self._all.where(col(DeskCommand.arrival).is_not(None))
        return self._session.exec(unsettled.order_by(col(DeskCommand.id)))

    def withdraw(self, seat: int, id: int) -> bool:
        """False if it is too late."""
        command = self._session.exec(self._all.filter_by(seat=seat, id=id)).first()
        if not command or command.progress != Progress.WAITING:
            return command is not None and command.progress == Progress.WITHDRAWN
        self._session.delete(self._session.get_one(Arrival, command.arrival))
        command.settle(Progress.WITHDRAWN)
        return True

    def remove_of(self, seats: Collection[int]) -> None:
        for seat in seats:
            for command in self.latest(seat):
                if command.arrival:
                    self._session.delete(self._session.get_one(Arrival, command.arrival))
                self._session.delete(command)

    def redact(self, without_names: Callable[[str], str]) -> None:
        """An answer may quote anyone, so none is kept."""
        for command in self._session.exec(self._all):
            command.text, command.answer = without_names(command.text), []
