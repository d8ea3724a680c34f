"""A player's own page, with their secrets."""

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from pbp.desk.commands import withdraw
from pbp.desk.context import Context, Submitting, Viewing
from pbp.desk.forms import Id, Place
from pbp.desk.rendering import redirect
from pbp.errors import UsageError
from pbp.store.whispers import told_to

router = APIRouter()


@router.get("/play/{name:path}")
def own_page(context: Viewing, name: str, up_to: Place = None) -> HTMLResponse:
    return _own_page(context, name, up_to)


@router.post("/play-withdraw/{name:path}")
def withdraw_command(context: Submitting, name: str, command: Id) -> Response:
    _, seat = context.played_game(name)
    try:
        withdraw(context, name, seat.number, command)
    except UsageError as mistake:
        return _own_page(context, name, refusal=str(mistake))
    return redirect("play", name)


def _own_page(context: Context, name: str, up_to: int | None = None, refusal: str = "") -> HTMLResponse:
    game, seat = context.played_game(name)
    return context.page(
        "player/own_page",
        refusal,
        game=game,
        seat=seat.number,
        own=game.engine.own_view(seat.number),
        duties=game.engine.duties(seat.number) if game.takes_commands else [],
        whispers=told_to(game.ledger, seat.number, up_to),
        up_to=up_to,
        has_calendar=context.store.calendars.has(game.config.forum, seat),
    )
