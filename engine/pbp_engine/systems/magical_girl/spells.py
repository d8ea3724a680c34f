"""Spells: the minor acts of empowering, buffing and debuffing, and what only some schools can do."""

from functools import partial
from typing import NamedTuple

from pbp_engine.kit import (
    Args,
    Character,
    Effect,
    Misread,
    Outcome,
    Refused,
    Scene,
    Slot,
    Strong,
    Typed,
    listed,
    verb,
)
from pbp_engine.systems.magical_girl import acts, characters, stealth, wounds
from pbp_engine.systems.magical_girl.acts import Act, Phrase, Rule, declare, declared, pool_for, targets_of
from pbp_engine.systems.magical_girl.defence import TIME_STOPPED_BY
from pbp_engine.systems.magical_girl.order import has_acted
from pbp_engine.systems.magical_girl.pools import EMPOWERED, empowerment, roll_for_set


class Grade(NamedTuple):
    mana: int
    least_stat: int  # to empower, in both the stat and MAG
    least_worth: int  # to buff or debuff, of the set


GRADES = {3: Grade(2, 4, 6), 5: Grade(3, 6, 9), 7: Grade(4, 8, 12), 9: Grade(5, 10, 15)}
REINFORCED = "Reinforced"
_STATES = {"buff": "Buffed", "debuff": "Debuffed"}
EFFECTS = (EMPOWERED, REINFORCED, *_STATES.values())

NEXT_ROUND = Slot("next-round", tuple[Effect, ...], lasts="combat")


def _lay_on(scene: Scene, caster: Character, target: Character, effect: Effect) -> None:
    """On someone who has acted already, a spell takes hold in the next round."""
    if has_acted(target, caster):
        NEXT_ROUND.set(target, (*(NEXT_ROUND.get(target) or ()), effect))
        scene.add(" · from the next round")
    else:
        target.affect(effect)


def _is_under(target: Character, state: str, caster: Character) -> bool:
    """Whether it has that effect in the round in which this caster's would take hold."""
    late = has_acted(target, caster, with_secrets=False)
    return any(
        effect.name == state for effect in ((NEXT_ROUND.get(target) or ()) if late else target.effects)
    )


def begin_late_spells(scene: Scene) -> None:
    for girl in NEXT_ROUND.holders_present(scene):
        for effect in NEXT_ROUND.get(girl) or ():
            girl.affect(effect)
        NEXT_ROUND.clear(girl)


def _read_grade(args: Args, *, lowers: bool = False) -> int:
    amount = args.number(least=-max(GRADES) if lowers else 1)
    if abs(amount) not in GRADES:
        raise Misread("A stat is moved by ", listed(map(str, GRADES), "or"), ".")
    return abs(amount)


@verb("empower STAT N [NAME]", example="empower str 3")
def empower(scene: Scene, args: Args) -> None:
    """Your minor act: raise a stat of yours by 3, 5, 7 or 9 for the round.
    That costs 2, 3, 4 or 5 mana, and needs 4, 6, 8 or 10 in both the stat and MAG. Type it before your major
    act, or in the same post. Reinforcement magic may name an ally.
    """
    stat, amount = characters.read_stat(args), _read_grade(args)
    ally = args.character() if args else scene.me
    targets = () if ally == scene.me else (ally.name,)
    declare(scene, EMPOWER, Act("empower", targets, stat=stat, amount=amount, magic=GRADES[amount].mana))


def _empowered(girl: Character, act: Act) -> Character:
    return targets_of(girl, act)[0] if act.targets else girl


def _check_empower(girl: Character, act: Act) -> None:
    if act.targets and not characters.studies(girl, "reinforcement"):
        way = Typed("buff NAME STAT N")
        raise Refused("Only reinforcement magic empowers an ally. Others type ", way, ".")
    least = GRADES[act.amount].least_stat
    for who, stat in ((_empowered(girl, act), act.stat), (girl, "mag")):
        if who[stat] < least:
            rule = f"Empowering by {act.amount} needs {least} in both the stat and MAG, and "
            raise Refused(rule, who, f"’s {stat.upper()} is too low", who.shown(stat), ".")


