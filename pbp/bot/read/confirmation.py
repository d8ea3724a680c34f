"""What follows from seeing the bot's markers in a thread, or from not seeing them."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from pbp.bot.send.outbox import undelivered
from pbp.errors import OperationError
from pbp.proofs.receipts import Marker, openings_in
from pbp.store.ledger import Ledger
from pbp.store.tables import Arrival, ArrivalKind, Delivery, Entry, PostRow, Reply, ThreadRow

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
            raise OperationError(
                f"Game {name} has stopped: the bot's post {post.url} was made with another key. "
                f"Restore the key file and the database from a backup, {afresh}."
            )
        raise OperationError(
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
            session.add(Arrival(game=row.game, kind=ArrivalKind.SHOWN, at=shown_at, entry=reply.last))


def send_lost_again(session: Session, row: ThreadRow, resend_after: timedelta) -> None:
    """Private messages too: they cannot be read back, and one too many is better than a lost secret."""
    for reply in _overdue(session, row, row.read_at, resend_after):
        reply.state = Delivery.WAITING


def search_from(session: Session, row: ThreadRow, now: datetime, resend_after: timedelta) -> int | None:
    """The position of a post that came before every overdue reply, however far back one may have appeared."""
    overdue = [reply.last for reply in _overdue(session, row, now, resend_after) if not reply.to_seat]
    if not overdue:
        return None
    answered = (
        select(PostRow.position)
        .join(Entry)
        .where(Entry.game == row.game, Entry.seq <= min(overdue), PostRow.thread == row.id)
    )
    return session.exec(answered.order_by(col(Entry.seq).desc()).limit(1)).first()


def _overdue(session: Session, row: ThreadRow, now: datetime, resend_after: timedelta) -> Iterator[Reply]:
    for reply in session.exec(undelivered(row.game).where(UNSEEN, Reply.thread == row.id)).all():
        # Ever more slowly, in case each copy does arrive.
        patience = resend_after * 4 ** min(max(reply.sends - 3, 0), 8)
        if reply.sent_at and now >= reply.sent_at + patience:
            yield reply
