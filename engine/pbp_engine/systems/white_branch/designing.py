"""Designing an ability, for the GM's approval."""

import re
from dataclasses import replace

from pbp_engine.kit import (
    Args,
    Aside,
    Character,
    Misread,
    Piece,
    Refused,
    Scene,
    Strong,
    Typed,
    counted,
    echo,
    shared,
    verb,
)
from pbp_engine.systems.white_branch import abilities
from pbp_engine.systems.white_branch.abilities import Ability, abilities_of
from pbp_engine.systems.white_branch.attributes import ATTRIBUTES, PRIMARY, XkY
from pbp_engine.systems.white_branch.levels import limits, resize_resources

BONUS_LIMITS = {"always": XkY(0, 1), "combat": XkY(2, 1), "noncombat": XkY(3, 2)}
DEFENCE_LIMIT = 2
PASSIVES = (*BONUS_LIMITS, "health", "pool", "defence")
ACTIVE_KINDS = ("damage", "heal", "revive", "buff", "debuff")

_NAME = re.compile(r"[^\W\d_](?:[^\W_]|[ '-]){0,39}")


@verb(
    "ability NAME [cooldown=N] [cost=N] [attribute=… bonus=…] [dodge=N] [rounds=N] [does=KIND]",
    "ability NAME passive=KIND [attribute=… bonus=…] [discard=N] [fewer=N]",
    "ability NAME clear",
    example="ability Smite cooldown=1 cost=1 attribute=physical bonus=+2k1 # a blazing blow",
)
def ability(scene: Scene, args: Args) -> None:
    """Design an ability, one a level. It counts once the GM has approved it.
    An active one does= damage, heal, revive, buff or debuff, or just adds its bonus to a roll.
    A passive= is always (+0k1 at most), combat (+2k1), noncombat (+3k2), health, pool, or defence with
    discard=2 or fewer=2. Describe it after #. clear gives one up, if the GM agrees.
    """
    hero, name = scene.me, args.word("the ability’s name")
    if args.take("clear"):
        old = abilities.ability_named(hero, name)
        if _approved(scene, hero, old.name):
            _set_abilities(hero, tuple(each for each in abilities_of(hero) if each != old))
            scene.say(hero, " gives up ", Strong(old.name), ".")
        return
    if args or not _NAME.fullmatch(name):
        raise Misread(
            "An ability’s name has up to 40 letters and no signs, and takes quotes if it has spaces."
        )
    kind = args.option("passive", *PASSIVES, "defense")
    made = _passive(args, name, kind.replace("defense", "defence")) if kind else _active(args, name, hero)
    if abilities.find_ability(hero, name):
        raise Refused(hero, f" has {name} already, and duplicate abilities are not allowed.")
    if not hero.npc:
        _check_may_learn(hero, made)
    if _approved(scene, hero, name):
        _set_abilities(hero, (*abilities_of(hero), replace(made, secret=not scene.is_public)))
        abilities.description(name).set(hero, scene.label or None)
        grown = hero.shown(made.passive) if made.passive in ("health", "pool") else ""
        scene.say(hero, " gains ", Strong(name), hero.veil(f": {made}"), grown, ".", _how_to_use(hero, made))


def _approved(scene: Scene, hero: Character, name: str) -> bool:
    """A foe's abilities are the GM's own, and wait for nobody."""
    if not scene.approved and not hero.npc:
        scene.propose(name)
    return scene.approved or hero.npc


def _set_abilities(hero: Character, known: tuple[Ability, ...]) -> None:
    before = limits(hero)
    abilities.keep_abilities(hero, known)
    resize_resources(hero, before)


def _read_bonus(args: Args) -> XkY:
    text = args.option("bonus")
    bonus = XkY() if text is None else XkY.read(text)
    if bonus is None:
        raise Misread(echo(f"bonus={text}"), " is no bonus. Write Dice and Keep, as in bonus=+2k1.")
    return bonus


