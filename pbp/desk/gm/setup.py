"""A GM changes the game's options, its threads or its house system, or ends it. Each is a command."""

from collections.abc import Mapping

from fastapi import APIRouter, Response, UploadFile
from fastapi.responses import HTMLResponse

from pbp.config.textfile import text_of
from pbp.desk.commands import Typed, preview
from pbp.desk.context import Context, Submitting, Viewing
from pbp.desk.forms import Field, Seen, Texts, changed_in, text_in
from pbp.desk.game_view import GameView
from pbp.desk.gm.table import seat_of_gm, send_as_gm
from pbp.errors import UsageError
from pbp.games.listed_setup import HOUSE
from pbp.games.systems import LARGEST_FILE, house_system, mistake_in_house_text, shipped_files, warnings_about
from pbp.store.desk_commands import Progress

_NEW_HOUSE = f"config system={HOUSE}"

router = APIRouter()


@router.get("/setup/{name:path}")
def setup(context: Viewing, name: str) -> HTMLResponse:
    return context.page("gm/setup", game=context.own_game(name), typed={})


@router.post("/setup/{name:path}")
def change(context: Submitting, name: str, form: Texts, seen: Seen = None) -> Response:
    game = context.own_game(name)
    try:
        return send_as_gm(context, game, Typed(_command(form), seen=seen, button=True))
    except UsageError as mistake:
        return context.page("gm/setup", str(mistake), game=game, typed=form)


def _command(form: Mapping[str, str]) -> str:
    address = form.get("address", "").strip()
    match form.get("change"):
        case "options":
            if not (changed := changed_in(form)):
                raise UsageError("No option in the form is different from the game’s.")
            return " ".join(["config", *(f"{name}={text or 'default'}" for name, text in changed.items())])
        case "add" | "move" | "remove" as how:
            return f"thread {how} {address}"
        case "ooc":
            return f"thread add {address} ooc"
        case "end" if form.get("sure"):
            return "game end"
    raise UsageError("Nothing was done. To end the game, tick the box first.")


@router.get("/house/{name:path}")
def house(context: Viewing, name: str, start_from: str = "") -> HTMLResponse:
    game = context.own_game(name)
    shipped = shipped_files().get(start_from)
    text = shipped.read_text(encoding="utf-8") if shipped else _latest_text(context, game)
    return _house_page(context, game, text)


def _latest_text(context: Context, game: GameView) -> str:
    """One that the bot has refused or has yet to play, or else the game's."""
    seat = context.gm_seat(game)
    commands = context.store.desk_commands(game.name).latest(seat.number) if seat else ()
    sent = next((each for each in commands if each.button and each.pasted), None)
    if sent and sent.progress not in (Progress.PLAYED, Progress.WITHDRAWN):
        return sent.pasted
    shipped = shipped_files().get(game.config.system)
    return shipped.read_text(encoding="utf-8") if shipped else game.config.stored_house_text


@router.post("/house/{name:path}")
def send_house(
    context: Submitting,
    name: str,
    file: UploadFile | None = None,
    text: Field = "",
    play: Field = "",
    seen: Seen = None,
) -> Response:
    """Without `play`, it is only checked. So is a file, since its text has not been seen yet."""
    game, text = context.own_game(name), text.replace("\r\n", "\n")
    try:
        if (uploaded := text_in(file, LARGEST_FILE)) is not None:
            text, play = uploaded, ""
        text = text_of(text.encode(errors="replace"), "That text", LARGEST_FILE).replace("\r\n", "\n")
        if not text.strip():
            raise UsageError("Type the system’s rules, or choose a file.")
        if mistake := mistake_in_house_text(text):
            return _house_page(
                context, game, text, f"Line {mistake.line}: {mistake.problem}", line=mistake.line
            )
        typed = Typed(_NEW_HOUSE, seen=seen, button=True, pasted=text)
        if play:
            return send_as_gm(context, game, typed)
        outlook = preview(game, seat_of_gm(context, game), typed)
        warnings = warnings_about(house_system("house", text))
        return _house_page(context, game, text, preview=outlook, warnings=warnings)
    except UsageError as refusal:
        return _house_page(context, game, text, str(refusal))


def _house_page(
    context: Context, game: GameView, text: str, refusal: str = "", **found: object
) -> HTMLResponse:
    values = {
        "line": None,
        "preview": None,
        "warnings": (),
        "shipped": list(shipped_files()),
        "largest": LARGEST_FILE,
    }
    return context.page("gm/house", refusal, game=game, text=text, **values | found)
