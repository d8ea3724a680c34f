"""What `pbp init` and `pbp start` both work out for a new game's config."""

import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tzlocal import get_localzone_name

from pbp.config.addresses import CLOSED_TO_GUESTS
from pbp.errors import UsageError
from pbp.games.forums import open_as_guest
from pbp.setup.writing import Tables
from pbp_adapters.api.addresses import split
from pbp_adapters.posts import Page

SYSTEM, DEADLINE = "freeform", "48h"  # as suggested


def thread_url(table: Mapping[str, Any], folder: Path, address: str) -> str:
    """Without its page, anchor or session id."""
    try:
        return open_as_guest(table, folder).thread(address).url
    except UsageError as mistake:
        raise UsageError(f"In the forum's settings, {mistake}") from None


def guests_page(table: Mapping[str, Any], folder: Path, address: str) -> Page | None:
    """The thread's first page. None on a kind of forum that has no guests."""
    if table["kind"] in CLOSED_TO_GUESTS:
        return None
    guest = open_as_guest(table, folder)
    return guest.page(guest.thread(address))


def starter_of(page: Page | None) -> str:
    return without_controls(page.posts[0].author) if page and page.posts[0].author_id else ""


def game_tables(
    name: str, *, forum: str, thread: str, system: str, gms: Sequence[str], options: Mapping[str, str]
) -> Tables:
    game = {"forum": forum, "thread": thread, "system": system, "gms": list(gms)}
    return {("games", name): game, ("games", name, "options"): options}


def forum_name(table: Mapping[str, Any]) -> str:
    labels = split(table.get("url", ""))[1].partition(":")[0].split(".")[:-1]
    telling = (label for label in labels if label not in ("www", "forum", "forums") and not label.isdecimal())
    return str(next(telling, table["kind"] or "home"))


def local_zone() -> str:
    try:
        return (get_localzone_name() or "UTC").removeprefix("Etc/")
    except (LookupError, ValueError):  # the machine's settings disagree, or name no known zone
        return "UTC"


def without_controls(text: str) -> str:
    return "".join(char for char in text if unicodedata.category(char) not in ("Cc", "Cs"))
