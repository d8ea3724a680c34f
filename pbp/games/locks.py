"""Copies of the bot share a database, and only the one that holds a forum's lock works on that forum."""

import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from hashlib import sha256
from typing import Any

from pbp.config.settings import Config
from pbp.errors import OperationError
from pbp.store.database import Database


def lock_name(forum: Mapping[str, Any]) -> str:
    """After the bot's account there, whatever each copy's config calls the forum."""
    values = (str(forum.get(key, "")).casefold().rstrip("/") for key in ("kind", "url", "username", "file"))
    account = (re.sub(r"^https?://(www\.)?", "", value) for value in values)
    return f"forum-{sha256(' '.join(account).encode()).hexdigest()[:16]}"


@contextmanager
def while_stopped(config: Config) -> Iterator[None]:
    database = Database(config.database)
    with ExitStack() as held:
        for lock in map(database.lock, set(map(lock_name, config.forums.values()))):
            if not database.take(lock):
                raise OperationError("The bot is running. Stop it, and then run this again.")
            held.callback(lock.release)
        yield
