"""Playing a sample game, with days passing in an instant."""

import tomllib
from collections.abc import Iterator
from datetime import datetime, timedelta
from importlib.resources import files
from pathlib import Path
from typing import Any

from pbp.bot.worker import ForumWorker
from pbp.config.settings import load_config, unknown
from pbp.errors import OperationError
from pbp.games.assembly import assemble, install
from pbp.games.context import utc_now
from pbp_adapters.practice import Board, Message, PracticeForum
from pbp_engine.values.times import read_length

GAME = "demo"
BOT = "dicebot"
GM = "Morgan"
_BETWEEN_POSTS = "20m"
_CONFIG = """\
[forums.practice]
kind = "practice"

[games.{game}]
forum = "practice"
thread = "{game}"
system = "{system}"
gms = ["{gm}"]

[games.{game}.options]
deadline = "48h"
"""


def samples() -> dict[str, Any]:
    """By the name of their system."""
    games = (file for file in files("pbp.demo.games").iterdir() if file.name.endswith(".toml"))
    return {file.name.removesuffix(".toml"): tomllib.loads(file.read_text("utf-8")) for file in games}


class SampleGame:
    """It leaves a working installation in `folder`: a config, a key, a database and the forum."""

    def __init__(self, folder: Path, system: str) -> None:
        if system not in (known := samples()):
            raise unknown("demo of", system, known)
        self._steps: list[dict[str, Any]] = known[system]["post"]
        # It ends in the present, so that the game can go on by the real clock.
        self._now = utc_now() - sum(map(_pause, self._steps), timedelta())
        self.config_file = folder / "config.toml"
        self.config_file.write_text(_CONFIG.format(game=GAME, system=system, gm=GM), encoding="utf-8")
        config = load_config(self.config_file)
        self.installation = install(config, clock=self._clock)
        [venue] = assemble(config)
        assert isinstance(venue.forum, PracticeForum)
        self._board = venue.forum.board = Board(folder / "practice.db", self._clock)
        self._board.open(GAME)
        self._worker = ForumWorker(self.installation, venue.name, venue.forum, venue.campaigns)
        self._shown = {message.id for message in self._board.posts(GAME)}
        self._people = {step["by"] for step in self._steps if "by" in step} | {BOT}

    def play(self) -> Iterator[tuple[Message, str | None]]:
        """Each post as it appears, with its recipient if it is private."""
        yield from self._let_the_bot_work()
        for step in self._steps:
            self._now += _pause(step)
            if step.get("private"):
                self._board.whisper(step["by"], BOT, step["text"])
            elif "by" in step:
                self._board.post(GAME, step["by"], step["text"])
            yield from self._let_the_bot_work()

    def _let_the_bot_work(self) -> Iterator[tuple[Message, str | None]]:
        self._worker.run_once(sleep=lambda _: None)
        for trouble in self._worker.health.troubles.values():
            raise OperationError(trouble)
        public = [(message, None) for message in self._board.posts(GAME)]
        private = [(message, name) for name in self._people for message in self._board.inbox(name)]
        for message, recipient in sorted([*public, *private], key=lambda pair: pair[0].id):
            if message.id not in self._shown:
                self._shown.add(message.id)
                yield message, recipient

    def _clock(self) -> datetime:
        return self._now


def _pause(step: dict[str, Any]) -> timedelta:
    return read_length(step.get("after", _BETWEEN_POSTS))
