"""Powers that are not attacks: duplication, the third eye and regeneration."""

from itertools import count

from pbp_engine.kit import (
    Args,
    Character,
    Refused,
    Resource,
    Scene,
    Slot,
    Typed,
    joined,
    verb,
)
from pbp_engine.systems.common import require_able
from pbp_engine.systems.magical_girl import characters, wounds
from pbp_engine.systems.magical_girl.acts import Act, Phrase, Rule, declare
from pbp_engine.systems.magical_girl.defence import HELD
from pbp_engine.systems.magical_girl.mana import pay
from pbp_engine.systems.magical_girl.pools import roll_at_once
from pbp_engine.systems.magical_girl.tentacles import captives_of

DUPLICATE_POINTS = 4
DUPLICATE_MAGIC = 10
HP_REGAINED = 2
DOUBLING_MANA = 2

DOUBLED = Slot("doubled", bool, lasts="tale")


@verb("duplicate", kind="action")
def duplicate(scene: Scene, args: Args) -> None:
    """A power: make a duplicate, with your stats but 4 HP, 4 mana and MAG 10 at most.
    It acts from the next round, drains your mana each round, and lasts until the fight ends.
    """
    declare(scene, DUPLICATE, Act("duplicate"))


def _duplicate(scene: Scene, girl: Character, act: Act) -> None:
    table = scene.table
    name = next(name for n in count(2) if not table.find(name := f"{girl.name[:36]}-{n}"))
    double = table.add(name, girl.seat, hidden=girl.hidden)
    for key in (*characters.STATS, "school", "perks", "weapons", "costume"):
        if (value := girl.get(key)) is not None:
            double[key] = value
    double["mag"] = min(girl["mag"], DUPLICATE_MAGIC)
    double["hp"] = double["mana"] = Resource(DUPLICATE_POINTS, DUPLICATE_POINTS)
    double["pocket"], double["duplicate_of"] = "", girl.name
    scene.say(double, " steps out", double.shown("hp", "mana"), ".")
    if not girl.npc:
        ways = (Typed(f"as {girl.typed} …"), " and ", Typed(f"as {double.typed} …"))
        scene.add(" While there are two of you, type ", ways, ".")
    scene.note(girl, "made a duplicate")


DUPLICATE = Rule(
    lambda act: Phrase("make", "a duplicate"),
    lambda girl, act: characters.require_power(girl, "duplication"),
    _duplicate,
    peaceful=True,
)


def drain_for_duplicates(scene: Scene) -> None:
    drain = characters.DUPLICATE_DRAIN.of(scene)
    for double in (each for each in scene.table.present if "duplicate_of" in each):
        girl = characters.original_of(double)
        if not girl or girl.unable or girl["mana"] < drain:
            wounds.vanish(scene, double, ", with nothing to sustain it")
        elif drain:
            scene.say(girl.veil(girl, " sustains ", double, pay(girl, upkeep=drain), "."))


@verb("dismiss NAME", example="dismiss Aya-2")
def dismiss(scene: Scene, args: Args) -> None:
    """End your duplicate, or let your tentacles’ captive go."""
    other = args.character()
    if "duplicate_of" in other:
        scene.require_control(other)
        wounds.vanish(scene, other)
    elif other in captives_of(scene.me):
        HELD.clear(other)
        scene.say(scene.me, " lets ", other, " go.")
    else:
        raise Refused(other, " is neither your duplicate nor your captive.")


@verb("third-eye [vs N]")
def third_eye(scene: Scene, args: Args) -> None:
    """A power: roll AGI at once, to spot illusions and magic."""
    characters.require_power(scene.me, "third-eye")
    roll_at_once(scene, args, "agi", power="third eye", verdicts=("sees nothing", "sees through illusions"))


@verb("regenerate double")
def regenerate(scene: Scene, args: Args) -> None:
    """A power: this round, regain 4 HP instead of 2, and 2 less mana."""
    girl = scene.me
    args.choice("double")
    characters.require_power(girl, "regeneration")
    require_able(girl)
    if girl.effect(characters.DRAINED):
        raise Refused(
            "Doubling is paid from the mana that returns, and none does while ", girl, " is drained."
        )
    DOUBLED.set(girl, True)
    scene.say(girl, f" will regain {2 * HP_REGAINED} HP at the round’s end, and {DOUBLING_MANA} less mana.")


def regenerate_all(scene: Scene) -> None:
    for girl in scene.table.present:
        drained = girl.effect(characters.DRAINED)
        doubled = bool(DOUBLED.get(girl)) and not drained and characters.has(girl, "regeneration")
        DOUBLED.clear(girl)
        if girl.unable:
            continue
        hp = HP_REGAINED * (1 + doubled) * characters.has(girl, "regeneration")
        mana = 0 if drained else characters.mana_regained(girl) - DOUBLING_MANA * doubled
        gains = {"hp": girl.gain("hp", hp), "mana": girl.gain("mana", mana)}
        if gained := {key: amount for key, amount in gains.items() if amount}:
            amounts = joined(
                (f"{amount} {'HP' if key == 'hp' else key}" for key, amount in gained.items()), " and "
            )
            scene.say(girl.veil(girl, " regains ", amounts, "."))
