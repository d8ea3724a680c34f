"""Writing a config, or adding to the end of one."""

import json
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pbp.config.settings import encoding_of
from pbp.errors import UsageError

GAP = "FILL IN"
_HEAD = """\
# pbp's config. `pbp check` tries it, and `pbp init THREAD_URL` adds a game to it.
# It may hold passwords, so show it to nobody. A line that begins with # is a note: remove the # to use it.

database = "pbp.db"                 # the games' records: back it up
key_file = "pbp.key"                # made on the first run: back it up, and keep it secret
"""
_COMMENTS = {
    "kind": "the forum's engine, such as phpbb or discourse",
    "url": "the forum's address",
    "username": "the bot's own account",
    "password": 'its password; or password_env = "NAME_OF_A_VARIABLE"',
    "cookie": "the Cookie header of a browser that is logged in as the bot",
    "token": "the bot's token",
    "api_key": "from one of the forum's admins",
    "client_id": "of the bot's script app",
    "client_secret": "of the bot's script app",
    "profile": "the file that describes this engine",
    "poll": "how often to look for new posts",
    "post_gap": "the least time between two of the bot's posts",
    "thread": "the thread's address",
    "system": "the rules",
    "gms": 'the GMs, as the forum shows their names: ["Morgan", "Sam"]',
    "deadline": 'for each turn; or a schedule, such as "mon,thu 20:00"',
    "timezone": "in which deadlines are shown",
    "remind": "how long before a deadline to remind the missing",
    "status_post": "keep one post current with the state of the game",
    "tags": "if the forum's own roller takes [roll] and [dice]",
}
_FORUM_EXTRAS = {"poll": "60s", "post_gap": "15s"}
_GAME_EXTRAS = {"remind": "12h", "status_post": True, "tags": ["[[", "!"]}


def forum_table(name: str, values: Mapping[str, Any]) -> str:
    return _table(f"forums.{_key(name)}", values, _FORUM_EXTRAS)


def game_tables(name: str, values: Mapping[str, Any], options: Mapping[str, Any]) -> str:
    place = f"games.{_key(name)}"
    return _table(place, values, {}) + _table(f"{place}.options", options, _GAME_EXTRAS)


def add_to_config(path: Path, tables: str) -> list[tuple[int, str]]:
    """What is there stays byte for byte. Returns the line and the key of each gap that was added."""
    raw = path.read_bytes() if path.exists() else b""
    encoding = encoding_of(raw)
    before = raw.decode(encoding).removeprefix("\ufeff")
    ending = re.search(r"\r\n?|\n", before)
    added = ("" if before.endswith(("\n", "\r")) else "\n") if before else _HEAD
    added += tables
    whole = re.sub(r"\r\n?", "\n", before) + added
    try:
        tomllib.loads(whole)
    except tomllib.TOMLDecodeError:
        raise UsageError(
            f"{path} has its forums or games in {{braces}}, which cannot be added to. "
            "Write them as [games.NAME] tables, or name a new file with --config."
        ) from None
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        if tables.lstrip().startswith("[forums."):  # it may bring the file's first secret
            path.chmod(0o600)
        file.write(added.replace("\n", ending[0] if ending else "\n").encode(encoding))
    lines = list(enumerate(whole.split("\n"), 1))[-tables.count("\n") :]
    return [(number, gap[1]) for number, line in lines if (gap := re.match(r'(\w+) = (?:""|\[]) +#', line))]


def _table(place: str, values: Mapping[str, Any], extras: Mapping[str, Any]) -> str:
    lines = [_line(key, value) for key, value in values.items()]
    lines += [_line(key, value, "# ") for key, value in extras.items() if key not in values]
    return "\n".join(["", f"[{place}]", *lines, ""])


def _line(key: str, value: object, prefix: str = "") -> str:
    comment = _COMMENTS.get(key, "")
    if value in ("", []):
        comment = f"{GAP}: {comment}"
    line = f"{prefix}{_key(key)} = {_value(value)}"
    return f"{line:34}  # {comment}" if comment else line


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: object) -> str:
    """JSON's strings and lists are TOML's too, but for one character."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
