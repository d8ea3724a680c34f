"""Reading a game's threads: the newest pages, and in time every older one."""

from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from pbp.bot.backoff import AT_ONCE
from pbp.bot.read.changes import ChangeRecorder
from pbp.bot.read.confirmation import (
    check_links,
    check_markers,
    confirm,
    overdue_of,
    search_from,
    send_lost_again,
)
from pbp.bot.read.vote_pages import vote_pages
from pbp.games.context import App, GameContext
from pbp.games.forum_time import clock_lead
from pbp.store.erasure.forget import forget_account
from pbp.store.replies import UNSEEN
from pbp.store.tables import ThreadRow
from pbp.store.transaction import Transaction
from pbp_adapters.errors import Blocked, Unsupported
from pbp_adapters.forum import Forum
from pbp_adapters.pages import PageRange, read_to_end
from pbp_adapters.posts import Account, Page

# Older pages are reread in rotation: each within a day, and those of a short thread about one an hour.
_LONGEST_ROTATION = timedelta(hours=18)
_TIME_A_POST = timedelta(minutes=6)
_AUDIT_GAP = timedelta(hours=1)
OLD_PAGES_A_READ = 5  # so that dice never wait long for them


def bot_account(forum: Forum) -> Account | None:
    """None where the bot can only read."""
    try:
        return forum.account()
    except (Blocked, Unsupported):
        return None


def _is_audit_due(row: ThreadRow, now: datetime) -> bool:
    return now - row.audited_at > _AUDIT_GAP


class _Read(NamedTuple):
    """Of one thread, to its end."""

    row: ThreadRow
    pages: PageRange
    last: Page  # where the next read begins
    began: datetime
    reread: bool
    from_start: bool
    judged_at: datetime | None  # replies that were overdue by then are sent again, unless it has found them


