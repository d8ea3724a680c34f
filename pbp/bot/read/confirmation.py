"""What follows from seeing the bot's markers in a thread, or from not seeing them."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from pbp.bot.link_support import has_link, keeps_links, note_kept, note_lost
from pbp.bot.read.changes import ChangeRecorder
from pbp.errors import OperationError
from pbp.games.context import GameContext
from pbp.proofs.links import LINK_START, is_clickable, is_in, openings_of
from pbp.proofs.receipts import Marker, markers_in
from pbp.store.ledger import Ledger
from pbp.store.tables import Arrival, ArrivalKind, Delivery, PostRow, Reply, ThreadRow
from pbp.store.transaction import Transaction
from pbp_adapters.forum import Forum


class GameStopped(OperationError):
    """To play on would contradict what the thread shows."""

    def __init__(self, game: str, cause: str) -> None:
        super().__init__(f"Game {game} has stopped: {cause}")


def check_markers(ledger: Ledger, found: Sequence[tuple[Marker, PostRow]]) -> None:
    name = ledger.game.name
    afresh = f"or run `pbp restart {name}` to start afresh with new dice"
    for marker, post in found:
        entry = ledger.get(marker.last)
        if not post.own or (entry and entry.head == marker.head) or ledger.is_of_a_former_game(marker, post):
            continue
        if any(opening.public_key != ledger.game.public_key for opening in openings_of(post)):
            raise GameStopped(
                name,
                f"the bot's post {post.url} was made with another key. "
                f"Restore the key file and the database from a backup, {afresh}.",
            )
        raise GameStopped(
            name,
            f"the bot's post {post.url} shows entry #{marker.last}, which the database lacks. "
            f"Restore its newest backup (or the game's name, if you changed it), {afresh}.",
        )


def confirm(
    db: Transaction,
    row: ThreadRow,
    found: Sequence[tuple[Marker, PostRow]],
    now: datetime,
    *,
    awaits_showing: bool = True,
) -> None:
    """A reply is delivered once its marker is seen. A deadline that it announces runs from then.

    The rules need to hear of that only if some deadline `awaits_showing`.
    """
    posts = {str(marker): post for marker, post in found}
    for reply in db.replies(row.game).undelivered(row.id):
        if reply.to_seat or not (post := posts.get(reply.marker)):
            continue
        as_sent = post.own and reply.state != Delivery.HELD  # rather than pasted or approved later
        shown_at = reply.sent_at if as_sent and reply.sent_at else now
        reply.state, reply.text, reply.posted_at = Delivery.DELIVERED, "", post.posted_at
        if reply.status:
            row.status_post = post.forum_id
        elif awaits_showing:
            db.arrivals.add(Arrival(game=row.game, kind=ArrivalKind.SHOWN, at=shown_at, entry=reply.last))


def check_links(db: Transaction, game: GameContext, row: ThreadRow, changes: ChangeRecorder) -> None:
    """Learn what the forum does to a receipt's link. A reply that lost its own goes again, as text."""
    is_known = keeps_links(game.forum)
    linked = [post for _, post in changes.markers if post.own and LINK_START in post.html]
    if not is_known and any(map(is_clickable, linked)):
        note_kept(game)
    elif not is_known and linked:
        note_lost(game, "showed the address of")
    if is_known and not changes.unmarked:
        return
    sent = [reply for reply in db.replies(row.game).undelivered(row.id) if reply.sends and has_link(reply)]
    for reply in sent:
        [marker] = markers_in(reply.marker)
        is_trial, is_held = not keeps_links(game.forum), reply.state == Delivery.HELD
        # A forum may put words of its own in the place of a link, so at first any post will do.
        copy = next((post for post in changes.unmarked if is_in(marker, post.text)), None)
        if copy or (changes.unmarked and is_trial and not is_held):
            note_lost(game, "removed or rewrote")
            reply.state = Delivery.WAITING
            if copy and reply.status:
                row.status_post = copy.forum_id  # its next edit gives it a receipt
        elif is_trial and is_held:
            note_lost(game, "held a post with")


def send_lost_again(unseen: Sequence[Reply], forum: Forum, read_at: datetime) -> None:
    """Private messages too: they cannot be read back, and one too many is better than a lost secret."""
    for reply in overdue_of(unseen, read_at, forum.settings.resend_after):
        is_stored = reply.state == Delivery.ACCEPTED and forum.traits.stores_accepted
        reply.state = Delivery.HELD if is_stored else Delivery.WAITING


def search_from(db: Transaction, row: ThreadRow, overdue: Sequence[Reply]) -> int | None:
    """The position of a post that came before every overdue reply, however far back one may have appeared."""
    lasts = [reply.last for reply in overdue if reply.thread == row.id and not reply.to_seat]
    return db.posts(row).position_played_by(min(lasts)) if lasts else None


def overdue_of(unseen: Sequence[Reply], now: datetime, resend_after: timedelta) -> Iterator[Reply]:
    for reply in unseen:
        # Ever more slowly, in case each copy does arrive.
        patience = resend_after * 4 ** min(max(reply.sends - 3, 0), 8)
        if reply.sent_at and now >= reply.sent_at + patience:
            yield reply
