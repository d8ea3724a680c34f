"""A witch's magic, which may fail, and a cat's, which only runs out."""

import re
from dataclasses import dataclass, replace
from itertools import chain

from pbp_engine.kit import (
    Args,
    Character,
    Misread,
    Outcome,
    Refused,
    Scene,
    Strong,
    Typed,
    answer_call,
    echo,
    listed,
    nearest,
    quote,
    show_value,
    verb,
)
from pbp_engine.systems.common import letters, signed
from pbp_engine.systems.witch_quest import moon, partners
from pbp_engine.systems.witch_quest.partners import FAREWELL, MAY_SAY_FAREWELL, require_magic, require_role
from pbp_engine.systems.witch_quest.skills import standing
from pbp_engine.systems.witch_quest.spell_lists import CAT_SPELLS, WITCH_SPELLS, listed_names, look_up

MOST_HELP = 2
ALWAYS_FAILS = 36
_AMOUNT = re.compile(r"([1-4]?)d(4|6|8|10|12|20)([+-][0-9]{1,2})?|([+-]?[0-9]{1,3})")
_NUMBER_IN_A_NAME = re.compile(r"(?:(?:difficulty|belief|help):?)?[+-]?[0-9]+", re.IGNORECASE)


@dataclass(frozen=True)
class Amount:
    """A number, or the dice that decide it."""

    dice: int = 0
    plus: int = 0
    sides: int = 6

    def __str__(self) -> str:
        return f"{self.dice}d{self.sides}" + (f"{self.plus:+}" if self.plus else "")

    def roll(self, scene: Scene, about: str) -> int:
        return scene.roll(str(self), about).total if self.dice else self.plus


TWO_DICE = Amount(2)
_BELIEVERS = {
    TWO_DICE: "adult pet domestic town village",
    Amount(1, 6): "child wild animal cat forest mountain believer prayer charm toy instrument doll",
    Amount(1): "unbeliever modern",
    Amount(plus=12): "witch witch-made",
}
BELIEF = {kind: amount for amount, kinds in _BELIEVERS.items() for kind in kinds.split()}


@dataclass(frozen=True)
class Casting:
    name: str
    difficulty: Amount
    belief: Amount
    believer: str
    help: int


def works(product: int, rate: int) -> bool:
    return product <= rate and product != ALWAYS_FAILS


def _amount(text: str) -> Amount | None:
    if not (found := _AMOUNT.fullmatch(text)):
        return None
    dice, sides, plus, number = found.groups()
    return Amount(plus=int(number)) if number else Amount(int(dice or 1), int(plus or 0), int(sides))


def _belief(typed: str) -> Amount:
    kind = re.sub(r"^human-|-animal$", "", re.sub("[ _]", "-", typed))
    if amount := BELIEF.get(kind) or _amount(kind):
        return amount
    if near := nearest(kind, BELIEF):
        raise Misread(f"The belief tables have no such kind. Did you mean belief={near}?")
    raise Misread(
        "A spell depends on how much its target believes. Add belief=7, or another number, or a kind to ",
        ("roll for: ", listed(BELIEF, "or"), "."),
    )


@dataclass(frozen=True)
class Terms:
    """A spell's name and numbers, as they were typed."""

    name: str
    difficulty: str | None
    belief: str | None
    stray: str = ""  # a word of the name that may have been meant as one of its numbers
    called: bool = False  # and so the numbers are the GM's


def read_terms(args: Args) -> Terms:
    difficulty, belief = ((args.option(key) or "").casefold() or None for key in ("difficulty", "belief"))
    words = args.words()
    asks_for_help = words[-1:] if len(words) > 1 and words[-1].casefold() == "help" else []
    strays = chain(filter(_NUMBER_IN_A_NAME.fullmatch, words), asks_for_help)
    return Terms(" ".join(words), difficulty, belief, next(strays, ""))


