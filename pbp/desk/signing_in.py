"""Signing in and out."""

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from pbp.desk.context import MOST_TOKENS, Context, Field, Submitting, Viewing
from pbp.desk.gms import opened_by
from pbp.desk.rendering import render, segment

_A_YEAR = 365 * 24 * 3600

router = APIRouter()


@router.get("/sign-in")
def by_link(context: Viewing, token: str = "", practice: str = "") -> Response:
    if not token:
        return context.page("sign_in")
    return _sign_in(context, token, f"/practice/{segment(practice)}#write" if practice else "/")


@router.post("/sign-in")
def by_form(context: Viewing, token: Field = "") -> Response:
    return _sign_in(context, token.strip().rpartition("token=")[2], "/")


@router.post("/sign-out")
def sign_out(context: Submitting) -> Response:
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(context.desk.cookie)
    return response


def _sign_in(context: Context, token: str, then: str) -> Response:
    if not opened_by(context.store, context.config, [token]):
        refusal = "That link is not a GM’s, or a newer one has replaced it."
        return HTMLResponse(render("sign_in", context=context, refusal=refusal), 401)
    tokens = list(dict.fromkeys([token, *context.tokens]))[:MOST_TOKENS]
    response = RedirectResponse(then, 303)
    response.set_cookie(
        context.desk.cookie,
        ".".join(tokens),
        _A_YEAR,
        secure=context.desk.secure,
        httponly=True,
        samesite="lax",
    )
    return response
