"""Signing in and out."""

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from pbp.desk.rendering import segment
from pbp.desk.tokens import opened_by
from pbp.desk.visit import MOST_TOKENS, Field, Submitting, Visit, Visiting

_A_YEAR = 365 * 24 * 3600

router = APIRouter()


@router.get("/sign-in")
def by_link(visit: Visiting, token: str = "", practice: str = "") -> Response:
    if not token:
        return visit.page("sign_in", refusal="")
    return _sign_in(visit, token, f"/practice/{segment(practice)}#write" if practice else "/")


@router.post("/sign-in")
def by_form(visit: Visiting, token: Field = "") -> Response:
    return _sign_in(visit, token.strip().rpartition("token=")[2], "/")


@router.post("/sign-out")
def sign_out(visit: Submitting) -> Response:
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(visit.desk.cookie)
    return response


def _sign_in(visit: Visit, token: str, then: str) -> Response:
    if not opened_by(visit.session, visit.config, [token]):
        return visit.page("sign_in", 401, refusal="That link is not a GM’s, or a newer one has replaced it.")
    tokens = list(dict.fromkeys([token, *visit.tokens]))[:MOST_TOKENS]
    response = RedirectResponse(then, 303)
    response.set_cookie(
        visit.desk.cookie, ".".join(tokens), _A_YEAR, secure=visit.desk.secure, httponly=True, samesite="lax"
    )
    return response
