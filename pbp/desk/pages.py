"""A GM's pages, and the players'."""

import hmac
from collections.abc import Iterator
from itertools import islice
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import HTMLResponse, RedirectResponse, StreamingResponse
from sqlmodel import select

from pbp.audit.export import FORMATS
from pbp.audit.filters import read_filter
from pbp.audit.query import EVERYTHING, Filter, Record
from pbp.bot.incidents import is_alive
from pbp.desk.commands import prepare
from pbp.desk.fairness import fairness
from pbp.desk.pace import paces
from pbp.desk.rendering import segment
from pbp.desk.standing import Standing, troubles_of
from pbp.desk.visit import Field, Submitting, Visit, Visiting
from pbp.errors import UsageError
from pbp.store.ledger import Ledger
from pbp.store.tables import Flag, GameRow, Incident

ENTRIES_A_PAGE = 50
_RECENT = 12
_FILTERS = ("player", "character", "tale", "round", "kind", "since", "until", "flag")
_LINES_A_CHUNK = 200
UpTo = Annotated[int | None, Query(ge=0, lt=2**31)]

router = APIRouter()


@router.get("/")
def overview(visit: Visiting) -> HTMLResponse:
    visit.require_gm()
    troubles = visit.session.exec(select(Incident)).all()
    games = []
    for name in sorted(visit.games):
        faults = [trouble.message for trouble in troubles_of(troubles, f"game {name}")]
        try:
            games.append((name, visit.standing(name), faults))
        except UsageError as mistake:
            games.append((name, None, [str(mistake)]))
    forums = [
        (name, is_alive(visit.session, name, visit.now), troubles_of(troubles, f"forum {name}"))
        for name in sorted({gm.forum for gm in visit.games.values()})
    ]
    return visit.page("overview", games=games, forums=forums)


@router.get("/game/{name:path}")
def game(visit: Visiting, name: str) -> HTMLResponse:
    return _game_page(visit, visit.own_game(name))


@router.post("/game/{name:path}")
def command(
    visit: Submitting, name: str, verb: Field = "", argument: Field = "", phase: Field = ""
) -> Response:
    visit.own_game(name)
    try:
        # Under the game's lock, so that a double click cannot get past the check for one.
        with visit.desk.database.writing() as session:
            ledger = Ledger(session, session.get_one(GameRow, name, with_for_update=True))
            session.add(prepare(visit.look_at(ledger), visit.games[name], verb, argument, phase))
    except UsageError as mistake:
        return _game_page(visit, visit.own_game(name), str(mistake))
    return RedirectResponse(f"/game/{segment(name)}", 303)


def _game_page(visit: Visit, standing: Standing, refusal: str = "") -> HTMLResponse:
    troubles = visit.session.exec(select(Incident)).all()
    subjects = (f"game {standing.name}", f"forum {standing.config.forum}")
    return visit.page(
        "game",
        400 if refusal else 200,
        game=standing,
        refusal=refusal,
        troubles=[trouble for subject in subjects for trouble in troubles_of(troubles, subject)],
        records=standing.log.latest(EVERYTHING, _RECENT),
    )


@router.get("/log/{name:path}")
def log(visit: Visiting, name: str, up_to: UpTo = None) -> HTMLResponse:
    standing = visit.own_game(name)
    typed = {each: visit.request.query_params.get(each, "") for each in _FILTERS}
    try:
        records, older = _page_of(standing, read_filter(standing.log, typed, visit.now), up_to)
        refusal = ""
    except UsageError as mistake:
        records, older, refusal = [], None, str(mistake)
    chosen = {each: text for each, text in typed.items() if text}
    choices = {each: standing.log.distinct(each) for each in ("character", "tale", "kind")}
    return visit.page(
        "log",
        400 if refusal else 200,
        game=standing,
        refusal=refusal,
        records=records,
        typed=typed,
        choices={"player": sorted(set(standing.log.names.values())), **choices, "flag": list(Flag)},
        older=older and f"?{urlencode({**chosen, 'up_to': older})}",
        newest=up_to and f"?{urlencode(chosen)}",
    )


def _page_of(standing: Standing, wanted: Filter, up_to: int | None) -> tuple[list[Record], int | None]:
    """With the entry at which the next page begins."""
    records = standing.log.latest(wanted, ENTRIES_A_PAGE + 1, up_to=up_to)
    return records[:ENTRIES_A_PAGE], next((record.entry.seq for record in records[ENTRIES_A_PAGE:]), None)


@router.get("/dice/{name:path}")
def dice(visit: Visiting, name: str) -> HTMLResponse:
    standing = visit.own_game(name)
    fits, lucks = fairness(standing.log)
    return visit.page("dice", game=standing, fits=fits, lucks=lucks, paces=paces(standing))


@router.get("/export/{format}/{name:path}")
def export(visit: Visiting, format: str, name: str) -> StreamingResponse:
    visit.own_game(name)
    if not (chosen := FORMATS.get(format)):
        raise HTTPException(404)

    def chunks() -> Iterator[bytes]:
        if format == "csv":
            yield "\ufeff".encode()  # without it, Excel misreads UTF-8
        with visit.desk.database.reading() as session:
            lines = chosen.lines(Ledger(session, session.get_one(GameRow, name)))
            while chunk := "".join(f"{line}\n" for line in islice(lines, _LINES_A_CHUNK)):
                yield chunk.encode(errors="replace")

    saved_as = {"Content-Disposition": f"attachment; filename*=UTF-8''{segment(name)}.{chosen.suffix}"}
    return StreamingResponse(chunks(), media_type=chosen.media_type, headers=saved_as)


@router.get("/players/{key}/{name:path}")
def players(visit: Visiting, key: str, name: str, up_to: UpTo = None) -> HTMLResponse:
    standing = visit.standing(name)
    if not standing or not hmac.compare_digest(key.encode(), standing.players_key.encode()):
        raise HTTPException(404)
    records, older = _page_of(standing, EVERYTHING, up_to)
    fits, lucks = fairness(standing.log)
    return visit.page(
        "players",
        game=standing,
        records=records,
        fits=fits,
        lucks=lucks,
        older=older and f"?up_to={older}",
        newest=up_to and "?",
    )
