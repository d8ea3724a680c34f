"""The spells of a stat block."""

import re
from collections.abc import Sequence

from pbp_engine.kit import Misread
from pbp_engine.systems.dnd5e import compendium
from pbp_engine.systems.dnd5e.compendium import index_of
from pbp_engine.systems.dnd5e.compendium.entries import Casting
from pbp_engine.systems.dnd5e.spells.book import index_among
from pbp_engine.systems.dnd5e.statblocks.effects import ABILITY, DC

LONGEST_NAME = 6  # in words
MOST_SPELLS = 100
_LIST = re.compile(
    r"(?:cantrips?(?: ?\(at will\))?|(?P<at_will>at[ -]will)|(?P<per_day>[1-9])e? ?/ ?day(?: each)?"
    r"|(?P<level>[1-9])(?:st|nd|rd|th)[ -]level ?\((?P<slots>[1-9]) slots?\)) ?:"
)


def read_casting(texts: Sequence[str], unread: list[str]) -> Casting | None:
    """Adds the spells that the SRD lacks to `unread`. None if it names no ability or lists no spells."""
    text = " ".join(texts).lower()
    ability = re.search(
        rf"ability is ({ABILITY})|({ABILITY}) as (?:the|its|his|her|their) spellcasting", text
    )
    lists = [pair for each in texts for pair in _lists(each.lower())]
    if not (ability and lists):
        return None
    if sum(listed.count(",") + 1 for _, listed in lists) > MOST_SPELLS:
        raise Misread(f"A stat block has {MOST_SPELLS} spells at most.")
    spells, at_will, slots = [], [], {}
    per_day: dict[str, int] = {}
    for found, listed in lists:
        names = _spells(listed, unread)
        spells += names
        if found["at_will"]:
            at_will += names
        elif found["per_day"]:
            per_day |= dict.fromkeys(names, int(found["per_day"]))
        elif found["level"]:
            slots[int(found["level"])] = int(found["slots"])
    unread += re.findall(rf"save dc ?(?!{DC})\d[^,.)]*", text)
    return Casting(
        (ability[1] or ability[2])[:3],
        dc=_number(rf"save dc ?({DC})", text),
        attack=_number(r"\+([12]?\d) to hit", text),
        level=_number(r"\b(1?[1-9]|[12]0)(?:st|nd|rd|th)\W+level spellcaster", text),
        slots=tuple(slots.get(level, 0) for level in range(1, max(slots, default=0) + 1)),
        spells=tuple(dict.fromkeys(spells)),
        at_will=tuple(at_will),
        per_day=per_day,
    )


def _lists(text: str) -> list[tuple[re.Match[str], str]]:
    """Each heading, such as `At will:`, with what follows it."""
    headings = list(_LIST.finditer(text))
    ends = [*(each.start() for each in headings[1:]), None]
    return [(found, text[found.end() : end]) for found, end in zip(headings, ends, strict=False)]


def _number(pattern: str, text: str) -> int | None:
    found = re.search(pattern, text)
    return int(found[1]) if found else None


def _spells(text: str, unread: list[str]) -> list[str]:
    spells = []
    for name in filter(None, (each.strip(" .-") for each in re.split(r",(?![^()]{0,200}\))", text))):
        words = index_of(name.partition("(")[0]).split("-")
        # Where lines were joined, a sentence may follow the last name.
        counts = range(LONGEST_NAME, 0, -1) if len(words) > LONGEST_NAME else [len(words)]
        found = (index_among("-".join(words[:count]), compendium.spells()) for count in counts)
        index = next(filter(None, found), None)
        spells += [index] if index else []
        if not index or "(" in name or len(words) > LONGEST_NAME:
            unread.append(name)
    return spells
