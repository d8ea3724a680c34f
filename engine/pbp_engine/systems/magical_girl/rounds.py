"""Playing a round: who goes first, each act in turn, and regeneration."""

from pbp_engine.kit import Character, Effect, Phase, Refused, Scene, Strong, everyone, joined
from pbp_engine.systems.common import require_able
from pbp_engine.systems.magical_girl import (
    acts,
    attacks,
    characters,
    order,
    powers,
    spells,
    stealth,
    tentacles,
    wounds,
)
from pbp_engine.systems.magical_girl.acts import DECLARED, Act
from pbp_engine.systems.magical_girl.defence import is_frozen
from pbp_engine.systems.magical_girl.killing_blow import KILLING_BLOW
from pbp_engine.systems.magical_girl.mana import require_mana
from pbp_engine.systems.magical_girl.order import AMBUSHING, WAITS_FOR, order_of_acts

RULES = {
    "attack": attacks.ATTACK,
    "barrage": attacks.BARRAGE,
    "killing-blow": KILLING_BLOW,
    "ensnare": tentacles.ENSNARE,
    "escape": tentacles.ESCAPE,
    "duplicate": powers.DUPLICATE,
    "shield": spells.SHIELD,
    "mend": spells.MEND,
    "sneak": spells.SNEAK,
    "stop-time": spells.STOP_TIME,
    "empower": spells.EMPOWER,
    "buff": spells.BUFF,
    "debuff": spells.BUFF,
}


def _tell_place(girl: Character) -> str:
    reasons = {
        "waits": WAITS_FOR.get(girl),
        "time magic": characters.studies(girl, "time"),
        "ambush": AMBUSHING.get(girl),
    }
    return next((f"{girl.name} ({why})" for why, holds in reasons.items() if holds), girl.name)


def _order_of_kinds(act: Act) -> int:
    return 0 if act.verb == "stop-time" else 1 if act.verb in acts.MINOR else 2


def play_round(scene: Scene) -> None:
    table = scene.table
    in_order = order_of_acts(table)
    plans = [(girl, act) for girl in in_order for act in acts.declared(girl)]
    if plans:
        places = joined((_tell_place(girl) for girl in in_order if not girl.hidden), ", ")
        scene.say(Strong(f"Round {table.round} is played"), (": ", places) if places else "", ".")
    for girl in table.present:
        DECLARED.clear(girl)
    for girl, act in sorted(plans, key=lambda plan: _order_of_kinds(plan[1])):
        if table.find(girl.name):
            scene.split(act.verb, girl)
            _play_if_still_allowed(scene, girl, act)
    scene.split("regeneration")
    for girl in table.present:
        AMBUSHING.clear(girl)
        WAITS_FOR.clear(girl)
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
    tentacles.tighten_holds(scene)
    with scene.one_line():
        powers.drain_for_duplicates(scene)
        powers.regenerate_all(scene)
    for girl in scene.table.present:
        _end_round_effects(girl)


def _end_round_effects(girl: Character) -> None:
    for name in (*spells.EFFECTS, *map(_crippled, characters.STATS)):
        girl.end_effect(name)


def _crippled(stat: str) -> str:
    return f"Crippled {stat.upper()}"


def begin_cripples(scene: Scene) -> None:
    for girl in attacks.TO_BE_CRIPPLED.holders_present(scene):
        for stat in attacks.TO_BE_CRIPPLED.get(girl) or ():
            girl.affect(Effect(_crippled(stat), 1, {stat: -characters.CRIPPLE.of(scene)}))
        attacks.TO_BE_CRIPPLED.clear(girl)


def end_of_combat(scene: Scene) -> None:
    for girl in scene.table.present:
        if "duplicate_of" in girl:
            wounds.vanish(scene, girl)
            continue
        stealth.come_into_view(girl)
        _end_round_effects(girl)
        del girl["shield"]
        if not girl["hp"] and girl.unable != characters.DEAD:
            girl["hp"] = 1
            scene.say(girl.veil(girl, " wakes with 1 HP."))


DECLARE = Phase(order.DECLARE, everyone, hints=("attack NAME STAT", "defend STAT", "pass"), closes=play_round)