def _as_called(scene: Scene, terms: Terms) -> Terms:
    """Any spell answers a GM's call for one, unless the GM named another."""
    answer = answer_call(scene, "cast")
    named = " ".join(re.findall(r"[^\W_]+", terms.name.casefold()))
    asked = answer.given("spell", named)
    if named and letters(asked) != letters(named):
        answer_call(scene, "cast another spell")
        return terms
    difficulty, belief = answer.fixed("difficulty", terms.difficulty), answer.fixed("belief", terms.belief)
    return replace(
        terms, name=terms.name or asked, difficulty=difficulty, belief=belief, called=answer.called
    )


def read_casting(scene: Scene, args: Args, terms: Terms) -> Casting:
    from_gm = terms.called or scene.is_gm
    name, fixed = look_up(scene, WITCH_SPELLS, terms.name, from_gm=from_gm)
    if terms.stray and letters(name) not in listed_names(scene, WITCH_SPELLS):
        raise Misread(
            ("I do not understand ", echo(terms.stray), " here. A spell’s numbers are typed difficulty=5,"),
            " belief=7 and help=1. If it is part of the spell’s name, put the name in quotes.",
        )
    typed = terms.difficulty or ("roll" if fixed is None else str(fixed))
    difficulty = TWO_DICE if typed == "roll" else _amount(typed)
    if not difficulty:
        raise args.misread("difficulty= takes a number, lower for harder magic, or roll.")
    if fixed is not None and difficulty != Amount(plus=fixed) and not from_gm:
        raise Misread(quote(name), f" has difficulty {show_value(fixed)} here. Leave out difficulty=.")
    believer = terms.belief or ""
    belief, helped = _belief(believer), args.number_option("help", 0, most=MOST_HELP)
    args.done()
    return Casting(name, difficulty, belief, "" if _amount(believer) else believer, helped)


@verb("cast [SPELL] difficulty=N belief=N [help=N]", example="cast Lamplight difficulty=8 belief=child")
def cast(scene: Scene, args: Args) -> None:
    """A witch’s magic: two dice, multiplied, must not pass Magical Power + difficulty + belief.
    Harder magic has a lower difficulty; without one, it is rolled. belief= takes a number, or a kind such as
    adult, child, wild, pet, town, forest, toy or modern. With help=1 or 2, your cat adds that many dice,
    and pays what they show in Cat Points. In combat it is your action.
    """
    witch = require_role(scene, "witch", ("A cat’s magic is ", Typed("spell NAME cost=N"), "."))
    terms = _as_called(scene, read_terms(args))
    casting = read_casting(scene, args, terms)
    # The GM may call for a spell when she has no action left.
    if scene.table.in_combat and (not terms.called or witch in scene.table.waiting):
        scene.use_action()
    cat = partners.ask_help(witch, 1) if casting.help else None
    with scene.one_line():
        scene.say(witch, " casts", (" ", quote(casting.name)) if casting.name else "")
        rate = _success_rate(scene, witch, casting, cat)
        first, second = scene.roll("2d6", total=False).kept
        product = first * second
        success = works(product, rate)
        scene.say("" if witch.hidden else f"{first} × {second} = ", Strong(str(product)))
        verdict = "works" if success else "always fails" if product <= rate else "fails"
        scene.say(Outcome(verdict, success, critical=product == ALWAYS_FAILS))
    scene.result(product, "success" if success else "fail")
    scene.note(witch, f"{casting.name or 'a spell'} {'worked' if success else 'failed'}")


def _success_rate(scene: Scene, witch: Character, casting: Casting, cat: Character | None) -> int:
    """Magical Power + difficulty + belief + help."""
    card = moon.draw_card(scene, "tarot") if moon.holds_trickster(witch) else None
    day = moon.TRICKSTER if card == moon.TRICKSTER else moon.today(scene.table)
    power = moon.power_on(witch, day) + witch.bonus("power")
    parts = [casting.difficulty.roll(scene, "difficulty")]
    parts.append(casting.belief.roll(scene, f"{casting.believer} belief".strip()))
    if cat:
        scene.say(cat, " helps")
        parts.append(scene.roll(f"{casting.help}d6", by=cat).total)
        scene.add(", for ", partners.use_cat_points(cat, parts[-1]))
    rate = power + sum(parts)
    working = show_value(power) + "".join(map(signed, parts))
    scene.say(witch.veil(f"rate {working} = {show_value(rate)}"), witch.effects_on("power"))
    return rate


