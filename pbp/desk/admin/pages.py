"""The admin's pages: each forum's games, what waits to be sent, and the quotas."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import HTMLResponse

from pbp.config.settings import LARGEST_QUOTA
from pbp.desk.admin.health import ForumHealth
from pbp.desk.context import Context, Submitting, Viewing
from pbp.desk.forms import Field
from pbp.desk.rendering import redirect
from pbp.errors import UsageError
from pbp.games.approval import approve, refuse
from pbp.games.changes import end_game, pause_game, resume_game
from pbp.games.listed import ListedGame, listed_game
from pbp.store.seats import account_named
from pbp.store.standings import accounts_on
from pbp.store.tables import GameState
from pbp.store.transaction import Transaction
from pbp_adapters.posts import Account
from pbp_engine.values.text import nearest

GAMES_A_PAGE = 100
LONGEST_REASON = 200
ACTIONS = {
    GameState.REQUESTED: ("approve", "refuse"),
    GameState.RUNNING: ("pause", "end"),
    GameState.PAUSED: ("resume", "end"),
    GameState.ENDED: ("resume",),
}
_CHANGES = {"pause": pause_game, "resume": resume_game, "end": end_game}
_CONFIRMED_FIRST = ("refuse", "end")

router = APIRouter(prefix="/admin")


@router.get("")
def forums(context: Viewing) -> Response:
    context.require_sign_in()
    match sorted(context.admin_of):
        case []:
            raise HTTPException(404, "You are not an admin. A forum’s admins are named in the bot’s config.")
        case [only]:
            return redirect("admin/games", only)
        case several:
            return context.page("admin/forums", forums=[ForumHealth(context, name) for name in several])


@router.get("/games/{forum:path}")
def games(
    context: Viewing, forum: str, find: str = "", page: Annotated[int, Query(ge=1)] = 1
) -> HTMLResponse:
    health = ForumHealth(context, forum)
    found = [game for game in health.games if game.matches(find)] if find else health.games
    last = page * GAMES_A_PAGE
    shown = found[last - GAMES_A_PAGE : last]
    return context.page(
        "admin/games", forum=health, games=shown, find=find, page=page, more=len(found) > last
    )


@router.get("/game/{name:path}")
def game(context: Viewing, name: str) -> HTMLResponse:
    return _game_page(context, name)


@router.post("/game/{name:path}")
def act(
    context: Submitting, name: str, action: Field = "", confirmed: Field = "", reason: Field = ""
) -> Response:
    admin = context.require_admin(_config_of(context, name).forum)
    if action in _CONFIRMED_FIRST and not confirmed:
        return _game_page(context, name, confirming=action)
    try:
        with context.desk.database.writing() as store:
            _act(context, store, name, action, Account(admin.account, admin.name), reason)
    except UsageError as mistake:
        return _game_page(context, name, str(mistake))
    return redirect("admin/game", name)


def _act(context: Context, store: Transaction, name: str, action: str, admin: Account, reason: str) -> None:
    if not (listing := store.listings.get(name)):
        raise UsageError("The bot has yet to open that game, so nothing was done.")
    if action not in ACTIONS[listing.state]:
        raise UsageError(f"The game is {listing.state} now, so nothing was done.")
    if len(reason) > LONGEST_REASON:
        raise UsageError(f"A reason has {LONGEST_REASON} letters at most.")
    if action in _CHANGES:
        _CHANGES[action](store, name, admin, context.now)
    elif not (approve(store, name) if action == "approve" else refuse(store, name, " ".join(reason.split()))):
        raise UsageError("Another admin has answered first.")


def _config_of(context: Context, name: str) -> ListedGame:
    """The same answer whether or not there is such a game."""
    context.require_sign_in()
    config = listed_game(context.config, context.store, name)
    if not config or config.forum not in context.admin_of:
        raise HTTPException(404, "You are an admin of no such game.")
    return config


def _game_page(context: Context, name: str, refusal: str = "", confirming: str = "") -> HTMLResponse:
    config = _config_of(context, name)
    forum = ForumHealth(context, config.forum)
    game = forum.game(name, config)
    never_began = config.state == GameState.ENDED and not game.standing.has_begun
    actions = () if never_began else ACTIONS[config.state]
    return context.page(
        "admin/game",
        refusal,
        forum=forum,
        game=game,
        actions=actions,
        confirming=confirming if confirming in actions else "",
        longest_reason=LONGEST_REASON,
    )


@router.get("/waiting/{forum:path}")
def waiting(context: Viewing, forum: str) -> HTMLResponse:
    health, store = ForumHealth(context, forum), context.store
    held_up = [game for game in health.games if game.unsent or game.troubles]
    return context.page(
        "admin/waiting",
        forum=health,
        games=held_up[:GAMES_A_PAGE],
        left_out=len(held_up[GAMES_A_PAGE:]),
        requests=len(store.requests.unanswered(forum)),
        answers=len(store.notices.of(forum)),
        is_retrying=store.retries.is_asked(forum),
    )


@router.post("/waiting/{forum:path}")
def retry(context: Submitting, forum: str) -> Response:
    context.require_admin(forum)
    with context.desk.database.writing() as store:
        store.retries.ask(forum)
    return redirect("admin/waiting", forum)


@router.get("/quotas/{forum:path}")
def quotas(context: Viewing, forum: str) -> HTMLResponse:
    return _quotas_page(context, forum)


@router.post("/quotas/{forum:path}")
def set_quota(
    context: Submitting, forum: str, games: Field = "", name: Field = "", reset: Field = ""
) -> Response:
    """With no name, it is everyone's. `reset` is an account's id."""
    context.require_admin(forum)
    try:
        with context.desk.database.writing() as store:
            if reset:
                store.quotas(forum).reset(reset)
            elif name:
                store.quotas(forum).set(_account(store, forum, name), _quota(games))
            else:
                store.quotas(forum).set_for_all(_quota(games), context.config.hosting[forum].quota)
    except UsageError as mistake:
        return _quotas_page(context, forum, str(mistake), name)
    return redirect("admin/quotas", forum)


def _quota(typed: str) -> int:
    typed = typed.strip()
    if not (typed.isdecimal() and len(typed) <= len(str(LARGEST_QUOTA)) and int(typed) <= LARGEST_QUOTA):
        raise UsageError(f"A quota is a number of games, from 0 to {LARGEST_QUOTA:,}.")
    return int(typed)


def _account(store: Transaction, forum: str, typed: str) -> Account:
    """By its name, or by # and its id."""
    known = accounts_on(store, forum)
    name = account_named(typed, known.values(), plain_names=True)
    match [Account(id, each) for id, each in known.items() if each == name or f"#{id}" == typed.strip()]:
        case [account]:
            return account
        case []:
            near = nearest(typed, sorted(known.values()))
            advice = f"Did you mean {near}?" if near else "They can write to the bot, or post in a game."
            raise UsageError(f"The bot has not met “{typed}” on this forum. {advice}")
        case several:
            ids = " or ".join(f"#{each.id}" for each in several)
            raise UsageError(f"Several accounts have that name. Type the one that you mean: {ids}.")


def _quotas_page(context: Context, forum: str, refusal: str = "", name: str = "") -> HTMLResponse:
    health, quotas = ForumHealth(context, forum), context.store.quotas(forum)
    return context.page(
        "admin/quotas",
        refusal,
        forum=health,
        for_all=quotas.for_all(health.hosting.quota),
        own=[(quota, quotas.used(quota.account)) for quota in quotas.all()],
        name=name,
        largest=LARGEST_QUOTA,
    )
