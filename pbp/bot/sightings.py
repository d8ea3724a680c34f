"""What follows from seeing the bot's markers in a thread, or from not seeing them."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import Session, col

from pbp.bot.outbox import undelivered
from pbp.errors import Failure
from pbp.proofs.receipts import Marker, openings_in
from pbp.store.ledger import Ledger
from pbp.store.tables import Arrival, Delivery, Happened, PostRow, Reply, ThreadRow

UNSEEN = col(Reply.state).in_((Delivery.UNSURE, Delivery.ACCEPTED))


def check_markers(ledger: Ledger, found: Sequence[tuple[Marker, PostRow]]) -> None:
    """Stop rather than play on from a past that the thread contradicts."""
    name = ledger.game.name
    afresh = f"or run `pbp restart {name}` to start afresh with new dice"
    for marker, post in found:
        entry = ledger.get(marker.last)
        if not post.own or (entry and entry.head == marker.head):
            continue
        if any(opening.public_key != ledger.game.public_key for opening in openings_in(post.text)):
            raise Failure(
                f"Game {name} has stopped: the bot's post {post.url} was made with another key. "
                f"Restore the key file and the database from a backup, {afresh}."
            )
        raise Failure(
            f"Game {name} has stopped: the bot's post {post.url} shows entry #{marker.last}, "
            f"which the database lacks. Restore its newest backup (or the game's name, if you changed it), "
            f"{afresh}."
        )


def confirm(session: Session, row: ThreadRow, found: Sequence[tuple[Marker, PostRow]], now: datetime) -> None:
    """A reply is delivered once its marker is seen."""
    posts = {str(marker): post for marker, post in found}
    public = undelivered(row.game).where(Reply.thread == row.id, col(Reply.to_seat).is_(None))
    for reply in session.exec(public).all():
        if not (post := posts.get(reply.marker)):
            continue
        as_sent = post.own and reply.state != Delivery.HELD  # rather than pasted or approved later
        shown_at = reply.sent_at if as_sent and reply.sent_at else now
        reply.state, reply.text, reply.posted_at = Delivery.DELIVERED, "", post.posted_at
        if reply.status:
            row.status_post = post.forum_id
        else:
            session.add(Arrival(game=row.game, kind=Happened.SHOWN, at=shown_at, entry=reply.last))


def send_lost_again(session: Session, row: ThreadRow, resend_after: timedelta) -> None:
    """Private messages too: they cannot be read back, and one too many is better than a lost secret."""
    for reply in session.exec(undelivered(row.game).where(UNSEEN, Reply.thread == row.id)):
        # Ever more slowly, in case each copy does arrive.
        patience = resend_after * 4 ** min(max(reply.sends - 3, 0), 8)
        if reply.sent_at and row.read_at >= reply.sent_at + patience:
            reply.state = Delivery.WAITING
