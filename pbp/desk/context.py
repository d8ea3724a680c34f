"""One request: who is asking, what they may see, and how a page is made for them."""

import hmac
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any

from fastapi import Depends, Form, HTTPException, Request
from fastapi.responses import HTMLResponse

from pbp.config.settings import Config
from pbp.config.textfile import stamp_of
from pbp.desk.game_view import GameView
from pbp.desk.gms import Gm, opened_by
from pbp.desk.rendering import render
from pbp.games.assembly import rules_of
from pbp.games.context import Clock
from pbp.games.systems import house_file
from pbp.store.database import Database
from pbp.store.transaction import Transaction
from pbp_engine.game import Rules

MOST_TOKENS = 10  # in one browser: a GM has one for each forum


@dataclass(frozen=True)
class Desk:
    database: Database
    config: Callable[[], Config]  # as it is now
    clock: Clock
    cookie: str
    secure: bool
    _rules: dict[str, tuple[object, Rules]] = field(default_factory=dict)

    def rules(self, config: Config, name: str) -> Rules:
        """Loading a system takes longer than making a page."""
        game = config.games[name]
        file = house_file(game.system, config.folder)
        version = game, file and stamp_of(file)
        if name not in self._rules or self._rules[name][0] != version:
            self._rules[name] = version, rules_of(config, game)
        return self._rules[name][1]


class Context:
    def __init__(self, desk: Desk, request: Request, store: Transaction) -> None:
        self.desk, self.request, self.store = desk, request, store
        self.config = desk.config()
        self.now: datetime = desk.clock()
        self._cookie = request.cookies.get(desk.cookie, "")
        self.tokens = list(filter(None, self._cookie.split(".")))[:MOST_TOKENS]

    @cached_property
    def games(self) -> dict[str, Gm]:
        return opened_by(self.store, self.config, self.tokens)

    @property
    def form_key(self) -> str:
        """Another site cannot read the cookie, so it cannot work this out."""
        return hmac.new(self._cookie.encode(errors="replace"), b"form", "sha256").hexdigest()

    def require_gm(self) -> None:
        if not self.games:
            raise HTTPException(401)

    def own_game(self, name: str) -> GameView:
        self.require_gm()
        if name not in self.games:
            raise HTTPException(404, "You are the GM of no such game.")
        if not (game := self.game(name)):
            raise HTTPException(404, "That game has not begun: `pbp run` opens it.")
        return game

    def game(self, name: str) -> GameView | None:
        """None if there is no such game, or it has not begun."""
        has_begun = name in self.config.games and self.store.game(name)
        return self.view(self.store, name) if has_begun else None

    def view(self, store: Transaction, name: str) -> GameView:
        return GameView(store, name, self.config, self.desk.rules(self.config, name), self.now)

    def page(self, template: str, refusal: str = "", **values: Any) -> HTMLResponse:
        html = render(template, context=self, now=self.now, refusal=refusal, **values)
        return HTMLResponse(html, 400 if refusal else 200)


def _context(request: Request) -> Iterator[Context]:
    desk: Desk = request.app.state.desk
    with desk.database.reading() as store:
        yield Context(desk, request, store)


Viewing = Annotated[Context, Depends(_context)]
Field = Annotated[str, Form()]


def _submission(context: Viewing, key: Field = "") -> Context:
    context.require_gm()
    if not hmac.compare_digest(key.encode(errors="replace"), context.form_key.encode()):
        raise HTTPException(403, "That form is out of date, so nothing was done. Open its page again.")
    return context


Submitting = Annotated[Context, Depends(_submission)]
