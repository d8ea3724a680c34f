"""Playing a sample game, with days passing in an instant."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

import tomlkit

from pbp.bot.worker import ForumWorker
from pbp.config.settings import load_config, unknown
from pbp.errors import OperationError
from pbp.games.assembly import assemble, install
from pbp.games.context import utc_now
from pbp.script.reading import Script, Step
from pbp_adapters.practice import Board, Message, PracticeForum

GAME = "demo"
BOT = "dicebot"
GM = "Morgan"
SAMPLES = {path.stem: path for path in sorted(Path(__file__).with_name("games").glob("*.toml"))}  # by system
_BETWEEN_POSTS = timedelta(minutes=20)


class SampleGame:
    """It leaves a working installation in `folder`: a config, a key, a database and the forum."""

    def __init__(self, folder: Path, system: str) -> None:
        if system not in SAMPLES:
            raise unknown("demo of", system, SAMPLES)
        self._steps = Script(SAMPLES[system]).steps
        # It ends in the present, so that the game can go on by the real clock.
        self._now = utc_now() - sum(map(_pause, self._steps), timedelta())
        self.config_file = folder / "config.toml"
        self.config_file.write_text(_config(system), encoding="utf-8")
        config = load_config(self.config_file)
        self.installation = install(config, clock=self._clock)
        [venue] = assemble(config)
        assert isinstance(venue.forum, PracticeForum)
        self._board = venue.forum.board = Board(folder / "practice.db", self._clock)
        self._board.open(GAME)
        self._worker = ForumWorker(self.installation, venue)
        self._shown = {message.id for message in self._board.posts(GAME)}
        self._people = {step.by for step in self._steps if step.by} | {BOT}

    def play(self) -> Iterator[tuple[Message, str | None]]:
        """Each post as it appears, with its recipient if it is private."""
        yield from self._let_the_bot_work()
        for step in self._steps:
            self._now += _pause(step)
            if step.private:
                self._board.whisper(step.by, BOT, step.text or "")
            elif step.by:
                self._board.post(GAME, step.by, step.text or "")
            yield from self._let_the_bot_work()

    def _let_the_bot_work(self) -> Iterator[tuple[Message, str | None]]:
        self._worker.run_once(sleep=lambda _: None)
        for trouble in self._worker.health.incidents.values():
            raise OperationError(trouble)
        public = [(message, None) for message in self._board.posts(GAME)]
        private = [(message, name) for name in self._people for message in self._board.inbox(name)]
        for message, recipient in sorted([*public, *private], key=lambda pair: pair[0].id):
            if message.id not in self._shown:
                self._shown.add(message.id)
                yield message, recipient

    def _clock(self) -> datetime:
        return self._now


def _pause(step: Step) -> timedelta:
    return step.after or _BETWEEN_POSTS


def _config(system: str) -> str:
    game = {
        "forum": "practice",
        "thread": GAME,
        "system": system,
        "gms": [GM],
        "options": {"deadline": "48h"},
    }
    return tomlkit.dumps({"forums": {"practice": {"kind": "practice"}}, "games": {GAME: game}})
