"""One forum's worker: it shares the forum's requests among its games, and keeps their incidents apart."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from itertools import islice
from threading import Event

from pbp.bot.alerts import report_mailbox, tell_thread_of_mail
from pbp.bot.backoff import AT_ONCE, NEVER, Backoff
from pbp.bot.game_loop import GameLoop
from pbp.bot.guards import FORUM_WIDE, Guards
from pbp.bot.halting import has_more_to_say
from pbp.bot.hosting.request_loop import RequestLoop
from pbp.bot.incidents import Health
from pbp.bot.read.messages import Mailbox
from pbp.bot.send.move_notice import send_move_notice
from pbp.bot.send.sender import ReplySender
from pbp.bot.single_run import SingleRun, Sleep
from pbp.bot.steps import while_quick
from pbp.bot.visit import Visit
from pbp.errors import OperationError
from pbp.games import lockout
from pbp.games.context import App, ForumContext, site_of
from pbp.games.game_list import GameList
from pbp.store.incidents import Aspect, Scope, Subject
from pbp.store.tables import FROM_ADMINS, SENT_DIRECTLY, GameState
from pbp.store.wrong_clock import DRIFT, set_back
from pbp_adapters import errors

GAMES_TOGETHER = 20  # in one visit
_REQUESTS_A_TICK = 3
_TIME_FOR_OLD_PAGES = timedelta(minutes=15)
_NOT_FROM_THREADS = (*SENT_DIRECTLY, *FROM_ADMINS)

log = logging.getLogger(__name__)


class ForumWorker:
    def __init__(self, app: App, context: ForumContext) -> None:
        self._app, self._clock = app, app.clock
        self.context = context  # set `context` to change the games from the next tick
        self.name, self.forum = context.name, context.forum
        self.subject = Subject(Scope.FORUM, self.name)
        self.health = Health(app, self.forum)
        self.stopping = Event()
        self.on_progress: Callable[[], None] = lambda: None
        self._sender = ReplySender(app, self.forum)
        self._waits = self._sender.waits
        self._worked_at = AT_ONCE
        self._mail_is_fresh = False
        self._guards = Guards(app, self.forum, self.subject, self.health, lambda: len(self._loops))
        self._start_afresh()

    def take_over(self) -> None:
        """Another copy of the bot may have been at work here, even by other rules."""
        self.context.memory.reload()
        self.health.reload()
        self._start_afresh()

    def tick(self) -> None:
        """Do what is due by now, and never wait."""
        if self._clock() + DRIFT < self._worked_at:
            self._waits.end_all()
            self._start_afresh()
        self._retry_if_asked()
        while self._guards.backoff.until <= (now := self._clock()) and not self.stopping.is_set():
            with self._forum_guard():
                self._check_in()
                if now >= self._sweep_at:
                    self._sweep()
                self._wake_for_arrivals()
                may_post = self._sender.ready
                due = (each for each in self._loops.values() if each.is_due(now, may_post=may_post))
                # A gap lets only one reply go. After a failure, reads might use up all that the forum allows.
                alone = bool(self.forum.settings.post_gap or self._guards.backoff.failures)
                self._visit(due, together=1 if alone else GAMES_TOGETHER)
                self._answer_requests(_REQUESTS_A_TICK)
                self._requests.send()
            if not any(loop.is_playing for loop in self._loops.values()):
                return

    def run_once(self, sleep: Sleep) -> None:
        """Read every game, play what is due, send what the gaps between posts allow, and see it there."""
        self._retry_if_asked()
        with self._forum_guard():
            self._check_in()
            self._read_mail_again()
            run = self._single_run(sleep)
            run.finish(list(self._loops.values()))
            if self._mailbox.is_holding:
                self._mail_is_fresh = False
                self._read_mail()
                run.finish(self._with_arrivals())
            self._run_requests(sleep)
            # Runs may be a day apart, so each also rereads all the older pages that are due.
            while self._clock() < run.give_up_at + _TIME_FOR_OLD_PAGES and not self.stopping.is_set():
                if not (behind := [loop for loop in self._loops.values() if loop.is_behind]):
                    break
                self._single_run(sleep).finish(behind)
            is_explained = self.health.incidents or self.health.delays
            if any(loop.send_at < NEVER for loop in self._loops.values()) and not is_explained:
                log.warning(
                    "Forum %s wants a pause between posts. What waits is sent on the next run.", self.name
                )

    def finish_run(self, sleep: Sleep) -> None:
        """After every forum's run, since another forum's worker may have moved a game away from this one."""
        if not self._guards.backoff.failures:
            with self._forum_guard():
                self._send_move_notices(lambda: self._single_run(sleep).wait_to_post())

    def _start_afresh(self) -> None:
        """Forget every time that this process has noted, and doubt those that are stored."""
        self._mailbox = Mailbox(self._app, self.forum, self.name)
        self._loops: dict[str, GameLoop] = {}
        self._guards.backoff = Backoff()
        self._sweep_at = self._worked_at = AT_ONCE
        self._trusts_stored_times = False
        self._take_up_context()

    def _take_up_context(self) -> None:
        self._list = GameList(self.context)
        self._requests = RequestLoop(self._app, self.context, self._waits, self.health, self._guards.of)

    def _retry_if_asked(self) -> None:
        """By an admin, who may have mended something on the forum."""
        with suppress(OperationError):  # a database that fails is reported by what follows
            with self._app.database.reading() as db:
                if not db.retries.is_asked(self.name):
                    return
            with self._app.database.writing() as db:
                db.retries.clear(self.name)
            lockout.forget_refusal(self.forum)
            self._waits.end_own()
            self._sweep_at = AT_ONCE
            self._guards.backoff.retry()
            self._mailbox.retry()
            self._requests.retry()
            for loop in self._loops.values():
                loop.retry()

    def _check_in(self) -> None:
        self._follow_games()
        if not self._trusts_stored_times:
            with self._app.database.writing() as db:
                if set_back(db, self._loops.keys(), self._clock()):
                    log.warning("Forum %s: the clock has gone back, so every wait starts afresh.", self.name)
                    self._waits.end_all()
            self._trusts_stored_times = True
        if self._guards.backoff.failures:
            self.context.memory.reload()  # `pbp check` may have logged in meanwhile
        lockout.check_login(self._app, self.forum)

    def _follow_games(self) -> None:
        """A game whose settings and rules have not changed goes on undisturbed."""
        if self.context is not self._list.context:
            self._take_up_context()
        if not self._list.follow(self._app.database):
            return
        for name, fault in self._list.faults.items():
            self.health.report(Subject(Scope.GAME, name, Aspect.SETTINGS), fault)
        former, self._loops = self._loops, {}
        for game in self._list.games:
            if game.name not in self._list.faults:
                self.health.clear(Subject(Scope.GAME, game.name, Aspect.SETTINGS))
            if game.config.state != GameState.RUNNING and not self._has_more_to_say(game.name):
                continue
            loop = former.get(game.name)
            if not loop or (loop.game.config, loop.game.rules_digest) != (game.config, game.rules_digest):
                loop = GameLoop(self._app, game, self._sender)
            self._loops[game.name] = loop

    def _has_more_to_say(self, game: str) -> bool:
        with self._app.database.reading() as db:
            return has_more_to_say(db, game, self._clock())

    def _send_move_notices(self, wait: Callable[[], object]) -> None:
        with self._app.database.reading() as db:
            left = db.threads.awaiting_move_notice(site_of(self.forum))
        for row in left:
            with self._guards.of(Subject(Scope.GAME, row.game, Aspect.OLD_THREAD)):
                wait()
                send_move_notice(self._app, self.forum, self._waits, row)

    def _answer_requests(self, most: int | None = None) -> None:
        expects_mail = self.context.hosting.hosting != "off" or (self._list.games and not self._loops)
        if expects_mail and self._mailbox.is_untried:  # since no game's thread has been read
            self._read_mail()
        self._requests.answer(most)

    def _run_requests(self, sleep: Sleep) -> None:
        """A game that one begins has its first post in the same run."""
        known, run = set(self._loops.values()), self._single_run(sleep)
        self._requests.read()
        self._answer_requests()
        while self._requests.send(run.wait_to_post):
            pass
        self._follow_games()
        if new := [loop for loop in self._loops.values() if loop not in known]:
            self._single_run(sleep).finish(new)

    def _single_run(self, sleep: Sleep) -> SingleRun:
        post_gap = self.forum.settings.post_gap
        return SingleRun(self._visit, self._waits, post_gap, self._clock, sleep, self.stopping)

    def _sweep(self) -> None:
        """What is done once a poll, for the whole forum."""
        self._sweep_at = self._clock() + self.forum.settings.poll
        self._read_mail_again()
        self._requests.read()
        self._requests.send()  # before the games, or busy ones would leave it no gap
        self._send_move_notices(lambda: None)
        threads = [thread for loop in self._loops.values() for thread in loop.game.threads.values()]
        asked_at = self._clock()
        try:
            activity = self.forum.activity(threads) if len(threads) > 1 else {}
        except FORUM_WIDE:
            raise
        except errors.ForumError:
            activity = {}
        for loop in self._loops.values():
            loop.watch(activity)
        quiet = (loop for loop in self._loops.values() if loop.is_quiet)
        self._mailbox.quiet_at = {loop.game.name: asked_at - loop.clock_lead for loop in quiet}
        # One game a sweep, so that watching costs the same however many there are.
        now = self._clock()
        stalest = max(self._loops.values(), key=lambda loop: loop.staleness(now), default=None)
        if stalest and stalest.staleness(now) >= 1:
            stalest.read_at = AT_ONCE

    def _wake_for_arrivals(self) -> None:
        """The thread is read first, since a post may have come before the message or the desk's command."""
        for loop in self._with_arrivals():
            loop.wake()

    def _with_arrivals(self) -> list[GameLoop]:
        with self._app.database.reading() as db:
            games = db.arrivals.games_with(_NOT_FROM_THREADS)
        return [self._loops[name] for name in sorted(games) if name in self._loops]

    def _visit(self, loops: Iterable[GameLoop], together: int = 1) -> None:
        # Whoever posted longest ago goes first, since the gap between posts is shared.
        # Games with an incident go last, or a few of them in a row would pass for a dead forum on every run.
        waiting = deque(sorted(loops, key=lambda each: (self.health.has(each.subject), each.sent_at)))
        while waiting and not self.stopping.is_set():
            visit = Visit(self._app, self._guards, self.health)
            visit.read(self._next_few(waiting, together))
            busy = visit.with_work(self._has_work)
            visit.play(busy, self.context, self._mailbox.read_at or AT_ONCE)
            visit.send(self._waits, self.stopping)
            for loop in visit.loops:
                with suppress(OperationError):  # a database that fails is reported by what follows
                    self._leave_if_done(loop)
            self.on_progress()

    def _next_few(self, waiting: deque[GameLoop], most: int) -> Iterator[GameLoop]:
        """A game with an incident goes alone, since its thread may hang or fail again."""
        for loop in islice(while_quick(waiting, self._clock), most):
            yield loop
            if any(self.health.has_any(each.subject) for each in (loop, *islice(waiting, 1))):
                return

    def _leave_if_done(self, loop: GameLoop) -> None:
        if loop.is_done():
            self._loops.pop(loop.game.name, None)
            loop.sent_since_read = loop.is_behind = False
            for aspect in (None, *Aspect):
                self.health.clear(loop.subject.about(aspect))

    def _has_work(self, loop: GameLoop) -> bool:
        """If it has, the private messages are read too."""
        if self._mailbox.is_untried:
            self._read_mail()
        tell_thread_of_mail(self._app, loop.game, self._mailbox, self.health)
        loop.awaits_mail = bool(self._mailbox.failure)
        if has_work := loop.has_work():
            self._read_mail()
        return has_work

    def _read_mail(self) -> None:
        if not self._mail_is_fresh:
            self._mail_is_fresh = True
            had_failed = self._mailbox.failure
            # A message to a paused game is kept for when it goes on.
            paused = [game for game in self._list.games if game.config.state == GameState.PAUSED]
            self._mailbox.read([*(loop.game for loop in self._loops.values() if loop.is_running), *paused])
            report_mailbox(self._mailbox, self.subject, self.health)
            if had_failed and not self._mailbox.failure:
                for loop in self._loops.values():
                    loop.wake()

    def _read_mail_again(self) -> None:
        """The first read comes after a thread's, which tells whose messages count."""
        if not self._mailbox.is_untried:
            self._read_mail()

    @contextmanager
    def _forum_guard(self) -> Iterator[None]:
        self._mail_is_fresh = False
        with self._guards.of_forum():
            yield
        self._worked_at = self._clock()
