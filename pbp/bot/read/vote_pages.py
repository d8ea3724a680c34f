"""Rereading the pages of an open vote before it is counted. In rotation, an edit might be found too late."""

from datetime import datetime

from pbp.games.context import GameContext
from pbp.store.database import Database
from pbp.store.host import load_game
from pbp.store.tables import ThreadRow
from pbp.store.transaction import Transaction
from pbp_adapters.pages import PageRange, follow
from pbp_adapters.posts import Page
from pbp_engine.commands.tags import find_tags

MOST_PAGES = 50


def vote_pages(
    database: Database, game: GameContext, row: ThreadRow, newest: PageRange, now: datetime
) -> PageRange | None:
    """Those before the newest, back to where the vote opened. None unless it may be about to be counted."""
    if not game.rules.system.reads_posts:
        return None
    with database.reading() as db:
        opening = _opening(db, game, row) if _is_count_near(db, row, newest, now) else None
    if opening is None:
        return None

    def earlier(page: Page) -> str | None:
        with database.reading() as db:
            position = db.posts(row).position(page.posts[0].id)
        return None if len(pages) == MOST_PAGES or (position and position <= opening) else page.previous

    pages: list[Page] = []
    for page in follow(game.forum.page, row.thread, newest.pages[0], earlier):
        pages.insert(0, page)
    return PageRange(tuple(pages)) if pages else None


def _is_count_near(db: Transaction, row: ThreadRow, newest: PageRange, now: datetime) -> bool:
    due_at = db.ledger(row.game).game.due_at
    polling = [
        post.id for post in newest.posts if any(tag.parsed.verb == "poll" for tag in find_tags(post.text))
    ]
    return bool(due_at and row.read_at < due_at <= now) or len(db.posts(row).known(polling)) < len(polling)


def _opening(db: Transaction, game: GameContext, row: ThreadRow) -> int | None:
    """The position in the thread at which the open vote began."""
    ledger = db.ledger(row.game)
    entry = load_game(ledger, game.rules).poll_opened
    return entry and (db.posts(row).position_played_by(entry) or 0)
