"""One forum's worker: it shares the forum's requests among its games, and keeps their troubles apart."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from threading import Event

from sqlmodel import col, select

from pbp.bot.backoff import AT_ONCE, Backoff
from pbp.bot.game_loop import GameLoop
from pbp.bot.incidents import Health
from pbp.bot.read.messages import Mailbox
from pbp.bot.send.move_notice import pending_farewells, say_farewell
from pbp.bot.send.sender import ReplySender
from pbp.errors import OperationError
from pbp.games import lockout
from pbp.games.context import App, GameContext
from pbp.store.tables import Arrival, ArrivalKind
from pbp_adapters import errors
from pbp_adapters.forum import Forum

PATIENCE = timedelta(minutes=2)  # of a single run, for the gaps between its posts
_LONGEST_PAUSE = timedelta(seconds=20)
_READS_A_RUN = 3
_FORUM_WIDE = (errors.LoginRefused, errors.TooFast)
_SILENCES_OF_A_DEAD_FORUM = 3
_UNASKED = (ArrivalKind.DESK, ArrivalKind.MESSAGE, ArrivalKind.STRAY_MESSAGE)

log = logging.getLogger(__name__)


class ForumWorker:
    def __init__(self, installation: App, name: str, forum: Forum, campaigns: Sequence[GameContext]) -> None:
        self._installation, self._clock = installation, installation.clock
        self.name, self.forum = name, forum
        self.health = Health(installation)
        self.stopping = Event()
        self.on_progress: Callable[[], None] = lambda: None
        self._courier = ReplySender(installation, forum)
        self._mailbox = Mailbox(installation, forum)
        self._routines: dict[str, GameLoop] = {}
        self._backoff = Backoff()
        self._sweep_at = AT_ONCE
        self._mail_is_fresh = False
        self._silences = 0
        self._is_dead = False
        self.take_on(campaigns)

    def take_on(self, campaigns: Sequence[GameContext]) -> None:
        """These games from now on. One whose config has not changed goes on undisturbed."""
        former = self._routines
        self._routines = {}
        for game in campaigns:
            same = game.name in former and former[game.name].campaign.config == game.config
            self._routines[game.name] = (
                former[game.name] if same else GameLoop(self._installation, game, self._courier)
            )

    def tick(self) -> None:
        """Do what is due by now, and never wait."""
        while self._backoff.until <= (now := self._clock()) and not self.stopping.is_set():
            with self._forum_guard():
                lockout.check_login(self._installation, self.forum)
                if now >= self._sweep_at:
                    self._sweep()
                self._wake_for_arrivals()
                may_post = self._courier.ready
                self._visit(each for each in self._routines.values() if each.is_due(now, may_post=may_post))
            if not any(routine.is_playing for routine in self._routines.values()):
                return

    def run_once(self, sleep: Callable[[float], None]) -> None:
        """Read every game, play what is due, send what the gaps between posts allow, and see it there."""
        with self._forum_guard():
            lockout.check_login(self._installation, self.forum)
            if self._mailbox.read_at:
                self._read_mail()
            give_up_at = self._clock() + PATIENCE
            routines = list(self._routines.values())
            for _ in range(_READS_A_RUN):
                for routine in routines:
                    routine.read_at = AT_ONCE
                self._visit(routines)
                while unfinished := self._unfinished(routines, sleep, give_up_at):
                    self._visit(unfinished)
                routines = [routine for routine in routines if routine.sent_since_read]
            if any(routine.has_replies for routine in self._routines.values()) and not self.health.troubles:
                log.warning(
                    "Forum %s wants a pause between posts. What waits is sent on the next run.", self.name
                )

    def finish_run(self, sleep: Callable[[float], None]) -> None:
        """After every forum's run, since another forum's worker may have moved a game away from this one."""
        if not self._backoff.failures:
            with self._forum_guard():
                self._say_farewells(lambda: self._wait_to_post(sleep, self._clock() + PATIENCE))

    def _say_farewells(self, wait: Callable[[], object]) -> None:
        for row in pending_farewells(self._installation, self.forum):
            with self._guard(f"game {row.game}'s old thread"):
                wait()
                say_farewell(self._installation, self.forum, self._courier, row)

    def _unfinished(
        self, routines: Sequence[GameLoop], sleep: Callable[[float], None], give_up_at: datetime
    ) -> list[GameLoop]:
        healthy = [
            routine for routine in routines if not routine.reading.failures and not self.stopping.is_set()
        ]
        if playing := [routine for routine in healthy if routine.is_playing]:
            return playing
        sending = [routine for routine in healthy if routine.has_replies and not routine.sending.failures]
        return sending if sending and self._wait_to_post(sleep, give_up_at) else []

    def _wait_to_post(self, sleep: Callable[[float], None], give_up_at: datetime) -> bool:
        if self._courier.ready:
            return True
        wait = self._courier.ready_at - self._clock()
        if self._courier.ready_at > give_up_at or wait > max(self.forum.settings.post_gap, _LONGEST_PAUSE):
            return False
        sleep(max(wait.total_seconds(), 0))
        return True

    def _sweep(self) -> None:
        """What is done once a poll, for the whole forum."""
        self._sweep_at = self._clock() + self.forum.settings.poll
        if self._mailbox.read_at:
            self._read_mail()
        self._say_farewells(lambda: None)
        threads = [
            thread for routine in self._routines.values() for thread in routine.campaign.threads.values()
        ]
        try:
            activity = self.forum.activity(threads) if len(threads) > 1 else {}
        except _FORUM_WIDE:
            raise
        except errors.ForumError:
            activity = {}
        for routine in self._routines.values():
            routine.watch(activity)
        # One game a sweep, so that watching costs the same however many there are.
        now = self._clock()
        stalest = max(self._routines.values(), key=lambda routine: routine.staleness(now), default=None)
        if stalest and stalest.staleness(now) >= 1:
            stalest.read_at = AT_ONCE

    def _wake_for_arrivals(self) -> None:
        """The thread is read first, since a post may have come before the message or the desk's command."""
        unplayed = select(Arrival.game).where(col(Arrival.kind).in_(_UNASKED)).distinct()
        with self._installation.database.reading() as session:
            for game in session.exec(unplayed):
                if routine := self._routines.get(game):
                    routine.wake()

    def _visit(self, routines: Iterable[GameLoop]) -> None:
        # Whoever posted longest ago goes first, since the gap between posts is shared.
        # Troubled games go last, or a few of them in a row would pass for a dead forum on every run.
        for routine in sorted(routines, key=lambda each: (self.health.has(_subject(each)), each.sent_at)):
            if self.stopping.is_set():
                return
            subject, is_read = _subject(routine), False
            with self._guard(subject, routine.reading):
                routine.read()
                is_read = True
                self._play(routine, subject)
            # A game that could not be read may be one that has to stop.
            if is_read and routine.sending.until <= self._clock():
                with self._guard(f"{subject}'s replies", routine.sending):
                    routine.send()
            subjects = (subject, f"{subject}'s replies", f"{subject}'s turns")
            if any(map(self.health.has, subjects)):
                self.health.tell_gm(routine.campaign, self._courier, *subjects)
            self.on_progress()

    def _play(self, routine: GameLoop, subject: str) -> None:
        if not self._mailbox.read_at:
            self._read_mail()
        if not routine.has_work():
            return
        self._read_mail()
        played = routine.play(self._mailbox.read_at or AT_ONCE)
        for fault in played.faults:
            self.health.alert(subject, f"its rules failed on a post ({fault}).")
        if played.turn_faults:
            stuck = OperationError(f"its rules failed ({played.turn_faults[0]}). Posts are still played.")
            self.health.report(f"{subject}'s turns", stuck)
        else:
            self.health.clear(f"{subject}'s turns")

    def _read_mail(self) -> None:
        if not self._mail_is_fresh:
            self._mail_is_fresh = True
            with self._guard(f"forum {self.name}'s private messages"):
                self._mailbox.read(self._routines)

    @contextmanager
    def _forum_guard(self) -> Iterator[None]:
        subject = f"forum {self.name}"
        self._mail_is_fresh = False
        try:
            yield
            # A tick in which every game was still waiting proves nothing.
            if not self._is_dead:
                self._backoff.succeed()
                self.health.clear(subject)
        except Exception as error:
            if isinstance(error, errors.LoginRefused):
                error = lockout.note_refusal(self._installation, self.forum, error)
            self._backoff.fail(self._clock(), self.forum.settings.poll, getattr(error, "wait", None))
            self.health.report(subject, error)

    @contextmanager
    def _guard(self, subject: str, backoff: Backoff | None = None) -> Iterator[None]:
        """One broken game must not hold up another."""
        try:
            yield
        except _FORUM_WIDE:
            raise
        except Exception as error:
            if backoff:
                backoff.fail(self._clock(), self.forum.settings.poll)
            self._silences = self._silences + 1 if isinstance(error, errors.Unreachable) else 0
            if self._silences >= _SILENCES_OF_A_DEAD_FORUM and len(self._routines) > self._silences:
                self._silences, self._is_dead = 0, True
                raise
            self.health.report(subject, error)
        else:
            self._silences = 0
            if backoff:
                self._is_dead = False
                backoff.succeed()
            self.health.clear(subject)


def _subject(routine: GameLoop) -> str:
    return f"game {routine.campaign.name}"
