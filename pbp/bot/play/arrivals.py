"""Playing what has arrived and what has fallen due, in one transaction with the replies."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta
from functools import partial

from pbp.bot.play import accounts, edits, notices
from pbp.bot.play.deleted_replies import DeletedReply, post_again
from pbp.bot.play.edits import SeenTag
from pbp.bot.play.forum_setup import ForumSetup
from pbp.bot.play.host import LedgerHost, RoundWanted, Unannounced
from pbp.bot.play.look_ups import Found, LookUp, ThreadWanted
from pbp.bot.play.ordering import desk_last, messages_first
from pbp.bot.play.prose import with_prose
from pbp.bot.play.recorder import Recorder
from pbp.bot.play.rule_errors import caught
from pbp.bot.read.links import with_thread_addresses
from pbp.games.context import App, ForumContext, GameContext
from pbp.games.forum_time import later_time
from pbp.games.preview import Preview, Trial, answer_to, tags_of
from pbp.proofs.links import is_in, markers_of
from pbp.store.body import Source
from pbp.store.desk_commands import DeskCommand, Progress
from pbp.store.entries import Edit
from pbp.store.erasure.forget import forget_post
from pbp.store.prose import marked_from, with_pastes
from pbp.store.tables import Arrival, ArrivalKind, GameState, PostRow
from pbp.store.transaction import Transaction
from pbp_engine.commands.posting import Posting, Tag
from pbp_engine.commands.tags import find_tags
from pbp_engine.game import Game, live_tags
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


@dataclass
class Played:
    more: bool = False
    waiting: bool = False  # for dice
    round_wanted: int | None = None
    thread_wanted: LookUp | None = None
    game: GameContext | None = None  # afterwards, since its set-up may have changed
    due_at: datetime | None = None
    awaits_showing: bool = True  # a deadline may, before it runs
    receipted: int = 0
    faults: list[str] = field(default_factory=list)  # of the rules, on posts
    turn_faults: list[str] = field(default_factory=list)  # and in keeping the turns


class ArrivalProcessor:
    def __init__(
        self, db: Transaction, app: App, context: ForumContext, game: GameContext, fetched: Fetched, bot: str
    ):
        self._db, self._now = db, later_time(game.forum, app.clock())
        self._found, self._bot = fetched.threads, bot
        self._ledger = db.ledger(game.name, lock=True)
        self._seats = db.seats(game.name, game.site)
        self._host = LedgerHost(self._ledger, game, self._seats, app.key, fetched.rounds)
        self._host.players_page = self._ledger.players_page(app.desk_url)
        self._deleted_replies: list[DeletedReply] = []
        self._engine = Game(game.rules, self._ledger.state(), self._host)
        self._played = Played()
        self._first_entry, self._tags_played = self._host.next_entry, 0
        setup = ForumSetup(game.rules, game.config, db, context, game, self._found)
        self._recorder = Recorder(app, setup, self._ledger, self._seats, self._host, self._engine, self._now)

    @property
    def _game(self) -> GameContext:
        return self._recorder.game

    @property
    def _accounts(self) -> accounts.AccountCommands:
        return accounts.AccountCommands(self._game, self._seats, lambda: self._engine.gms)

    @property
    def _work_done(self) -> int:
        return self._tags_played + self._host.next_entry - self._first_entry

    def _find_tags(self, text: str) -> list[Tag]:
        return find_tags(text, forms=self._game.rules.forms, bots=[self._bot])

    def play(self, mail_read_at: datetime, read_began: datetime) -> Played:
        """`read_began` is by the desk's clock, which the forum's may not agree with."""
        if self._db.arrivals.has_any_from_admins(self._game.name):
            return self._played  # these go first, at the next visit
        had_status_post = self._game.config.status_post
        # Nothing falls due past the last moment of which everything has been read.
        horizon = min(mail_read_at, *(row.read_at for row in self._recorder.threads.values()))
        arrivals = messages_first(self._db.arrivals.oldest(self._game.name, ARRIVALS_A_TURN), self._host.gms)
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
        if lost := post_again(self._db, self._recorder.outbox, self._deleted_replies):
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
        due_at = caught(lambda: self._engine.due, None, faults)
        self._ledger.game.due_at = self._played.due_at = self._now + _RETRY_RULES if faults else due_at
        self._played.awaits_showing = bool(faults) or self._engine.awaits_showing
        self._played.receipted, self._played.game = self._ledger.game.receipted, self._game
        return self._played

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
                self._post(arrival, post)
            case ArrivalKind.EDIT | ArrivalKind.MERGED_POST, PostRow() as post:
                self._edit(arrival, post)
            case ArrivalKind.DELETION, PostRow() as post:
                self._deletion(arrival, post)
            case ArrivalKind.MESSAGE, _:
                self._message(arrival)
            case ArrivalKind.STRAY_MESSAGE, _ if arrival.seat:
                self._recorder.answer_message(
                    arrival, [notices.which_game(arrival.seat, arrival.text.splitlines())]
                )
            case ArrivalKind.DESK, _:
                self._desk_command(arrival)
            case ArrivalKind.SHOWN, _ if arrival.entry:
                unseen = self._recorder.places.unseen_elsewhere(self._ledger.replies, arrival.entry)
                self._keep_turns(self._engine.announced, arrival.entry, arrival.at, unseen)
            case ArrivalKind.MAILBOX_SHUT, _:
                self._recorder.record([notices.mailbox_shut(self._engine.gms, arrival.text)])
            case ArrivalKind.MAILBOX_OPEN, _:
                self._recorder.record([notices.mailbox_open()])
            # If the forum's posts lie in the future too, it is now that the clock is wrong.
            case ArrivalKind.CLOCK_SET_BACK, _ if not self._db.posts(self._recorder.places.usual).end_after(
                self._now
            ):
                self._keep_turns(self._engine.clock_set_back, self._now)

    def _post(self, arrival: Arrival, post: PostRow) -> None:
        tags = self._find_tags(arrival.text)
        is_proxy = not arrival.seat and self._game.forum.traits.proxies
        if is_proxy and (owner := self._seats.behind_proxy(post.author)):
            arrival.seat, post.seat, post.proxied = owner.number, owner.number, True
        if not arrival.seat:
            self._guest_post(arrival, post, tags)
            return
        if post.proxied and accounts.copies_played_post(post, self._db.posts(self._db.threads[post.thread])):
            post.tags = list(map(asdict, self._seen_tags(tags, ())))
            return
        text, request = self._own_words(arrival, post), self._host.request_for(post)
        events = self._ask(arrival, tags, text=text, request=request, post=post)
        if tags:
            post.tags = list(map(asdict, self._seen_tags(tags, events)))
        self._recorder.answer(arrival, events, post)

    def _guest_post(self, arrival: Arrival, post: PostRow, tags: Sequence[Tag]) -> None:
        is_live = any(tag.form in self._game.rules.forms for tag in live_tags(arrival.text))
        if is_live or any(map(self._accounts.is_ours, tags)):
            notice = accounts.unclaimed if self._game.forum.traits.proxies else notices.guest
            self._recorder.record([notice(post.author)], post)

    def _edit(self, arrival: Arrival, post: PostRow) -> None:
        if not (seat := arrival.seat):
            return
        tags = self._find_tags(arrival.text)
        seen_tags = edits.caught_up([SeenTag(**seen) for seen in post.tags], self._find_tags(arrival.before))
        difference = edits.compare(seen_tags, tags, partial(self._is_live, seat))
        is_merged = arrival.kind == ArrivalKind.MERGED_POST
        text = self._own_words(arrival, post) if is_merged else ""
        # The dice may not be ready, so nothing is recorded until the rules have answered.
        is_news = difference.added or text or self._game.rules.system.reads_posts
        events = self._ask(arrival, difference.added, text=text, post=post) if is_news else []
        post.tags = list(map(asdict, difference.seen_tags + self._seen_tags(difference.added, events)))
        self._recorder.answer(arrival, events, post, Source.MERGED if is_merged else Source.ADDED)
        changed, edit = difference.changed, Edit(arrival.before, arrival.text)
        self._recorder.record(
            [self._placed(notices.edited(seat, changed), changed)], post, concerns=changed, edit=edit
        )

    def _placed(self, notice: Event, tags: Sequence[SeenTag]) -> Event:
        """In the round of the result that it concerns, or else in the present one."""
        if result := next((self._ledger[tag.entry] for tag in tags if tag.entry), None):
            character = None if result.hidden else result.character
            return replace(notice, character=character, tale=result.tale, round=result.round)
        turn = caught(self._engine.turn, None, self._played.turn_faults)
        return replace(notice, tale=turn.tale, round=turn.round) if turn else notice

    def _own_words(self, arrival: Arrival, post: PostRow) -> str:
        """What is new in a post. A reply that a GM has pasted does not count as the GM's turn."""
        text = arrival.text.removeprefix(arrival.before)
        is_pasted = arrival.seat in self._host.gms and any(is_in(marker, text) for marker in markers_of(post))
        return "" if is_pasted else text

    def _is_live(self, seat: int, tag: Tag) -> bool:
        return caught(partial(self._engine.is_live, tag, seat), False, self._played.faults)

    def _deletion(self, arrival: Arrival, post: PostRow) -> None:
        if post.playable and arrival.seat and self._game.rules.system.reads_posts:
            self._recorder.answer(arrival, self._ask(arrival, [], post=post), post)
        if post.own and (thread := self._recorder.threads.get(post.thread)):
            self._deleted_replies += [DeletedReply(thread, post.id, marker) for marker in markers_of(post)]
        if post.playable or post.own:
            accepted = [SeenTag(**seen) for seen in post.tags if seen["entry"]]
            self._recorder.record(
                [self._placed(notices.deleted(post.seat, accepted), accepted)], post, concerns=accepted
            )
        if self._game.forum.traits.erases_deleted:
            self._recorder.finish_reply()
            forget_post(self._ledger, post, self._recorder.outbox.rewrite)

    def _message(self, arrival: Arrival) -> None:
        tags = self._find_tags(arrival.text)
        self._recorder.answer_message(arrival, self._ask(arrival, tags, text=arrival.text))

    def _desk_command(self, arrival: Arrival) -> None:
        """It is tried first, so that a refusal stays at the desk and is never half played."""
        command = self._db.desk_commands(self._game.name).of(arrival)
        host = self._host
        trial = Trial(self._ledger, self._recorder.setup, host.gms, self._now, can_whisper=host.can_whisper)
        if refusal := caught(partial(trial.preview, command), Preview(), self._played.faults).refusal:
            command.settle(Progress.REFUSED, refusal)
            return
        command.progress = Progress.ROLLING
        events = self._ask(arrival, tags_of(command), desk=command)
        is_played = any(event.ok and event.tag is not None for event in events)
        command.settle(Progress.PLAYED if is_played else Progress.REFUSED, answer_to(command.seat, events))
        if command.private:
            self._recorder.answer_message(arrival, events)
        else:
            self._recorder.answer(arrival, events, source=Source.DESK)

    def _ask(
        self,
        arrival: Arrival,
        tags: Sequence[Tag],
        *,
        text: str = "",
        request: str | None = None,
        post: PostRow | None = None,
        desk: DeskCommand | None = None,
    ) -> list[Event]:
        assert arrival.seat
        self._tags_played += len(tags)
        private = desk.private if desk else arrival.kind == ArrivalKind.MESSAGE
        if post and tags and "<a" in post.html and arrival.seat in self._engine.gms:
            linked = partial(with_thread_addresses, html=post.html, forum=self._game.forum)
            tags = [replace(tag, command=linked(tag.command)) for tag in tags]
        posting = Posting(
            seat=arrival.seat,
            at=arrival.at,
            tags=with_pastes(tags, marked_from(arrival.marked, "")) if arrival.marked else tags,
            text=text,
            request=request,
            thread=self._recorder.places.side_thread(post),
            ooc=self._recorder.places.is_ooc(post),
            private=private,
            from_desk=bool(desk and desk.button),
        )
        if post and self._game.rules.needs_marks(arrival.text):
            posting = with_prose(posting, arrival, self._db.posts(self._db.threads[post.thread]).place(post))
        play = partial(self._accounts.play, posting, self._by_the_rules, proxied=bool(post and post.proxied))
        events = caught(play, None, self._played.faults)
        return [notices.fault(arrival.seat, private=private)] if events is None else events

    def _by_the_rules(self, posting: Posting) -> list[Event]:
        return self._engine.play(posting, self._now)

    def _seen_tags(self, tags: Sequence[Tag], events: Sequence[Event]) -> list[SeenTag]:
        """Call it before the events are recorded."""
        seen_tags = [SeenTag(tag.wording, tag.wording) for tag in tags]
        for seq, event in enumerate(events, self._host.next_entry):
            if event.tag is not None and event.ok:
                seen_tags[event.tag].entry = seen_tags[event.tag].entry or seq
        return seen_tags
