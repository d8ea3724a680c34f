"""Bringing a game's record into line with its config: opening it, moving it, or starting it afresh."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, select, update

from pbp.bot.play import notices
from pbp.bot.read.changes import Intake, storable
from pbp.bot.read.confirmation import check_markers, confirm
from pbp.bot.read.threads import Reader, active_threads, bot_account
from pbp.bot.send.outbox import Outbox, undelivered
from pbp.errors import OperationError
from pbp.games.context import App, GameContext
from pbp.proofs import chain
from pbp.store.body import Extras, Terms
from pbp.store.ledger import Ledger
from pbp.store.seats import Seats
from pbp.store.tables import Delivery, GameRow, PostRow, Reply, Seat, ThreadRow
from pbp_adapters.errors import NotAllowed, NotFound, Unreadable
from pbp_adapters.pages import PageRange, read_to_end
from pbp_adapters.posts import Thread


def set_up(installation: App, campaign: GameContext, *, afresh: bool = False) -> None:
    """Whatever a thread holds when the game joins it is history: archived, never played."""
    database = installation.database
    with database.reading() as session:
        game = session.get(GameRow, campaign.name)
        joined = {row.forum_id for row in active_threads(session, campaign.name) if row.site == campaign.site}
    if game and not afresh:
        _check_key(game, installation)
        if game.terms == _terms(campaign):
            with database.writing() as session:
                Seats(session, campaign.name, campaign.site).bind_gms(campaign.gms)
            return
        # A thread that the game is leaving may be gone already.
        with suppress(NotFound, NotAllowed, Unreadable):
            Reader(installation, campaign).read(reread=False)
    bot, began = bot_account(campaign.forum), installation.clock()
    histories = {
        thread: read_to_end(campaign.forum, thread, None, lambda _: False)
        for thread in campaign.threads.values()
        if afresh or thread.id not in joined
    }
    with database.writing() as session:
        ledger = Ledger(session, _game_row(session, installation, campaign, afresh))
        for thread, stretch in histories.items():
            _follow_new_address(session, campaign, thread, stretch)
        former = active_threads(session, campaign.name)
        for thread, stretch in histories.items():
            row = _thread_row(session, campaign, thread, began)
            intake = Intake(session, campaign, row, bot, installation.clock())
            # After a mere change of address, the posts since the last read are still to be played.
            intake.take(stretch, history=afresh or row not in former)
            if not afresh:
                check_markers(ledger, intake.markers)
            confirm(session, row, intake.markers, installation.clock())
            row.cursor, row.cursor_post = stretch.pages[-1].cursor, stretch.pages[-1].posts[0].id
            row.title, row.read_at = storable(stretch.pages[0].title), began
        _announce(ledger, campaign, former, installation.clock(), afresh)


def _check_key(game: GameRow, installation: App) -> None:
    if game.public_key != installation.key.public:
        raise OperationError(
            f"Game {game.name} has stopped: it was played with another key. Restore the key file from a "
            f"backup, or run `pbp restart {game.name}` to go on with this one."
        )


def _terms(campaign: GameContext) -> str:
    return chain.digest(
        {
            "site": campaign.site,
            "threads": list(campaign.threads),
            "stage": campaign.stage.id,
            "system": campaign.system,
            "dialect": campaign.rules.dialect,
            "forms": list(campaign.rules.forms),
            "beacon": campaign.beacon_name,
        }
    )


def _game_row(session: Session, installation: App, campaign: GameContext, afresh: bool) -> GameRow:
    table_id = f"{campaign.site}/{campaign.home.id}"
    if (
        afresh
        or session.exec(
            select(GameRow).where(GameRow.table_id == table_id, GameRow.name != campaign.name)
        ).first()
    ):
        # Random, since a lost database cannot say which ids have been used.
        table_id += f"/{secrets.token_hex(4)}"
    game = session.get(GameRow, campaign.name)
    if not game:
        game = GameRow(name=campaign.name, home_url=campaign.home.url, head=chain.GENESIS)
        session.add(game)
    if afresh or not game.length:
        game.table_id, game.public_key = table_id, installation.key.public
    return game


def _follow_new_address(session: Session, campaign: GameContext, thread: Thread, stretch: PageRange) -> None:
    """A forum that has only changed its address keeps its threads and its people."""
    first = stretch.posts[0]
    elsewhere = (
        select(ThreadRow.site)
        .join(PostRow)
        .where(ThreadRow.game == campaign.name, ThreadRow.forum_id == thread.id, ThreadRow.active)
        .where(ThreadRow.site != campaign.site, PostRow.forum_id == first.id, PostRow.text == first.text)
        .where(PostRow.author == first.author, PostRow.posted_at == first.posted_at)
    )
    if site := session.exec(elsewhere).first():
        for table in (ThreadRow, Seat):
            moved = update(table).where(col(table.game) == campaign.name, col(table.site) == site)
            session.exec(moved.values(site=campaign.site))


def _thread_row(session: Session, campaign: GameContext, thread: Thread, now: datetime) -> ThreadRow:
    place: dict[str, Any] = {"game": campaign.name, "site": campaign.site, "forum_id": thread.id}
    row = session.exec(select(ThreadRow).filter_by(**place)).first()
    row = row or ThreadRow(**place, read_at=now, posted_at=now, audited_at=now, reread_at=now)
    row.url, row.active, row.move_notice = thread.url, True, None
    session.add(row)
    session.flush()
    return row


def _take_along(ledger: Ledger, outbox: Outbox, left: Sequence[ThreadRow], stage: ThreadRow) -> None:
    """Replies that never appeared in the threads that the game leaves."""
    session = ledger.session
    stranded = undelivered(ledger.game.name).where(
        col(Reply.thread).in_([row.id for row in left]), Reply.state != Delivery.HELD
    )
    for reply in session.exec(stranded).all():
        reply.state = Delivery.WAITING
        # The terms are told to every thread.
        twin = select(Reply).filter_by(game=reply.game, last=reply.last, thread=stage.id, marker=reply.marker)
        if not reply.to_seat and session.exec(twin.filter_by(to_seat=None)).first():
            session.delete(reply)
    while unseen := session.exec(stranded).first():
        outbox.rewrite(unseen, stage.id, None)


def _announce(
    ledger: Ledger, campaign: GameContext, former: Sequence[ThreadRow], now: datetime, afresh: bool
) -> None:
    session, game = ledger.session, ledger.game
    left = [row for row in former if row.site != campaign.site or row.forum_id not in campaign.threads]
    for row in left:
        row.active = False
    threads = {row.forum_id: row for row in active_threads(session, campaign.name)}
    outbox = Outbox(ledger, campaign, Seats(session, campaign.name, campaign.site))
    _take_along(ledger, outbox, left, threads[campaign.stage.id])

    if afresh or not game.length:
        event = notices.opening(campaign, again=afresh)
    elif any(row.url == game.home_url for row in left):
        event = notices.moved(campaign, game.home_url)
    else:
        event = notices.new_terms(campaign)
    game.terms, game.system, game.home_url = _terms(campaign), campaign.system, campaign.home.url
    terms: dict[str, Any] = {
        "table": game.table_id,
        "public_key": game.public_key,
        "dialect": campaign.rules.dialect,
        "beacon_chain": campaign.beacon_name,
        "system": campaign.system,
        "forms": list(campaign.rules.forms),
        "threads": [thread.url for thread in campaign.threads.values()],
    }
    ledger.append(event, now, Extras(terms=Terms(**terms)))
    entries = ledger.between(game.receipted + 1, game.length)
    for row in threads.values():
        outbox.show(entries, row.id)
    for row in left:
        row.move_notice, row.move_notice_at = game.length, None
    game.receipted = game.length
