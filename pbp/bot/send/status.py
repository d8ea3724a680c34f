"""Keeping a game's status post current."""

import logging

from sqlmodel import select

from pbp.bot.send.sender import REFUSALS
from pbp.games.context import App, GameContext
from pbp.proofs.receipts import STATUS, markers_in
from pbp.store.tables import PostRow, ThreadRow
from pbp_adapters import errors
from pbp_adapters.posts import Thread

log = logging.getLogger(__name__)


def update_status(installation: App, campaign: GameContext) -> None:
    if not campaign.status_post:
        return
    stale = (
        select(ThreadRow, PostRow)
        .where(ThreadRow.game == campaign.name, ThreadRow.active, ThreadRow.status_text != "")
        .where(PostRow.thread == ThreadRow.id, PostRow.forum_id == ThreadRow.status_post)
    )
    with installation.database.reading() as session:
        found = session.exec(stale).all()
    for thread, post in found:
        _edit(installation, campaign, thread, post)


def _edit(installation: App, campaign: GameContext, thread: ThreadRow, post: PostRow) -> None:
    # If the forum has merged a result into it, an edit would wipe that out.
    intact = not post.deleted and all(marker.note == STATUS for marker in markers_in(post.text))
    try:
        if intact:
            campaign.forum.edit(Thread(thread.forum_id, thread.url), post.forum_id, thread.status_text)
    except (errors.TooFast, errors.FateUnknown):
        return
    except (*REFUSALS, errors.TooLong) as error:
        log.warning("Game %s: the status post cannot be edited. %s", thread.game, error)
        intact = False
    with installation.database.writing() as session:
        session.add(thread)
        thread.status_text = ""
        if not intact:
            thread.status_post, thread.status_digest = None, ""
