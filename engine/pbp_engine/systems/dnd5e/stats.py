"""The numbers that follow from a character's scores, class and level. A value on the sheet overrides each."""

from pbp_engine.kit import Character
from pbp_engine.systems.dnd5e import compendium
from pbp_engine.systems.dnd5e.compendium.entries import CharacterClass, Level
from pbp_engine.systems.dnd5e.names import ABILITIES, key_of

AVERAGE_SCORE = 10
USUAL_HIT_DIE = 8  # of one that has no class
UNARMORED_DEFENSE = {"barbarian": "con", "monk": "wis"}


def words(character: Character, key: str) -> tuple[str, ...]:
    """A list on the sheet, such as its skills."""
    value = character.get(key)
    return tuple(map(str, value)) if isinstance(value, tuple) else ()


def has_trait(character: Character, trait: str) -> bool:
    return trait in words(character, "traits")


def _unless_set(character: Character, key: str, usual: int) -> int:
    return usual if character.get(key) is None else character[key]


def class_of(character: Character) -> CharacterClass | None:
    return compendium.classes()[character.text("class")] if "class" in character else None


def level(character: Character) -> int:
    return character["level"] or 1


def class_level(character: Character) -> Level:
    """Its row in its class's table."""
    known = class_of(character)
    return known.levels[level(character) - 1] if known else Level(proficiency_at(level(character)))


def class_number(character: Character, key: str) -> int:
    """A column of that table, such as `sneak_attack`. It is 0 for another class."""
    return _unless_set(character, key, class_level(character).numbers.get(key, 0))


def modifier(character: Character, ability: str) -> int:
    return modifier_of(_unless_set(character, ability, AVERAGE_SCORE) + character.bonus(ability))


def modifier_of(score: int) -> int:
    return (score - AVERAGE_SCORE) // 2


def proficiency_at(level: int) -> int:
    return 2 + (level - 1) // 4


def proficiency(character: Character) -> int:
    return _unless_set(character, "proficiency", class_level(character).proficiency)


def attacks(character: Character) -> int:
    """How many one action gives."""
    return _unless_set(character, "attacks", class_level(character).attacks) + character.bonus("attacks")


def hit_die(character: Character) -> int:
    known = class_of(character)
    return _unless_set(character, "hit_die", known.hit_die if known else USUAL_HIT_DIE)


def hit_points_a_level(character: Character) -> int:
    """The fixed number that may be taken in place of a roll."""
    return max(1, hit_die(character) // 2 + 1 + modifier(character, "con"))


def usual_armor_class(character: Character) -> int:
    """Without its effects."""
    also = UNARMORED_DEFENSE.get(character.text("class"))
    unarmored = 10 + modifier(character, "dex") + (modifier(character, also) if also else 0)
    return _unless_set(character, "ac", unarmored)


def armor_class(character: Character) -> int:
    return usual_armor_class(character) + character.bonus("ac")


def proficient_saves(character: Character) -> tuple[str, ...]:
    known = class_of(character)
    return known.saves if known and "saves" not in character else words(character, "saves")


def save_bonus(character: Character, ability: str) -> int:
    trained = proficiency(character) if ability in proficient_saves(character) else 0
    has_aura = has_trait(character, "aura-of-protection") and character["hp"] > 0
    aura = max(1, modifier(character, "cha")) if has_aura else 0
    return _unless_set(character, f"{ability}_save", modifier(character, ability) + trained + aura)


def check_bonus(character: Character, ability: str) -> int:
    """Of a check in which it is not proficient."""
    dabbling = proficiency(character) // 2 if has_trait(character, "jack-of-all-trades") else 0
    return modifier(character, ability) + dabbling


def skill_bonus(character: Character, skill: str) -> int:
    times = 2 if skill in words(character, "expertise") else int(skill in words(character, "skills"))
    ability = compendium.skills()[skill].ability
    usual = (
        modifier(character, ability) + times * proficiency(character)
        if times
        else check_bonus(character, ability)
    )
    return _unless_set(character, key_of(skill), usual)


def casting(character: Character) -> str | None:
    """Its spellcasting ability."""
    known = class_of(character)
    return character.text("casting") or (known.casting if known else None)


def _spell_bonus(character: Character) -> int:
    ability = casting(character)
    return proficiency(character) + (modifier(character, ability) if ability else 0)


def spell_attack(character: Character) -> int:
    return _unless_set(character, "spell_attack", _spell_bonus(character))


def spell_dc(character: Character) -> int:
    return _unless_set(character, "spell_dc", 8 + _spell_bonus(character))


def derived(character: Character) -> dict[str, int | str]:
    """All of them, as `@name` and a script's facts give them."""
    values: dict[str, int | str] = {
        "ac": usual_armor_class(character),
        "proficiency": proficiency(character),
        "prof": proficiency(character),
        "attacks": attacks(character),
        "init": _unless_set(character, "init", check_bonus(character, "dex")),
        **{f"{ability}_mod": modifier(character, ability) for ability in ABILITIES},
        **{f"{ability}_save": save_bonus(character, ability) for ability in ABILITIES},
        **{key_of(skill): skill_bonus(character, skill) for skill in compendium.skills()},
    }
    if ability := casting(character):
        values |= {
            "casting": ability,
            "spell_dc": spell_dc(character),
            "spell_attack": spell_attack(character),
        }
    return values
