"""A visit to a few games: all are read, then all are played, and then their replies are sent."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from datetime import datetime

from pbp.bot.alerts import tell_gm
from pbp.bot.backoff import AT_ONCE
from pbp.bot.delays import review_delays
from pbp.bot.game_loop import GameLoop
from pbp.bot.guards import Guards
from pbp.bot.incidents import Health
from pbp.bot.play.arrivals import Fetched
from pbp.bot.read.threads import ThreadReader
from pbp.bot.send.sender import ReplySender
from pbp.bot.steps import Steps
from pbp.errors import OperationError
from pbp.games.context import App, ForumContext
from pbp.store.incidents import Aspect
from pbp.store.replies import Backlog
from pbp.store.tables import Reply

POSTS_A_TURN = 10


class Visit:
    """The games share each transaction, and so each wait for the disk."""

    def __init__(self, app: App, sender: ReplySender, guards: Guards, health: Health) -> None:
        self._app, self._sender, self._health = app, sender, health
        self._reading = Steps(app, guards, lambda loop: (loop.subject, loop.reading))
        self._sending = Steps(app, guards, lambda loop: (loop.subject.about(Aspect.REPLIES), loop.sending))
        self.loops: list[GameLoop] = []
        self._read: list[GameLoop] = []  # those of them that could be
        self._backlogs: dict[GameLoop, Backlog] = {}

    def read(self, loops: Iterable[GameLoop]) -> None:
        def fetch(loop: GameLoop) -> ThreadReader | None:
            self.loops.append(loop)
            return loop.fetch()

        readers = self._reading.each(loops, fetch)
        self._reading.each_writing(
            readers, lambda loop, db: readers[loop].store(db), lambda loop, _: loop.note_read(readers[loop])
        )
        self._read = self._reading.going_on(self.loops)
        for loop in self._read:
            loop.send_at = AT_ONCE  # in case the visit ends before its replies have been looked at

    def with_work(self, has_work: Callable[[GameLoop], bool]) -> Collection[GameLoop]:
        return self._reading.each((loop for loop in self._read if loop.is_running), has_work)

    def play(self, loops: Collection[GameLoop], context: ForumContext, mail_read_at: datetime) -> None:
        fetched: dict[GameLoop, Fetched] = defaultdict(Fetched)
        while loops:
            self._reading.each_writing(
                loops,
                lambda loop, db: loop.play(db, context, fetched[loop], mail_read_at),
                GameLoop.note_played,
                # Claiming a reply syncs what it shows, but an edit of a status post is made without a claim.
                synced=any(loop.game.config.status_post for loop in loops),
            )
            self._reading.each(loops, self._report_faults)
            loops = self._reading.each(loops, lambda loop: loop.fetch_wanted(fetched[loop]))
        self._reading.finish(self._read)

    def send(self) -> None:
        """In rounds, of one reply from each game."""
        self._read_backlogs(self.loops)
        # A game that could not be read may be one that has to stop.
        loops = [loop for loop in self._read if loop.sending.until <= self._app.clock()]
        sending: Collection[GameLoop] = loops
        for _ in range(POSTS_A_TURN):
            if not (
                replies := self._sending.each(sending, lambda loop: loop.next_reply(self._backlogs[loop]))
            ):
                break
            self._send_round(replies)
            self._read_backlogs(sending := replies)
        self._sending.finish(loops)

    def tell_of_trouble(self) -> None:
        for loop, backlog in self._backlogs.items():
            with suppress(OperationError):  # a database that fails is reported by what follows
                review_delays(self._app, loop, backlog, self._sender.waits, self._health)
            tell_gm(self._app, loop.game, self._sender.waits, self._health)

    def _report_faults(self, loop: GameLoop) -> None:
        played = loop.played
        for fault in played.faults:
            self._health.alert(loop.subject, f"its rules failed on a post ({fault}).")
        if played.turn_faults:
            stuck = OperationError(f"its rules failed ({played.turn_faults[0]}). Posts are still played.")
            self._health.report(loop.subject.about(Aspect.TURNS), stuck)
        else:
            self._health.clear(loop.subject.about(Aspect.TURNS))

    def _send_round(self, replies: Mapping[GameLoop, Reply]) -> None:
        if ready := self._sending.each(replies, lambda loop: loop.prepare(replies[loop])):
            with self._sender.claiming([replies[loop] for loop in ready]) as claims:
                self._sending.each(ready, lambda loop: loop.deliver(replies[loop], claims))

    def _read_backlogs(self, loops: Iterable[GameLoop]) -> None:
        with self._app.database.reading() as db:
            for loop in loops:
                self._backlogs[loop] = db.replies(loop.game.name).backlog(loop.game.site)
