"""One request: who is asking, what they may see, and how a page is made for them."""

import hmac
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any

from fastapi import Depends, Form, HTTPException, Request
from fastapi.responses import HTMLResponse
from sqlmodel import Session

from pbp.config.settings import Config, GameConfig
from pbp.desk.rendering import render
from pbp.desk.standing import Standing
from pbp.desk.tokens import Gm, opened_by
from pbp.games.assembly import rules_of
from pbp.games.context import Clock
from pbp.store.database import Database
from pbp.store.ledger import Ledger
from pbp.store.tables import GameRow
from pbp_engine.game import Rules

MOST_TOKENS = 10  # in one browser: a GM has one for each forum


@dataclass(frozen=True)
class Desk:
    database: Database
    config: Callable[[], Config]  # as it is now
    clock: Clock
    cookie: str
    secure: bool
    _rules: dict[str, tuple[GameConfig, Rules]] = field(default_factory=dict)

    def rules(self, config: Config, name: str) -> Rules:
        """Loading a system takes longer than making a page."""
        game = config.games[name]
        if name not in self._rules or self._rules[name][0] != game:
            self._rules[name] = game, rules_of(config, game)
        return self._rules[name][1]


class Visit:
    def __init__(self, desk: Desk, request: Request, session: Session) -> None:
        self.desk, self.request, self.session = desk, request, session
        self.config = desk.config()
        self.now: datetime = desk.clock()
        self._cookie = request.cookies.get(desk.cookie, "")
        self.tokens = list(filter(None, self._cookie.split(".")))[:MOST_TOKENS]

    @cached_property
    def games(self) -> dict[str, Gm]:
        return opened_by(self.session, self.config, self.tokens)

    @property
    def form_key(self) -> str:
        """Another site cannot read the cookie, so it cannot work this out."""
        return hmac.new(self._cookie.encode(errors="replace"), b"form", "sha256").hexdigest()

    def require_gm(self) -> None:
        if not self.games:
            raise HTTPException(401)

    def own_game(self, name: str) -> Standing:
        self.require_gm()
        if name not in self.games:
            raise HTTPException(404, "You are the GM of no such game.")
        if not (standing := self.standing(name)):
            raise HTTPException(404, "That game has not begun: `pbp run` opens it.")
        return standing

    def standing(self, name: str) -> Standing | None:
        row = self.session.get(GameRow, name) if name in self.config.games else None
        return self.look_at(Ledger(self.session, row)) if row else None

    def look_at(self, ledger: Ledger) -> Standing:
        return Standing(ledger, self.config, self.desk.rules(self.config, ledger.game.name), self.now)

    def page(self, template: str, status: int = 200, **values: Any) -> HTMLResponse:
        return HTMLResponse(render(template, visit=self, now=self.now, **values), status)


def _visit(request: Request) -> Iterator[Visit]:
    desk: Desk = request.app.state.desk
    with desk.database.reading() as session:
        yield Visit(desk, request, session)


Visiting = Annotated[Visit, Depends(_visit)]
Field = Annotated[str, Form()]


def _submission(visit: Visiting, key: Field = "") -> Visit:
    visit.require_gm()
    if not hmac.compare_digest(key.encode(errors="replace"), visit.form_key.encode()):
        raise HTTPException(403, "That form is out of date, so nothing was done. Open its page again.")
    return visit


Submitting = Annotated[Visit, Depends(_submission)]
