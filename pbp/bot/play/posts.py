"""Playing what someone wrote: a post, its edit or deletion, a private message or a desk command."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from pbp.bot.play import accounts, edits, notices
from pbp.bot.play.deleted_replies import DeletedReply
from pbp.bot.play.edits import SeenTag
from pbp.bot.play.host import LedgerHost
from pbp.bot.play.played import Played
from pbp.bot.play.prose import with_prose
from pbp.bot.play.recorder import Recorder
from pbp.bot.play.rule_errors import caught
from pbp.bot.read.links import with_thread_addresses
from pbp.games.context import GameContext
from pbp.games.preview import Preview, Trial, answer_to, tags_of
from pbp.proofs.links import is_in, markers_of
from pbp.store.body import Source
from pbp.store.desk_commands import DeskCommand, Progress
from pbp.store.entries import Edit
from pbp.store.erasure.forget import forget_post
from pbp.store.prose import marked_from, with_pastes
from pbp.store.seats import Seats
from pbp.store.tables import Arrival, ArrivalKind, PostRow
from pbp_engine.commands.posting import Posting, Tag
from pbp_engine.commands.tags import find_tags
from pbp_engine.game import Game, live_tags
from pbp_engine.values.events import Event


class PostPlayer:
    """For one turn. It notes the faults of the rules in `played`."""

    def __init__(
        self,
        recorder: Recorder,
        host: LedgerHost,
        engine: Game,
        seats: Seats,
        played: Played,
        now: datetime,
        bot: str,
    ) -> None:
        self._recorder, self._host, self._engine, self._seats = recorder, host, engine, seats
        self._db, self._ledger = recorder.setup.db, host.ledger
        self._played, self._now, self._bot = played, now, bot
        self.deleted_replies: list[DeletedReply] = []
        self.tags_played = 0

    @property
    def _game(self) -> GameContext:
        return self._recorder.game

    @property
    def _accounts(self) -> accounts.AccountCommands:
        return accounts.AccountCommands(self._game, self._seats, lambda: self._engine.gms)

    def post(self, arrival: Arrival, post: PostRow) -> None:
        tags = self._find_tags(arrival.text)
        is_proxy = not arrival.seat and self._game.forum.traits.proxies
        if is_proxy and (owner := self._seats.behind_proxy(post.author)):
            arrival.seat, post.seat, post.proxied = owner.number, owner.number, True
        if not arrival.seat:
            self._guest_post(arrival, post, tags)
            return
        if post.proxied and accounts.copies_played_post(post, self._db.posts(self._db.threads[post.thread])):
            post.tags = list(map(vars, self._seen_tags(tags, ())))
            return
        text, request = self._own_words(arrival, post), self._host.request_for(post)
        events = self._ask(arrival, tags, text=text, request=request, post=post)
        if tags:
            post.tags = list(map(vars, self._seen_tags(tags, events)))
        self._recorder.answer(arrival, events, post)

    def _guest_post(self, arrival: Arrival, post: PostRow, tags: Sequence[Tag]) -> None:
        is_live = any(tag.form in self._game.rules.forms for tag in live_tags(arrival.text))
        if is_live or any(map(self._accounts.is_ours, tags)):
            notice = accounts.unclaimed if self._game.forum.traits.proxies else notices.guest
            self._recorder.record([notice(post.author)], post)

    def edit(self, arrival: Arrival, post: PostRow) -> None:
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
        post.tags = list(map(vars, difference.seen_tags + self._seen_tags(difference.added, events)))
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

    def deletion(self, arrival: Arrival, post: PostRow) -> None:
        if post.playable and arrival.seat and self._game.rules.system.reads_posts:
            self._recorder.answer(arrival, self._ask(arrival, [], post=post), post)
        if post.own and (thread := self._recorder.threads.get(post.thread)):
            self.deleted_replies += [DeletedReply(thread, post.id, marker) for marker in markers_of(post)]
        if post.playable or post.own:
            accepted = [SeenTag(**seen) for seen in post.tags if seen["entry"]]
            self._recorder.record(
                [self._placed(notices.deleted(post.seat, accepted), accepted)], post, concerns=accepted
            )
        if self._game.forum.traits.erases_deleted:
            self._recorder.finish_reply()
            forget_post(self._ledger, post, self._recorder.outbox.rewrite)

    def message(self, arrival: Arrival) -> None:
        tags = self._find_tags(arrival.text)
        self._recorder.answer_message(arrival, self._ask(arrival, tags, text=arrival.text))

    def desk_command(self, arrival: Arrival) -> None:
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
        self.tags_played += len(tags)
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

    def _find_tags(self, text: str) -> list[Tag]:
        return find_tags(text, forms=self._game.rules.forms, bots=[self._bot])

    def _seen_tags(self, tags: Sequence[Tag], events: Sequence[Event]) -> list[SeenTag]:
        """Call it before the events are recorded."""
        seen_tags = [SeenTag(tag.wording, tag.wording) for tag in tags]
        for seq, event in enumerate(events, self._host.next_entry):
            if event.tag is not None and event.ok:
                seen_tags[event.tag].entry = seen_tags[event.tag].entry or seq
        return seen_tags
