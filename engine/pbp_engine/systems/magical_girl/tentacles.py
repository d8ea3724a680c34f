"""Tentacles: catching a foe, holding on, and breaking free."""

from dataclasses import replace

from pbp_engine.kit import (
    Args,
    Character,
    Effect,
    Misread,
    Outcome,
    Piece,
    Refused,
    Scene,
    Typed,
    counted,
    verb,
)
from pbp_engine.systems.common import one_of
from pbp_engine.systems.magical_girl import characters, defence
from pbp_engine.systems.magical_girl.acts import Act, Phrase, Rule, declare, pool_for, targets_of
from pbp_engine.systems.magical_girl.defence import HELD, Hold
from pbp_engine.systems.magical_girl.mana import pay
from pbp_engine.systems.magical_girl.pools import BLOCKED, MISS, roll_for_set
from pbp_engine.systems.magical_girl.sets import Blow

FIRST_USE = 3
LAST_STAGE = 3
REGROWING = "Tentacles regrowing"
_WAYS_OUT = one_of("escape str", "escape mag")


def stage_of(girl: Character) -> int:
    hold = HELD.get(girl)
    return hold.stage if hold else 0


def captives_of(girl: Character) -> list[Character]:
    return [other for other in HELD.holders(girl) if (hold := HELD.get(other)) and hold.by == girl.name]


def require_free_to_attack(girl: Character) -> None:
    if (stage := stage_of(girl)) > 1:
        way = ("Type ", _WAYS_OUT) if stage < LAST_STAGE else "Only a hit from someone else can free her"
        raise Refused(girl, f" is ensnared at stage {stage}, and cannot attack. ", way, ".")


@verb("ensnare NAME", kind="action", example="ensnare Ghoul")
def ensnare(scene: Scene, args: Args) -> None:
    """A power: your tentacles roll your highest stat against the target’s AGI.
    You may still attack, in the same post. Sending them costs 3 mana, and a MAG roll costs its own on top.
    Holding on costs 1, 2 and then 3 a round, or 2, 4 and 6 if they rolled MAG.
    """
    girl = scene.me
    highest = max((*defence.BODY, "mag"), key=girl.__getitem__)  # on a tie, one that costs no mana
    declare(scene, ENSNARE, Act("ensnare", (args.character().name,), rolls=highest, upkeep=FIRST_USE))


def _check_ensnare(girl: Character, act: Act) -> None:
    characters.require_power(girl, "tentacles")
    [target] = targets_of(girl, act)
    if target == girl:
        raise Misread("Nobody ensnares herself. Name a foe.")
    require_free_to_attack(girl)
    if regrowing := girl.effect(REGROWING):
        raise Refused(girl, f"’s tentacles need {counted(regrowing.rounds or 1, 'more round')} to regrow.")
    for captive in captives_of(girl):
        way = Typed(f"dismiss {captive.typed}")
        raise Refused("The tentacles hold ", captive, ". To let go, type ", way, ".")
    if HELD.get(target):
        raise Refused(target, " is ensnared already.")


def _ensnare(scene: Scene, girl: Character, act: Act) -> None:
    [target] = targets_of(girl, act)
    grip = roll_for_set(scene, girl, pool_for(girl, act))
    if not grip:
        outcome = "miss"
        scene.say(MISS)
    elif defence.defend_against(scene, target, defence.pool_of(target, "agi", girl), Blow((grip,))).through:
        outcome = "hit"
        HELD.set(target, Hold(girl.name, act.rolls == "mag", scene.table.round or 0))
        scene.say(Outcome("caught", True), " at ", _tell_stage(target, 1))
    else:
        outcome = "blocked"
        scene.say(BLOCKED)
        _regrow(scene, girl)
    scene.note(girl, f"ensnared {target.name}" if outcome == "hit" else f"failed to ensnare {target.name}")
    scene.result(0, outcome)


def _tell_stage(girl: Character, stage: int) -> Piece:
    if stage == LAST_STAGE:
        return "stage 3: only a hit from someone else can free her."
    cost = f"AGI −{characters.CRIPPLE.of(girl)} in defence" if stage == 1 else "no attacks"
    return f"stage {stage}: {cost}. To break free, type ", _WAYS_OUT, "."


def _regrow(scene: Scene, girl: Character) -> None:
    rounds = characters.SEVERAL_TURNS.of(scene)
    girl.affect(Effect(REGROWING, rounds + 1))  # an effect counts this round too
    scene.add(f" · the tentacles take {counted(rounds, 'round')} to regrow.")


def break_hold(scene: Scene, captive: Character) -> None:
    hold = HELD.get(captive)
    HELD.clear(captive)
    scene.say(captive, " is ", Outcome("free", True))
    if hold and (holder := scene.table.find(hold.by)):
        _regrow(scene, holder)


@verb("escape str|mag", kind="action", example="escape str")
def escape(scene: Scene, args: Args) -> None:
    """Struggle against tentacles: any set breaks a hold at stage 1 or 2."""
    declare(scene, ESCAPE, Act("escape", rolls=characters.read_stat(args, ("str", "mag"))))


def _check_escape(girl: Character, act: Act) -> None:
    if not stage_of(girl):
        raise Refused(girl, " is not ensnared.")
    if stage_of(girl) == LAST_STAGE:
        raise Refused(girl, " is ensnared at ", _tell_stage(girl, LAST_STAGE))


def _escape(scene: Scene, girl: Character, act: Act) -> None:
    freed = roll_for_set(scene, girl, pool_for(girl, act))
    scene.add("" if freed else (" · ", Outcome("still held", False)))
    scene.note(girl, "broke free" if freed else "struggled in vain")
    if freed:
        break_hold(scene, girl)


def tighten_holds(scene: Scene) -> None:
    """At the end of each round after the catch, a hold is paid for and moves on a stage."""
    for captive in HELD.holders_present(scene):
        if not (hold := HELD.get(captive)):
            continue
        holder, drain = scene.table.find(hold.by), hold.stage * (1 + hold.magical)
        fresh = hold.since == scene.table.round
        if not holder or holder.unable or captive.retired or (not fresh and holder["mana"] < drain):
            HELD.clear(captive)
            scene.say("The tentacles go slack, and let go of ", captive, ".")
        elif not fresh:
            stage = min(hold.stage + 1, LAST_STAGE)
            HELD.set(captive, replace(hold, stage=stage))
            scene.say(holder, " keeps hold", pay(holder, upkeep=drain), ". ")
            scene.add(captive, " is at ", _tell_stage(captive, stage))


ENSNARE = Rule(lambda act: Phrase("send", f"tentacles at {act.targets[0]}"), _check_ensnare, _ensnare)
ESCAPE = Rule(
    lambda act: Phrase("fight", "the tentacles", f" with {act.rolls.upper()}"), _check_escape, _escape
)