@verb("spell NAME [cost=N]", example="spell Moonstep cost=3")
def spell(scene: Scene, args: Args) -> None:
    """A cat’s magic: it always works, and costs Magic Points.
    A spell that the game lists needs no cost. In combat it is your action.
    A cat at 0 HP may still cast Farewell, once.
    """
    name = args.name("the spell’s name")
    if partners.is_cat(scene.me) and letters(name) in (letters(FAREWELL), "farewell"):
        args.number_option("cost", 0)
        _say_farewell(scene, scene.me)
        return
    cat = require_role(scene, "cat", ("A witch’s magic is ", Typed("cast difficulty=N belief=N"), "."))
    require_magic(cat, "spells")
    name, listed_cost = look_up(scene, CAT_SPELLS, name, from_gm=scene.is_gm)
    cost = args.number_option("cost", listed_cost)
    if cost is None:
        raise args.misread("This game does not list that spell, so it needs cost=N.")
    if listed_cost not in (None, cost):
        raise Misread(quote(name), f" costs {listed_cost} MP in this game. Leave out cost=.")
    if scene.table.in_combat:
        scene.use_action()
    if cat["mp"] < cost:
        rest = ("Ten hours’ ", Typed("sleep"), " brings them back.")
        raise Refused(cat, f" cannot pay {cost} Magic Points", standing(cat, "mp"), ". ", rest)
    cat.spend("mp", cost)
    scene.say(cat, " works ", quote(name), f" for {cost} MP", cat.veil(f" ({cat['mp']} left)"), ".")
    scene.result(None, "success")
    scene.note(cat, f"worked {name}")


def _say_farewell(scene: Scene, cat: Character) -> None:
    """Every cat knows it, whatever Magic Points it has left."""
    if cat["hp"] > 0:
        raise Refused("A cat casts ", quote(FAREWELL), " only as it dies, at 0 HP.")
    if not MAY_SAY_FAREWELL.get(cat):
        raise Refused(cat, " has gone: a farewell is said once, in the tale in which the cat dies.")
    MAY_SAY_FAREWELL.clear(cat)
    scene.say(cat, " casts ", quote(FAREWELL), " at no cost, and goes unseen to the Cat Graveyard.")
    scene.result(None, "success")
    scene.note(cat, "said farewell")


@verb("sleep")
def sleep(scene: Scene, args: Args) -> None:
    """A cat sleeps for ten hours, and has all its Magic Points again."""
    cat = require_role(scene, "cat", "Only a cat has Magic Points to sleep for.")
    require_magic(cat, "Magic Points to sleep for")
    if scene.table.in_combat:
        raise Refused("It takes ten hours of unbroken sleep, so it must wait until the fight is over.")
    wake_rested(scene, cat)


def wake_rested(scene: Scene, cat: Character) -> None:
    if points := cat.resource("mp"):
        cat["mp"] = points.most
    scene.say(cat, " sleeps for ten hours", standing(cat, "mp"), ".")
    scene.note(cat, "slept")


@verb("soak NAME…", gm=True, example="soak Soot")
def soak(scene: Scene, args: Args) -> None:
    """Cold water: a cat loses a die of Magic Points."""
    _lose_magic_to_water(scene, args.characters(), "1d6", "soaked")


@verb("wash NAME…", gm=True, example="wash Soot")
def wash(scene: Scene, args: Args) -> None:
    """A bath: a cat loses two dice of Magic Points."""
    _lose_magic_to_water(scene, args.characters(), "2d6", "washed")


def _lose_magic_to_water(scene: Scene, cats: list[Character], dice: str, how: str) -> None:
    for cat in cats:
        if not partners.is_cat(cat):
            raise Misread(cat, " is not a cat, and has no Magic Points to lose.")
    for cat in cats:
        with scene.one_line():
            scene.say(cat, f" is {how}")
            cat.gain("mp", -scene.roll(dice, by=cat).total)
            scene.add(" MP lost", cat.veil(f" ({cat['mp']} left)"))
        scene.note(cat, f"was {how}")
