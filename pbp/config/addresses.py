"""What a thread's address alone says about its forum."""

import re
from collections.abc import Mapping
from typing import Any

from pbp_adapters.api import addresses as services
from pbp_adapters.api.addresses import split
from pbp_adapters.errors import BadSettings
from pbp_adapters.practice import ADDRESS as PRACTICE
from pbp_adapters.web.addresses import parse_address, whole_address
from pbp_adapters.web.profile_loading import is_built_in, load_profile

CLOSED_TO_GUESTS = ("reddit", "discord", "xenforo-api")
_AT_ONE_ADDRESS = ("reddit", "discord", "practice")
_SHAPES = {
    "phpbb": r"/viewtopic\.php",
    "mybb": r"[?&]tid=\d",
    "smf": r"[?&;/]topic[=,]\d",
    "vbulletin": r"/showthread\.php",
    "xenforo": r"[/?]threads/",
    "invision": r"/topic/\d+-",
}


def likely_kind(address: str) -> str:
    """A guess, for when the page cannot be seen. Empty if there is none."""
    by_shape = (kind for kind, shape in _SHAPES.items() if re.search(shape, address))
    service = services.site_of(address)
    return next(by_shape, service[0] if service else "")


def implied_url(kind: str, address: str) -> str:
    """The `url` of a forum of this kind that has this thread. Empty if the address does not tell."""
    try:
        address = whole_address(address)
    except BadSettings:
        return ""
    if (service := services.site_of(address)) and service[0] == kind:
        return service[1]
    engine = kind.removesuffix("-api")
    found = parse_address(address, load_profile(engine)) if is_built_in(engine) else None
    return found.forum if found else ""


def forum_with(address: str, forums: Mapping[str, Mapping[str, Any]]) -> str | None:
    """The name of the config's forum that this thread is on: the innermost, where a host has several."""
    service = ("practice",) if address.startswith(f"{PRACTICE}/") else services.site_of(address)
    if service and service[0] in _AT_ONE_ADDRESS:
        return next((name for name, table in forums.items() if table.get("kind") == service[0]), None)
    places = {name: _place(str(table["url"])) for name, table in forums.items() if table.get("url")}
    around = [name for name, place in places.items() if _place(address).startswith(place)]
    return max(around, key=lambda name: len(places[name]), default=None)


def _place(address: str) -> str:
    _, host, rest = split(address)
    return host.removeprefix("www.") + re.sub(r"(?:/index\.php\??)?/*$", "", rest) + "/"
