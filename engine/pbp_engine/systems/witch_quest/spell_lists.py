"""The spells that a game lists, each with its difficulty or its cost."""

import re
from difflib import get_close_matches
from functools import partial

from pbp_engine.kit import Misread, Option, Scene, quote
from pbp_engine.systems.common import letters

_WHAT_ON = re.compile(r" (?:on|upon|at|over|to|for|with) .*", re.IGNORECASE)


def _read_spells(given: object, least: int) -> dict[str, tuple[str, int]]:
    if not isinstance(given, dict) or not all(type(n) is int and least <= n <= 999 for n in given.values()):
        raise ValueError(f'it is a table of names and whole numbers from {least} to 999: {{ "Glow" = 4 }}.')
    return {name.casefold(): (name, number) for name, number in given.items()}


Spells = Option[dict[str, tuple[str, int]]]
WITCH_SPELLS: Spells = Option("witch_spells", {}, read=partial(_read_spells, least=-999))
CAT_SPELLS: Spells = Option("cat_spells", {}, read=partial(_read_spells, least=0))


def listed_names(scene: Scene, spells: Spells) -> dict[str, tuple[str, int]]:
    """Each spell's name and number, by the letters of its name."""
    return {letters(name): (name, number) for name, number in spells.of(scene).values()}


def look_up(scene: Scene, spells: Spells, typed: str, *, from_gm: bool) -> tuple[str, int | None]:
    """A spell's name, and its number if the game lists it. A player's slip for a listed name is refused."""
    known = listed_names(scene, spells)
    wanted = letters(typed or scene.label)
    if wanted and wanted in known:
        return known[wanted]
    if (bare := letters(_WHAT_ON.sub("", typed))) in known:
        return typed, known[bare][1]
    if typed and not from_gm and (near := get_close_matches(wanted, known, n=1, cutoff=0.8)):
        name = quote(known[near[0]][0])
        raise Misread("Did you mean ", name, "? Give any other spell a name that is less like it.")
    return typed, None
