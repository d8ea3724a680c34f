"""What a character can attack with: the SRD's weapons, its fists, and attacks of its own."""

import re
from dataclasses import dataclass, replace

from pbp_engine.kit import Args, Character, Misread, Refused, Scene, Slot, Strong, Typed, echo, verb
from pbp_engine.systems.dnd5e import amounts, compendium, stats
from pbp_engine.systems.dnd5e.compendium import index_of
from pbp_engine.systems.dnd5e.compendium.entries import Condition, Damage, Save, Weapon
from pbp_engine.systems.dnd5e.names import alike, one_named, spoken

MOST_OWN = 20
LONGEST_NAME = 40
STYLE_BONUS = 2  # of Archery and of Dueling
UNARMED = ("unarmed", "unarmed-strike", "punch", "fist", "kick")
FIST = Weapon("Unarmed", Damage("1", "bludgeoning"), properties=("monk",))
TRAITS = ("magical", "silvered", "adamantine")
_ENCHANTED = re.compile(r"(?P<name>.*?)(?: ?\+(?P<plus>[1-3]))?")


@dataclass(frozen=True)
class Attack:
    """Games store these, so a new field needs a default."""

    name: str
    bonus: int
    damage: tuple[Damage, ...] = ()
    ranged: bool = False
    traits: tuple[str, ...] = ()  # what gets it past a defence: magical, spell, silvered or adamantine
    save: Save | None = None  # that a hit calls for
    conditions: tuple[Condition, ...] = ()  # that a hit causes
    ability: str = "str"
    properties: tuple[str, ...] = ()  # such as finesse


@dataclass(frozen=True)
class Grip:
    """How a weapon is used this time."""

    two_handed: bool = False
    off_hand: bool = False
    thrown: bool = False


ONE_HAND = Grip()
OWN = Slot("weapons", tuple[Attack, ...])


def read_grip(args: Args) -> Grip:
    return Grip(
        two_handed=args.flag("two-handed", "twohanded", "2h", "versatile") or args.phrase("two handed"),
        off_hand=args.flag("off-hand", "offhand") or args.phrase("off hand"),
        thrown=args.flag("thrown", "throw", "ranged"),
    )


def read_traits(args: Args) -> tuple[str, ...]:
    return tuple(trait for trait in TRAITS if args.flag(trait, trait.removesuffix("al")))


def _split(typed: str) -> tuple[str, int]:
    """`longsword+1` is a longsword and 1."""
    found = _ENCHANTED.fullmatch(typed)
    return (found["name"], int(found["plus"] or 0)) if found else (typed, 0)


def listed_name(typed: str) -> str:
    """As `weapons=` keeps it."""
    name, plus = _split(typed)
    hint = (" Add one that the SRD lacks with ", Typed("weapon NAME +5 1d8+3 slashing"), ".")
    return one_named(name, [*compendium.weapons(), *UNARMED], "weapon", hint) + f"+{plus}" * bool(plus)


def _listed(character: Character) -> dict[str, int]:
    return dict(map(_split, stats.words(character, "weapons")))


def _own(character: Character) -> dict[str, Attack]:
    return {index_of(attack.name): attack for attack in OWN.get(character) or ()}


def carried(character: Character) -> list[str]:
    """The first is the one that it uses if it names none."""
    return list(dict.fromkeys([*_listed(character), *_own(character)]))


def _known(character: Character) -> list[str]:
    return [*carried(character), *compendium.weapons(), *UNARMED]


def is_known(character: Character, name: str) -> bool:
    return alike(index_of(name), _known(character)) is not None


def find(character: Character, name: str = "", grip: Grip = ONE_HAND) -> Attack:
    own, usual = _own(character), carried(character)
    name, plus = _split(name or next(iter(usual), UNARMED[0]))
    index = one_named(name, _known(character), "weapon", character.see_sheet)
    if index in own:
        if grip.two_handed:
            raise Misread(f"{own[index].name} has one damage. Add its other grip as a weapon of its own.")
        return replace(own[index], ranged=own[index].ranged or grip.thrown)
    if index in UNARMED:
        return _wielded(character, "unarmed", FIST, 0, grip)
    return _wielded(
        character, index, compendium.weapons()[index], plus or _listed(character).get(index, 0), grip
    )


