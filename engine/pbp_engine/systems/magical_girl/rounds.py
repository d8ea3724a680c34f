"""Playing a round: who goes first, each act in turn, and regeneration."""

from typing import Any

from pbp_engine.kit import (
    Args,
    Character,
    Effect,
    Misread,
    Phase,
    Refused,
    Scene,
    Slot,
    Strong,
    Table,
    everyone,
    joined,
    listed,
    verb,
)
from pbp_engine.systems.common import require_able
from pbp_engine.systems.magical_girl import acts, attacks, characters, powers, spells, wounds
from pbp_engine.systems.magical_girl.acts import DECLARED, Act
from pbp_engine.systems.magical_girl.defence import is_frozen
from pbp_engine.systems.magical_girl.killing_blow import KILLING_BLOW
from pbp_engine.systems.magical_girl.pools import require_mana

RULES = {
    "attack": attacks.ATTACK,
    "barrage": attacks.BARRAGE,
    "killing-blow": KILLING_BLOW,
    "ensnare": powers.ENSNARE,
    "escape": powers.ESCAPE,
    "duplicate": powers.DUPLICATE,
    "shield": spells.SHIELD,
    "mend": spells.MEND,
    "stop-time": spells.STOP_TIME,
    "empower": spells.EMPOWER,
    "buff": spells.BUFF,
    "debuff": spells.BUFF,
}

AMBUSHING = Slot("ambushing", bool, lasts="tale")
WAITS_FOR = Slot("waits-for", str, lasts="combat")


@verb("ambush NAME…", gm=True, example="ambush Ghoul Imp")
def ambush(scene: Scene, args: Args) -> None:
    """These act first in the next round that is played."""
    ambushers = args.characters()
    for girl in ambushers:
        AMBUSHING.set(girl, True)
    scene.say(listed(ambushers), " will act first, from ambush.")


@verb("wait NAME", example="wait Aya")
def wait(scene: Scene, args: Args) -> None:
    """Hold your act this round until someone slower has made theirs."""
    girl, other = scene.me, args.character()
    if other == girl:
        raise Misread("Name someone else to wait for.")
    if not scene.table.in_combat:
        raise Refused("There is no order of acts outside a fight.")
    require_able(other)
    WAITS_FOR.set(girl, other.name)
    scene.say(girl, " will wait, and act after ", other, ".")


def order_of_acts(table: Table, *, with_secrets: bool = True) -> list[Character]:
    def told(slot: Slot[Any], girl: Character) -> Any:
        return slot.get(girl) if with_secrets or not slot.is_secret(girl) else None

    def rank(girl: Character) -> tuple[bool, bool, int, int, str]:
        late = not characters.studies(girl, "time"), not told(AMBUSHING, girl)
        return *late, -girl["agi"], -girl["luk"], girl.name.casefold()

    left, order = sorted((girl for girl in table.cast if not girl.unable), key=rank), []
    while left:
        names = [girl.name for girl in left]
        # If all who are left wait for each other, the quickest gives up waiting.
        order.append(next((girl for girl in left if told(WAITS_FOR, girl) not in names), left[0]))
        left.remove(order[-1])
    return order


def _tell_place(girl: Character) -> str:
    reasons = {
        "waits": WAITS_FOR.get(girl),
        "time magic": characters.studies(girl, "time"),
        "ambush": AMBUSHING.get(girl),
        f"AGI {girl['agi']}": True,
    }
    return f"{girl.name} ({next(why for why, holds in reasons.items() if holds)})"


def _order_of_kinds(act: Act) -> int:
    return 0 if act.verb == "stop-time" else 1 if act.verb in acts.MINOR else 2


def play_round(scene: Scene) -> None:
    table = scene.table
    order = order_of_acts(table)
    plans = [(girl, act) for girl in order for act in acts.declared(girl)]
    if plans:
        places = joined((_tell_place(girl) for girl in order if not girl.hidden), ", ")
        scene.say(
            Strong(f"Round {table.round} is played"), (", in this order: ", places) if places else "", "."
        )
    for girl in table.cast:
        for slot in (DECLARED, AMBUSHING, WAITS_FOR):
            slot.clear(girl)
    for girl, act in sorted(plans, key=lambda plan: _order_of_kinds(plan[1])):
        if table.find(girl.name):
            scene.split(act.verb, girl)
            _play_if_still_allowed(scene, girl, act)
    scene.split("regeneration")
    end_of_round(scene)


def _play_if_still_allowed(scene: Scene, girl: Character, act: Act) -> None:
    rule = RULES[act.verb]
    try:
        require_able(girl)
        if is_frozen(girl) and act.verb != "stop-time":
            raise Refused("Time stands still.")
        rule.check(girl, act)
        require_mana(girl, acts.cost(girl, act))
    except Refused as refusal:
        scene.say(girl, " does not ", rule.tell(act), ". ", refusal.pieces)
    else:
        acts.play(scene, girl, rule, act)


def end_of_round(scene: Scene) -> None:
    powers.tighten_holds(scene)
    powers.drain_for_duplicates(scene)
    powers.regenerate_all(scene)
    for girl in scene.table.cast:
        _end_round_effects(girl)


def _end_round_effects(girl: Character) -> None:
    for name in (*spells.EFFECTS, *map(_crippled, characters.STATS)):
        girl.end_effect(name)


def _crippled(stat: str) -> str:
    return f"Crippled {stat.upper()}"


def begin_cripples(scene: Scene) -> None:
    for girl in attacks.TO_BE_CRIPPLED.holders(scene):
        for stat in attacks.TO_BE_CRIPPLED.get(girl) or ():
            girl.affect(Effect(_crippled(stat), 1, {stat: -characters.CRIPPLE.of(scene)}))
        attacks.TO_BE_CRIPPLED.clear(girl)


def end_of_combat(scene: Scene) -> None:
    for girl in scene.table.cast:
        if "duplicate_of" in girl:
            wounds.vanish(scene, girl)
            continue
        AMBUSHING.clear(girl)
        _end_round_effects(girl)
        del girl["shield"]
        if not girl["hp"] and girl.unable != characters.DEAD:
            girl["hp"] = 1
            scene.say(girl.veil(girl, " wakes with 1 HP."))


DECLARE = Phase(acts.DECLARE, everyone, hints=("attack NAME STAT", "defend STAT", "pass"), closes=play_round)
