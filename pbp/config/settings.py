"""The config file: docs/config.md describes every key."""
# ruff: noqa: RUF012  (pydantic copies a default that is a list or a table)

import os
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote, urlsplit

from pydantic import BeforeValidator, ConfigDict, Field

from pbp.config.textfile import read_text, resolve
from pbp.config.tomlfile import TomlFile
from pbp.errors import UsageError
from pbp_engine.values.toml import BadValue, OneOrMore, Section, suggestion, under, validate

MAX_CONFIG_BYTES = 10_000_000
LARGEST_QUOTA = 10_000
THREAD_KEYS = ("thread", "also_read", "ooc", "reply_in")  # a game's keys that hold addresses of threads
TextOrNumber = Annotated[str, BeforeValidator(lambda value: str(value) if type(value) is int else value)]


class BotOptions(Section):
    """A game's options that concern the bot rather than the rules."""

    model_config = ConfigDict(strict=False)  # status_post = "yes" will do

    also_read: OneOrMore[TextOrNumber] = []
    ooc: OneOrMore[TextOrNumber] = []
    reply_in: TextOrNumber | None = None
    status_post: bool = False
    receipts: Literal["link", "text"] | None = None  # None: a link, unless release 0.1.0 began the game
    beacon: Literal["none", "drand"] = "none"
    beacon_urls: OneOrMore[TextOrNumber] | None = None  # None: drand's public relays


class GameConfig(BotOptions):
    forum: str
    thread: TextOrNumber
    system: str = "freeform"
    gms: OneOrMore[TextOrNumber] = []
    options: dict[str, Any] = {}

    @property
    def addresses(self) -> list[str]:
        """Of the game's threads, the main one first."""
        return list(dict.fromkeys(filter(None, (self.thread, *self.also_read, *self.ooc, self.reply_in))))


class HostingConfig(Section):
    """A forum's keys that say who may begin games on it."""

    hosting: Literal["off", "approved", "anyone"] = "off"
    lobby: TextOrNumber | None = None
    admins: OneOrMore[TextOrNumber] = []
    quota: Annotated[int, Field(ge=0, le=LARGEST_QUOTA)] = 3  # games for each account


class _TopLevel(Section):
    database: str = "pbp.db"
    database_env: str | None = None
    key_file: str = "pbp.key"
    desk_url: str | None = None
    forums: dict[str, dict[str, Any]] = {}
    games: dict[str, dict[str, Any]] = {}


@dataclass(frozen=True)
class Config:
    path: Path
    database: Path | str  # a SQLite file, or a postgresql:// address
    key_file: Path
    forums: Mapping[str, Mapping[str, Any]]  # each adapter knows its own keys: see `pbp.games.forums`
    games: Mapping[str, GameConfig]  # only those of the file: see `pbp.games.listed`
    hosting: Mapping[str, HostingConfig]  # of each forum
    _file: TomlFile = field(repr=False, compare=False)
    desk_url: str | None = None  # where players can reach the desk

    @property
    def folder(self) -> Path:
        return self.path.parent

    def memory_file(self, forum: str) -> Path:
        """Where that forum's login is saved."""
        return self.key_file.with_suffix(".sessions") / f"{quote(forum, safe='')}.json"

    def at(self, *table: str) -> AbstractContextManager[None]:
        """Mistakes raised within are said to be in this table of the file, as in `at("games", name)`."""
        return self._file.at(*table)


def load_config(path: Path) -> Config:
    advice = "`pbp start` or `pbp init` writes one; `--config FILE` names another."
    return _config(TomlFile(path, read_text(path, MAX_CONFIG_BYTES, if_absent=advice)))


def unsaved_config(path: Path, text: str = "") -> Config:
    """What a file there with that text would give."""
    return _config(TomlFile(path, text))


def desk_address(url: str, given_as: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and not parts.path.strip("/"):
            return f"{parts.scheme}://{parts.netloc.lower()}"
    raise UsageError(
        f"{given_as} is the address that people open, with no path, such as https://desk.example."
    )


def unknown(what: str, word: str, known: Collection[str]) -> UsageError:
    return UsageError(f'there is no {what} "{word}". {suggestion(word, sorted(known))}')


def _config(file: TomlFile) -> Config:
    folder = file.path.parent
    with file.at():
        top = validate(_TopLevel, file.table)
        database = _database(top, folder)
        desk_url = top.desk_url and desk_address(top.desk_url, "desk_url")
    hosting = {}
    for name, table in top.forums.items():
        with file.at("forums", name):
            ours = {key: table.pop(key) for key in HostingConfig.model_fields if key in table}
            hosting[name] = validate(HostingConfig, ours)
            if lobby := hosting[name].lobby:
                _imply_url(table, lobby)
    games = {}
    for name, table in top.games.items():
        with file.at("games", name):
            game = games[name] = _game(table)
            if not game.thread.strip():
                raise BadValue("thread is empty. Paste the thread's address between its quotes.", "thread")
            if game.forum not in top.forums:
                raise BadValue(str(unknown("forum", game.forum, top.forums)), "forum")
            _imply_url(top.forums[game.forum], game.thread)
    key_file = resolve(folder, top.key_file)
    return Config(file.path, database, key_file, top.forums, games, hosting, file, desk_url)


def _database(top: _TopLevel, folder: Path) -> Path | str:
    location = os.environ.get(top.database_env) if top.database_env else top.database
    if not location:
        raise UsageError("database is empty, or database_env names an environment variable that is not set.")
    if "://" not in location:
        return resolve(folder, location)
    if not location.startswith("postgres"):
        raise UsageError("database is the name of a file, or an address that begins with postgresql://.")
    return location


def _game(table: Mapping[str, Any]) -> GameConfig:
    """The bot's own options may stand beside `thread`, or among the others."""
    if isinstance(options := table.get("options"), dict):
        ours = {key: value for key, value in options.items() if key in BotOptions.model_fields}
        with under("options"):
            validate(BotOptions, ours)
        table = {**table, **ours, "options": {key: options[key] for key in options if key not in ours}}
    return validate(GameConfig, table)


def _imply_url(forum: dict[str, Any], thread: str) -> None:
    if forum.get("url") in (None, "", thread):
        from pbp.config.addresses import implied_url  # slow to import, and seldom needed

        if url := implied_url(str(forum.get("kind", "")).casefold(), thread):
            forum["url"] = url