def _wielded(character: Character, index: str, weapon: Weapon, plus: int, grip: Grip) -> Attack:
    name = " ".join(reversed(weapon.name.lower().split(", "))) + f" +{plus}" * bool(plus)
    if grip.two_handed and not weapon.two_handed and "two-handed" not in weapon.properties:
        raise Misread(f"A {name} is not versatile, so two hands change nothing. Leave that word out.")
    if grip.thrown and not weapon.ranged and "thrown" not in weapon.properties:
        way = Typed("weapon improvised +3 1d4+3 bludgeoning ranged")
        raise Misread(f"A {name} is not made to be thrown. Add it with your own numbers, as in ", way, ".")
    has_both_hands = grip.two_handed or "two-handed" in weapon.properties
    if grip.off_hand and has_both_hands:
        raise Misread(f"That {name} is in both hands. For a bonus attack with it, add bonus instead.")
    damage = (weapon.two_handed if grip.two_handed else None) or weapon.damage
    martial_die = stats.class_number(character, "martial_arts_die") if "monk" in weapon.properties else 0
    if damage and martial_die > int(damage.dice.rpartition("d")[2]):
        damage = replace(damage, dice=f"1d{martial_die}")
    if (
        damage
        and has_both_hands
        and not weapon.ranged
        and stats.has_trait(character, "great-weapon-fighting")
    ):
        damage = replace(damage, dice=f"{damage.dice}ro<3")
    is_nimble = "finesse" in weapon.properties or martial_die
    choices = ("str", "dex") if is_nimble else ("dex",) if weapon.ranged else ("str",)
    ability = max(choices, key=lambda each: stats.modifier(character, each))
    modifier = stats.modifier(character, ability)
    is_proficient = index == "unarmed" or index in _listed(character)
    # An off-hand weapon adds only a modifier that is negative. A monk's bonus strike adds it all.
    keeps_modifier = index == "unarmed" or stats.has_trait(character, "two-weapon-fighting")
    added = min(0, modifier) if grip.off_hand and not keeps_modifier else modifier
    is_alone_in_hand = not (weapon.ranged or has_both_hands or grip.off_hand or index == "unarmed")
    added += STYLE_BONUS * (is_alone_in_hand and stats.has_trait(character, "dueling"))
    aim = STYLE_BONUS * (weapon.ranged and stats.has_trait(character, "archery"))
    return Attack(
        name if is_proficient else f"{name}, not proficient",
        modifier + plus + aim + (stats.proficiency(character) if is_proficient else 0),
        amounts.plus((damage,), added + plus) if damage else (),
        ranged=weapon.ranged or grip.thrown,
        traits=("magical",) if plus or stats.has_trait(character, "magic-weapons") else (),
        conditions=(Condition("restrained"),) if index == "net" else (),
        ability=ability,
        properties=(*weapon.properties, *["ranged"] * weapon.ranged),
    )


def learn(character: Character, attack: Attack) -> None:
    """It takes the place of one of the same name."""
    own = _own(character) | {index_of(attack.name): attack}
    if len(own) > MOST_OWN:
        raise Refused(
            character, f" has {MOST_OWN} weapons of their own. Type ", Typed("weapon NAME clear"), "."
        )
    OWN.set(character, tuple(own.values()))


def described(attack: Attack) -> str:
    """`+5, 1d8+3 slashing`."""
    return ", ".join(filter(None, (f"{attack.bonus:+}", amounts.described(attack.damage))))


@verb(
    "weapon NAME +N DICE TYPE [ranged] [finesse] [magical]",
    "weapon NAME clear",
    kind="chore",
    example="weapon flametongue +7 1d8+4 slashing 2d6 fire magical",
)
def weapon(scene: Scene, args: Args) -> None:
    """Add an attack that the SRD lacks, with its whole bonus and its damage.
    It may also be silvered or adamantine.
    """
    me, words = scene.me, [args.word("a name")]
    while args and not args.has_number() and args.peek() != "clear":
        words.append(args.word("a name"))
    index, own = index_of(" ".join(words)), _own(me)
    if args.take("clear"):
        if not own.pop(alike(index, own) or "", None):
            raise Refused(me, " has no weapon of their own called ", echo(spoken(index)), ".")
        OWN.set(me, tuple(own.values()))
        scene.say(me, f" puts away the {spoken(index)}.")
        return
    if not args.has_number() or not 0 < len(index) <= LONGEST_NAME:
        raise args.misread("That needs a short name, a bonus to hit and the damage.")
    bonus = args.number(least=-10, most=30)
    traits = read_traits(args)
    properties = tuple(word for word in ("ranged", "finesse") if args.flag(word))
    damage = amounts.read_damage(args.rest(label=False))
    if not damage:
        raise args.misread("That needs the damage.")
    ability = "dex" if properties else "str"
    made = Attack(
        spoken(index), bonus, damage, "ranged" in properties, traits, ability=ability, properties=properties
    )
    learn(me, made)
    scene.draft.concealed = me.numbers_hidden
    scene.say(me, " has ", Strong(made.name), me.veil(f": {described(made)}"), ".")
