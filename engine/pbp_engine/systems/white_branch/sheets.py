"""A character's sheet: what may be typed on it, and how it is shown."""

from collections.abc import Iterator, Mapping, Sequence

from pbp_engine.kit import (
    Blank,
    Block,
    Character,
    Misread,
    Piece,
    Refused,
    Resource,
    Scene,
    SheetForm,
    Strong,
    System,
    Typed,
    Value,
    Values,
    counted,
    joined,
    listed,
    quote,
    write,
)
from pbp_engine.systems.common import is_whole, other_values
from pbp_engine.systems.white_branch import abilities, levels, oaths, runes, wounds
from pbp_engine.systems.white_branch.attributes import ATTRIBUTES, PRIMARY, XkY, attributes_of

EXAMPLE = "join Aldo class=paladin level=1 physical=3k2 cunning=2k1 enchantment=1k1"
_DERIVED_FROM = {
    "honour": "Oaths",
    "conscious": "Health",
    "runes": "rune and teach",
    **dict.fromkeys(runes.SECRET_RUNES.values(), "rune and teach"),
    "dodges": "abilities",
    abilities.SECRET_ABILITIES: "ability",
    "untrained": "level",
}
_LAID_OUT = ("class", "level", *ATTRIBUTES, "health", "temp_health", "pool", "pool_name", "plans")


class WhiteBranchSheets(System):
    def make_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        missing = [key for key in ("class", *ATTRIBUTES) if values.get(key) is None]
        if missing and not character.npc:
            keys = listed(f"{key}=" for key in missing)
            raise Misread("A character needs ", keys, ", as in ", Typed(EXAMPLE), ".")
        _write_basics(character, {"level": 1, **values})
        for key, limit in levels.limits(character).items():
            given = values.get(key)
            most = given if character.npc and is_whole(given, 1) else limit
            character[key] = Resource(most, most, None if key == "health" else "tale")
        _write_resources(scene, character, values)
        if levels.untrained(character):
            raise Refused(_wrong_dice(character))
        if scene.table.in_combat and character.text("class") == "paladin":
            oaths.JUST_MADE.set(character, True)

    def change_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        before = levels.limits(character)
        _write_basics(character, values)
        levels.resize_resources(character, before)
        _write_resources(scene, character, values)
        if levels.untrained(character) < 0 and {"level", *ATTRIBUTES} & set(values):
            if not scene.is_gm:
                raise Refused(_wrong_dice(character))
            scene.say("By the GM’s leave: ", _wrong_dice(character))

    def beyond_the_book(self, scene: Scene, character: Character, values: Values) -> Iterator[str]:
        _put_high_keeps_to_gm(scene, character, values)
        if "level" in values and character["level"] > 1:
            yield f"level {character['level']} (1 at first)"
        if values.get("temp_health"):
            yield f"{character.text('temp_health')} temporary Health"

    def derived(self, character: Character) -> Mapping[str, bool | int | str]:
        attributes = attributes_of(character)
        return {
            "conscious": not wounds.fallen(character),
            "honour": oaths.honour_of(character),
            "runes": ", ".join(runes.runes_of(character)),
            "dodges": abilities.dodges_of(character),
            "untrained": max(0, levels.untrained(character)),
            **{f"{key}_dice": attribute.dice for key, attribute in attributes.items()},
            **{f"{key}_keep": attribute.keep for key, attribute in attributes.items()},
        }

    def check_counter(self, verb: str, character: Character, key: str) -> None:
        if key == "level" or (verb == "give" and key in ("pool", "plans")):
            raise Misread(
                f"{verb} does not work on {key}: that follows from a character’s own level and class."
            )
        if key == "health":
            wounds.require_standing(character)

    def tracker(self, character: Character) -> Piece:
        if not character["health"]:
            return wounds.health_of(character)
        return joined((*_resources(character), *_in_effect(character, ready_too=True)))

    def touched(self, character: Character) -> Piece:
        health, pool, plans = map(character.is_low, ("health", "pool", "plans"))
        broken = not all(kept for _, kept in oaths.oaths_of(character))
        cells = (
            _health(character) if health or character["temp_health"] else "",
            abilities.pool_of(character) if pool else "",
            f"Honour {oaths.honour_of(character)}" if broken else "",
            "Cunning Plan used" if plans else "",
        )
        return joined((*cells, *_in_effect(character, ready_too=False))) if character["health"] else cells[0]

    def uses(self, character: Character, key: str) -> bool:
        return key in _LAID_OUT

    def sheet_forms(self) -> Sequence[SheetForm]:
        dice = (
            Blank(key, key.title(), each) for key, each in zip(ATTRIBUTES, ("3k2", "2k1", "1k1"), strict=True)
        )
        blanks = [Blank("class", "Class", choices=list(PRIMARY)), Blank("level", "Level", "1"), *dice]
        return [SheetForm(blanks, others="pool_name=Faith")]

    def suggestions(self, character: Character) -> Mapping[str, Sequence[str]]:
        return {
            "ATTRIBUTE": ATTRIBUTES,
            "ABILITY": [each.name for each in abilities.shown_abilities(character)],
        }

    def sheet(self, character: Character) -> Iterator[Block]:
        rank, attributes = character.text("class").capitalize(), attributes_of(character)
        dice = ((f"{key.capitalize()} ", Strong(str(xky))) for key, xky in attributes.items())
        yield joined((f"{rank}, level {character['level']}" if rank else "", *dice, *_resources(character)))
        for ability in abilities.shown_abilities(character):
            words = abilities.public_words(abilities.description(ability.name), character)
            yield Strong(ability.name), f": {ability}", (" ", quote(words)) if words else ""
        for number, (words, kept) in enumerate(oaths.oaths_of(character), 1):
            yield f"Oath {number}: ", quote(words), "" if kept else (" ", Strong("broken"))
        if known := runes.runes_of(character):
            shown = (word + " (banned)" * runes.is_banned(character, word) for word in known)
            yield "Runes: ", joined(shown, ", ")
        if others := other_values(character, (*_LAID_OUT, *_DERIVED_FROM)):
            yield joined(others)
        if not character.npc and (choices := _still_to_choose(character)):
            yield "Still to choose: ", listed(choices), "."


