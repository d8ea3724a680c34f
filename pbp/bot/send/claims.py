"""Writing down that replies are about to leave, and then what became of them."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from pbp.games.context import App
from pbp.store.tables import Delivery, Reply
from pbp.store.transaction import Transaction
from pbp_adapters.posts import Account, Thread

_NAME_IN_SUBJECT = 32  # letters, which leaves room for the numbers before a forum cuts it short


class Destination(NamedTuple):
    thread: Thread
    account: Account | None = None  # of a private message, unless it is gone
    subject: str = ""


class Claims:
    """After a crash, a claimed reply is sent only if it does not appear, since it may have left."""

    def __init__(self, app: App, site: str, replies: Iterable[Reply]) -> None:
        """One wait for the disk serves them all, and the entries that they show."""
        self._database, self._clock = app.database, app.clock
        self._accepted: dict[int, tuple[Reply, datetime]] = {}
        with self._database.writing() as db:
            # A copy that has just lost the forum's lock may still be at work.
            claimed = (reply for reply in replies if db.replies(reply.game).claim(reply, self._clock()))
            self._untaken = {reply.id: (reply, _destination(db, site, reply)) for reply in claimed}

    def take(self, reply: Reply) -> Destination | None:
        """Just before it is sent. None if it had changed, and could not be claimed."""
        return self._untaken.pop(reply.id)[1] if reply.id in self._untaken else None

    def settle(self, reply: Reply, state: Delivery, *, is_refused: bool = False) -> None:
        if state == Delivery.ACCEPTED:
            self._accepted[reply.id] = reply, self._clock()
            return
        with self._database.writing() as db:
            db.replies(reply.game).settle(reply, state, self._clock(), is_refused=is_refused)

    def close(self) -> None:
        """Those that were not taken wait again. If this is lost, all stay unsure, and are looked for."""
        if not (self._accepted or self._untaken):
            return
        with self._database.writing(synced=False) as db:
            for reply, sent_at in self._accepted.values():
                db.replies(reply.game).settle(reply, Delivery.ACCEPTED, sent_at)
            for reply, _ in self._untaken.values():
                db.replies(reply.game).settle(reply, Delivery.WAITING, self._clock())


def _destination(db: Transaction, site: str, reply: Reply) -> Destination:
    thread = db.threads.address(reply.thread)
    if not reply.to_seat:
        return Destination(thread)
    # MyBB drops a message whose subject and text it has had before, so no two share a subject.
    before = db.replies(reply.game).count_sent_like(reply)
    subject = f"{reply.game[:_NAME_IN_SUBJECT]} #{reply.first}" + (f" ({before + 1})" if before else "")
    return Destination(thread, db.seats(reply.game, site).account(reply.to_seat), subject)
