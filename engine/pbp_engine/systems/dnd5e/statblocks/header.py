"""The top of a stat block: its name, its numbers and its defences."""

import re
from fractions import Fraction
from math import ceil

from pbp_engine.kit import Misread
from pbp_engine.systems.dnd5e import compendium
from pbp_engine.systems.dnd5e.compendium import index_of
from pbp_engine.systems.dnd5e.compendium.entries import SIZES, Monster
from pbp_engine.systems.dnd5e.names import ABILITIES, ABILITY_SPELLINGS
from pbp_engine.systems.dnd5e.statblocks.defences import read_defences
from pbp_engine.systems.dnd5e.statblocks.effects import ABILITY
from pbp_engine.systems.dnd5e.statblocks.layout import start_of_entries, tidy_name
from pbp_engine.systems.dnd5e.stats import modifier_of

TYPES = (
    *("aberration", "beast", "celestial", "construct", "dragon", "elemental", "fey", "fiend", "giant"),
    *("humanoid", "monstrosity", "ooze", "plant", "swarm", "undead"),
)
_SIZE = "|".join(SIZES)
_KIND = re.compile(rf"(?i)(?P<size>{_SIZE})(?:(?: or |/)(?:{_SIZE}))?,?\s(?P<type>{'|'.join(TYPES)})\b")
_AC = re.compile(r"(?i)(?:armou?r\sclass|\bac)[\s:=]*(\d\d?)(?! ?\d)")
_HP = re.compile(
    r"(?i)(?:hit\spoints|\bhp)[\s:=]*(?:\d+/)?([1-9],\d{3}|[1-9]\d{0,3})(?![d/]|[ ,]?\d)"
    r"\s?(?:\(\s?(\d\d?d[1-9]\d?(?:\s?[+-]\s?\d{1,3})?)\s?\))?"
)
# What makes either depend on something: `12 (15 with mage armor)`, or `40 + 10 for each level`.
_PROVISO = re.compile(
    r"(?i) ?(?:\([^()\d]*\))?[,;]? ?(?:\([^()]*\d|\+|\d\d? (?=[a-z(])|(?:plus|in|or|with|while|per|times)\b)"
)
_INITIATIVE = re.compile(r"(?i)initiative[\s:]*([+-]\d\d?)")
_CHALLENGE = re.compile(
    r"(?i)(?:challenge(?:\srating)?|\bcr)[\s:]*(?:(1/[248]|0?\.\d{1,3}|\d\d?)|none|-)(?:\s?\([^()]*\))?"
)
_PROFICIENCY = re.compile(r"(?i)(?:proficiency\sbonus(?:\s\(pb\))?|\bpb)[\s:]*\+(\d)\)?")
_XP = re.compile(r"(?i)(\d[\d,]{0,7})\sxp|\(xp\s(\d[\d,]{0,7})")
# The cells of a table may have been run together.
_ABILITY_NAME = rf"{ABILITY}(?={ABILITY}|mod|[^a-z])\.?"
_TABLE = re.compile(
    rf"(?i)\b(?=str)(?:(?:{_ABILITY_NAME}|mod(?:ifier)?|save\b|saving\sthrows?(?=\s[+-])|score|ability|\d)"
    r"[\s(),:;=/+-]*){12,}"
)
_LABELS = re.compile(
    r"(?i)\b(saving\sthrows|saves|skills|(?:damage\s|condition\s)?(?:resistance|immunit|vulnerabilit)(?:ies|y|s)?"
    r"|senses|languages?|gear|challenge|cr|proficiency\sbonus|speed|armou?r\sclass|hit\spoints|str)\b:?"
)
_DEFENCES = {"resist": "resistances", "immun": "immunities", "vulnerab": "vulnerabilities"}


def split_header(text: str) -> tuple[str, str]:
    """The header, and the traits and actions below it."""
    table = _TABLE.search(text)
    cut = table.end() if table else 0
    rest = text[cut:]
    for last in (_CHALLENGE, _PROFICIENCY):  # what follows these begins a line, even if lines were joined
        rest = last.sub(r"\g<0>\n", rest, count=1)
    rest = re.sub(r"\n +", "\n", rest)
    start = start_of_entries(rest)
    return text[:cut] + rest[:start], rest[start:]


