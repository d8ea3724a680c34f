"""A GM may never see the log, so trouble that lasts is told on the forum, by a way that still works."""

from contextlib import suppress
from datetime import timedelta

from pbp.bot.incidents import Delay, Health
from pbp.bot.read.messages import Mailbox
from pbp.bot.send.waits import Target, Waits, Write
from pbp.errors import OperationError
from pbp.games.context import App, GameContext
from pbp.store.host import load_game
from pbp.store.incidents import WHILE_UNREAD, Aspect, Cause, Scope, Subject
from pbp.store.tables import Arrival, ArrivalKind
from pbp_adapters.document import Paragraph
from pbp_adapters.errors import ForumError, TooFast

_LASTING = timedelta(hours=1)
_LASTING_OUTAGE = timedelta(minutes=10)
_TOLD_IN_PRIVATE = (
    *(None, Aspect.REPLIES, Aspect.TURNS),
    *(Aspect.OUTBOX, Aspect.HELD_REPLIES, Aspect.SEALED_ORDERS, Aspect.DEADLINES),
)


def tell_gm(app: App, game: GameContext, waits: Waits, health: Health) -> None:
    """One private message for each incident."""
    forum, whole = game.forum, Subject(Scope.GAME, game.name)
    subjects = [whole.about(aspect) for aspect in _TOLD_IN_PRIVATE] if health.has_any(whole) else []
    if not (any(map(health.has, subjects)) and forum.traits.private_messages):
        return
    alerts = Target(Write.MESSAGE, game.name)
    if not waits.allow_post(Write.MESSAGE) or waits.on(alerts):
        return
    with suppress(OperationError, ForumError):
        with app.database.writing() as db:
            if not (incident := db.incidents.untold(subjects, since=app.clock() - _LASTING)):
                return
            incident.told = True
            seats = db.seats(game.name, game.site)
            gm = next(filter(None, map(seats.account, sorted(game.gms(seats)))), None)
        try:
            if gm:
                forum.whisper(gm, f"{game.name} needs you", forum.write([Paragraph(((incident.message,),))]))
                waits.keep_gap()
        except TooFast as limit:
            waits.start(alerts, limit)
            with app.database.writing() as db:
                db.incidents.add(incident)
                incident.told = False


def report_mailbox(mailbox: Mailbox, forum: Subject, health: Health) -> None:
    subject, failure = forum.about(Aspect.PRIVATE_MESSAGES), mailbox.failure
    if isinstance(failure, ForumError):
        failure = OperationError(f"{failure} {WHILE_UNREAD}")
    if failure:
        health.report(subject, failure, Cause.UNREAD_MESSAGES)
    else:
        health.clear(subject)


def tell_thread_of_mail(app: App, game: GameContext, mailbox: Mailbox, health: Health) -> None:
    """A game that keeps turns hears once that its sealed orders go unread, and once that they are read."""
    subject = Subject(Scope.GAME, game.name, Aspect.SEALED_ORDERS)
    if not mailbox.failure and health.has(subject):
        if game.forum.settings.read_direct_messages:
            _queue(app, game, ArrivalKind.MAILBOX_OPEN)
        health.clear(subject)
    elif mailbox.failure and not health.has(subject) and _is_affected(app, game, mailbox):
        # Any other error's words might quote a secret.
        cause = str(mailbox.failure) if isinstance(mailbox.failure, ForumError) else "The log says why."
        _queue(app, game, ArrivalKind.MAILBOX_SHUT, cause)
        message = f"they cannot be read, so no deadline falls. {cause}"
        health.report_delay(subject, Delay(Cause.UNREAD_MESSAGES, message))


def _is_affected(app: App, game: GameContext, mailbox: Mailbox) -> bool:
    if app.clock() - mailbox.failing_since < _LASTING_OUTAGE:
        return False
    with app.database.reading() as db:
        ledger = db.ledger(game.name)
        return bool(ledger.game.due_at or load_game(ledger, game.rules).turn().phase)


def _queue(app: App, game: GameContext, kind: ArrivalKind, text: str = "") -> None:
    with app.database.writing() as db:
        db.arrivals.add(Arrival(game=game.name, kind=kind, at=app.clock(), text=text))
