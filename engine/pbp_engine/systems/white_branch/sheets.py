"""How a character is shown: the sheet, and its cell in the summary."""

from collections.abc import Iterator

from pbp_engine.kit import Block, Character, Piece, Strong, Typed, counted, joined, listed, quote, show_value
from pbp_engine.systems.common import written
from pbp_engine.systems.white_branch.abilities import (
    abilities_of,
    boons_of,
    description,
    dodges_of,
    public_words,
    ready_in,
)
from pbp_engine.systems.white_branch.attributes import ATTRIBUTES, attributes_of
from pbp_engine.systems.white_branch.classes import (
    MOST_OATHS,
    honour_of,
    is_banned,
    oaths_of,
    runes_of,
    runes_to_learn,
)
from pbp_engine.systems.white_branch.levels import untrained
from pbp_engine.systems.white_branch.wounds import health_of

_LAID_OUT = ("class", "level", *ATTRIBUTES, "health", "temp_health", "pool", "pool_name", "plans")


def sheet(character: Character) -> Iterator[Block]:
    rank = character.text("class").capitalize()
    attributes = ((f"{key.capitalize()} ", Strong(str(xky))) for key, xky in attributes_of(character).items())
    yield joined((f"{rank}, level {character['level']}" if rank else "", *attributes, *_resources(character)))
    for ability in abilities_of(character):
        words = public_words(description(ability.name), character)
        yield Strong(ability.name), f": {ability}", (" ", quote(words)) if words else ""
    for number, (words, kept) in enumerate(oaths_of(character), 1):
        yield f"Oath {number}: ", quote(words), "" if kept else (" ", Strong("broken"))
    if runes := runes_of(character):
        yield "Runes: ", joined((word + " (banned)" * is_banned(character, word) for word in runes), ", ")
    if notes := [
        f"{key} {show_value(value)}" for key, value in character.sheet.items() if key not in _LAID_OUT
    ]:
        yield joined(notes)
    if not character.npc and (choices := _still_to_choose(character)):
        yield "Still to choose: ", listed(choices), "."


def _resources(character: Character) -> list[Piece]:
    """The pool is shown once an ability draws on it."""
    pooled = any(ability.cost or ability.passive == "pool" for ability in abilities_of(character))
    pool_name = show_value(character.get("pool_name") or "Pool")
    return [
        health_of(character) + (f" +{character['temp_health']}" if character["temp_health"] else ""),
        f"{pool_name} {written(character, 'pool')}" if pooled else "",
        f"Honour {honour_of(character)}" if character.text("class") == "paladin" else "",
        "Cunning Plan ready" if character["plans"] else "",
    ]


def _still_to_choose(hero: Character) -> list[Piece]:
    rank = hero.text("class")
    choices = (
        (untrained(hero), "Die", "Dice", "train ATTRIBUTE"),
        (hero["level"] - len(abilities_of(hero)), "ability", "abilities", "help ability"),
        (runes_to_learn(hero) if rank == "enchanter" else 0, "Rune", "Runes", "rune WORD"),
        (MOST_OATHS - len(oaths_of(hero)) if rank == "paladin" else 0, "Oath", "Oaths", "oath TEXT"),
    )
    return [(f"{counted(n, one, many)} (", Typed(how), ")") for n, one, many, how in choices if n > 0]


def tracker(character: Character) -> Piece:
    if not character["health"]:
        return health_of(character)
    return joined((*_resources(character), *_cooldowns(character), *_boons(character)))


def _cooldowns(character: Character) -> Iterator[str]:
    for ability in abilities_of(character) if character.table.in_combat else ():
        if ability.cooldown:
            ready = ready_in(character, ability)
            yield f"{ability.name} ready" + (f" in round {ready}" if ready else "")


def _boons(character: Character) -> Iterator[str]:
    if dodges := dodges_of(character):
        yield counted(dodges, "dodge")
    for boon in boons_of(character):
        if boon.bonus:
            yield f"{boon.attribute.capitalize() or 'All'} {boon.bonus.signed}"
