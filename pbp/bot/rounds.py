"""Sending the replies of games that are visited together: in rounds, of one reply from each."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from threading import Event

from pbp.bot.game_loop import GameLoop
from pbp.bot.guards import Guards
from pbp.bot.send.claims import Claim, claim, release
from pbp.bot.steps import Steps, while_quick
from pbp.games.context import App
from pbp.store.incidents import Aspect
from pbp.store.replies import Backlog
from pbp.store.tables import Reply

POSTS_A_TURN = 10


class Rounds:
    def __init__(self, app: App, guards: Guards, stopping: Event) -> None:
        self._database, self._clock, self._stopping = app.database, app.clock, stopping
        self._steps = Steps(app, guards, lambda loop: (loop.subject.about(Aspect.REPLIES), loop.sending))
        self._backlogs: dict[GameLoop, Backlog] = {}  # of games that have sent nothing since

    def send(self, loops: Collection[GameLoop]) -> None:
        sending = loops
        for _ in range(POSTS_A_TURN):
            replies = self._steps.gather(sending, lambda loop: loop.next_reply(self.backlog(loop)))
            # One that is sent again has a round to itself, since the forum is first asked for it.
            again = next(({loop: reply} for loop, reply in replies.items() if reply.sends), None)
            self._send_round(again or replies)
            if not replies or self._stopping.is_set():
                break
            sending = replies
        self._steps.finish(loops)

    def backlog(self, loop: GameLoop) -> Backlog:
        if loop not in self._backlogs:
            with self._database.reading() as db:
                self._backlogs[loop] = db.replies(loop.game.name).backlog(loop.game.site)
        return self._backlogs[loop]

    def _send_round(self, replies: Mapping[GameLoop, Reply]) -> None:
        before = {loop: self._backlogs.pop(loop) for loop in replies}
        if not all(self._steps.take(loop, lambda loop: loop.prepare(replies[loop])) for loop in replies):
            return
        claims = self._claim(replies)
        unsent = deque(claims)
        try:
            for loop in self._deliver(unsent, claims):
                if before[loop].replies == [replies[loop]] and not replies[loop].sends:
                    self._backlogs[loop] = Backlog()  # it was the only one, which saves a query
        except Exception:  # not `finally`, since a process that is dying should write nothing more
            self._release(unsent, replies)
            raise
        self._release(unsent, replies)

    def _claim(self, replies: Mapping[GameLoop, Reply]) -> dict[GameLoop, Claim]:
        """One wait for the disk serves them all, and the entries that they show."""
        claims = self._steps.write(
            replies, lambda loop, db: claim(db, loop.game.site, replies[loop], self._clock()), synced=True
        )
        return {loop: each for loop, each in claims if each}

    def _deliver(self, unsent: deque[GameLoop], claims: Mapping[GameLoop, Claim]) -> Iterator[GameLoop]:
        """Gives each whose reply is taken. After a setback, the others may have to wait or change."""
        for loop in while_quick(unsent, self._clock):
            if not self._steps.take(loop, lambda loop: loop.deliver(claims[loop])):
                return
            yield loop
            if self._stopping.is_set():
                return

    def _release(self, loops: Iterable[GameLoop], replies: Mapping[GameLoop, Reply]) -> None:
        self._steps.write(loops, lambda loop, db: release(db, replies[loop], self._clock()))
