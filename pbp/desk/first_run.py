"""The page that `pbp start` opens in a folder with no config."""

import hmac
import secrets
from collections.abc import Mapping, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse

from pbp.desk.app import web_app
from pbp.desk.context import Desk
from pbp.desk.forms import Texts
from pbp.desk.guard import Guard
from pbp.desk.rendering import render
from pbp.desk.signing_in import signed_in
from pbp.errors import UsageError
from pbp.games.forums import adapters
from pbp.games.systems import load_system, system_names
from pbp.setup import drafting
from pbp.setup.findings import Finding, fail
from pbp.setup.first_game import Answers, FirstGame
from pbp.setup.logins import QUESTIONS
from pbp.store.sign_ins import Person
from pbp_adapters.errors import BadSettings, ForumError, NotFound, Unreachable

HOSTING = {
    "off": "No. Only I add games.",
    "approved": "Yes, once I have approved each at the desk.",
    "anyone": "Yes, anyone, in a thread that they started.",
}
_SENT_BACK = ("address", "kind", "username", "name", "system", "deadline", "timezone", "hosting", "lobby")
_NOT_BY_ADDRESS = ("practice", "custom")


class FirstRun:
    def __init__(self, game: FirstGame) -> None:
        self.desk: Future[Desk] = Future()  # the answer to the last form waits for it
        self._game, self._code, self._one_at_a_time = game, secrets.token_hex(20), Lock()
        self._typed = dict.fromkeys(_SENT_BACK, "") | self._suggestions
        self.path = f"/start?code={self._code}"

    def app(self, guard: Guard) -> FastAPI:
        app = web_app(guard)
        app.add_exception_handler(404, self._explain)
        for method, answer in (("GET", self._show), ("POST", self._submit)):
            app.add_api_route("/start", answer, methods=[method], dependencies=[Depends(self._require_code)])
        return app

    def _require_code(self, code: str = "") -> None:
        if self._game.written or not hmac.compare_digest(code.encode(errors="replace"), self._code.encode()):
            raise HTTPException(404)

    def _explain(self, _request: Request, _error: Exception) -> HTMLResponse:
        problem = "pbp is not set up yet. Open the whole link that the terminal shows."
        return _problem_page(problem, 404)

    def _show(self, change: bool = False) -> HTMLResponse:
        return self._page(asks_address=change or not self._game.thread)

    def _submit(self, request: Request, form: Texts) -> Response:
        with self._one_at_a_time:
            if not self._game.written:
                self._typed |= {key: " ".join(form[key].split()) for key in _SENT_BACK if key in form}
                if "address" in form or not self._game.thread:
                    return self._find_thread()
                findings = self._game.try_out(self._answers(form))
                if not self._game.written:
                    return self._page(findings)
        written = self._game.written
        try:
            desk = self.desk.result()
        except CancelledError:
            problem = "The config is written, but the bot could not start. The terminal says why."
            return _problem_page(problem, 503)
        return signed_in(desk, request, Person(written.forum, written.host), "/welcome")

    def _find_thread(self) -> HTMLResponse:
        kind = self._typed["kind"] if self._typed["kind"] in self._kinds else ""
        try:
            self._game.find(self._typed["address"], kind)
        except (ForumError, UsageError) as error:
            is_unknown = not isinstance(error, BadSettings | NotFound | Unreachable | UsageError)
            return self._page([fail("", str(error), "address")], asks_address=True, asks_kind=is_unknown)
        assert self._game.thread
        self._typed["name"] = self._typed["name"] or self._game.thread.starter
        return self._page()

    def _answers(self, form: Mapping[str, str]) -> Answers:
        assert self._game.thread
        typed = {key: value or self._suggestions.get(key, "") for key, value in self._typed.items()}
        login_keys = (*self._game.thread.login.keys, *["cookie"] * self._game.thread.takes_cookie)
        return Answers(
            login={key: form.get(key, "") for key in login_keys},
            name=typed["name"],
            system=typed["system"] if typed["system"] in self._systems else drafting.SYSTEM,
            deadline=typed["deadline"],
            timezone=typed["timezone"],
            hosting=typed["hosting"],
            lobby=typed["lobby"],
        )

    def _page(
        self, findings: Sequence[Finding] = (), *, asks_address: bool = False, asks_kind: bool = False
    ) -> HTMLResponse:
        failures = [finding for finding in findings if finding.is_failure]
        values: dict[str, Any] = {
            "path": self.path,
            "typed": self._typed,
            "failures": failures,
            "passed": [finding for finding in findings if not finding.is_failure],
            "wrong": {finding.key for finding in failures},
        }
        if asks_address:
            values["kinds"] = self._kinds if asks_kind or self._typed["kind"] else ()
        else:
            values |= {"thread": self._game.thread, "kept": set(self._game.secrets), "questions": QUESTIONS}
            values |= {"systems": self._systems, "hosting": HOSTING, "file": self._game.path.resolve()}
        html = render("start_thread" if asks_address else "start_game", context=None, **values)
        return HTMLResponse(html, 400 if failures else 200)

    @cached_property
    def _suggestions(self) -> dict[str, str]:
        rules = {"system": drafting.SYSTEM, "deadline": drafting.DEADLINE, "timezone": drafting.local_zone()}
        return rules | {"hosting": "off"}

    @cached_property
    def _kinds(self) -> list[str]:
        return sorted(adapters().keys() - _NOT_BY_ADDRESS)

    @cached_property
    def _systems(self) -> dict[str, str]:
        """Their titles, by name. One that cannot be loaded is not offered."""
        titles = {}
        for name in system_names():
            with suppress(UsageError):
                titles[name] = load_system(name, Path()).title
        return titles


def _problem_page(problem: str, status: int) -> HTMLResponse:
    return HTMLResponse(render("problem", context=None, problem=problem, before_desk=True), status)
