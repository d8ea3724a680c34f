"""Getting hurt, and healing."""

from dataclasses import dataclass, replace

from pbp_engine.kit import Amendable, Args, Character, Refused, Scene, Strong, Typed, counted, verb
from pbp_engine.systems.catthulhu.rolls import spend_treat
from pbp_engine.systems.catthulhu.sheets import GONE, scratches_marked, treats_left
from pbp_engine.systems.common import one_of, require_able

NAP_HEALS = 1
PETS_HEAL = 2


@dataclass(frozen=True)
class Hit:
    scratches: int
    blanks: int  # when it landed, so that healing since then does not soften it


def _scratches(number: int) -> str:
    return counted(number, "Scratch", "Scratches")


def _take_hit(scene: Scene, cat: Character, hit: Hit) -> None:
    """A Scratch that finds no blank moves the cat one step: to Injured, or from there to a lost life."""
    cat.gain("scratches", min(hit.scratches, hit.blanks))
    if hit.scratches <= hit.blanks:
        scene.add(scratches_marked(cat), ".")
    elif not cat["injured"]:
        cat["injured"] = True
        scene.add(". With no blank left, ", cat, " is ", Strong("Injured"))
        scene.add(": every roll is at Disadvantage.")
    else:
        cat.gain("lives", -1)
        cat["scratches"] = 0
        scene.add(". Injured and with no blank left, ", cat, " ")
        if cat["lives"]:
            left = cat.veil(f" ({cat['lives']} left)")
            scene.add(Strong("loses a life"), left, " and slips away, still Injured.")
            if scene.table.tale or scene.table.in_combat:
                cat.sit_out()
        else:
            cat.retire(GONE)
            scene.add("loses ", Strong("the last life"), f", and will be {GONE}.")


HIT = Amendable("hit", Hit, _take_hit, lasts="tale")


@verb("scratch NAME [N]", gm=True, example="scratch Miso 2")
def scratch(scene: Scene, args: Args) -> None:
    """Hurt a cat: one Scratch, unless you say more.
    A Scratch that finds no blank makes the cat Injured, or costs a life if it is Injured already.
    """
    cats, number = args.characters(), args.number(1, most=99)
    for cat in cats:
        require_able(cat, "be scratched")
        scene.say(cat, " takes ", Strong(_scratches(number)))
        track = cat.resource("scratches")
        HIT.open(scene, cat, Hit(number, track.most - track.now if track else 0))
        scene.note(cat, f"took {_scratches(number)}")
        _offer_block(scene, cat)


def _offer_block(scene: Scene, cat: Character) -> None:
    if cat.npc or not HIT.of(cat).scratches:
        return
    if cat["treats"]:
        scene.add(" A Treat would block one Scratch: type ", Typed("treat block"), ".")
    elif any(friend["treats"] for friend in scene.table.party):
        scene.add(" A friend’s Treat would block one Scratch: ", Typed(f"treat block {cat.typed}"), ".")


def block(scene: Scene, giver: Character, cat: Character) -> None:
    if giver != cat and not giver["lives"]:
        require_able(giver, "help")
    hit = HIT.get(cat)
    if not hit or not hit.scratches:
        raise Refused(cat, " has no Scratch to block: only the latest hit of this tale can be blocked.")
    spend_treat(giver)
    lesser = replace(hit, scratches=hit.scratches - 1)
    scene.say(giver, " spends a Treat", treats_left(giver), " to block a Scratch: ", cat)
    scene.add(" takes ", Strong(str(lesser.scratches or "none")), " instead")
    was_injured, lives = cat["injured"], cat["lives"]
    HIT.amend(scene, cat, lesser)
    scene.add(" The life is saved." if cat["lives"] > lives else "")
    scene.add(" Not Injured after all." if cat["injured"] < was_injured else "")
    scene.note(giver, "blocked a Scratch" + ("" if giver == cat else f" for {cat.name}"))


def heal(scene: Scene, cat: Character, how: str, most: int) -> None:
    require_able(cat, "heal")
    if scene.table.in_combat:
        raise Refused("Healing takes calm, and this is combat. Wait until the GM has ended it.")
    healed = -cat.gain("scratches", -most)
    scene.say(cat, f" {how}")
    if healed:
        scene.add(" and heals ", Strong(_scratches(healed)), scratches_marked(cat), ".")
    else:
        scene.add(", with no Scratch to heal.")
    scene.add(" Still Injured: that takes days of rest, or a human’s care." if cat["injured"] else "")
    scene.note(cat, f"{how}, healing {healed}" if healed else how)


@verb("nap")
def nap(scene: Scene, args: Args) -> None:
    """Take a nap, which heals one Scratch. Not in combat."""
    heal(scene, scene.me, "naps", NAP_HEALS)


@verb("pets")
def pets(scene: Scene, args: Args) -> None:
    """Get pets from a human, which heals two Scratches. Not in combat."""
    heal(scene, scene.me, "gets pets", PETS_HEAL)


@verb("cure NAME", gm=True, example="cure Miso")
def cure(scene: Scene, args: Args) -> None:
    """End Injured, after days of rest or a human’s care. Scratches stay."""
    cat = args.character()
    if not cat["injured"]:
        raise Refused(cat, " is not Injured. Scratches heal by ", one_of("nap", "pets"), ".")
    cat["injured"] = False
    scene.say(cat, " is no longer Injured.")
    scene.note(cat, "cured")
