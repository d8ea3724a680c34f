"""How a sheet, and a character's cell in the summary, are shown."""

from collections.abc import Iterator

from pbp_engine.kit import Block, Character, Piece, Resource, Strong, Table, Typed, joined, show_value
from pbp_engine.systems.common import named_value, other_values, signed, value_text
from pbp_engine.systems.dnd5e import compendium, dying, sheets, stats, traits, weapons
from pbp_engine.systems.dnd5e.monsters import repertoire
from pbp_engine.systems.dnd5e.names import ABILITIES, ORDINALS, key_of, spoken
from pbp_engine.systems.dnd5e.spells import book

_OVERRIDES = {"proficiency", "attacks", "init", "critical", "hit_die", "sneak_attack", "rage_damage_bonus"}
_KIND = ("monster", "size", "type", "cr")
_WORDS = ("traits", "resist", "immune", "vulnerable")


def _resources(character: Character) -> dict[str, Resource]:
    """Hit points first."""
    found = {key: value for key, value in character.sheet.items() if isinstance(value, Resource)}
    return dict(sorted(found.items(), key=lambda pair: pair[0] != "hp"))


def sheet(character: Character) -> Iterator[Block]:
    known, level = stats.class_of(character), character["level"]
    others = [key for key in _resources(character) if key not in sheets.SLOTS]
    slots = zip(ORDINALS, sheets.SLOTS, strict=True)
    yield joined(
        (
            f"{known.name if known else 'Level'} {level}" if level else "",
            ("AC ", Strong(str(stats.armor_class(character)))),
            *(named_value(character.value_name(key), character, key) for key in others),
            *_states(character),
            f"xp {character['xp']}" if character["xp"] else "",
        )
    )
    yield joined(
        f"{key.title()} {character[key]} ({signed(stats.modifier(character, key))})" for key in ABILITIES
    )
    lists = {
        "Saves": _saves(character),
        "Skills": _skills(character),
        "Attacks": [_attack(character, name) for name in weapons.carried(character)],
        "Slots": [f"{level} {value_text(character, key)}" for level, key in slots if key in character],
        "Spells": _spells(character, "spells"),
        "At will": _spells(character, "at_will"),
        **{key.capitalize(): list(map(spoken, stats.words(character, key))) for key in _WORDS},
    }
    if lists["Spells"] and stats.casting(character):
        lists["Spells"][-1] += (
            f" (DC {stats.spell_dc(character)}, {signed(stats.spell_attack(character))} to hit)"
        )
    yield from ((f"{title}: ", joined(items, ", ")) for title, items in lists.items() if items)
    yield from repertoire.lines(repertoire.of(character))
    shown = {*sheets.rules_keys(), *_resources(character)} - _OVERRIDES
    if kind := _kind(character):
        yield kind
        shown |= {*_KIND, "proficiency", "attacks"} if "monster" in character else set(_KIND)
    if unread := other_values(character, shown):
        yield joined(unread)
    yield from traits.reminders(character)


def _kind(character: Character) -> tuple[Piece, ...]:
    """As the head of a stat block has it."""
    monster, size, type_, rating = (show_value(character.get(key) or "") for key in _KIND)
    return joined(
        (
            spoken(monster).title(),
            f"{size} {type_}".strip(),
            f"challenge {rating}" if "cr" in character else "",
        )
    )


def _spells(character: Character, key: str) -> list[str]:
    indexes = stats.words(character, key)
    known = book.all_for(character) if indexes else {}
    return [known[index].name if index in known else spoken(index) for index in indexes]


def _saves(character: Character) -> list[str]:
    special = (
        key for key in ABILITIES if key in stats.proficient_saves(character) or f"{key}_save" in character
    )
    return [f"{key.title()} {signed(stats.save_bonus(character, key))}" for key in special]


def _skills(character: Character) -> list[str]:
    trained = (*stats.words(character, "skills"), *stats.words(character, "expertise"))
    return [
        f"{skill.name} {signed(stats.skill_bonus(character, index))}"
        for index, skill in compendium.skills().items()
        if index in trained or key_of(index) in character
    ]


def _attack(character: Character, name: str) -> str:
    attack = weapons.find(character, name)
    return f"{attack.name} ({weapons.described(attack)})"


def _states(character: Character) -> list[Piece]:
    return [
        *character.described(key for key in ("temp_hp", "exhaustion") if character[key]),
        joined((Strong("dying"), dying.tally(character)), ", ") if dying.state(character) == "dying" else "",
    ]


def death_saves_due(table: Table) -> Iterator[Block]:
    for character in table.party_present:
        if dying.state(character) == "dying":
            yield character, " is dying, and on their turn types ", Typed("deathsave"), "."


def tracker(character: Character, *, all_of_it: bool = True) -> Piece:
    """With `all_of_it` false, only what is not full."""
    shown = (key for key in _resources(character) if all_of_it or character.is_low(key))
    return joined((*character.described(shown), *_states(character)))
