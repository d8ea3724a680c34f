"""Writing down that a reply is about to leave, since after a crash nobody knows whether it has."""

from datetime import datetime
from typing import NamedTuple

from pbp.store.tables import Delivery, Reply
from pbp.store.transaction import Transaction
from pbp_adapters.posts import Account, Thread

_NAME_IN_SUBJECT = 32  # letters, which leaves room for the numbers before a forum cuts it short


class Claim(NamedTuple):
    reply: Reply  # as it was before
    thread: Thread
    account: Account | None = None  # of a private message, unless it is gone
    subject: str = ""


def claim(db: Transaction, site: str, reply: Reply, now: datetime) -> Claim | None:
    """None if it has changed: a copy that has just lost the forum's lock may still be at work."""
    replies = db.replies(reply.game)
    if not replies.claim(reply, now):
        return None
    thread = db.threads.address(reply.thread)
    if not reply.to_seat:
        return Claim(reply, thread)
    # MyBB drops a message whose subject and text it has had before, so no two share a subject.
    before = replies.count_sent_like(reply)
    subject = f"{reply.game[:_NAME_IN_SUBJECT]} #{reply.first}" + (f" ({before + 1})" if before else "")
    return Claim(reply, thread, db.seats(reply.game, site).account(reply.to_seat), subject)


def release(db: Transaction, reply: Reply, now: datetime) -> None:
    """It has not left after all, unless another copy of the bot has claimed it since."""
    if (replies := db.replies(reply.game)).is_claimed(reply):
        replies.settle(reply, Delivery.WAITING, now)
