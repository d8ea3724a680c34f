"""Private messages to the bot, each handed to the game that it is meant for, or kept as a request."""

import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import islice

from pbp.bot.backoff import AT_ONCE, Backoff
from pbp.bot.read.changes import may_paste, storable
from pbp.bot.read.links import with_thread_addresses
from pbp.bot.read.requests import MOST_REQUESTS, request_of, requests_in
from pbp.games.context import App, GameContext, site_of
from pbp.games.forum_time import clock_lead, earlier_time, precision_of
from pbp.store.host import load_game
from pbp.store.requests import HELP, Via
from pbp.store.seats import name_key
from pbp.store.tables import Arrival, ArrivalKind, GameState, Seat
from pbp.store.transaction import Transaction
from pbp_adapters import errors
from pbp_adapters.forum import Forum, InboxFull
from pbp_adapters.posts import Account, Post
from pbp_engine.commands.tags import find_tags
from pbp_engine.game import live_tags

_OPENED = ""  # stands for the first look into a mailbox: what it found is history
_PRECISION = timedelta(minutes=1)  # of the times that forums show
_FURTHEST_ZONE = timedelta(hours=14)
_LONGEST_HOLD = timedelta(days=7)
_FAILING_SINCE = "pbp.mailbox_failing_since"
_NO_MAILBOX = (errors.NotAllowed, errors.NotFound, errors.Unsupported, errors.Blocked)

log = logging.getLogger(__name__)


class Mailbox:
    """Its trouble stops nothing but deadlines, which must not fall on someone whose order lies unread."""

    def __init__(self, app: App, forum: Forum, forum_name: str) -> None:
        self._forum_name = forum_name
        self._database, self._clock, self._forum = app.database, app.clock, forum
        self._name = f"{forum.settings.username}@{site_of(forum)}"
        self._backoff = Backoff()
        self.read_at: datetime | None = None  # when the last complete read began
        self.failure: Exception | None = None
        self.is_holding = False  # a message, until the threads have been read
        self.quiet_at: Mapping[str, datetime] = {}  # when the forum last listed no new post for each game

    @property
    def is_untried(self) -> bool:
        return not (self.read_at or self.failure)

    @property
    def failing_since(self) -> datetime:
        now, saved = self._clock(), self._forum.memory.get(_FAILING_SINCE)
        return min(datetime.fromisoformat(saved), now) if saved else now

    def retry(self) -> None:
        self._backoff.retry()

    def read(self, games: Sequence[GameContext]) -> None:
        if (began := self._clock()) < self._backoff.until:
            return
        try:
            if self._forum.traits.private_messages and self._forum.settings.read_direct_messages:
                self._collect_expected(games, began)
                began -= clock_lead(self._forum, self._clock())
        except errors.LoginRefused:
            raise
        except Exception as error:
            self.failure = error
            self._backoff.fail(self._clock(), self._forum.settings.poll, getattr(error, "wait", None))
            self._forum.memory[_FAILING_SINCE] = self.failing_since.isoformat()
        else:
            self.read_at, self.failure = began, None
            self._backoff.succeed()
            self._forum.memory.pop(_FAILING_SINCE, None)

    def _collect_expected(self, games: Sequence[GameContext], now: datetime) -> None:
        try:
            if self._forum.traits.opens_messages:
                with self._database.reading() as db:
                    senders = {account for game in games for account in _likely_senders(db, game, now)}
                self._forum.expect_messages(senders)
        except errors.TooFast:  # which need not keep the others' messages waiting
            self._collect(games)
            raise
        self._collect(games)

    def _collect(self, games: Sequence[GameContext]) -> None:
        with self._database.reading() as db:
            known = db.seen_messages(self._name).newest()
        try:
            messages = self._forum.inbox(known)
        except InboxFull as error:
            self._keep(games, known, error.unread)
            raise
        except _NO_MAILBOX as error:
            if known:
                raise
            # An account that never had a mailbox has no unread orders, so deadlines may still fall.
            if not self.read_at:
                log.warning("Private messages to %s cannot be read. %s", self._name, error)
            return
        self._keep(games, known, messages)

    def _keep(self, games: Sequence[GameContext], known: Collection[str], messages: Sequence[Post]) -> None:
        self.is_holding = False
        if known and not messages:
            return
        with self._database.writing() as db:
            seen = db.seen_messages(self._name)
            if not known:
                seen.add(_OPENED)
            for message in messages:
                if message.id in seen:
                    continue
                is_news = known or self._came_in_outage(message)
                if not (is_news and message.author_id) or self._take(db, games, message, message.author_id):
                    seen.add(message.id)
                else:
                    self.is_holding = True

    def _take(self, db: Transaction, games: Sequence[GameContext], message: Post, account: str) -> bool:
        """False if it is left for a later look."""
        now, site, sender = self._clock(), site_of(self._forum), Account(account, message.author)
        by_name = {game.name: game for game in games}
        for game in sorted({seat.game for seat in db.seats_of(site, "")} & by_name.keys()):
            db.seats(game, site).claim(sender)
        seats = [seat for seat in db.seats_of(site, account) if seat.game in by_name]
        asked = dict.fromkeys(requests_in(message, self._forum))
        requests = [text for text in asked if text != HELP][:MOST_REQUESTS]
        if not requests or self._has_game_commands(db, by_name, message, seats):
            running = [game.name for game in games if game.config.state == GameState.RUNNING]
            has_command = _has_command(message.text)
            if has_command and self._has_overtaken_a_post(db, running, message, seats):
                return False
            at = min(_earliest(message) or now, earlier_time(self._forum, now))
            _hand_over(db, self._forum, seats, message, max(at, self.read_at or at))
            # Its other lines may be a pasted sheet, where `Host` or `Login` is just a word.
            requests = [text for text in requests if not seats or "://" in text]
            is_lost = not (seats or requests) and (has_command or HELP in asked)
            if is_lost and not db.requests.is_waiting(self._forum_name, account, HELP):
                requests = [HELP]
        for text in requests:
            db.requests.ask(self._forum_name, sender, text, Via.MESSAGE, now)
        return True

    def _has_game_commands(
        self, db: Transaction, games: Mapping[str, GameContext], message: Post, seats: list[Seat]
    ) -> bool:
        """A game's own move or a player's macro may be called `host` or `login`."""
        tags = {tag.source: tag for tag in find_tags(message.text)}.values()
        asked = [(tag, request_of(tag.source, self._forum)) for tag in islice(tags, MOST_REQUESTS + 1)]
        if not all(request for _, request in asked):
            return True
        for seat in _meant(seats, message):
            ledger = db.ledger(seat.game)
            game = load_game(ledger, games[seat.game].rules)
            if any(game.has_own_meaning(tag, seat.number) for tag, _ in asked if "://" not in tag.command):
                return True
        return False

    def _came_in_outage(self, message: Post) -> bool:
        """Then it is no history, even if the mailbox has never been read."""
        is_after = message.posted_at and message.posted_at >= self.failing_since - _PRECISION
        return _FAILING_SINCE in self._forum.memory and bool(is_after)

    def _has_overtaken_a_post(
        self, db: Transaction, games: Collection[str], message: Post, seats: list[Seat]
    ) -> bool:
        """Whether its sender's first post in the game may lie unread. If so, it is left for a later look."""
        heading, sent_at = _heading(message), message.posted_at
        meant = {game for game in games if name_key(game) == heading} or set(games)
        is_seated = any(seat.game in meant for seat in seats)
        if not sent_at or is_seated or self._clock() - sent_at >= _LONGEST_HOLD:
            return False
        sent_by = sent_at + precision_of(sent_at)
        behind = meant & db.threads.games_unread_since(sent_by)
        return any(self.quiet_at.get(game, AT_ONCE) < sent_by for game in behind)


