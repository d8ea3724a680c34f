"""Playing what has arrived and what has fallen due, in one transaction with the replies."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta
from functools import partial

from sqlmodel import Session, col, select

from pbp.bot.play import edits, notices
from pbp.bot.play.edits import Slot
from pbp.bot.play.host import LedgerHost, RoundWanted, Unannounced
from pbp.bot.play.rule_errors import caught
from pbp.bot.read.threads import active_threads
from pbp.bot.send.outbox import Outbox
from pbp.games.context import App, GameContext
from pbp.proofs.receipts import markers_in
from pbp.store.body import Extras, Source
from pbp.store.entries import Author, Edit
from pbp.store.erasure.forget import forget_post
from pbp.store.ledger import Ledger
from pbp.store.seats import Seats
from pbp.store.tables import Arrival, ArrivalKind, GameRow, PostRow
from pbp_engine.commands.posting import Posting, Tag
from pbp_engine.commands.tags import find_tags
from pbp_engine.game import Game, live_tags
from pbp_engine.values.events import Event, EventKind, Whisper
from pbp_engine.values.host import DiceNotReady

# After either, other games get their turn.
ARRIVALS_A_TURN = 200
SECONDS_A_TURN = 0.25

_RETRY_RULES = timedelta(hours=1)


@dataclass
class Played:
    more: bool = False
    waiting: bool = False  # for dice
    round_wanted: int | None = None
    due_at: datetime | None = None
    receipted: int = 0
    faults: list[str] = field(default_factory=list)  # of the rules, on posts
    turn_faults: list[str] = field(default_factory=list)  # and in keeping the turns


class ArrivalProcessor:
    def __init__(self, session: Session, installation: App, campaign: GameContext, rounds: Mapping[int, str]):
        self._session, self._campaign, self._now = session, campaign, installation.clock()
        self._ledger = Ledger(session, session.get_one(GameRow, campaign.name, with_for_update=True))
        self._seats = Seats(session, campaign.name, campaign.site)
        self._dealer = LedgerHost(self._ledger, campaign, self._seats, installation.key, rounds)
        self._outbox = Outbox(self._ledger, campaign, self._seats)
        self._game = Game(campaign.rules, self._ledger.state(), self._dealer)
        self._threads = {row.id: row for row in active_threads(session, campaign.name)}
        self._stage = next(row for row in self._threads.values() if row.forum_id == campaign.stage.id)
        self._place: tuple[int, str | None] = (self._stage.id, None)
        self._played = Played()

    def play(self, mail_read_at: datetime) -> Played:
        # Nothing falls due past the last moment of which everything has been read.
        horizon = min(mail_read_at, *(row.read_at for row in self._threads.values()))
        waiting = (
            select(Arrival, PostRow)
            .outerjoin(PostRow)
            .where(Arrival.game == self._campaign.name)
            .order_by(col(Arrival.at), col(Arrival.id))
        )
        arrivals = self._session.exec(waiting.limit(ARRIVALS_A_TURN)).all()
        self._dealer.expect(post for _, post in arrivals if post)
        turn_ends = time.monotonic() + SECONDS_A_TURN
        try:
            for count, (arrival, post) in enumerate(arrivals, 1):
                self._keep_turns(self._game.advance, min(arrival.at, horizon), self._now)
                self._play(arrival, post)
                self._session.delete(arrival)
                if count == ARRIVALS_A_TURN or time.monotonic() > turn_ends:
                    self._played.more = True
                    break
            else:
                self._keep_turns(self._game.advance, horizon, self._now)
        except DiceNotReady as dice:
            self._wait_for(dice)
        self._outbox.answer(*self._place)
        faults = self._played.turn_faults
        if self._campaign.status_post and self._campaign.forum.traits.edits:
            self._outbox.status(self._stage, notices.status(caught(self._game.status, (), faults)))
        due_at = caught(lambda: self._game.due, None, faults)
        self._ledger.game.due_at = self._played.due_at = self._now + _RETRY_RULES if faults else due_at
        self._played.receipted = self._ledger.game.receipted
        return self._played

    def _keep_turns(self, step: Callable[..., list[Event]], *arguments: object) -> None:
        self._record(caught(partial(step, *arguments), [], self._played.turn_faults))

    def _wait_for(self, dice: DiceNotReady) -> None:
        self._played.waiting = True
        if isinstance(dice, RoundWanted):
            self._played.round_wanted = dice.round
        if isinstance(dice, Unannounced):
            self._record([notices.awaited(dice.request)], announces=dice.request)

    def _play(self, arrival: Arrival, post: PostRow | None) -> None:
        match arrival.kind, post:
            case ArrivalKind.POST, PostRow() as post:
                self._post(arrival, post)
            case ArrivalKind.EDIT, PostRow() as post:
                self._edit(arrival, post)
            case ArrivalKind.DELETION, PostRow() as post:
                self._deletion(post)
            case ArrivalKind.MESSAGE, _:
                self._letter(arrival)
            case ArrivalKind.STRAY_MESSAGE, _ if arrival.seat:
                question = Whisper((arrival.seat,), notices.which_game(arrival.text.splitlines()))
                self._record(
                    [Event(kind=EventKind.LETTER, seat=arrival.seat, ok=False, whispers=(question,))]
                )
            case ArrivalKind.DESK, _:
                self._record(self._ask(arrival, [Tag(arrival.text, arrival.text)]), source=Source.DESK)
            case ArrivalKind.SHOWN, _ if arrival.entry:
                self._keep_turns(self._game.announced, arrival.entry, arrival.at)

    def _post(self, arrival: Arrival, post: PostRow) -> None:
        tags = find_tags(arrival.text, self._campaign.rules.forms)
        if not arrival.seat:
            if any(tag.form in self._campaign.rules.forms for tag in live_tags(arrival.text)):
                self._record([notices.guest(post.author)], post)
            return
        is_pasted = arrival.seat in self._dealer.gms and markers_in(arrival.text)
        text = "" if is_pasted else arrival.text  # the bot's words do not count as the GM's turn
        events = self._ask(arrival, tags, text=text, request=self._dealer.request_for(post))
        if tags:
            post.tags = list(map(asdict, self._slots(tags, events)))
        self._record(events, post)

    def _edit(self, arrival: Arrival, post: PostRow) -> None:
        if not (seat := arrival.seat):
            return
        tags = find_tags(arrival.text, self._campaign.rules.forms)
        slots = [Slot(**slot) for slot in post.tags]
        difference = edits.compare(slots, tags, partial(self._is_live, seat))
        # The dice may not be ready, so nothing is recorded until the rules have answered.
        events = self._ask(arrival, difference.added) if difference.added else []
        post.tags = list(map(asdict, difference.slots + self._slots(difference.added, events)))
        self._record(events, post, Source.ADDED)
        self._record(
            [notices.edited(seat, difference.changed)],
            post,
            concerns=difference.changed,
            edit=Edit(arrival.before, arrival.text),
        )

    def _is_live(self, seat: int, tag: Tag) -> bool:
        return caught(partial(self._game.is_live, tag, seat), False, self._played.faults)

    def _deletion(self, post: PostRow) -> None:
        if post.playable or post.own:
            accepted = [Slot(**slot) for slot in post.tags if slot["entry"]]
            self._record([notices.deleted(post.seat, accepted)], post, concerns=accepted)
        if self._campaign.forum.traits.erases_deleted:
            self._outbox.answer(*self._place)
            forget_post(self._ledger, post, self._outbox.rewrite)

    def _letter(self, arrival: Arrival) -> None:
        tags = find_tags(arrival.text, self._campaign.rules.forms)
        events = self._ask(arrival, tags, text=arrival.text, private=True)
        # Only a hidden entry keeps its command out of exports.
        self._record(
            [event if event.hidden else replace(event, command="") for event in events], source=Source.PRIVATE
        )

    def _ask(
        self,
        arrival: Arrival,
        tags: Sequence[Tag],
        *,
        text: str = "",
        request: str | None = None,
        private: bool = False,
    ) -> list[Event]:
        assert arrival.seat
        posting = Posting(
            seat=arrival.seat, at=arrival.at, tags=tags, text=text, request=request, private=private
        )
        events = caught(partial(self._game.play, posting, self._now), None, self._played.faults)
        return [notices.fault(arrival.seat, private=private)] if events is None else events

    def _slots(self, tags: Sequence[Tag], events: Sequence[Event]) -> list[Slot]:
        """Call it before the events are recorded."""
        slots = [Slot(tag.wording, tag.wording) for tag in tags]
        for seq, event in enumerate(events, self._dealer.next_entry):
            if event.tag is not None and event.ok:
                slots[event.tag].entry = slots[event.tag].entry or seq
        return slots

    def _record(
        self,
        events: Sequence[Event],
        post: PostRow | None = None,
        source: Source | None = None,
        *,
        announces: str | None = None,
        concerns: Sequence[Slot] | None = None,
        edit: Edit | None = None,
    ) -> None:
        if any(event.report for event in events):
            self._turn_to(post)
        for event in events:
            extras = Extras(
                announces=announces,
                concerns=None if concerns is None else [slot.entry for slot in concerns if slot.entry],
                source=None if event.tag is None else source,
                signature=self._dealer.signed[event.draw.request] if event.draw else None,
            )
            seat = self._seats[event.seat] if event.seat else None
            author = Author(seat.account, seat.name) if seat else None
            entry = self._ledger.append(event, self._now, extras, post=post, author=author, edit=edit)
            self._outbox.whisper(entry, self._stage.id)

    def _turn_to(self, post: PostRow | None) -> None:
        """Finish the reply in hand if the next entries belong somewhere else."""
        place: tuple[int, str | None] = (self._stage.id, None)
        if (
            post
            and post.thread in self._threads
            and (not self._campaign.reply_in or post.thread == self._stage.id)
        ):
            under = post.forum_id if self._campaign.forum.traits.threaded and not post.deleted else None
            place = (post.thread, under)
        if place != self._place:
            self._outbox.answer(*self._place)
            self._place = place
