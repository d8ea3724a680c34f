"""Copies of the bot share a database, and only the one that holds a forum's lock works on that forum."""

import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from hashlib import sha256
from typing import Any

from pbp.config.settings import Config
from pbp.errors import OperationError
from pbp.store.database import Database

_DESK = "desk"


def lock_name(forum: Mapping[str, Any]) -> str:
    """After the bot's account there, whatever each copy's config calls the forum."""
    values = (str(forum.get(key, "")).casefold().rstrip("/") for key in ("kind", "url", "username", "file"))
    account = (re.sub(r"^https?://(www\.)?", "", value) for value in values)
    return f"forum-{sha256(' '.join(account).encode()).hexdigest()[:16]}"


def while_stopped(config: Config) -> AbstractContextManager[None]:
    return _keeping_out("The bot", config, set(map(lock_name, config.forums.values())))


def without_desk(config: Config) -> AbstractContextManager[None]:
    """A desk would go on reading and writing a database that has been replaced."""
    return _keeping_out("The desk", config, {_DESK})


@contextmanager
def desk_running(database: Database) -> Iterator[None]:
    """For `without_desk` to see. Of several desks, only the first is seen."""
    database.take(lock := database.lock(_DESK))
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _keeping_out(who: str, config: Config, names: set[str]) -> Iterator[None]:
    database = Database(config.database)
    with ExitStack() as held:
        for lock in map(database.lock, names):
            if not database.take(lock):
                raise OperationError(f"{who} is running. Stop it, and then run this again.")
            held.callback(lock.release)
        yield
