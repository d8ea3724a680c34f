"""Making a character, and what each level gives: Dice, Health and pool."""

from dataclasses import replace

from pbp_engine.kit import (
    Args,
    Character,
    Misread,
    Refused,
    Resource,
    Scene,
    Strong,
    Typed,
    Value,
    Values,
    counted,
    listed,
    verb,
    write,
)
from pbp_engine.systems.white_branch.abilities import passives
from pbp_engine.systems.white_branch.attributes import ATTRIBUTES, PRIMARY, XkY, attribute_of, attributes_of

EXAMPLE = "join Aldo class=paladin level=1 physical=3k2 cunning=2k1 enchantment=1k1"
HIGHEST_LEVEL = 100
_FOLLOW_FROM = {
    "honour": "Oaths",
    "conscious": "Health",
    "runes": "rune and teach",
    "dodges": "abilities",
    "untrained": "level",
}


def dice_at(level: int) -> int:
    return 4 + 2 * level


def runes_at(level: int) -> int:
    return (level + 1) // 2


def full_health(character: Character) -> int:
    level = character["level"]
    return 25 + 5 * level if passives(character, "health") else 20 + 4 * level


def full_pool(character: Character) -> int:
    level = character["level"]
    return (13 * level + 9) // 10 if passives(character, "pool") else level


def untrained(character: Character) -> int:
    """The Dice that are still to be placed. A foe has whatever the GM gives it."""
    placed = sum(attribute.dice for attribute in attributes_of(character).values())
    return 0 if character.npc else dice_at(character["level"]) - placed


def limits(character: Character) -> dict[str, int]:
    plans = int(character.text("class") == "commoner")
    return {"health": full_health(character), "pool": full_pool(character), "plans": plans}


def refit(character: Character, before: dict[str, int]) -> None:
    """Move each resource, and its most, as far as its limit has moved. That wakes nobody and fells nobody."""
    for key, limit in limits(character).items():
        if (old := character.resource(key)) and (growth := limit - before[key]):
            least = int(key == "health")
            most = max(least, old.most + growth)
            now = 0 if key == "health" and not old.now else max(least, old.now + growth)
            character[key] = replace(old, now=min(now, most), most=most)


def create(scene: Scene, character: Character, values: Values) -> None:
    missing = [key for key in ("class", *ATTRIBUTES) if values.get(key) is None]
    if missing and not character.npc:
        raise Misread(
            "A character needs ", listed(f"{key}=" for key in missing), ", as in ", Typed(EXAMPLE), "."
        )
    _write_basics(character, {"level": 1, **values})
    for key, limit in limits(character).items():
        given = values.get(key)
        most = given if character.npc and type(given) is int and given > 0 else limit
        character[key] = Resource(most, most, None if key == "health" else "tale")
    _write_resources(scene, character, values)
    if untrained(character):
        raise _wrong_dice(character)


def change(scene: Scene, character: Character, values: Values) -> None:
    before = limits(character)
    _write_basics(character, values)
    refit(character, before)
    _write_resources(scene, character, values)
    if untrained(character) < 0 and {"level", *ATTRIBUTES} & set(values):
        if not scene.is_gm:
            raise _wrong_dice(character)
        scene.say("By the GM’s leave: ", *_wrong_dice(character).pieces)


def _wrong_dice(character: Character) -> Refused:
    level = character["level"]
    placed = dice_at(level) - untrained(character)
    return Refused(f"That is {placed} Dice in all, and level {level} has {dice_at(level)}: 4, and 2 a level.")


def _write_basics(character: Character, values: Values) -> None:
    resources = ("health", "pool", "plans")
    write(character, {key: _checked(character, key, values[key]) for key in values if key not in resources})


def _checked(character: Character, key: str, value: Value | None) -> Value | None:
    if key in _FOLLOW_FROM:
        raise Misread(f"{key}= cannot be set: it follows from {_FOLLOW_FROM[key]}.")
    if key == "level" and (type(value) is not int or not 1 <= value <= HIGHEST_LEVEL):
        raise Misread(f"level= takes a number from 1 to {HIGHEST_LEVEL}.")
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
    for key, limit in limits(character).items():
        value = values.get(key, character[key])
        if type(value) is not int and not isinstance(value, Resource):
            raise Misread(f"{key}= takes a number.")
        if isinstance(value, Resource) and not scene.is_gm and (value.most != limit or value.refill):
            raise Refused(f"By the book, {key} is {limit} at most here. Leave it out, or ask a GM to set it.")
        write(character, {key: value})


@verb("level NAME", gm=True, example="level Aldo")
def level(scene: Scene, args: Args) -> None:
    """Raise a character one level: more Health and pool, two Dice, an ability and perhaps a Rune."""
    for character in args.characters():
        before, reached = limits(character), character["level"] + 1
        if reached > HIGHEST_LEVEL:
            raise Refused(f"Level {HIGHEST_LEVEL} is the highest.")
        character["level"] = reached
        refit(character, before)
        scene.say(character, " gains a level", character.shown("level", "health", "pool"), ".")
        scene.note(character, "gained a level")
        if not character.npc:
            new_rune = character.text("class") == "enchanter" and runes_at(reached) > runes_at(reached - 1)
            choices = (
                ("place two Dice with ", Typed("train ATTRIBUTE ATTRIBUTE")),
                ("design an ability with ", Typed("ability NAME …")),
                ("learn a Rune with ", Typed("rune WORD")) if new_rune else "",
            )
            scene.add(" Now ", listed(choices), ".")


@verb("train ATTRIBUTE…", example="train physical cunning")
def train(scene: Scene, args: Args) -> None:
    """Place a new level’s two Dice: one for each attribute that you name.
    To put both in one attribute, name it twice.
    """
    hero, chosen = scene.me, [args.choice(*ATTRIBUTES)]
    while args:
        chosen.append(args.choice(*ATTRIBUTES))
    if len(chosen) > untrained(hero):
        left = counted(max(0, untrained(hero)), "Die", "Dice")
        raise Refused(hero, f" has {left} to place, not {len(chosen)}. Each new level gives two.")
    for attribute in chosen:
        hero[attribute] = str(attribute_of(hero, attribute) + XkY(1, 0))
    trained = ((f"{key.capitalize()} to ", Strong(hero.text(key))) for key in dict.fromkeys(chosen))
    scene.say(hero, " trains ", listed(trained), ".")
    if left_over := untrained(hero):
        scene.add(f" {counted(left_over, 'Die', 'Dice')} left: type ", Typed("train ATTRIBUTE"), ".")
    scene.note(hero, "trained")