def _passive(args: Args, name: str, kind: str) -> Ability:
    if args.option("dodge"):
        raise Misread("A passive ability cannot dodge. Use passive=defence with discard=2 or fewer=2.")
    if kind in BONUS_LIMITS:
        attribute, bonus = args.option("attribute", *ATTRIBUTES), _read_bonus(args)
        if not attribute or not bonus:
            example = f"attribute=physical bonus={BONUS_LIMITS[kind].signed}"
            raise Misread(f"passive={kind} needs an attribute and a bonus, as in {example}.")
        return Ability(name, kind, attribute, bonus)
    if kind == "defence":
        discard, fewer = args.number_option("discard", 0, most=5), args.number_option("fewer", 0, most=99)
        if bool(discard) == bool(fewer):
            raise Misread("A defence does one thing to attackers: discard=2 or fewer=2.")
        return Ability(name, kind, discard=discard, fewer=fewer)
    return Ability(name, kind)


def _active(args: Args, name: str, hero: Character) -> Ability:
    made = Ability(
        name,
        attribute=args.option("attribute", *ATTRIBUTES) or "",
        bonus=_read_bonus(args),
        cooldown=args.number_option("cooldown", 0, most=99),
        cost=args.number_option("cost", 0, most=999),
        dodge=args.number_option("dodge", 0, most=99),
        rounds=args.number_option("rounds", 0, least=1, most=99),
        does=args.option("does", *ACTIVE_KINDS) or "",
    )
    if made.does == "debuff":
        return replace(made, bonus=XkY(-abs(made.bonus.dice), -abs(made.bonus.keep)))
    if made.rounds and not made.does and (made.bonus or not made.dodge):
        return replace(made, does="buff")
    if made.rounds and not made.is_buff_or_debuff and not made.dodge:
        raise Misread(
            f"rounds= is how long a buff, a debuff or a dodge lasts, and does={made.does} is over at once."
        )
    if not made.attribute and (made.does in ("damage", "heal") or (made.does == "revive" and made.bonus)):
        if hero.text("class") not in PRIMARY:
            raise Misread(f"does={made.does} needs an attribute to roll, as in attribute=physical.")
        return replace(made, attribute=PRIMARY[hero.text("class")])
    return made


def _check_may_learn(hero: Character, made: Ability) -> None:
    if (limit := BONUS_LIMITS.get(made.passive)) and made.bonus.exceeds(limit):
        rule = f"The book limits passive={made.passive} to {limit.signed}"
        raise Misread(f"{rule}, and this is {made.bonus.signed}.")
    if max(made.discard, made.fewer) > DEFENCE_LIMIT:
        raise Misread(f"The book limits a defence to discard={DEFENCE_LIMIT} or fewer={DEFENCE_LIMIT}.")
    if len(abilities_of(hero)) >= hero["level"]:
        has = counted(len(abilities_of(hero)), "ability", "abilities")
        raise Refused(hero, f" has {has} at level {hero['level']}, and the book gives one a level.")
    # Whether two conditional or two active abilities are the same is for the GM to judge.
    for old in abilities.passives(hero, made.passive) if made.works_by_itself else ():
        if (old.attribute, bool(old.discard)) == (made.attribute, bool(made.discard)):
            raise Refused(f"{old.name} does that already, and duplicate abilities are not allowed.")


def _how_to_use(hero: Character, made: Ability) -> Piece:
    if hero.numbers_hidden or made.works_by_itself:
        return ""
    if made.does:
        command = f"use {made.typed} NAME"
    elif not made.bonus:
        command = f"use {made.typed}"
    elif made.passive == "noncombat":
        command = f"roll {made.attribute} with={made.typed}"
    else:
        command = f"attack NAME {made.attribute or 'ATTRIBUTE'} with={made.typed}"
    return " Type ", Typed(command), "."


@verb("approve NAME [ABILITY]", kind="chore", gm=True, example="approve Aldo Smite")
def approve(scene: Scene, args: Args) -> None:
    """Agree to an ability, or to anything else that a player proposed."""
    text = args.rest()
    asked = Args(scene.table, args.verb, text)
    foe, name = asked.character(), " ".join(asked.words())
    if foe.npc and abilities.find_ability(foe, name):
        scene.say(foe, " has ", echo(name), " already. ", Aside("A foe’s abilities need no approval."))
    else:
        shared("approve").play(scene, Args(scene.table, args.verb, text))