def _empower(scene: Scene, girl: Character, act: Act) -> None:
    amount = empowerment(girl, act.amount)
    effect = Effect(REINFORCED if act.targets else EMPOWERED, 1, {act.stat: amount})
    _lay_on(scene, girl, _empowered(girl, act), effect)
    if characters.studies(girl, "lightning"):
        scene.add(f" · lightning makes it +{amount}, on d8s")
    scene.note(girl, f"empowered {act.stat.upper()}")


def _read_buff(args: Args, name: str) -> Act:
    target, stat = args.character(), characters.read_stat(args)
    amount = _read_grade(args, lowers=name == "debuff")
    return Act(name, (target.name,), rolls="mag", stat=stat, amount=amount, magic=GRADES[amount].mana)


@verb("buff NAME STAT N", example="buff Aya agi 5")
def buff(scene: Scene, args: Args) -> None:
    """Your minor act: roll MAG to raise someone’s stat by 3, 5, 7 or 9 for the round.
    That needs a set worth 6, 9, 12 or 15, and costs 2, 3, 4 or 5 mana on top of the roll’s.
    On someone quicker than you, it is for the next round.
    """
    declare(scene, BUFF, _read_buff(args, "buff"))


@verb("debuff NAME STAT N", example="debuff Ghoul str 3")
def debuff(scene: Scene, args: Args) -> None:
    """Your minor act: roll MAG to lower someone’s stat by 3, 5, 7 or 9 for the round.
    That needs a set worth 6, 9, 12 or 15, and costs 2, 3, 4 or 5 mana on top of the roll’s.
    On someone quicker than you, it is for the next round.
    """
    declare(scene, BUFF, _read_buff(args, "debuff"))


def _check_buff(girl: Character, act: Act) -> None:
    [target] = targets_of(girl, act)
    late = partial(has_acted, target, with_secrets=False)
    openly = (other for other in acts.DECLARED.holders(girl) if not acts.DECLARED.is_secret(other))
    rivals = (other for caster in openly if late(caster) == late(girl) for other in declared(caster))
    doubled = any((other.verb, other.targets) == (act.verb, act.targets) for other in rivals)
    if doubled or _is_under(target, _STATES[act.verb], girl):
        raise Refused(f"Nobody can be {act.verb}ed twice over, and ", target, f" has a {act.verb} already.")


def _buff(scene: Scene, girl: Character, act: Act) -> None:
    [target] = targets_of(girl, act)
    best, needed = roll_for_set(scene, girl, pool_for(girl, act)), GRADES[act.amount].least_worth
    worth = best.worth if best else 0
    holds = worth >= needed
    scene.add(" · ", Outcome("success" if holds else "fail", holds), f" vs {needed}")
    if holds:
        amount = act.amount if act.verb == "buff" else -act.amount
        _lay_on(scene, girl, target, Effect(_STATES[act.verb], 1, {act.stat: amount}))
    scene.result(worth, "success" if holds else "fail")
    scene.note(girl, f"{act.verb}ed {target.name}" if holds else f"failed to {act.verb} {target.name}")


def _tell(act: Act) -> Phrase:
    whose = f"{act.targets[0]}’s " if act.targets else ""
    return Phrase(act.verb, f"{whose}{act.stat.upper()} by {act.amount}")


EMPOWER = Rule(_tell, _check_empower, _empower, peaceful=True)
BUFF = Rule(_tell, _check_buff, _buff, peaceful=True)


STOP_TIME_MANA = 6


@verb("shield NAME", kind="action", example="shield Aya")
def shield(scene: Scene, args: Args) -> None:
    """Reinforcement or ice magic: roll MAG for a shield that soaks up its set’s worth of damage."""
    declare(scene, SHIELD, Act("shield", (args.character().name,), rolls="mag"))


