"""An admin's pause, resume and end. They need no read of the forum, and go before all that waits."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from pbp.bot.opening import check_key
from pbp.bot.play import notices
from pbp.bot.play.terms import NO_TERMS, record_end
from pbp.bot.send.outbox import Outbox
from pbp.games.context import App, GameContext
from pbp.games.forum_time import later_time
from pbp.store.body import Extras, Source
from pbp.store.desk_commands import Progress
from pbp.store.entries import Author
from pbp.store.host import load_game
from pbp.store.tables import FROM_ADMINS, Arrival, ArrivalKind, Delivery, GameState
from pbp.store.transaction import Transaction
from pbp_engine.values.events import Event, EventKind

LAST_POST_TRIED_FOR = timedelta(days=7)


def record_halts(app: App, game: GameContext) -> GameState | None:
    """If there were any, returns the state that the game is now in."""
    with app.database.reading() as db:
        if not db.arrivals.of_kinds(game.name, FROM_ADMINS):
            return None
    with app.database.writing() as db:
        check_key(app, db.ledger(game.name, lock=True).game)
        for arrival in db.arrivals.of_kinds(game.name, FROM_ADMINS):
            _record(db, app, game, arrival)
            db.arrivals.remove(arrival)
        listing = db.listings.get(game.name)
        return GameState(listing.state) if listing else None


def has_more_to_say(db: Transaction, name: str, now: datetime) -> bool:
    """Whether a game that is not running still needs its thread."""
    if db.arrivals.of_kinds(name, FROM_ADMINS):
        return True
    if all(reply.state == Delivery.HELD for reply in db.replies(name).undelivered()):
        return False
    ledger = db.ledger(name)
    return now - ledger[ledger.game.length].at < LAST_POST_TRIED_FOR


def drop_unplayed(db: Transaction, name: str) -> None:
    """Of a game that has ended."""
    for command in db.desk_commands(name).waiting():
        command.settle(Progress.REFUSED, (("The game ended before this was played.",),))
    for arrival in db.arrivals.of_kinds(name, set(ArrivalKind) - set(FROM_ADMINS)):
        db.arrivals.remove(arrival)


def _record(db: Transaction, app: App, game: GameContext, arrival: Arrival) -> None:
    ledger, seats = db.ledger(game.name), db.seats(game.name, game.site)
    now = later_time(game.forum, app.clock())
    engine, seat = load_game(ledger, game.rules, game.gms(seats)), arrival.seat
    if ledger.game.terms == NO_TERMS:
        drop_unplayed(db, game.name)
    if arrival.kind == ArrivalKind.RESUME:
        events = engine.lift_halt(seat, notices.resumed(seat), now)
    elif arrival.kind == ArrivalKind.PAUSE:
        events = engine.halt(EventKind.HALTED, seat, notices.paused(seat), now)
    else:
        events = engine.halt(EventKind.ENDED, seat, notices.ended(seat), now)
    outbox, (notice_for_all, *others) = Outbox(app.signer, ledger, game, seats), events
    author = Author(seats[seat].account, seats[seat].name) if seat else None
    threads = db.threads.active(game.name)
    ledger.append(notice_for_all, now, Extras(source=Source.DESK), author=author)
    outbox.announce(threads)
    if arrival.kind == ArrivalKind.END:
        record_end(app, ledger, outbox, threads)
    usual = next((row for row in threads if row.forum_id == game.reply_thread.id), threads[0])
    for event in others:
        ledger.append(event, now)
        outbox.answer(_thread_of(event, game, [row.id for row in threads]) or usual.id)
    if game.config.status_post and game.forum.traits.edits:
        outbox.status(usual, notices.status(engine.status()))
    ledger.game.due_at = engine.due


def _thread_of(event: Event, game: GameContext, threads: Sequence[int]) -> int | None:
    return event.thread if event.thread in threads and not game.reply_in else None
