"""The monthly party, at which witches grow and cats buy."""

from dataclasses import dataclass

from pbp_engine.kit import (
    Args,
    Character,
    Misread,
    Refused,
    Scene,
    Slot,
    Strong,
    Typed,
    Verb,
    counted,
    listed,
    nearest,
    show_value,
    verb,
)
from pbp_engine.systems.common import one_of, resized
from pbp_engine.systems.witch_quest import moon, partners, skills
from pbp_engine.systems.witch_quest.partners import require_role
from pbp_engine.systems.witch_quest.skills import HIGHEST_RANK, WITCH_ATTRIBUTES, standing, title

EXPERIENCE_A_GROWTH = 50
MOST_WHISKERS = 3

PARTY = Slot("party", bool)
BOUGHT = Slot("bought", tuple[str, ...])


@dataclass(frozen=True)
class Improvement:
    cost: int
    gives: dict[str, int]
    whiskers: bool = False

    def __str__(self) -> str:
        return ", ".join(f"+{amount} {title(key)}" for key, amount in self.gives.items())


IMPROVEMENTS = {
    "Exceptional Whiskers": Improvement(20, {"strength": 1}, whiskers=True),
    "Pretty Whiskers": Improvement(20, {"beauty": 1}, whiskers=True),
    "Stubborn Whiskers": Improvement(20, {"hp": 3}, whiskers=True),
    "Mysterious Whiskers": Improvement(20, {"mp": 3}, whiskers=True),
    "Sharp Claws": Improvement(50, {"strength": 2}),
    "Splendid Coat": Improvement(80, {"beauty": 2}),
    "Exceptional Tail": Improvement(100, {"beauty": 2}),
    "Pretty Voice": Improvement(100, {"beauty": 3}),
    "Wonderful Eyes": Improvement(100, {"mp": 10}),
    "Sharp Teeth": Improvement(100, {"strength": 2}),
    "Graceful Body": Improvement(100, {"strength": 2, "beauty": 2}),
    "Tough Body": Improvement(100, {"hp": 10}),
}


def next_growth(witch: Character) -> int:
    """The experience at which she grows again."""
    return (witch["grown"] + 1) * EXPERIENCE_A_GROWTH


