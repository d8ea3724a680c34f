"""Playing what has arrived and what has fallen due, in one transaction with the replies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial

from pbp.bot.play import notices
from pbp.bot.play.deleted_replies import post_again
from pbp.bot.play.forum_setup import ForumSetup
from pbp.bot.play.host import LedgerHost, RoundWanted, Unannounced
from pbp.bot.play.look_ups import Found, LookUp, ThreadWanted
from pbp.bot.play.ordering import Waiting, desk_last, messages_first
from pbp.bot.play.played import Played
from pbp.bot.play.posts import PostPlayer
from pbp.bot.play.recorder import Recorder
from pbp.bot.play.rule_errors import caught
from pbp.games.context import App, ForumContext, GameContext
from pbp.games.forum_time import later_time
from pbp.store.desk_commands import Progress
from pbp.store.tables import FROM_ADMINS, Arrival, ArrivalKind, GameState, PostRow
from pbp.store.transaction import Transaction
from pbp_engine.game import Game
from pbp_engine.values.events import Event
from pbp_engine.values.host import DiceNotReady

# After either, other games get their turn. Work is counted, not timed, so every machine plays alike.
ARRIVALS_A_TURN = 200
WORK_A_TURN = 400  # tags played and entries written

_RETRY_RULES = timedelta(hours=1)


@dataclass
class Fetched:
    """What a post was found to need from outside."""

    rounds: dict[int, str] = field(default_factory=dict)  # of the beacon
    threads: dict[LookUp, Found] = field(default_factory=dict)


class ArrivalProcessor:
    def __init__(
        self,
        db: Transaction,
        app: App,
        context: ForumContext,
        game: GameContext,
        fetched: Fetched,
        bot: str,
        before: Played,
    ):
        self._db, self._now = db, later_time(game.forum, app.clock())
        self._found = fetched.threads
        self._ledger = db.ledger(game.name, lock=True)
        seats = db.seats(game.name, game.site)
        self._host = LedgerHost(self._ledger, game, seats, app.key, fetched.rounds)
        self._host.players_page = self._ledger.players_page(app.desk_url)
        # Where deleted posts are erased, that may have happened within the last turn.
        outlook = None if game.forum.traits.erases_deleted else before.outlook_for(self._ledger.game)
        self._engine = Game(game.rules, self._ledger.state(), self._host, outlook)
        self._played = Played()
        self._first_entry = self._host.next_entry
        setup = ForumSetup(game.rules, game.config, db, context, game, self._found)
        self._recorder = Recorder(app, setup, self._ledger, seats, self._host, self._engine, self._now)
        self._player = PostPlayer(
            self._recorder, self._host, self._engine, seats, self._played, self._now, bot
        )

    @property
    def _game(self) -> GameContext:
        return self._recorder.game

    @property
    def _work_done(self) -> int:
        return self._player.tags_played + self._host.next_entry - self._first_entry

    def play(self, mail_read_at: datetime, read_began: datetime) -> Played:
        """`read_began` is by the desk's clock, which the forum's may not agree with."""
        arrivals = self._db.arrivals.oldest(self._game.name, ARRIVALS_A_TURN)
        if self._has_any_from_admins(arrivals):
            return self._played  # these go first, at the next visit
        had_status_post = self._game.config.status_post
        # Nothing falls due past the last moment of which everything has been read.
        horizon = min(mail_read_at, *(row.read_at for row in self._recorder.threads.values()))
        arrivals = messages_first(arrivals, self._host.gms)
        if any(arrival.kind == ArrivalKind.DESK for arrival, _ in arrivals):
            commands, gms = self._db.desk_commands(self._game.name).waiting(), self._engine.gms
            # One that has asked the beacon keeps its place, or another would get its dice.
            ids = {
                each.arrival for each in commands if each.seat in gms and each.progress == Progress.WAITING
            }
            arrivals = desk_last(arrivals, ids, self._ledger.game.due_at)
        self._host.expect(post for _, post in arrivals if post)
        try:
            for count, (arrival, post) in enumerate(arrivals, 1):
                if arrival.kind == ArrivalKind.DESK and read_began < arrival.at <= self._now:
                    break  # a post that came before it may be unread
                self._keep_turns(self._engine.advance, min(arrival.at, horizon), self._now)
                self._play(arrival, post)
                self._db.arrivals.remove(arrival)
                self._found.clear()
                if self._game.config.state == GameState.ENDED:
                    break
                if count == ARRIVALS_A_TURN or self._work_done >= WORK_A_TURN:
                    self._played.more = True
                    break
            else:
                self._keep_turns(self._engine.advance, horizon, self._now)
        except DiceNotReady as dice:
            self._wait_for(dice)
        if lost := post_again(self._db, self._recorder.outbox, self._player.deleted_replies):
            self._recorder.record([notices.replies_deleted(self._engine.gms, lost)])
        # In a backlog of votes, looking through all the silent entries at each turn would take longest.
        if not self._played.more or self._recorder.outbox.has_news:
            self._recorder.finish_reply()
        faults = self._played.turn_faults
        if self._game.config.status_post and not had_status_post:
            # This turn is not synced, so the status is left to the next.
            self._played.more = self._game.config.state != GameState.ENDED
        elif self._game.config.status_post and self._game.forum.traits.edits:
            self._recorder.outbox.status(
                self._recorder.places.usual, notices.status(caught(self._engine.status, (), faults))
            )
        return self._with_outlook()

    def _with_outlook(self) -> Played:
        played, row = self._played, self._ledger.game
        outlook = caught(lambda: self._engine.outlook, None, played.turn_faults)
        played.outlook = None if played.turn_faults else outlook
        row.due_at = played.due_at = played.outlook.due if played.outlook else self._now + _RETRY_RULES
        played.head, played.receipted, played.game = row.head, row.receipted, self._game
        return played

    def _has_any_from_admins(self, oldest: Sequence[Waiting]) -> bool:
        if len(oldest) < ARRIVALS_A_TURN:
            return any(arrival.kind in FROM_ADMINS for arrival, _ in oldest)
        return bool(self._db.arrivals.of_kinds(self._game.name, FROM_ADMINS))

    def _keep_turns(self, step: Callable[..., list[Event]], *arguments: object) -> None:
        self._recorder.record(caught(partial(step, *arguments), [], self._played.turn_faults))

    def _wait_for(self, dice: DiceNotReady) -> None:
        self._played.waiting = True
        if isinstance(dice, RoundWanted):
            self._played.round_wanted = dice.round
        if isinstance(dice, ThreadWanted):
            self._played.thread_wanted = dice.wanted
        if isinstance(dice, Unannounced):
            self._recorder.record([notices.awaited(dice.request)], announces=dice.request)

    def _play(self, arrival: Arrival, post: PostRow | None) -> None:
        match arrival.kind, post:
            case ArrivalKind.POST, PostRow() as post:
                self._player.post(arrival, post)
            case ArrivalKind.EDIT | ArrivalKind.MERGED_POST, PostRow() as post:
                self._player.edit(arrival, post)
            case ArrivalKind.DELETION, PostRow() as post:
                self._player.deletion(arrival, post)
            case ArrivalKind.MESSAGE, _:
                self._player.message(arrival)
            case ArrivalKind.STRAY_MESSAGE, _ if arrival.seat:
                self._recorder.answer_message(
                    arrival, [notices.which_game(arrival.seat, arrival.text.splitlines())]
                )
            case ArrivalKind.DESK, _:
                self._player.desk_command(arrival)
            case ArrivalKind.SHOWN, _ if arrival.entry:
                unseen = self._recorder.places.unseen_elsewhere(self._ledger.replies, arrival.entry)
                self._keep_turns(self._engine.announced, arrival.entry, arrival.at, unseen)
            case ArrivalKind.MAILBOX_SHUT, _:
                self._recorder.record([notices.mailbox_shut(self._engine.gms, arrival.text)])
            case ArrivalKind.MAILBOX_OPEN, _:
                self._recorder.record([notices.mailbox_open()])
            case ArrivalKind.CLOCK_SET_BACK, _:
                # If the forum's posts lie in the future too, the clock was right before and is wrong now.
                if not self._db.posts(self._recorder.places.usual).end_after(self._now):
                    self._keep_turns(self._engine.clock_set_back, self._now)
