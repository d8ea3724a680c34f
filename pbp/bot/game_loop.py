"""One game's work: read, play, send, and know when to come back."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from pbp.bot.backoff import AT_ONCE, NEVER, Backoff, quiet_gap
from pbp.bot.halting import drop_unplayed, has_more_to_say, record_halts
from pbp.bot.opening import set_up
from pbp.bot.play.arrivals import ArrivalProcessor, Fetched
from pbp.bot.play.look_ups import look_up
from pbp.bot.play.played import Played
from pbp.bot.read.threads import ThreadReader
from pbp.bot.send.claims import Claim
from pbp.bot.send.sender import ReplySender
from pbp.bot.send.status import update_status
from pbp.games.context import App, ForumContext, GameContext
from pbp.store.incidents import Scope, Subject
from pbp.store.replies import Backlog
from pbp.store.tables import GameState, Reply
from pbp.store.transaction import Transaction

REREAD_GAP = timedelta(minutes=15)
_LOOK_FOR_REPLY = timedelta(seconds=20)

log = logging.getLogger(__name__)


class GameLoop:
    def __init__(self, app: App, game: GameContext, sender: ReplySender) -> None:
        self._app, self.game, self._sender = app, game, sender
        self._database, self._clock = app.database, app.clock
        self._poll = self._gap = game.forum.settings.poll
        self._last_read = self._read_began = AT_ONCE
        self._is_set_up = self._has_arrivals = False
        self._was_woken = True  # the worker wakes it for each command of an admin
        self._warned: set[str] = set()
        self._bot_name = game.forum.settings.username
        self._reread_at = AT_ONCE
        # What the forum's list of new posts last said of each thread. None where it does not list one.
        self._activity: tuple[str | None, ...] = (None,) * len(game.threads)
        self.played = Played()  # in its last turn
        self.read_at = AT_ONCE
        self.play_at = NEVER
        self.sent_at = AT_ONCE
        self.send_at = NEVER  # when a reply may next go, leaving aside the gap between posts
        self.awaits_mail = False  # no deadline can fall, since private messages cannot be read
        self.clock_lead = timedelta()  # how far the host's clock is ahead of the forum's
        self.sent_since_read = False
        self.is_behind = False  # with rereading its older pages
        self.subject = Subject(Scope.GAME, game.name)
        self.reading, self.sending = Backoff(), Backoff()

    @property
    def is_playing(self) -> bool:
        """Its turn ended with more to play."""
        return self.play_at == AT_ONCE and not self.reading.failures

    def is_due(self, now: datetime, *, may_post: bool) -> bool:
        to_send = may_post and max(self.send_at, self.sending.until) <= now
        has_task = self.reading.failures > 0 or min(self.read_at, self.play_at) <= now or to_send
        return has_task and self.reading.until <= now

    def watch(self, activity: Mapping[str, str]) -> None:
        """Read at once if the forum's list of new posts has changed for one of the game's threads."""
        latest = tuple(map(activity.get, self.game.threads))
        if latest != self._activity:
            self._activity, self.read_at = latest, AT_ONCE

    @property
    def is_quiet(self) -> bool:
        """The forum's list has shown no new post since its threads were read."""
        return None not in self._activity and self.read_at > self._clock()

    def staleness(self, now: datetime) -> float:
        """For a watched game: 1 or more when it is time to look for edits."""
        return (now - self._last_read) / max(self._gap, timedelta(seconds=1)) if self.is_quiet else 0

    def wake(self) -> None:
        self._was_woken = True
        if not self.played.waiting:
            self.read_at = AT_ONCE

    def retry(self) -> None:
        self.reading.retry()
        self.sending.retry()
        if self.send_at < NEVER:
            self.send_at = AT_ONCE

    @property
    def is_running(self) -> bool:
        """If not, it is read only until its last posts have been seen."""
        return self.game.config.state == GameState.RUNNING

    def is_done(self) -> bool:
        if self.is_running:
            return False
        with self._database.writing() as db:
            if self.game.config.state == GameState.ENDED:
                drop_unplayed(db, self.game.name)
            return not has_more_to_say(db, self.game.name, self._clock())

    def fetch(self) -> ThreadReader | None:
        """If it is time to read. The reader has yet to store what it has fetched."""
        # An admin may have acted since the worker last looked at the list of games.
        state = record_halts(self._app, self.game) if self._was_woken else None
        self._was_woken = False
        if state:
            self.game = replace(self.game, config=self.game.config.with_values(state=state))
            self._is_set_up, self.read_at, self.play_at = False, AT_ONCE, NEVER
            self.played.outlook = None
        if self.is_running and not self._is_set_up:
            set_up(self._app, self.game)
            self._is_set_up = True
        if self._clock() < self.read_at:
            return None
        reader = ThreadReader(self._app, self.game, awaits_showing=self.played.awaits_showing)
        reader.fetch(reread=self._reread_at <= reader.began)
        return reader

    def note_read(self, reader: ThreadReader) -> None:
        for warning in sorted(reader.warnings - self._warned):
            log.warning("Game %s: %s", self.game.name, warning, extra={"subject": str(self.subject)})
        self._warned |= reader.warnings
        self.is_behind, self.clock_lead = reader.is_behind, reader.clock_lead
        self._bot_name, self._read_began = reader.bot_name, reader.began
        if self._reread_at <= reader.began:
            self._reread_at = reader.began + REREAD_GAP
        self.sent_since_read = False
        self._has_arrivals |= reader.has_arrivals
        self._plan_next_read(reader)

    def has_work(self) -> bool:
        if self._has_arrivals:
            return True
        with self._database.reading() as db:
            due_at = db.ledger(self.game.name).game.due_at or NEVER
            arrived = db.arrivals.oldest(self.game.name, 1)
        self._plan_for_deadline(due_at)
        return bool(arrived) or min(due_at, self.play_at) <= self._clock()

    def play(
        self, db: Transaction, context: ForumContext, fetched: Fetched, mail_read_at: datetime
    ) -> Played:
        # Until `note_played`, nothing is known of what the game waits for.
        before, self.played = self.played, replace(self.played, outlook=None)
        self._has_arrivals = False
        processor = ArrivalProcessor(db, self._app, context, self.game, fetched, self._bot_name, before)
        return processor.play(mail_read_at, self._read_began)

    def note_played(self, played: Played) -> None:
        before, self.played, self.game = self.played, played, played.game or self.game
        self._plan_for_deadline(played.due_at or NEVER)
        self.play_at = AT_ONCE if played.more else NEVER
        if played.receipted != before.receipted:
            self.sending.until = AT_ONCE  # the new reply may be for a place that takes it
            self._sender.waits.end_guesses(self.game.name)

    def fetch_wanted(self, fetched: Fetched) -> bool:
        """True if a post needed something from outside, and can now be played."""
        if wanted := self.played.thread_wanted:
            fetched.threads[wanted] = look_up(self._app, self.game.forum, wanted)
            return True
        if not ((beacon := self.game.beacon) and (number := self.played.round_wanted)):
            return False
        # A relay needs a moment to have the round.
        self.play_at = beacon.time_of(number + 1)
        if self._clock() < self.play_at:
            return False
        fetched.rounds[number] = beacon.fetch(number, self.game.beacon_urls)
        return True

    def next_reply(self, backlog: Backlog) -> Reply | None:
        """The one to try now. If there is none, the status post is brought up to date."""
        now = self._clock()
        send_at, reply = self._sender.soonest(backlog.next_in_line) or (NEVER, None)
        if not reply or send_at > now:
            self.send_at = min(send_at, update_status(self._app, self.game, self._sender.waits))
            return None
        # The rest of the batch may yet fit into the newest reply.
        unfinished = self.is_playing and reply.last >= self.played.receipted
        return None if unfinished or not self._sender.ready else reply

    def prepare(self, reply: Reply) -> bool:
        # Already now, since a reply that is claimed stays unsure until a read, whatever then goes wrong.
        self.read_at = min(self.read_at, self._clock() + min(self._poll, _LOOK_FOR_REPLY))
        if not (is_ready := self._sender.prepare(self.game, reply)):
            self._note_try()
        return is_ready

    def deliver(self, claim: Claim) -> bool:
        is_taken = self._sender.deliver(self.game, claim)
        self._note_try()
        return is_taken

    def _note_try(self) -> None:
        self.sent_at, self.sent_since_read = self._clock(), True

    def _plan_for_deadline(self, due_at: datetime) -> None:
        """A deadline falls only after a read that began after it. If it has passed, look again soon."""
        now, due_at = self._clock(), min(due_at, NEVER - self.clock_lead) + self.clock_lead
        if due_at > now:
            self.read_at = min(self.read_at, due_at)
        elif not self.awaits_mail:
            self.read_at = min(self.read_at, now + min(self._poll, _LOOK_FOR_REPLY))

    def _plan_next_read(self, reader: ThreadReader) -> None:
        now, watched, expecting = self._clock(), None not in self._activity, reader.expects_reply
        self._last_read = now
        quiet = quiet_gap(self._poll, now - reader.posted_at, watched=watched)
        self._gap = self._poll if expecting or self.is_behind else quiet
        self.read_at = NEVER if watched and not expecting else now + self._gap
