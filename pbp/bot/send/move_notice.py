"""Telling a thread that its game has left. That falls to the old forum's worker."""

import logging

from sqlmodel import col, select

from pbp.bot.send.sender import REFUSALS, ReplySender
from pbp.games.context import App, site_of
from pbp.proofs.receipts import RECEIPT_TITLE, Marker, Note, markers_in
from pbp.store.tables import Entry, ThreadRow
from pbp_adapters.document import Block, Bold, Folded, Link, Paragraph
from pbp_adapters.forum import Forum
from pbp_adapters.pages import read_to_end
from pbp_adapters.posts import Thread

log = logging.getLogger(__name__)


def pending_farewells(installation: App, forum: Forum) -> list[ThreadRow]:
    left = select(ThreadRow).where(col(ThreadRow.move_notice).is_not(None), ThreadRow.site == site_of(forum))
    with installation.database.reading() as session:
        return list(session.exec(left))


def say_farewell(installation: App, forum: Forum, courier: ReplySender, row: ThreadRow) -> None:
    with installation.database.reading() as session:
        entry = session.get_one(Entry, (row.game, row.move_notice))
    thread, marker = Thread(row.forum_id, row.url), Marker(entry.seq, entry.seq, entry.head)
    began = installation.clock()
    try:
        posts = read_to_end(forum, thread, row.cursor, lambda _: True).posts
        done = any(marker in markers_in(post.text) for post in posts)
        # Twice as long each time, in case each copy does appear.
        last = row.move_notice_at
        lost = not last or began - last >= max(forum.settings.resend_after, last - entry.at)
        if not done and lost and courier.ready:
            _note(installation, row, move_notice_at=began)
            done = forum.reply(thread, forum.write(_words(entry, marker))).held
            courier.keep_gap()
    except REFUSALS as error:
        log.warning("Game %s: its old thread cannot be told of the move. %s", row.game, error)
        done = True
    if done:
        _note(installation, row, move_notice=None)


def _words(entry: Entry, marker: Marker) -> list[Block]:
    home = entry.body["threads"][0]
    link = Link("its new thread" if entry.kind == "move" else "its main thread", home)
    line = (Bold("I no longer read this thread."), " The game goes on in ", link, ".")
    return [Paragraph((line,)), Folded(RECEIPT_TITLE, (str(marker), str(Note("to", (home,)))))]


def _note(installation: App, row: ThreadRow, **values: object) -> None:
    with installation.database.writing() as session:
        session.add(row.sqlmodel_update(values))
