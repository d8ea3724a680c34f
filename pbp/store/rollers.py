"""Whose dice an entry holds, where nobody typed it: a round that is played as its phase closes, say."""

from sqlmodel import Field

from pbp.store.row import Row


class Roller(Row, table=True):
    __tablename__ = "roller"

    game: str = Field(primary_key=True, foreign_key="game.name")
    seat: int = Field(primary_key=True)
    seq: int = Field(primary_key=True)
    leads: bool  # the log gives the entry this player's name