class ThreadReader:
    def __init__(self, app: App, game: GameContext, *, awaits_showing: bool = True) -> None:
        """`awaits_showing`: the game may have a deadline that its thread has yet to show."""
        self._awaits_showing = awaits_showing
        self._database, self._clock = app.database, app.clock
        self._game, self._forum = game, game.forum
        self._bot: Account | None = None
        self._unstored: _Read | None = None
        self.began = self._clock()
        self.warnings: set[str] = set()  # of what the pages did not show
        self.clock_lead = timedelta()
        self.is_behind = False  # more older pages are due than one read takes
        self.has_arrivals = False
        self.expects_reply = False  # one that was sent has yet to appear
        self.posted_at = AT_ONCE  # when someone else last posted

    @property
    def bot_name(self) -> str:
        """As the forum shows it, once a read has been made."""
        return self._bot.name if self._bot else self._forum.settings.username

    def read(self) -> None:
        self.fetch(reread=False)
        self._store_now()

    def fetch(self, *, reread: bool) -> None:
        """With `reread`, the last page but one too. What it fetches last is left for `store`."""
        with self._database.reading() as db:
            threads = [row for row in db.threads.active(self._game.name) if row.site == self._game.site]
            unseen = db.replies(self._game.name).unseen()
            now = self._clock()
            overdue = list(overdue_of(unseen, now, self._forum.settings.resend_after))
            searches = [search_from(db, row, overdue) for row in threads]
        self._bot = bot_account(self._forum)
        for row, not_after in zip(threads, searches, strict=True):
            self._store_now()
            self._fetch(row, not_after, reread, judged_at=now if unseen else None)

    def store(self, db: Transaction) -> None:
        if not self._unstored:
            return
        (row, pages, last, began, reread, from_start, judged_at), self._unstored = self._unstored, None
        if not self._record(db, row, pages).in_doubt:
            row.cursor, row.cursor_post = last.cursor, last.posts[0].id
        row.read_at = began - self.clock_lead
        row.reread_at = began if reread else row.reread_at
        row.audited_at = began if from_start else min(row.audited_at, began)
        if judged_at:
            unseen = [reply for reply in db.replies(row.game).unseen() if reply.thread == row.id]
            send_lost_again(unseen, self._forum, judged_at)
            self.expects_reply |= any(reply.state in UNSEEN for reply in unseen)

    def _store_now(self) -> None:
        if self._unstored:
            with self._database.writing(synced=False) as db:
                self.store(db)

    def _fetch(self, row: ThreadRow, not_after: int | None, reread: bool, judged_at: datetime | None) -> None:
        began = self._clock()
        known = partial(self._knows, row, not_after)
        to_end = partial(read_to_end, self._forum, row.thread, row.cursor, known, began_with=row.cursor_post)
        first = pages = to_end(look_back=reread)
        self.warnings.update(*(page.warnings for page in first.pages))
        if voting := vote_pages(self._database, self._game, row, first, began):
            with self._database.writing(synced=False) as db:
                self._record(db, row, voting, complete=False)
        if first.turned_page:
            # A deletion between two requests slides a post onto the page already read, so read them twice.
            pages = to_end()
            with self._database.writing(synced=False) as db:
                self._record(db, row, first.filled_from(pages), complete=False)
        self.clock_lead = clock_lead(self._forum, self._clock())
        self._unstored = _Read(row, pages, first.pages[-1], began, reread, first.from_start, judged_at)
        if not first.from_start and _is_audit_due(row, began):
            self._reread_old_pages(row, began)

    def _reread_old_pages(self, row: ThreadRow, now: datetime) -> None:
        is_seldom_read = now - row.read_at > _AUDIT_GAP
        self._store_now()
        for _ in range(OLD_PAGES_A_READ):
            if _is_audit_due(row, now):
                self._reread_old_page(row, now, slowly=is_seldom_read)
        self.is_behind |= _is_audit_due(row, now)

    def _reread_old_page(self, row: ThreadRow, now: datetime, *, slowly: bool) -> None:
        """Reread the next of the older pages, which pays for its share of the rotation's time.

        A thread that is seldom read goes round `slowly`, or each read would fetch all of its pages.
        """
        page = self._forum.page(row.thread, row.audit_cursor)
        pages: tuple[Page, ...] = (page,)
        if page.previous and self._gap_before(row, page):
            pages = (self._forum.page(row.thread, page.previous), page)
        with self._database.writing(synced=False) as db:
            if not self._record(db, row, PageRange(pages)).in_doubt:
                row.audit_cursor = page.next
                row.audit_post = page.posts[-1].id
            posts = max(db.posts(row).count(), len(page.posts))
            rotation = _LONGEST_ROTATION if slowly else min(_TIME_A_POST * posts, _LONGEST_ROTATION)
            # However long the bot was off, one rotation makes up for it.
            paid_until = max(row.audited_at, now - _AUDIT_GAP - rotation)
            row.audited_at = paid_until + rotation * len(page.posts) / posts

    def _record(
        self, db: Transaction, row: ThreadRow, pages: PageRange, *, complete: bool = True
    ) -> ChangeRecorder:
        db.threads.add(row)
        changes = ChangeRecorder(db, self._game, row, self._bot, self._clock())
        changes.record(pages, complete=complete)
        self.has_arrivals |= changes.has_arrivals
        self.posted_at = max(self.posted_at, row.posted_at)
        if changes.markers or changes.orphans:
            ledger = db.ledger(row.game)
            check_markers(ledger, changes.markers)
            confirm(db, row, changes.markers, self._clock(), awaits_showing=self._awaits_showing)
            if self._forum.traits.erases_deleted:
                for seat in {post.seat for post in changes.orphans if post.seat}:
                    forget_account(ledger, seat)
        check_links(db, self._game, row, changes)
        return changes

    def _knows(self, row: ThreadRow, not_after: int | None, post_id: str) -> bool:
        if post_id == row.cursor_post and not_after is None:
            return True
        with self._database.reading() as db:
            position = db.posts(row).position(post_id)
        return position is not None and (not_after is None or position <= not_after)

    def _gap_before(self, row: ThreadRow, page: Page) -> bool:
        """Is a known post on neither this page nor the one that was reread before it?"""
        with self._database.reading() as db:
            posts = db.posts(row)
            after, before = posts.position(row.audit_post), posts.position(page.posts[0].id)
            return after is None or before is None or bool(posts.between(after, before))
