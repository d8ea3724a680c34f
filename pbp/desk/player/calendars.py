"""An account's deadlines as a calendar. Its token opens nothing else."""

from collections.abc import Iterator
from hashlib import sha256

from fastapi import APIRouter, HTTPException, Response
from icalendar import Calendar, Event

from pbp.desk.context import Context, Submitting, Viewing
from pbp.desk.forms import Field
from pbp.desk.game_view import GameView
from pbp.desk.rendering import forum_link, redirect
from pbp.desk.rights import Rights
from pbp.errors import UsageError
from pbp.render.blocks import printable
from pbp.store.tables import Seat

_LOOK_AGAIN = "PT1H"

router = APIRouter()


@router.post("/play-calendar/{name:path}")
def renew(context: Submitting, name: str, stop: Field = "") -> Response:
    """The address is shown this once, since only its digest is kept."""
    game, seat = context.played_game(name)
    with context.desk.database.writing() as store:
        if stop:
            store.calendars.end(seat, game.config.forum)
            return redirect("play", name, "#calendar")
        token = store.calendars.new_token(game.config.forum, seat)
    here = context.request.base_url.replace(scheme="https" if context.desk.secure else "http")
    desk = context.config.desk_url or str(here).rstrip("/")
    return context.page("player/calendar", game=game, address=f"{desk}/calendar/{token}.ics")


@router.get("/calendar/{token}.ics")
def feed(context: Viewing, token: str) -> Response:
    if not (owner := context.store.calendars.owner_of(token)):
        raise HTTPException(404)
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//pbp//deadlines//EN")
    calendar.add("x-wr-calname", "Play-by-post deadlines")
    calendar.add("x-published-ttl", _LOOK_AGAIN)
    rights = Rights(context.store, context.config, owner)
    for seat in filter(None, map(rights.seat_in, rights.candidates)):
        if game := _running_game(context, seat):
            calendar.subcomponents.extend(_events(game, seat))
    return Response(calendar.to_ical(), media_type="text/calendar")


def _running_game(context: Context, seat: Seat) -> GameView | None:
    try:
        game = context.game(seat.game)
    except UsageError:  # its rules cannot be loaded, so no deadline falls
        return None
    return game if game and game.takes_commands else None


def _events(game: GameView, seat: Seat) -> Iterator[Event]:
    for duty in game.engine.duties(seat.number):
        if duty.deadline:
            event = Event()
            event.add("uid", sha256(f"{game.ledger.game.table_id} {duty.id}".encode()).hexdigest()[:32])
            event.add("dtstamp", game.now)
            event.add("dtstart", duty.deadline)
            event.add("summary", printable(f"{game.log.title}: {duty.what}"))
            event.add("transp", "TRANSPARENT")
            if thread := forum_link(game.ledger.game.home_url):
                event.add("url", thread)
            yield event
