"""Taking an action of a stat block, or the routine of a multiattack."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

from pbp_engine.kit import Aside, Character, Misread, Refused, Scene, Strong, Typed, listed
from pbp_engine.systems.dnd5e import aftermath, attacks, d20, dying, economy, harm, saves
from pbp_engine.systems.dnd5e.compendium import index_of
from pbp_engine.systems.dnd5e.compendium.entries import Action, Damage
from pbp_engine.systems.dnd5e.monsters import repertoire


@dataclass(frozen=True)
class Manner:
    """What the command says besides the action and its targets."""

    edge: d20.Edge
    extra: tuple[Damage, ...]
    choices: tuple[str, ...]  # of other damage, such as two-handed
    cost: str  # a bonus action or a reaction takes the place of what it usually takes


@dataclass
class _Done:
    wounds: list[harm.Wound] = field(default_factory=list)
    strikes: list[attacks.Strike] = field(default_factory=list)
    unfinished: list[str] = field(default_factory=list)  # the actions of which the GM has the rest


def use(scene: Scene, action: Action, targets: Sequence[Character], manner: Manner) -> None:
    """An attack is made once for each target. Anything else is done to them all at once."""
    if index_of(action.name) == "multiattack":
        multiattack(scene, None, targets, manner)
    elif action.bonus is not None:
        _play(scene, [(action, [target]) for target in targets] or [(action, [])], manner)
    else:
        _play(scene, [(action, list(dict.fromkeys(targets)))], manner)


def multiattack(scene: Scene, wanted: Action | None, targets: Sequence[Character], manner: Manner) -> None:
    """The routine that has most of `wanted`. The targets get an attack each, and the last gets the rest."""
    me = scene.me
    routine = _routine(me, wanted)
    steps = [action for action in routine if action.bonus is not None or action == wanted]
    if not 0 < len(targets) <= len(steps):
        raise Misread("Name a target, or at most one for each of ", me, f"’s attacks: {len(steps)}.")
    each = [*targets, *[targets[-1]] * (len(steps) - len(targets))]
    _play(scene, [(action, [target]) for action, target in zip(steps, each, strict=True)], manner)
    known = repertoire.named("multiattack", repertoire.of(me))
    if others := [action for action in routine if action not in steps]:
        scene.say(me, " may also use ", listed(dict.fromkeys(action.name for action in others)), ".")
    if not known or known.partial:
        rest = "Any more of Multiattack is left to the GM." if known else f"{me.name} has no Multiattack."
        scene.say(Aside(rest))


def _routine(character: Character, wanted: Action | None) -> list[Action]:
    actions = {index_of(each.name): each for each in repertoire.of(character) if not each.legendary}
    if "multiattack" not in actions and (only := wanted or repertoire.find(character, "")):
        return [only]
    known = actions["multiattack"].routines if "multiattack" in actions else ()
    routines = [[actions[index] for index in routine] for routine in known]
    one_by_one = ("Type ", Typed(f"as {character.typed} attack TARGET"), " for each attack.")
    if not routines:
        raise Refused("I know no routine for ", character, ", so it is left to the GM. ", one_by_one)
    best = max(routines, key=lambda routine: sum(action == wanted for action in routine))
    if wanted and wanted not in best:
        raise Misread(f"{wanted.name} is in no routine of ", character, "’s. ", one_by_one)
    return best


def _play(scene: Scene, steps: Sequence[tuple[Action, list[Character]]], manner: Manner) -> None:
    me, done = scene.me, _Done()
    scene.finish_reading()
    if unknown := set(manner.choices) - {"ranged", *(each for action, _ in steps for each in action.choices)}:
        raise Misread(f"{steps[0][0].name} has no other damage for {min(unknown)}. Leave that word out.")
    if manner.extra and all(action.bonus is None for action, _ in steps):
        raise Misread("Only an attack takes extra=.")
    for action, targets in steps:
        if not targets and action.is_automatic and not action.healing:
            raise Misread(
                f"{action.name} needs a target. Type ", Typed(f"use {index_of(action.name)} TARGET"), "."
            )
        _pay(scene, action, manner)
        repertoire.spend(me, action)
        for target in targets if not action.healing else ():
            dying.require_standing(target)
    were_up = {target for _, targets in steps for target in targets if target["hp"] > 0}
    for action, targets in steps:
        if action.bonus is None:
            with scene.one_line() if len(targets) < 2 else nullcontext():
                _affect(scene, action, targets, manner, done)
        elif targets[0]["hp"] > 0 or (targets[0] not in were_up and dying.is_standing(targets[0])):
            _strike(scene, action, targets[0], manner, done)
        else:
            economy.return_attack(me)
            scene.say(Aside(f"{action.name} is held back, since {targets[0].name} has fallen."))
    if done.unfinished:
        scene.say(Aside(f"The rest of {' and '.join(dict.fromkeys(done.unfinished))} is left to the GM."))
    aftermath.settle(scene, done.wounds)
    if done.strikes:
        scene.result(done.strikes[-1].total, done.strikes[-1].outcome)


def _pay(scene: Scene, action: Action, manner: Manner) -> None:
    """A trait takes nothing, and may go off as its creature dies. Nor does what a routine allows besides."""
    takes, index = action.takes if manner.cost == "action" else manner.cost, index_of(action.name)
    known = repertoire.named("multiattack", repertoire.of(scene.me))
    in_routine = known and (known.partial or any(index in routine for routine in known.routines))
    if takes in ("reaction", "bonus"):
        economy.take(scene, takes)
    elif action.legendary or (in_routine and action.bonus is None):
        economy.require_able(scene.me)
    elif takes == "action" and action.bonus is not None:
        economy.take_attack(scene)
    elif takes == "action":
        economy.take_action(scene)


def _strike(scene: Scene, action: Action, target: Character, manner: Manner, done: _Done) -> None:
    attack = repertoire.as_attack(scene.me, action, manner.choices)
    if repertoire.spares(action, target):
        attack = replace(attack, save=None, conditions=())
    strike = attacks.strike(scene, scene.me, target, attack, manner.edge, manner.extra)
    done.strikes.append(strike)
    done.wounds += strike.wounds
    if strike.outcome != "miss":
        if action.escape and attack.conditions and target.effect("grappled"):
            scene.add(" ", Aside(f"(escape DC {action.escape})"))
        done.unfinished += [action.name] * action.partial


def _affect(scene: Scene, action: Action, targets: list[Character], manner: Manner, done: _Done) -> None:
    me, traits = scene.me, ("magical",) * action.magical
    is_named_by_save = action.save and len(targets) == 1
    on = (" on ", listed(targets)) if targets and not is_named_by_save else ""
    scene.say(
        me, " uses ", Strong(action.name), on, "." if action.is_automatic else ", which is left to the GM."
    )
    if action.save:
        saved = saves.force_save(scene, me, targets, action.save, traits, manner.edge)
        done.wounds += saved.wounds
    elif action.damage:
        dealt = harm.roll_damage(scene, me, action.damage)
        done.wounds += (harm.hurt(scene, target, dealt, traits=traits) for target in targets)
    elif action.healing:
        amount = scene.roll(action.healing, by=me).total
        for target in targets or [me]:
            harm.heal(scene, target, amount)
    done.unfinished += [action.name] * (action.partial and action.is_automatic)
    scene.note(me, action.name)
