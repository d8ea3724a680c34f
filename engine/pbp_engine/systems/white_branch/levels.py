"""What a level gives: Dice, Health and pool."""

from pbp_engine.kit import (
    Args,
    Character,
    Refused,
    Scene,
    Strong,
    Typed,
    counted,
    listed,
    verb,
)
from pbp_engine.systems.common import one_or_more, resized
from pbp_engine.systems.white_branch.abilities import passives
from pbp_engine.systems.white_branch.attributes import ATTRIBUTES, XkY, attribute_of, attributes_of

HIGHEST_LEVEL = 100


def dice_at(level: int) -> int:
    return 4 + 2 * level


def runes_at(level: int) -> int:
    return (level + 1) // 2


def untrained(character: Character) -> int:
    """The Dice that are still to be placed. A foe has whatever the GM gives it."""
    placed = sum(attribute.dice for attribute in attributes_of(character).values())
    return 0 if character.npc else dice_at(character["level"]) - placed


def limits(character: Character) -> dict[str, int]:
    """Full Health, a full pool, and the Cunning Plans of a tale."""
    level = character["level"]
    return {
        "health": 25 + 5 * level if passives(character, "health") else 20 + 4 * level,
        "pool": (13 * level + 9) // 10 if passives(character, "pool") else level,  # 1.3 a level, rounded up
        "plans": int(character.text("class") == "commoner"),
    }


def resize_resources(character: Character, before: dict[str, int]) -> None:
    """Move each resource, and its most, as far as its limit has moved."""
    for key, limit in limits(character).items():
        if (old := character.resource(key)) and (growth := limit - before[key]):
            character[key] = resized(old, growth, keeps_zero=key == "health")


@verb("level NAME", gm=True, example="level Aldo")
def level(scene: Scene, args: Args) -> None:
    """Raise a character one level: more Health and pool, two Dice, an ability and perhaps a Rune."""
    for character in args.characters():
        before, reached = limits(character), character["level"] + 1
        if reached > HIGHEST_LEVEL:
            raise Refused(f"Level {HIGHEST_LEVEL} is the highest.")
        character["level"] = reached
        resize_resources(character, before)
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
    hero, chosen = scene.me, one_or_more(args, lambda: args.choice(*ATTRIBUTES))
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
