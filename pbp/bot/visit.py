"""A visit to a few games: all are read, then all are played, and then their replies are sent."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from datetime import datetime
from threading import Event

from pbp.bot.alerts import tell_gm
from pbp.bot.backoff import AT_ONCE
from pbp.bot.delays import review_delays
from pbp.bot.game_loop import GameLoop
from pbp.bot.guards import Guards
from pbp.bot.incidents import Health
from pbp.bot.play.arrivals import Fetched
from pbp.bot.read.threads import ThreadReader
from pbp.bot.rounds import Rounds
from pbp.bot.send.waits import Waits
from pbp.bot.steps import Steps
from pbp.errors import OperationError
from pbp.games.context import App, ForumContext
from pbp.store.incidents import Aspect


class Visit:
    """The games share each transaction, and so each wait for the disk."""

    def __init__(self, app: App, guards: Guards, health: Health) -> None:
        self._app, self._guards, self._health = app, guards, health
        self._steps = Steps(app, guards, lambda loop: (loop.subject, loop.reading))
        self.loops: list[GameLoop] = []
        self._readable: list[GameLoop] = []

    def read(self, loops: Iterable[GameLoop]) -> None:
        def fetch(loop: GameLoop) -> ThreadReader | None:
            self.loops.append(loop)
            return loop.fetch()

        readers = self._steps.gather(loops, fetch)
        for loop, _ in self._steps.write(readers, lambda loop, db: readers[loop].store(db)):
            loop.note_read(readers[loop])
        self._readable = self._steps.going_on(self.loops)
        for loop in self._readable:
            loop.send_at = AT_ONCE  # in case the visit ends before its replies have been looked at

    def with_work(self, has_work: Callable[[GameLoop], bool]) -> Collection[GameLoop]:
        return self._steps.gather((loop for loop in self._readable if loop.is_running), has_work)

    def play(self, loops: Collection[GameLoop], context: ForumContext, mail_read_at: datetime) -> None:
        fetched: dict[GameLoop, Fetched] = defaultdict(Fetched)
        while loops:
            # Claiming a reply syncs what it shows, but an edit of a status post is made without a claim.
            synced = any(loop.game.config.status_post for loop in loops)
            turns = self._steps.write(
                loops, lambda loop, db: loop.play(db, context, fetched[loop], mail_read_at), synced=synced
            )
            for loop, played in turns:
                loop.note_played(played)
            self._steps.gather(loops, self._report_faults)
            loops = self._steps.gather(loops, lambda loop: loop.fetch_wanted(fetched[loop]))
        self._steps.finish(self._readable)

    def send(self, waits: Waits, stopping: Event) -> None:
        """And tell of whatever holds the replies back."""
        rounds = Rounds(self._app, self._guards, stopping)
        # A game that could not be read may be one that has to stop.
        rounds.send([loop for loop in self._readable if loop.sending.until <= self._app.clock()])
        for loop in self.loops:
            with suppress(OperationError):  # a database that fails has been reported above
                review_delays(self._app, loop, rounds.backlog(loop), waits, self._health)
            tell_gm(self._app, loop.game, waits, self._health)

    def _report_faults(self, loop: GameLoop) -> None:
        played = loop.played
        for fault in played.faults:
            self._health.alert(loop.subject, f"its rules failed on a post ({fault}).")
        if played.turn_faults:
            stuck = OperationError(f"its rules failed ({played.turn_faults[0]}). Posts are still played.")
            self._health.report(loop.subject.about(Aspect.TURNS), stuck)
        else:
            self._health.clear(loop.subject.about(Aspect.TURNS))
