"""Reading a game's threads: the newest pages, and in time every older one."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from sqlmodel import Session, col, func, select

from pbp.bot.read.changes import Intake
from pbp.bot.read.confirmation import check_markers, confirm, search_from, send_lost_again
from pbp.games.context import App, GameContext
from pbp.store.erasure.forget import forget_account
from pbp.store.ledger import Ledger
from pbp.store.tables import GameRow, PostRow, ThreadRow
from pbp_adapters.errors import Blocked, Unsupported
from pbp_adapters.forum import Forum
from pbp_adapters.pages import PageRange, read_to_end
from pbp_adapters.posts import Account, Page, Thread

AUDIT_GAP = timedelta(hours=1)


def bot_account(forum: Forum) -> Account | None:
    """None where the bot can only read."""
    try:
        return forum.account()
    except (Blocked, Unsupported):
        return None


def active_threads(session: Session, game: str) -> Sequence[ThreadRow]:
    return session.exec(select(ThreadRow).where(ThreadRow.game == game, ThreadRow.active)).all()


class Reader:
    def __init__(self, installation: App, campaign: GameContext) -> None:
        self._database, self._clock = installation.database, installation.clock
        self._campaign, self._forum = campaign, campaign.forum

    def read(self, *, reread: bool) -> None:
        """With `reread`, an older page too: the last but one or, now and then, one from further back."""
        with self._database.reading() as session:
            threads = [
                row for row in active_threads(session, self._campaign.name) if row.site == self._campaign.site
            ]
        bot = bot_account(self._forum)
        for row in threads:
            self._read(row, bot, reread)

    def _read(self, row: ThreadRow, bot: Account | None, reread: bool) -> None:
        began = self._clock()
        audit = reread and row.audited_at < row.reread_at and began - row.audited_at >= AUDIT_GAP
        look_back = reread and not audit
        with self._database.reading() as session:
            not_after = search_from(session, row, began, self._forum.settings.resend_after)
        known = partial(self._knows, row, not_after)
        to_end = partial(
            read_to_end, self._forum, _thread(row), row.cursor, known, began_with=row.cursor_post
        )
        first = stretch = to_end(look_back=look_back)
        if first.turned_page:
            # A deletion between two requests slides a post onto the page already read, so read them twice.
            with self._database.writing() as session:
                session.add(row)
                self._take(session, row, first, bot, complete=False)
            stretch = to_end()
        with self._database.writing() as session:
            session.add(row)
            if not self._take(session, row, stretch, bot).in_doubt:
                row.cursor, row.cursor_post = first.pages[-1].cursor, first.pages[-1].posts[0].id
            row.read_at = began
            row.reread_at = began if look_back else row.reread_at
            send_lost_again(session, row, self._forum.settings.resend_after)
        if audit and not first.from_start:
            self._audit(row, bot)

    def _audit(self, row: ThreadRow, bot: Account | None) -> None:
        """Reread the next of the older pages, so that in time each is reread."""
        page = self._forum.page(_thread(row), row.audit_cursor)
        pages: tuple[Page, ...] = (page,)
        if page.previous and self._gap_before(row, page):
            pages = (self._forum.page(_thread(row), page.previous), page)
        with self._database.writing() as session:
            session.add(row)
            if not self._take(session, row, PageRange(pages), bot).in_doubt:
                row.audit_cursor = page.next
                row.audit_post = page.posts[-1].id
            row.audited_at = self._clock()

    def _take(
        self,
        session: Session,
        row: ThreadRow,
        stretch: PageRange,
        bot: Account | None,
        *,
        complete: bool = True,
    ) -> Intake:
        intake = Intake(session, self._campaign, row, bot, self._clock())
        intake.take(stretch, complete=complete)
        if intake.markers or intake.orphans:
            ledger = Ledger(session, session.get_one(GameRow, row.game))
            check_markers(ledger, intake.markers)
            confirm(session, row, intake.markers, self._clock())
            if self._forum.traits.erases_deleted:
                for seat in {post.seat for post in intake.orphans if post.seat}:
                    forget_account(ledger, seat)
        return intake

    def _knows(self, row: ThreadRow, not_after: int | None, post_id: str) -> bool:
        position = self._position(row, post_id)
        return position is not None and (not_after is None or position <= not_after)

    def _position(self, row: ThreadRow, post_id: str | None) -> int | None:
        with self._database.reading() as session:
            return session.exec(
                select(PostRow.position).where(PostRow.thread == row.id, PostRow.forum_id == post_id)
            ).first()

    def _gap_before(self, row: ThreadRow, page: Page) -> bool:
        """Is a known post on neither this page nor the one that was reread before it?"""
        after, before = self._position(row, row.audit_post), self._position(row, page.posts[0].id)
        if after is None or before is None:
            return True
        between = select(func.count()).where(
            PostRow.thread == row.id,
            PostRow.position > after,
            PostRow.position < before,
            ~col(PostRow.deleted),
        )
        with self._database.reading() as session:
            return bool(session.exec(between).one())


def _thread(row: ThreadRow) -> Thread:
    return Thread(row.forum_id, row.url)
