"""Starting a game by a form. It leaves the bot the request that `host` would be on the forum."""

from collections.abc import Mapping

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from pbp.desk.context import Context, Submitting, Viewing
from pbp.desk.forms import Texts
from pbp.errors import UsageError
from pbp.games.systems import system_names
from pbp.store.requests import HOST, LONGEST_REQUEST, Via
from pbp.store.sign_ins import Person
from pbp_adapters.posts import Account
from pbp_engine.values.text import clean

_OPTIONS = ("system", "name", "deadline", "timezone")
_SHOWN = 5

router = APIRouter()


@router.get("/new")
def blank_form(context: Viewing) -> HTMLResponse:
    return _page(context, {})


@router.post("/new")
def ask(context: Submitting, form: Texts) -> Response:
    accounts = _accounts(context)
    forum = form.get("forum", next(iter(accounts)))
    try:
        if not (account := accounts.get(forum)):
            raise UsageError("The bot does not know your account yet. Send it login in a private message.")
        text = _request(form)
        with context.desk.database.writing() as store:
            if any(each.account == account.id for each in store.requests.unanswered(forum)):
                raise UsageError("The bot has yet to answer your last request.")
            store.requests.ask(forum, account, text, Via.DESK, context.now)
    except UsageError as mistake:
        return _page(context, form, str(mistake))
    return RedirectResponse("/new", 303)


def _request(form: Mapping[str, str]) -> str:
    address = form.get("address", "").split()
    if len(address) != 1:
        raise UsageError("Give the thread’s address, as your browser shows it.")
    options = (f"{name}={text}" for name in _OPTIONS if (text := clean(form.get(name, ""))))
    if len(text := " ".join([HOST, *address, *options]).replace("\0", "")) > LONGEST_REQUEST:
        raise UsageError(f"That is too long: the most is {LONGEST_REQUEST:,} characters.")
    return text


def _accounts(context: Context) -> dict[str, Account | None]:
    """On each forum that lets its members start games."""
    context.require_sign_in()
    people = (each for each in context.people if context.config.hosting[each.forum].hosting != "off")
    if not (accounts := {person.forum: _account_of(context.person_on(person.forum)) for person in people}):
        raise HTTPException(404, "On your forum, only whoever runs the bot can start a game.")
    return accounts


def _account_of(person: Person | None) -> Account | None:
    return Account(person.account, person.name) if person and person.account else None


def _page(context: Context, typed: Mapping[str, str], refusal: str = "") -> HTMLResponse:
    accounts, made_by = _accounts(context), context.store.requests.made_by
    theirs = (each for forum, account in accounts.items() if account for each in made_by(forum, account.id))
    requests = sorted((each for each in theirs if each.via == Via.DESK), key=lambda each: -each.id)[:_SHOWN]
    values = {"forums": list(accounts), "systems": system_names(), "requests": requests}
    return context.page("gm/new_game", refusal, typed=typed, **values)