def _wrong_dice(character: Character) -> str:
    level, due = character["level"], levels.dice_at(character["level"])
    placed = due - levels.untrained(character)
    return f"That is {placed} Dice in all, and level {level} has {due}: 4, and 2 a level."


def _put_high_keeps_to_gm(scene: Scene, hero: Character, values: Values) -> None:
    """The book's table of Keep values is missing, so a Keep above its Dice needs the GM's approval."""
    high = {key: xky for key, xky in attributes_of(hero).items() if key in values and xky.keep > xky.dice}
    if not high:
        return
    for key, xky in high.items():
        hero[key] = str(XkY(xky.dice, xky.dice))
    meanwhile = listed(f"{key.capitalize()} is {hero.text(key)}" for key in high)
    scene.say("A Keep above its Dice needs the GM’s approval. Until then, ", meanwhile, ".")
    scene.act_as(hero)
    scene.propose("keep", f"set {hero.typed} " + " ".join(f"{key}={xky}" for key, xky in high.items()))


def _write_basics(character: Character, values: Values) -> None:
    resources = ("health", "pool", "plans")
    write(character, {key: _checked(character, key, values[key]) for key in values if key not in resources})


def _checked(character: Character, key: str, value: Value | None) -> Value | None:
    if key in _DERIVED_FROM:
        raise Misread(f"{key}= cannot be set: it follows from {_DERIVED_FROM[key]}.")
    if key == "level" and not is_whole(value, 1, levels.HIGHEST_LEVEL):
        raise Misread(f"level= takes a number from 1 to {levels.HIGHEST_LEVEL}.")
    if value is None and character.npc:
        return None
    if key == "class":
        if str(value).casefold() not in PRIMARY:
            raise Misread("class= takes ", listed(PRIMARY, "or"), ".")
        return str(value).casefold()
    if key in ATTRIBUTES:
        attribute = XkY.read(str(value))
        if attribute is None or min(attribute.dice, attribute.keep) < 1:
            raise Misread(f"{key}= takes Dice and Keep, each 1 or more, as in {key}=3k2.")
        return str(attribute)
    return value


def _write_resources(scene: Scene, character: Character, values: Values) -> None:
    for key, limit in levels.limits(character).items():
        value = values.get(key, character[key])
        if type(value) is not int and not isinstance(value, Resource):
            raise Misread(f"{key}= takes a number.")
        if isinstance(value, Resource) and not scene.is_gm and (value.most != limit or value.refill):
            raise Refused(f"By the book, {key} is {limit} at most here. Leave it out, or ask a GM to set it.")
        write(character, {key: value})


def _health(character: Character) -> str:
    return wounds.health_of(character) + (f" +{character['temp_health']}" if character["temp_health"] else "")


def _in_effect(character: Character, *, ready_too: bool) -> Iterator[str]:
    """Cooldowns, dodges and buffs."""
    for ability in abilities.shown_abilities(character):
        if ready := abilities.ready_in(character, ability):
            yield f"{ability.name} ready in round {ready}"
        elif ready_too and ability.cooldown and character.table.in_combat:
            yield f"{ability.name} ready"
    if dodges := abilities.dodges_of(character):
        yield counted(dodges, "dodge")
    for buff in abilities.buffs_of(character):
        if buff.bonus:
            yield f"{buff.attribute.capitalize() or 'All'} {buff.bonus.signed}"


def _resources(character: Character) -> list[Piece]:
    """The pool is shown once an ability draws on it."""
    pooled = any(
        ability.cost or ability.passive == "pool" for ability in abilities.shown_abilities(character)
    )
    return [
        _health(character),
        abilities.pool_of(character) if pooled else "",
        f"Honour {oaths.honour_of(character)}" if character.text("class") == "paladin" else "",
        "Cunning Plan ready" if character["plans"] else "",
    ]


def _still_to_choose(hero: Character) -> list[Piece]:
    choices = [
        (levels.untrained(hero), "Die", "Dice", "train ATTRIBUTE"),
        (hero["level"] - len(abilities.shown_abilities(hero)), "ability", "abilities", "help ability"),
    ]
    if hero.text("class") == "enchanter":
        choices.append((runes.runes_to_learn(hero), "Rune", "Runes", "rune WORD"))
    if hero.text("class") == "paladin":
        choices.append((oaths.MOST_OATHS - len(oaths.oaths_of(hero)), "Oath", "Oaths", "oath TEXT"))
    return [(f"{counted(n, one, many)} (", Typed(how), ")") for n, one, many, how in choices if n > 0]
