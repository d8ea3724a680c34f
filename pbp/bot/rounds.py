"""Sending for games that are visited together: in rounds, of one reply from each."""

from collections.abc import Callable, Collection, Mapping
from typing import TypeVar

from pbp.bot.game_loop import GameLoop
from pbp.bot.guards import Guards
from pbp.bot.send.sender import ReplySender
from pbp.games.context import App
from pbp.store.replies import Backlog
from pbp.store.tables import Reply

POSTS_A_TURN = 10
Value = TypeVar("Value")


class Rounds:
    """For one visit. A game drops out when it has nothing more to send, or when it fails."""

    def __init__(self, app: App, sender: ReplySender, guards: Guards, loops: Collection[GameLoop]) -> None:
        self._database, self._sender, self._guards = app.database, sender, guards
        self._failed: set[GameLoop] = set()
        self.backlogs: dict[GameLoop, Backlog] = {}
        self._read_backlogs(loops)

    def send(self, loops: Collection[GameLoop]) -> None:
        sending = loops
        for _ in range(POSTS_A_TURN):
            if not (replies := self._each(sending, lambda loop: loop.next_reply(self.backlogs[loop]))):
                break
            self._send_round(replies)
            self._read_backlogs(sending := replies.keys())
        for loop in loops:
            if loop not in self._failed:
                self._guards.note_success(loop.replies_subject, loop.sending)

    def _send_round(self, replies: Mapping[GameLoop, Reply]) -> None:
        if ready := self._each(replies, lambda loop: loop.prepare(replies[loop])):
            with self._sender.claiming([replies[loop] for loop in ready]) as claims:
                self._each(ready, lambda loop: loop.deliver(replies[loop], claims))

    def _each(
        self, loops: Collection[GameLoop], step: Callable[[GameLoop], Value | None]
    ) -> dict[GameLoop, Value]:
        """Returns the games for which this step gave something."""
        given = {}
        for loop in loops:
            try:
                if loop not in self._failed and (value := step(loop)):
                    given[loop] = value
            except Exception as error:
                self._failed.add(loop)
                self._guards.note_failure(loop.replies_subject, loop.sending, error)
        return given

    def _read_backlogs(self, loops: Collection[GameLoop]) -> None:
        with self._database.reading() as db:
            for loop in loops:
                self.backlogs[loop] = db.replies(loop.game.name).backlog(loop.game.site)