def _likely_senders(db: Transaction, game: GameContext, now: datetime) -> Iterator[Account]:
    """The GMs and, before a reminder or a deadline names them, those whom the game is waiting for."""
    if not (row := db.game(game.name)):
        return iter(())
    seats = db.seats(game.name, game.site)
    numbers = game.gms(seats)
    if row.due_at and row.due_at <= now:
        ledger = db.ledger(game.name)
        numbers |= load_game(ledger, game.rules, numbers).awaited_seats
    return filter(None, map(seats.account, numbers))


def _has_command(text: str) -> bool:
    """Of any system, since its game is not known."""
    return any(tag.form == "!" for tag in find_tags(text)) or bool(live_tags(text, private=True))


def _heading(message: Post) -> str:
    return name_key(message.text.strip().partition("\n")[0]).rstrip(":")


def _meant(seats: list[Seat], message: Post) -> list[Seat]:
    return [seat for seat in seats if name_key(seat.game) == _heading(message)] or seats


def _earliest(message: Post) -> datetime | None:
    """A time whose zone is not known gets the benefit of the doubt."""
    if message.posted_at and message.time_is_assumed:
        return message.posted_at - _FURTHEST_ZONE
    return message.posted_at


def _hand_over(db: Transaction, forum: Forum, seats: list[Seat], message: Post, at: datetime) -> None:
    text = with_thread_addresses(storable(message.text), message.html, forum)
    match _meant(seats, message):
        case [seat]:
            kind = ArrivalKind.MESSAGE
        case [seat, *_] if live_tags(text, private=True):
            kind, text = ArrivalKind.STRAY_MESSAGE, "\n".join(each.game for each in seats)
        case _:
            return
    marked = message.marked() if message.marked and may_paste(message) else None
    db.arrivals.add(Arrival(game=seat.game, kind=kind, at=at, seat=seat.number, text=text, marked=marked))