@verb("mend NAME", kind="action", example="mend Aya")
def mend(scene: Scene, args: Args) -> None:
    """Reinforcement or ice magic: roll MAG to heal its set’s worth of HP."""
    declare(scene, MEND, Act("mend", (args.character().name,), rolls="mag"))


def _check_support(girl: Character, act: Act) -> None:
    if not characters.school_of(girl).supports:
        raise Refused(f"Only reinforcement and ice magic can {act.verb}, and ", girl, " has neither.")
    targets_of(girl, act)


def _roll_support(scene: Scene, girl: Character, act: Act) -> int:
    best = roll_for_set(scene, girl, pool_for(girl, act))
    if not best:
        scene.add(" · ", Outcome("fail", False))
        scene.note(girl, f"failed to {act.verb} {act.targets[0]}")
        return 0
    worth = best.width if characters.SUPPORT.of(scene) == "width" else best.worth
    scene.note(girl, f"{act.verb}ed {act.targets[0]}")
    scene.result(worth, "success")
    return worth


def _shield(scene: Scene, girl: Character, act: Act) -> None:
    [target] = targets_of(girl, act)
    if worth := _roll_support(scene, girl, act):
        target["shield"] = max(target["shield"], worth)
        kept = ": shields do not add up" * (target["shield"] > worth)
        scene.say(target, " has a shield", target.veil(" of ", Strong(str(target["shield"])), kept), ".")


def _mend(scene: Scene, girl: Character, act: Act) -> None:
    [target] = targets_of(girl, act)
    if worth := _roll_support(scene, girl, act):
        wounds.restore(scene, target, worth)


@verb("stop-time", kind="action")
def stop_time(scene: Scene, args: Args) -> None:
    """Time magic, for 6 mana: nobody else acts or defends this round.
    Declare your major act in the same post.
    """
    declare(scene, STOP_TIME, Act("stop-time", magic=STOP_TIME_MANA))


def _check_time(girl: Character, act: Act) -> None:
    if not characters.studies(girl, "time"):
        raise Refused("Only time magic stops time, and ", girl, " has none.")


def _stop_time(scene: Scene, girl: Character, act: Act) -> None:
    if scene.table.in_combat:
        TIME_STOPPED_BY.set(scene, (*(TIME_STOPPED_BY.get(scene) or ()), girl.name))
    scene.add(" · everyone else is frozen")
    scene.note(girl, "stopped time")


@verb("sneak", kind="action")
def sneak(scene: Scene, args: Args) -> None:
    """Darkness magic: roll AGI to go unseen. You are harder to hit until you attack, and that is critical."""
    declare(scene, SNEAK, Act("sneak", rolls="agi"))


def _check_sneak(girl: Character, act: Act) -> None:
    if not characters.studies(girl, "darkness"):
        raise Refused("Only darkness magic sneaks, and ", girl, " has none. Type ", Typed("act TEXT"), ".")


def _sneak(scene: Scene, girl: Character, act: Act) -> None:
    if hidden := roll_for_set(scene, girl, pool_for(girl, act)):
        girl.affect(Effect(stealth.UNSEEN))
    scene.add(" · ", Outcome("unseen" if hidden else "seen", bool(hidden)))
    scene.note(girl, "went unseen" if hidden else "failed to hide")


SNEAK = Rule(lambda act: Phrase("sneak", "into the dark"), _check_sneak, _sneak, peaceful=True)
SHIELD = Rule(lambda act: Phrase("shield", act.targets[0]), _check_support, _shield, peaceful=True)
MEND = Rule(lambda act: Phrase("mend", act.targets[0]), _check_support, _mend, peaceful=True)
STOP_TIME = Rule(lambda act: Phrase("stop", "time"), _check_time, _stop_time, peaceful=True)
