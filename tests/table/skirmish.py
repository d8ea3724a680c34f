"""A small system that uses every part of the interface. The manual's examples are taken from it."""

from dataclasses import dataclass, replace

from pbp_engine.kit import (
    GM,
    Amendable,
    Option,
    Phase,
    Refused,
    Resource,
    Slot,
    System,
    Typed,
    Waiting,
    everyone,
    open_phase,
    shared,
    verb,
    write,
)

TARGET = Option("target", 7, least=2, most=12)


@dataclass(frozen=True)
class Dare:
    total: int
    pushed: bool = False


def consequences(scene, hero, dare):
    won = dare.pushed or dare.total >= TARGET.of(scene)
    scene.result(dare.total, "success" if won else "fail")
    if won:
        scene.add(": success.")
    else:
        hero.gain("lessons")
        scene.add(": fail", hero.shown("lessons"), ". To succeed anyway, type ", Typed("push"), ".")


DARE = Amendable("dare", Dare, consequences)


@verb("dare [together]", example="dare")
def dare(scene, args):
    """Roll 2d6 and your nerve."""
    hero, together = scene.me, args.flag("together")
    if together and not hero.helpers:
        raise Waiting("Waiting for a friend to type ", Typed(f"assist {hero.typed}"), ".")
    bonus = hero["nerve"] + (len(hero.take_help()) if together else 0)
    DARE.open(scene, hero, Dare(scene.roll(f"2d6{bonus:+}", "nerve").total))


@verb("push")
def push(scene, args):
    """Spend luck to turn your open dare into a success."""
    hero = scene.me
    open_dare = DARE.of(hero)
    if open_dare.pushed or open_dare.total >= TARGET.of(scene):
        raise Refused("That dare is a success already.")
    hero.spend("luck")
    scene.say(hero, " pushes their luck", hero.shown("luck"))
    DARE.amend(scene, hero, replace(open_dare, pushed=True))


STRIKES = Slot("strikes", str, lasts="round")


@verb("strike NAME", kind="action", example="strike Wolf")
def strike(scene, args):
    """Declare a blow. All blows land together."""
    target = args.character()
    STRIKES.set(scene.me, target.name)
    scene.say(scene.me, " will strike ", target, ".")


def land_blows(scene):
    for striker in STRIKES.holders(scene):
        if target := scene.table.find(STRIKES.get(striker)):
            scene.split("strike", striker)
            blow = scene.roll("1d6", "strike").total
            guard = scene.roll("1d4", "guard", by=target).total
            scene.table.rules.system.damage(scene, target, max(0, blow - guard))
            scene.result(max(0, blow - guard), "hit" if blow > guard else "blocked")


@verb("learn KNACK")
def learn(scene, args):
    """Spend a lesson on a knack, if the GM agrees."""
    knack = args.key("a knack")
    if not scene.approved:
        scene.me.spend("lessons")
        scene.propose(knack)
        return
    scene.me[knack] = True
    scene.say(scene.me, f" learns {knack}.")


@verb("parley", kind="table", gm=True)
def parley(scene, args):
    """Break off for a word, then go back to the fight."""
    open_phase(scene, "parley")


@verb("odds dare", "odds DICE", kind="question")
def odds(scene, args):
    """Show the chances of a dare, or of any dice."""
    if args.take("dare"):
        scene.odds(f"2d6{scene.me['nerve']:+} vs {TARGET.of(scene)}")
    else:
        shared("odds").play(scene, args)


DECLARE = Phase("declare", everyone, hints=("strike NAME", "pass"), closes=land_blows)
TEND = Phase("tend", lambda c: not c.npc and c["hp"] < 5, optional=True, own_action=True)
PARLEY = Phase("parley", own_action=True, then=lambda scene: "declare")


class Skirmish(System):
    name = "skirmish"
    title = "Skirmish"
    example = "join Ash nerve=1"
    verbs = (dare, push, strike, learn, parley, odds)
    without = ("initiative",)
    options = (TARGET,)

    def make_sheet(self, scene, character, values):
        write(character, {"hp": Resource(6, 6), "luck": Resource(1, 1, "tale"), "lessons": 0, **values})
        if character["nerve"] > 3:
            raise Refused("Nerve is 3 at most.")

    def check_counter(self, verb, character, key):
        if key == "nerve":
            raise Refused("Nerve is not a resource.")

    def derived(self, character):
        return {"bloodied": character["hp"] <= 3}

    def phases(self, table):
        if table.phase == PARLEY.name:
            return (PARLEY,)
        return (DECLARE, TEND, GM) if table.in_combat else super().phases(table)

    def denied(self, scene, character, topic):
        character.gain("lessons")