def growths_due(witch: Character) -> int:
    return max(0, witch["xp"] // EXPERIENCE_A_GROWTH - witch["grown"])


@verb("party", kind="table", gm=True)
def party(scene: Scene, args: Args) -> None:
    """Hold the month’s party: witches may grow and cats may buy, until the next tale."""
    PARTY.set(scene, True)
    scene.say("The witches hold their party, and the cats their meeting.")
    for character in scene.table.party:
        if partners.is_witch(character) and (due := growths_due(character)):
            ways = one_of("grow attribute NAME", "grow skill NAME", "grow power", "grow hp")
            scene.say(character, f" may grow {counted(due, 'time')}: ", ways, ".")
        elif character["bank"] >= min(improvement.cost for improvement in IMPROVEMENTS.values()):
            scene.say(character, f" has {character['bank']} in the Cat Bank: see ", Typed("help buy"), ".")


def _require_party(scene: Scene, rule: str) -> None:
    if not PARTY.get(scene):
        raise Refused(rule, ", which a GM opens with ", Typed("party"), ".")


@verb("grow attribute NAME", "grow skill NAME", "grow power|hp", example="grow skill cooking")
def grow(scene: Scene, args: Args) -> None:
    """At a party, a witch grows once for every 50 experience that she has reached.
    An attribute rises by 1; a skill, old or new, by a die; both stop at 12. Hit Points rise by a die, and so
    does Magical Power, on the day of a drawn card.
    """
    witch = require_role(scene, "witch", ("A cat grows with ", Typed("buy NAME"), "."))
    way = args.choice("attribute", "skill", "power", "hp")
    key = args.choice(*WITCH_ATTRIBUTES) if way == "attribute" else ""
    if way == "skill":
        key = skills.skill_named(witch, args.name("a skill").casefold(), or_new=True)
    _require_party(scene, "A witch grows only at the month’s party")
    if not growths_due(witch):
        raise Refused(witch, f" next grows at {next_growth(witch)} experience", standing(witch, "xp"), ".")
    if key and witch[key] >= HIGHEST_RANK:
        raise Refused(f"Nothing rises above {HIGHEST_RANK}, and {title(key)} is there already.")
    witch.gain("grown")
    with scene.one_line():
        _grow(scene, witch, way, key)
        if due := growths_due(witch):
            scene.say(witch.veil(f"may grow {counted(due, 'more time')}"))


def _grow(scene: Scene, witch: Character, way: str, key: str) -> None:
    if way == "power":
        _grow_power(scene, witch)
    elif way == "hp":
        _improve(witch, "hp", scene.roll("1d6", "grows hardier").total)
        scene.add(" more HP", standing(witch, "hp"))
    else:
        rise = 1 if way == "attribute" else scene.roll("1d6", f"studies {title(key)}").total
        witch[key] = min(HIGHEST_RANK, witch[key] + rise)
        scene.say(witch, f" raises {title(key)}", witch.veil(" to ", Strong(str(witch[key]))), ".")


def _grow_power(scene: Scene, witch: Character) -> None:
    card = moon.draw_card(scene, "tarot")
    witch[f"power.{card}"] += scene.roll("1d6", "Magical Power").total
    when = "the Trickster’s day" if card == moon.TRICKSTER else f"day {card}"
    now = Strong(show_value(moon.power_on(witch, card)))
    scene.add(f" more on {when}", witch.veil(", now ", now), ".")
    highest = max(moon.power_on(witch, each) for each in moon.CARDS)
    tied = [each for each in moon.CARDS if moon.power_on(witch, each) == highest]
    if card not in tied:
        return
    if len(tied) > 1:
        about = ("a tie", witch.veil(" between cards ", listed(map(str, tied))))
        card = tied[scene.roll(f"1d{len(tied)}", about).total - 1]
    witch["portent"] = card
    scene.say(witch.veil("her Portent is now ", Strong(moon.card_name(card)), "."))


def _improve(character: Character, key: str, amount: int) -> None:
    if points := character.resource(key):
        character[key] = resized(points, amount)
    else:
        character[key] += amount


def _improvement_named(typed: str) -> str:
    names = {name.casefold(): name for name in IMPROVEMENTS}
    typed = typed.casefold().replace("-", " ").replace("_", " ")
    if typed in names:
        return names[typed]
    near = nearest(typed, names)
    hint = ("Did you mean ", Typed(f'buy "{names[near]}"'), "?") if near else ("See ", Typed("help buy"), ".")
    raise Misread("The Cat Bank offers no such thing. ", hint)


def _buy(scene: Scene, args: Args) -> None:
    cat = require_role(scene, "cat", ("A witch grows with ", Typed("grow"), "."))
    name = _improvement_named(args.name("an improvement"))
    improvement, owned = IMPROVEMENTS[name], BOUGHT.get(cat) or ()
    _require_party(scene, "A cat buys only at the month’s meeting")
    if not improvement.whiskers:
        if name in owned:
            raise Refused(cat, f" has {name} already. Only Whiskers can be bought more than once.")
    elif sum(IMPROVEMENTS[each].whiskers for each in owned) >= MOST_WHISKERS:
        raise Refused(cat, f" has {MOST_WHISKERS} Whiskers improvements, which is the most.")
    if cat["bank"] < improvement.cost:
        raise Refused(cat, f" cannot pay {improvement.cost} for {name}", standing(cat, "bank"), ".")
    cat.spend("bank", improvement.cost)
    BOUGHT.set(cat, (*owned, name))
    for key, amount in improvement.gives.items():
        _improve(cat, key, amount)
    scene.say(cat, " buys ", Strong(name), f" for {improvement.cost}: {improvement}")
    scene.add(standing(cat, *improvement.gives, "bank"), ".")


buy = Verb(
    ("buy IMPROVEMENT",),
    "At a party, spend from your cat’s bank on an improvement.\n"
    "It may have three Whiskers in all, and one of each of the others. "
    + "; ".join(f"{name} {each.cost} ({each})" for name, each in IMPROVEMENTS.items())
    + ".",
    _buy,
    example='buy "Sharp Claws"',
)
