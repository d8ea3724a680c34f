"""Sending a post or a message through a form, and telling from the answer whether it was stored."""

import re
from collections.abc import Mapping
from datetime import timedelta
from urllib.parse import quote

from pbp_adapters.errors import (
    Blocked,
    CutShort,
    FateUnknown,
    ForumError,
    LinksRefused,
    NotAllowed,
    Rejected,
    TooFast,
    Unsupported,
)
from pbp_adapters.posts import Sent
from pbp_adapters.web.error_pages import diagnose
from pbp_adapters.web.forms import CAPTCHA, submit
from pbp_adapters.web.login import Login
from pbp_adapters.web.profile import Form
from pbp_adapters.web.selector import Element
from pbp_adapters.web.webpage import WebPage

_LOGIN_ADDRESS = re.compile(r"[/=]login\b(?![-\w])/?(?:[?&;]|$)")

_HELD = re.compile(
    r"(?i)(?:be|been|until it is) approved|await\w* (?:moderator )?approval|pending approval|moderation queue"
)
_DUPLICATE = re.compile(r"(?i)already (?:posted this reply|submitted the same)|is a duplicate of a post")
_LINKS = re.compile(r"(?i)\b(?:links?|urls?)\b")


def open_form(login: Login, recipe: Form, values: Mapping[str, str]) -> tuple[WebPage, Element]:
    if not recipe.url:
        raise Unsupported(f"The bot cannot do that on {login.profile.name}.")
    in_address = {key: value if key == "path" else quote(value, safe="") for key, value in values.items()}
    page = login.visit(recipe.url.format_map(in_address))
    page.check_writable()
    form = recipe.form.element(page.root)
    if not page.is_whole and page.status == 200:
        raise CutShort("The page with the form is cut short.")
    if form is None:
        raise diagnose(page, "not_allowed") or NotAllowed(
            "The forum shows this account no form to write in. Ask its staff for the permission."
        )
    if CAPTCHA.finds(form):
        raise Blocked(
            "The forum asks this account for a CAPTCHA with what it writes. Ask its staff to lift that."
        )
    return page, form


def send(login: Login, recipe: Form, values: Mapping[str, str]) -> Sent:
    """Submit once, and again only if the forum plainly took the bot for a guest."""
    for _ in range(2):
        page, form = open_form(login, recipe, values)
        response = submit(login.session, page, form, recipe, values, stores=True)
        answer = WebPage.from_response(response, login.profile)
        target = response.location or answer.refresh or ""
        if target and recipe.done and (done := re.search(recipe.done, target)):
            return Sent(post_id=done[done.lastindex] if done.lastindex else None)
        if (target and recipe.held and re.search(recipe.held, target)) or _says_held(answer, recipe):
            return Sent(held=True)
        # An earlier copy is stored, though its answer was lost. It may be held where the bot cannot see it.
        if _DUPLICATE.search(answer.message):
            return Sent()
        if not (_LOGIN_ADDRESS.search(target) if target else answer.is_guests and not answer.posts):
            raise _failure(answer, recipe, target)
    raise Blocked("The forum logs the bot out whenever it posts. Ask its staff why.")


def _says_held(answer: WebPage, recipe: Form) -> bool:
    """Wherever it leads on to. A form that comes back may only warn of approval, and has stored nothing."""
    is_notice = answer.status < 400 and not recipe.form.finds(answer.root)
    return is_notice and bool(_HELD.search(answer.message))


def _failure(answer: WebPage, recipe: Form, target: str) -> ForumError:
    """Only a page that is plainly a refusal counts as one: a second try could otherwise post twice."""
    came_back = not answer.posts and recipe.form.finds(answer.root)
    if not target and (error := diagnose(answer, "" if answer.posts else "rejected")):
        return (
            LinksRefused(str(error))
            if isinstance(error, Rejected) and _LINKS.search(answer.message)
            else error
        )
    if not target and came_back:
        return TooFast(
            "The forum gave the form back without a reason, as it does when asked too often.",
            timedelta(seconds=11),
        )
    return FateUnknown("The forum's answer does not say whether it took the post.")
