"""The ways in which a command can stop short."""

from pbp_engine.values.wording import Piece


class Stop(Exception):
    def __init__(self, *pieces: Piece) -> None:
        super().__init__(pieces)
        self.pieces = pieces


class Refused(Stop):
    """The rules forbid this now. All that the command changed is taken back. Say what to type instead."""


class Misread(Refused):
    """The command could never work as typed, so it is not accepted as an order or in a queue either."""


class NoActionLeft(Refused):
    """It is not the moment for this action. If it was queued, it stays in the queue."""


class Waiting(Stop):
    """The command needs someone else's move. It is tried again after each post, until it stops waiting."""


class Rehearsed(Exception):
    """A command that was only being tried out has got as far as its dice."""
