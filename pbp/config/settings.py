"""Reading the config file. Every mistake in it is one line that names the place."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import quote

from pydantic import BaseModel, BeforeValidator, ValidationError

from pbp.errors import UsageError
from pbp.proofs.beacon import RELAYS
from pbp_engine.values.text import nearest

MAX_CONFIG_BYTES = 10_000_000
# Copied from a web page, a config has no-break spaces. Within quotes they are meant.
_ODD_SPACE = re.compile(r"""(?P<kept>"(?:\\.|[^"\\\n])*"|'[^'\n]*')|[\xa0\u2000-\u200b\u202f\u3000\ufeff]""")
_SLIPS = {
    r"^\s*```": "Delete the lines with ```.",
    r"^\{\\rtf": "Save the file as plain text, not as rich text.",
    r"^[^#]*[“”‘’]": 'Use straight quotes ("), not curly ones.',
    r"\\": "Put text that has a \\ in it between single quotes, as in 'C:\\games'.",
    r"""=\s*\[?\s*(?!true|false)[^\s"'\[{]""": 'Put text between quotes, as in poll = "60s".',
}
Model = TypeVar("Model", bound=BaseModel)
Text = Annotated[str, BeforeValidator(lambda value: str(value) if type(value) is int else value)]
Names = Annotated[list[Text], BeforeValidator(lambda value: [value] if type(value) in (str, int) else value)]


class Arrangements(BaseModel):
    """A game's options that concern the bot rather than the rules."""

    also_read: Names = []
    reply_in: Text | None = None
    status_post: bool = False
    beacon: Literal["none", "drand"] = "none"
    beacon_urls: Names = list(RELAYS)


class GameConfig(Arrangements):
    forum: str
    thread: Text
    system: str = "freeform"
    gms: Names = []
    options: dict[str, Any] = {}


class _File(BaseModel):
    database: str = "pbp.db"
    database_env: str | None = None
    key_file: str = "pbp.key"
    forums: dict[str, dict[str, Any]] = {}
    games: dict[str, dict[str, Any]] = {}


@dataclass(frozen=True)
class Config:
    path: Path
    database: Path | str  # a SQLite file, or a postgresql:// address
    key_file: Path
    forums: Mapping[str, Mapping[str, Any]]  # each adapter knows its own keys: see `pbp.games.forums`
    games: Mapping[str, GameConfig]

    @property
    def folder(self) -> Path:
        return self.path.parent

    def memory_file(self, forum: str) -> Path:
        """Where that forum's login is saved."""
        return self.key_file.with_suffix(".sessions") / f"{quote(forum, safe='')}.json"

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Mistakes within are said to be in this table of the file."""
        with _within(f"{self.path}, [{place}]"):
            yield


def load_config(path: Path) -> Config:
    with _within(str(path)):
        file = checked(_File, _read_toml(path))
        database = _database(file, path.parent)
    games = {}
    for name, table in file.games.items():
        with _within(f"{path}, [games.{name}]"):
            games[name] = _game(table)
            if not games[name].thread.strip():
                raise UsageError("thread is empty. Paste the thread's address between its quotes.")
            if games[name].forum not in file.forums:
                raise unknown("forum", games[name].forum, file.forums)
            _imply_url(file.forums[games[name].forum], games[name].thread)
    return Config(path, database, resolve(path.parent, file.key_file), file.forums, games)


def empty_config(path: Path) -> Config:
    """What an empty file there would give."""
    file = _File()
    return Config(path, path.parent / file.database, path.parent / file.key_file, {}, {})


def resolve(folder: Path, path: str) -> Path:
    return folder / Path(path).expanduser()


def checked(model: type[Model], table: Mapping[str, Any]) -> Model:
    for key in table.keys() - model.model_fields.keys():
        raise unknown("key", key, model.model_fields)
    with explained():
        return model.model_validate(table)


@contextmanager
def explained() -> Iterator[None]:
    """Never with the value itself, which may be a password."""
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        problem = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        problem = problem.replace("a valid string", "text in quotes").replace(
            "a valid dictionary", "a [table]"
        )
        raise UsageError(
            f"{key} is missing." if first["type"] == "missing" else f"{key}: {problem}."
        ) from None


def unknown(what: str, word: str, known: Mapping[str, object]) -> UsageError:
    if guess := nearest(word.casefold(), known):
        return UsageError(f'there is no {what} "{word}". Did you mean "{guess}"?')
    choices = f" There are: {', '.join(sorted(known))}." if known else ""
    return UsageError(f'there is no {what} "{word}".{choices}')


def _database(file: _File, folder: Path) -> Path | str:
    location = os.environ.get(file.database_env) if file.database_env else file.database
    if not location:
        raise UsageError("database is empty, or database_env names an environment variable that is not set.")
    if "://" not in location:
        return resolve(folder, location)
    if not location.startswith("postgres"):
        raise UsageError("database is the name of a file, or an address that begins with postgresql://.")
    return location


def _game(table: Mapping[str, Any]) -> GameConfig:
    """The bot's own options may stand beside `thread`, or among the others."""
    options = table.get("options", {})
    if not isinstance(options, dict):
        return checked(GameConfig, table)
    ours = {key: value for key, value in options.items() if key in Arrangements.model_fields}
    rest = {key: value for key, value in options.items() if key not in ours}
    return checked(GameConfig, {**table, **ours, "options": rest})


def _imply_url(forum: dict[str, Any], thread: str) -> None:
    if forum.get("url") in (None, "", thread):
        from pbp.setup.addresses import implied_url  # slow to import, and seldom needed

        if url := implied_url(str(forum.get("kind", "")).casefold(), thread):
            forum["url"] = url


def encoding_of(raw: bytes) -> str:
    """Notepad and PowerShell may save as UTF-16, with a byte-order mark."""
    return {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(raw[:2], "utf-8")


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_CONFIG_BYTES:
            raise UsageError("it is over 10 MB, too large to be a config.")
        raw = path.read_bytes()
    except FileNotFoundError:
        raise UsageError(
            "there is no such file. `pbp init` writes one; `--config FILE` names another."
        ) from None
    except OSError as error:
        raise UsageError(f"it cannot be read ({error.strerror}).") from None
    try:
        text = raw.decode(encoding_of(raw)).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise UsageError(f"line {line} is not in UTF-8. Save the file again with that encoding.") from None
    return _parsed(re.sub(r"\r\n?", "\n", text))


def _parsed(text: str) -> dict[str, Any]:
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(text)
    text = _ODD_SPACE.sub(lambda found: found["kept"] or " ", text)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        number = re.search(r"line (\d+)", str(error))
        line = text.rstrip().split("\n")[: int(number[1]) if number else None][-1]
        hint = next((hint for slip, hint in _SLIPS.items() if re.search(slip, line)), "")
        raise UsageError(f"it is not valid TOML: {error}. {hint}".rstrip()) from None


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except UsageError as mistake:
        raise UsageError(f"{place}: {mistake}") from None