def read_header(text: str, unread: list[str]) -> Monster:
    """Adds to `unread` what it does not understand. The name is empty if it finds none."""
    ac, hp, table = _AC.search(text), _HP.search(text), _TABLE.search(text)
    scores, saves = _abilities(table[0]) if table else ({}, {})
    if not (ac and hp and scores):
        needed = {"Armor Class": ac, "Hit Points": hp, "table of six ability scores": scores}
        missing = [name for name, found in needed.items() if not found]
        raise Misread(f"I cannot read that as a stat block. I find no {' and no '.join(missing)}.")
    for found in (ac, hp):
        if _PROVISO.match(text, found.end()):
            unread.append(text[found.start() :].partition("\n")[0])
    kind, fields = _KIND.search(text[: ac.start()]), _fields(text)
    above = text[: kind.start() if kind else min(ac.start(), hp.start())].strip().splitlines()
    rating = _CHALLENGE.search(text)
    challenge = Fraction(rating[1]) if rating and rating[1] else None
    proficiency, initiative, xp = (each.search(text) for each in (_PROFICIENCY, _INITIATIVE, _XP))
    saves |= _bonuses(fields.get("saving throws") or fields.get("saves", ""), ABILITY_SPELLINGS, unread)
    defences = {name: _defences(fields, stem, unread) for stem, name in _DEFENCES.items()}
    return Monster(
        tidy_name(_CHALLENGE.sub("", above[-1]).strip(" ,:-")) if above else "",
        ac=int(ac[1]),
        hp=int(hp[1].replace(",", "")),
        scores=scores,
        hp_dice="".join(hp[2].lower().split()) if hp[2] else None,
        size=kind["size"].lower() if kind else None,
        type=kind["type"].lower() if kind else None,
        challenge=None if challenge is None else str(challenge),
        xp=int((xp[1] or xp[2]).replace(",", "")) if xp else None,
        proficiency=int(proficiency[1]) if proficiency else max(2, 1 + ceil((challenge or 0) / 4)),
        initiative=int(initiative[1]) if initiative else None,
        saves={ability: bonus for ability, bonus in saves.items() if bonus != modifier_of(scores[ability])},
        skills=_bonuses(fields.get("skills", ""), {skill: skill for skill in compendium.skills()}, unread),
        resistances=defences["resistances"],
        immunities=defences["immunities"],
        vulnerabilities=defences["vulnerabilities"],
    )


def _abilities(table: str) -> tuple[dict[str, int], dict[str, int]]:
    """The scores, and any saves. By rows or by columns, the scores come in the order of the names."""
    names = [name[:3] for name in re.findall(_ABILITY_NAME, f"{table} ".lower())]
    cells = re.findall(r"\(\s?[+-]?\s?\d\d?\s?\)|[+-]\s?\d\d?|\d\d?", table)
    numbers = [(cell.isdigit() and cell != "0", int(re.sub(r"[\s()]", "", cell))) for cell in cells]
    scores = [number for is_score, number in numbers if is_score]
    bonuses = [number for is_score, number in numbers if not is_score]
    if sorted(names) != sorted(ABILITIES) or len(scores) != len(names) or max(scores) > 30:
        return {}, {}
    modifiers = list(map(modifier_of, scores))
    # Each save follows its modifier, or a row of saves follows the row of modifiers.
    saves = bonuses[1::2] if bonuses[::2] == modifiers else bonuses[6:] if bonuses[:6] == modifiers else []
    if len(bonuses) > len(names) and len(saves) != len(names):
        raise Misread("In the table of abilities, I cannot tell the modifiers from the saves. Check them.")
    return dict(zip(names, scores, strict=True)), dict(zip(names, saves, strict=False))


def _fields(text: str) -> dict[str, str]:
    _, *parts = _LABELS.split(" ".join(re.sub(r"(?i)\b(str)(?=\s?[+-]\s?\d)", "strength", text).split()))
    return {label.lower(): value.strip() for label, value in zip(parts[::2], parts[1::2], strict=True)}


def _bonuses(text: str, known: dict[str, str], unread: list[str]) -> dict[str, int]:
    """Of `Dex +5, Con +3`."""
    bonuses = {}
    unread += re.findall(r"\(.{0,200}?\)", text)
    text = re.sub(r"\(.{0,200}?\)", "", text)
    for item in filter(None, (each.strip(" .-") for each in re.split(r"[,;]|(?<=\d) (?=[A-Za-z])", text))):
        found = re.fullmatch(r"(.+?):? ?([+-] ?1?\d)", item)
        if found and (name := known.get(index_of(found[1]))):
            bonuses[name] = int(found[2].replace(" ", ""))
        else:
            unread.append(item)
    return bonuses


def _defences(fields: dict[str, str], stem: str, unread: list[str]) -> tuple[str, ...]:
    known, unknown = read_defences("; ".join(value for label, value in fields.items() if stem in label))
    unread += unknown
    return known
