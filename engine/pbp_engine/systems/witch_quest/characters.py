"""Rolling up a witch or a cat, and picking a new witch's skills."""

from pbp_engine.kit import (
    Args,
    Character,
    Misread,
    Piece,
    Refused,
    Resource,
    Scene,
    Typed,
    Verb,
    counted,
    listed,
    run,
    verb,
)
from pbp_engine.systems.witch_quest import moon, skills
from pbp_engine.systems.witch_quest.partners import require_role
from pbp_engine.systems.witch_quest.review import CALENDAR, remember_rolled
from pbp_engine.systems.witch_quest.skills import SKILLS, WITCH_ATTRIBUTES, title

POINTS = "2d6+12"
STRENGTH_AND_BEAUTY = {"male": (2, 1), "female": (1, 2)}
_COLORS = "silver,pearl gray,wine red,green,white,a common coat,black,orange,sky blue,ebony,amber"
COLORS = dict(enumerate(_COLORS.split(","), start=2))


@verb(
    "create witch NAME",
    "create cat NAME [partner=NAME] [gender=male|female] [color=COLOR] [semi=yes]",
    kind="table",
    example="create cat Soot partner=Wren",
)
def create(scene: Scene, args: Args) -> None:
    """Roll up a witch or a cat by the book, tarot and calendar included.
    A cat’s gender and color are rolled unless you choose them. A witch then picks her skills.
    semi=yes makes a semi-partner: a kitten under a year old, which has no magic and cannot help.
    """
    role = args.choice("witch", "cat")
    if not args:
        raise args.misread("That needs a name.")
    run(scene, f"join {args.rest(label=False)} role={role} rolled=yes")


def roll_up_witch(scene: Scene, witch: Character) -> None:
    ratings = scene.roll("3d6", "Normal, Witch and Broom", total=False).kept
    for attribute, rating in zip(WITCH_ATTRIBUTES, ratings, strict=True):
        witch[attribute] = rating
    _roll_points(scene, witch, "hp", "Hit Points")
    portent, shadow = _read_tarot(scene, witch)
    best = scene.roll("1d6+6", "best day").total
    witch[f"power.{portent}"], witch[f"power.{shadow}"] = best, -best
    others = [day for day in moon.DAYS if day not in (portent, shadow)]
    powers = scene.roll(f"{len(others)}d6", "other days", total=False).kept
    for day, power in zip(others, powers, strict=True):
        witch[f"power.{day}"] = power
    remember_rolled(witch, *WITCH_ATTRIBUTES, "hp", "portent", "shadow", *CALENDAR)


def roll_up_cat(scene: Scene, cat: Character) -> None:
    if "gender" not in cat:
        cat["gender"] = "male" if scene.roll("1d6", "gender").total <= 3 else "female"
        scene.add(f": {cat.text('gender')}")
    cat["strength"], cat["beauty"] = STRENGTH_AND_BEAUTY[cat.text("gender")]
    _roll_points(scene, cat, "hp", "Hit Points")
    _roll_points(scene, cat, "mp", "Magic Points")
    _read_tarot(scene, cat)
    remember_rolled(cat, "hp", "mp")
    if "color" not in cat:
        cat["color"] = COLORS[scene.roll("2d6", "color").total]
        scene.add(f": {cat.text('color')}.")


def _roll_points(scene: Scene, character: Character, key: str, about: str) -> None:
    points = scene.roll(POINTS, about).total
    character[key] = Resource(points, points)


def _read_tarot(scene: Scene, character: Character) -> tuple[int, int]:
    portent = character["portent"] = moon.draw_card(scene, "Portent")
    while (shadow := moon.draw_card(scene, "Shadow")) == portent:
        scene.add(", drawn already")
    character["shadow"] = shadow
    return portent, shadow


def still_to_pick(witch: Character) -> Piece:
    left = [counted(n, f"{title(attribute)} skill") for attribute, n in skills.picks_left(witch).items()]
    own = skills.own_skills(witch)
    less = (f", less {len(own)} for ", listed(map(title, own))) if own else ""
    return ("To pick: ", listed(left), less, ". Type ", Typed("skills SKILL…"), ".") if left else ()


def _pick_skills(scene: Scene, args: Args) -> None:
    witch = require_role(scene, "witch", "Cats have no skills.")
    chosen = list(dict.fromkeys(skills.skills_named(witch, args.words())))
    if not chosen:
        raise args.misread("That needs some skills. ", Typed("help skills"), " lists them.")
    if witch["grown"]:
        raise Refused("Only a new witch picks skills. At a party, type ", Typed("grow skill NAME"), ".")
    for skill in chosen:
        attribute = skills.attribute_of(skill)
        if skill in witch or not attribute:
            raise Misread(witch, f" has {title(skill)} already.")
        if skills.room_for_skills(witch)[attribute] < 1:
            rule = f"A witch has as many {title(attribute)} skills as her {title(attribute)}"
            raise Refused(rule, witch.veil(f" of {witch[attribute]}"), f": {title(skill)} is one too many.")
        if not skills.picks_left(witch):
            own = listed(map(title, skills.own_skills(witch)))
            raise Refused("With ", own, f", she has all her skills: {title(skill)} is one too many.")
        witch[skill] = 0
    ratings = scene.roll(f"{len(chosen)}d6", "skills", total=False).kept
    for skill, rating in zip(chosen, ratings, strict=True):
        witch[skill] = rating
    remember_rolled(witch, *chosen)
    scene.add(witch.veil(": ", listed(f"{title(skill)} {witch[skill]}" for skill in chosen), "."))
    scene.say(witch.veil(still_to_pick(witch)))
    scene.result(None)


pick_skills = Verb(
    ("skills SKILL…",),
    "Pick a new witch’s skills, and roll a die for each.\n"
    "She has as many of each kind as her rating in its attribute. "
    + " ".join(f"{title(attribute)}: {', '.join(names)}." for attribute, names in SKILLS.items()),
    _pick_skills,
    example="skills sewing wind-reading flying-high",
)
