"""Saying what holds a game's replies or deadlines back for more than a few minutes."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from pbp.bot.game_loop import GameLoop
from pbp.bot.incidents import Delay, Health
from pbp.bot.send.waits import Target, Wait, Waits, Write, targets_of
from pbp.games.context import App, GameContext
from pbp.games.forum_time import clock_fault
from pbp.store.incidents import Aspect, Cause
from pbp.store.replies import COPIES_WORTH_TELLING, Backlog
from pbp.store.tables import Delivery, Reply

LONG = timedelta(minutes=5)
_HELD_FOR_GOOD = timedelta(days=7)  # no forum says that a moderator has turned a post down


def review_delays(app: App, loop: GameLoop, backlog: Backlog, waits: Waits, health: Health) -> None:
    game, replies = loop.game, backlog.replies
    wrong_clock = clock_fault(game.forum, app.clock(), loop.clock_lead)
    edit_wait = waits.on(Target(Write.EDIT)) if game.config.status_post else None
    if not (replies or wrong_clock or edit_wait or health.has_any(loop.subject)):
        return
    posts = [reply for reply in replies if not reply.to_seat]
    messages = [reply for reply in replies if reply.to_seat]
    delays = {
        Aspect.HELD_REPLIES: _held(game, posts, app.clock()),
        Aspect.OUTBOX: _long(_wait_on(posts, waits), "Replies")
        or _lost(game, posts)
        or _queued(game, replies),
        Aspect.MESSAGES_TO_SEND: _long(_wait_on(messages, waits), "They are in `pbp log`, and"),
        Aspect.STATUS_POST: _long(edit_wait, "Edits"),
        Aspect.DEADLINES: Delay(Cause.CLOCK, wrong_clock) if wrong_clock else None,
    }
    for aspect, delay in delays.items():
        subject = loop.subject.about(aspect)
        if delay:
            health.report_delay(subject, delay)
        else:
            health.clear(subject)


def _wait_on(replies: Iterable[Reply], waits: Waits) -> Wait | None:
    waiting = (reply for reply in replies if reply.state == Delivery.WAITING)
    return waits.on(*{target for reply in waiting for target in targets_of(reply)})


def _long(wait: Wait | None, what: str) -> Delay | None:
    if not wait or wait.until - wait.began < LONG:
        return None
    cause = Cause.TOO_FAST if wait.is_limit else Cause.REFUSED
    return Delay(cause, f"{wait.cause} {what} wait until {wait.until:%Y-%m-%d %H:%M} UTC.", wait.until)


def _held(game: GameContext, posts: Iterable[Reply], now: datetime) -> Delay | None:
    held = [post for post in posts if post.state == Delivery.HELD]
    if not any(post.sent_at and now - post.sent_at < _HELD_FOR_GOOD for post in held):
        return None
    return Delay(
        Cause.HELD,
        f"the forum has taken {len(held)} of the bot's posts, but does not show them yet. "
        f"Ask a moderator to approve them. They are not sent again: `pbp outbox {game.name}` has them, "
        "and can drop one that is rejected.",
    )


def _lost(game: GameContext, posts: Iterable[Reply]) -> Delay | None:
    copies = max((post.sends for post in posts if post.state != Delivery.HELD), default=0)
    if copies < COPIES_WORTH_TELLING:
        return None
    return Delay(
        Cause.LOST,
        f"a reply has been sent {copies} times, and has not appeared. It is tried ever less often. "
        f"Ask a moderator whether it is held, or paste it from `pbp outbox {game.name}`.",
    )


def _queued(game: GameContext, replies: Sequence[Reply]) -> Delay | None:
    gap = game.forum.settings.post_gap
    if gap * sum(reply.state == Delivery.WAITING and not reply.refusals for reply in replies) <= LONG:
        return None
    return Delay(
        Cause.QUEUE,
        f"what waits will take more than {LONG.seconds // 60} minutes to send, "
        f"with {gap.total_seconds():.0f} seconds between posts (post_gap).",
    )
