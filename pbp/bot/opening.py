"""Bringing a game's record into line with its config: opening it, moving it, or changing its rules."""

import secrets
from contextlib import suppress

from pbp.bot.play import notices, terms
from pbp.bot.read.confirmation import GameStopped
from pbp.bot.read.threads import ThreadReader
from pbp.bot.send.outbox import Outbox
from pbp.games.context import App, GameContext
from pbp.store.ledger import Ledger
from pbp.store.tables import GameRow
from pbp.store.transaction import Transaction
from pbp_adapters.errors import NotAllowed, NotFound, Unreadable


def set_up(app: App, game: GameContext, *, afresh: bool = False) -> None:
    """Run it before the game is played, so that every change is on record before it counts."""
    with app.database.reading() as db:
        row = db.game(game.name)
        joined = {thread.forum_id for thread in db.threads.active(game.name) if thread.site == game.site}
    had_ended = bool(row and row.terms == terms.NO_TERMS)
    if row and not afresh:
        check_key(app, row)
        if row.terms == terms.terms_digest(game):
            with app.database.writing() as db:
                db.seats(game.name, game.site).bind_gms(
                    game.config.gms, plain_names=game.forum.traits.plain_names
                )
                _record_rules(db, app, game)
            return
        # A thread that the game is leaving may be gone already.
        with suppress(NotFound, NotAllowed, Unreadable):
            if not had_ended:
                ThreadReader(app, game).read()
    _join_threads(app, game, set() if afresh or had_ended else joined, afresh, had_ended)


def check_key(app: App, row: GameRow) -> None:
    if row.public_key != app.key.public:
        raise GameStopped(
            row.name,
            "it was played with another key. Restore the key file from a backup, "
            f"or run `pbp restart {row.name}` to go on with this one.",
        )


def _record_rules(db: Transaction, app: App, game: GameContext) -> None:
    """A game from release 0.1.0 has no rules or seals on record. It gains them in a silent entry."""
    ledger = db.ledger(game.name)
    before = ledger.last_rules()
    if before != game.rules_digest or not ledger.sealed_since():
        changes = notices.rule_changes(game, before)
        terms.record_rules(ledger, game, notices.new_rules(changes), app.clock())
        if changes:
            outbox = Outbox(app.signer, ledger, game, db.seats(game.name, game.site))
            outbox.announce(db.threads.active(game.name))


def _join_threads(app: App, game: GameContext, joined: set[str], afresh: bool, had_ended: bool) -> None:
    new = (thread for thread in game.threads.values() if thread.id not in joined)
    histories = {thread: terms.read_history(app, game.forum, thread) for thread in new}
    with app.database.writing() as db:
        ledger, now = _open_ledger(db, app, game, afresh), app.clock()
        left = terms.follow_threads(
            db, ledger, game, histories, now, afresh=afresh or had_ended, is_checked=not afresh
        )
        threads = db.threads.active(game.name)
        outbox = Outbox(app.signer, ledger, game, db.seats(game.name, game.site))
        terms.take_along(db, ledger, game, outbox, left)
        row, changes = ledger.game, notices.rule_changes(game, ledger.last_rules())
        if afresh or not row.length:
            event = notices.opening(game, changes, again=afresh)
        elif any(thread.url == row.home_url for thread in left):
            event = notices.moved(game, row.home_url, changes)
        elif had_ended:
            event = notices.taken_up(game, changes)
        else:
            event = notices.new_terms(game, changes)
        terms.record_terms(ledger, game, event, left, now)
        outbox.announce(threads)


def _open_ledger(db: Transaction, app: App, game: GameContext, afresh: bool) -> Ledger:
    table_id = f"{game.site}/{game.home.id}"
    if afresh or db.games_with_table_id(table_id) - {game.name}:
        # Random, since a lost database cannot say which ids have been used.
        table_id += f"/{secrets.token_hex(4)}"
    row = db.game(game.name) or db.add_game(game.name, game.home.url)
    if afresh or not row.length:
        row.table_id, row.public_key = table_id, app.key.public
    return db.ledger(game.name)
