"""The desk's buttons. Each leaves a command for the bot, which plays and announces it like any other."""

from pbp.audit.log import lines_of
from pbp.desk.standing import Standing
from pbp.desk.tokens import Gm
from pbp.errors import UsageError
from pbp.store.entries import event_of
from pbp.store.tables import Arrival, ArrivalKind, Entry
from pbp_engine import game
from pbp_engine.commands.posting import Posting, Tag
from pbp_engine.game import Game
from pbp_engine.values.host import DiceNotReady
from pbp_engine.values.report import Refusal

VERBS = ("next", "pause", "resume", "deadline", "undo", "reveal")
_LONGEST_ARGUMENT = 60


def phase_mark(standing: Standing) -> str:
    """Tells one phase from every other."""
    return str(standing.turn.opened or "")


def secret_number(entry: Entry) -> int | None:
    """Of a secret that is still kept."""
    return game.secret_number(event_of(entry)) if entry.hidden else None


def prepare(standing: Standing, gm: Gm, verb: str, argument: str, phase: str) -> Arrival:
    """Raises `UsageError` for what the rules would refuse, so that the thread is spared it."""
    if verb not in VERBS or len(argument) > _LONGEST_ARGUMENT or not argument.isprintable():
        raise UsageError("The desk has no such command.")
    command = " ".join([verb, *argument.split()])
    if not (seat := standing.gm_seats.get(gm.key)):
        raise UsageError(f"Post once in the thread as {gm.name}, so that the bot knows your account.")
    if command in (waiting.text for waiting in standing.commands):
        raise UsageError(f"“{command}” is waiting for the bot already.")
    if verb == "next" and phase != phase_mark(standing):
        raise UsageError("The game has moved on since you opened that page. Look again first.")
    _rehearse(standing, seat, command)
    return Arrival(game=standing.name, kind=ArrivalKind.DESK, at=standing.now, seat=seat, text=command)


def _rehearse(standing: Standing, seat: int, command: str) -> None:
    posting = Posting(seat=seat, at=standing.now, tags=[Tag(command, command)], from_desk=True)
    try:
        events = Game(standing.rules, standing.ledger.state(), standing).play(posting, standing.now)
    except DiceNotReady:
        return
    for refused in (event.report for event in events if not event.ok):
        spans = (span for line in refused if isinstance(line, tuple) for span in line)
        reasons = tuple(span.spans for span in spans if isinstance(span, Refusal))
        raise UsageError(" ".join(lines_of(standing.log, reasons or refused)))
