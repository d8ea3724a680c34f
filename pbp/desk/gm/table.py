"""The GM's Table page: its buttons, and any command that is typed there."""

from collections.abc import Mapping

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from pbp.desk.commands import Typed, preview, send, withdraw
from pbp.desk.context import Context, Submitting, Viewing
from pbp.desk.forms import Field, Id, Seen
from pbp.desk.game_view import GameView
from pbp.desk.rendering import redirect
from pbp.errors import UsageError
from pbp.store.entries import told_in_private
from pbp.store.incidents import Scope, Subject
from pbp.store.log import EVERYTHING
from pbp_engine.values.wording import as_typed

BUTTONS = ("next", "pause", "resume", "deadline", "undo", "reveal")
_LONGEST_ARGUMENT = 60
_RECENT = 12

router = APIRouter()


def seat_of_gm(context: Context, game: GameView) -> int:
    if not (seat := context.gm_seat(game)):
        gm = context.require_gm(game.name).name
        raise UsageError(f"Post once in the thread as {gm}, so that the bot knows your account.")
    return seat.number


def send_as_gm(context: Context, game: GameView, *typed: Typed) -> Response:
    """On to the Table page, which shows what becomes of it. Raises `UsageError`."""
    send(context, game.name, seat_of_gm(context, game), *typed)
    return redirect("game", game.name)


def table_page(
    context: Context,
    game: GameView,
    refusal: str = "",
    edit: str = "",
    typed: Mapping[str, str] | None = None,
) -> HTMLResponse:
    """`edit` names the sheet that is shown as a form, and `typed` is what that was refused for."""
    subjects = Subject(Scope.GAME, game.name), Subject(Scope.FORUM, game.config.forum)
    incidents, latest = context.store.incidents.of(*subjects), game.log.latest(EVERYTHING, 2 * _RECENT)
    records = [
        record for record in latest if record.entry.seat or record.report or told_in_private(record.entry)
    ][:_RECENT]
    return context.page(
        "gm/table", refusal, game=game, incidents=incidents, records=records, edit=edit, typed=typed or {}
    )


@router.get("/game/{name:path}")
def table(context: Viewing, name: str, edit: str = "") -> HTMLResponse:
    return table_page(context, context.own_game(name), edit=edit)


@router.post("/game/{name:path}")
def press(
    context: Submitting,
    name: str,
    verb: Field = "",
    argument: Field = "",
    phase: Field = "",
    scene: Field = "",
    seen: Seen = None,
) -> Response:
    game = context.own_game(name)
    try:
        button = _button(verb, argument, scene, seen)
        turn = next((each for each in game.turns if each.scene == scene), None)
        # The forms of 0.1.0 say which phase they showed, and no more.
        if not turn or (verb == "next" and (phase or seen is None) and phase != str(turn.opened or "")):
            raise UsageError("The game has moved on since you opened that page. Look again first.")
        return send_as_gm(context, game, button)
    except UsageError as mistake:
        return table_page(context, game, str(mistake))


@router.get("/confirm/{name:path}")
def confirm(context: Viewing, name: str, verb: str = "", argument: str = "") -> HTMLResponse:
    """What a button would do that cannot be taken back."""
    game = context.own_game(name)
    try:
        outlook = preview(game, seat_of_gm(context, game), _button(verb, argument))
    except UsageError as mistake:
        return table_page(context, game, str(mistake))
    return context.page("gm/confirm", game=game, verb=verb, argument=argument, preview=outlook)


def _button(verb: str, argument: str, scene: str = "", seen: int | None = None) -> Typed:
    if verb not in BUTTONS or len(argument) > _LONGEST_ARGUMENT or not argument.isprintable():
        raise UsageError("The desk has no such command.")
    words = [*(("scene", as_typed(scene)) if scene else ()), verb, *argument.split()]
    return Typed(" ".join(words), seen=seen, button=True)


@router.post("/command/{name:path}")
def type_command(
    context: Submitting, name: str, text: Field = "", secret: Field = "", play: Field = "", seen: Seen = None
) -> Response:
    """Without `play`, it is only previewed."""
    game, typed = context.own_game(name), Typed(text, private=bool(secret), seen=seen)
    try:
        if play:
            return send_as_gm(context, game, typed)
        outlook = preview(game, seat_of_gm(context, game), typed)
    except UsageError as mistake:
        return context.page("gm/command", str(mistake), game=game, typed=typed, preview=None)
    return context.page("gm/command", game=game, typed=typed, preview=outlook)


@router.post("/withdraw/{name:path}")
def withdraw_command(context: Submitting, name: str, command: Id) -> Response:
    game = context.own_game(name)
    try:
        withdraw(context, name, seat_of_gm(context, game), command)
    except UsageError as mistake:
        return table_page(context, game, str(mistake))
    return redirect("game", game.name)
