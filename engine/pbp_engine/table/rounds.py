"""Opening phases, and beginning and ending rounds."""

from collections.abc import Callable, Iterable

from pbp_engine.dice import DiceError
from pbp_engine.table import initiative
from pbp_engine.table.clock import PHASE_CLOCK, wound
from pbp_engine.table.held import SEALED
from pbp_engine.table.phases import GM, TURN, Phase, Turn, current_phase, members
from pbp_engine.table.scene import Scene
from pbp_engine.table.slots import forget
from pbp_engine.values.wording import Stop, echo


def follow_rule(scene: Scene, rule: Callable[[Scene], None] | None) -> None:
    """Play what a system does by itself. Nobody can retype it, so a refusal must not stop the game."""
    if rule is None:
        return
    entry = scene.entry
    entry.keep()
    try:
        rule(scene)
    except (Stop, DiceError) as stop:
        scene.entry.take_back()
        scene.say("The GM must settle this: ", stop.pieces if isinstance(stop, Stop) else str(stop))
    entry.release()


def _leave_phase(scene: Scene) -> None:
    for character in SEALED.holders(scene):
        scene.say(character.veil(character, "’s sealed action lapses, unopened."))
    forget(scene.table, "phase")


def stop_rounds(scene: Scene) -> None:
    _leave_phase(scene)
    forget(scene.table, "round")
    TURN.clear(scene)


def begin_round(scene: Scene, number: int) -> None:
    table = scene.table
    stop_rounds(scene)
    TURN.set(table, Turn(number, GM.name, scene.entry.number))
    for character in table.cast:
        character.refill("round")
    follow_rule(scene, table.rules.system.round_started)
    if initiative.DICE.get(table):
        _open(scene, initiative.block_after(table, None, number, scene.entry.number))
    else:
        open_phase(scene, (_first(scene, table.rules.system.phases(table)) or GM).name)


def end_round(scene: Scene) -> None:
    follow_rule(scene, scene.table.rules.system.round_ended)
    for character in scene.table.cast:
        for effect in character.age_effects():
            scene.say(character.veil(character, "’s ", echo(effect.name), " has run out."))


def open_phase(scene: Scene, name: str) -> None:
    """Go to one of the system's phases at once, in this round, without closing the present one."""
    _open(scene, Turn(scene.table.round or 1, name, scene.entry.number))


def _open(scene: Scene, turn: Turn | None) -> None:
    table = scene.table
    _leave_phase(scene)
    block = turn.block or () if turn else ()
    TURN.set(table, turn, secret=any(character.hidden for character in table.cast if character.id in block))
    PHASE_CLOCK.set(table, wound(table))
    if phase := current_phase(table):
        follow_rule(scene, phase.opens)


def _first(scene: Scene, phases: Iterable[Phase]) -> Phase | None:
    return next((phase for phase in phases if not phase.optional or members(scene.table, phase)), None)


def move_on(scene: Scene, turn: Turn, phase: Phase) -> None:
    """Open what follows a phase that has closed."""
    table = scene.table
    if name := phase.then(scene) if phase.then else None:
        return open_phase(scene, name)
    if turn.block is not None:
        if block := initiative.block_after(table, turn, turn.round, scene.entry.number):
            return _open(scene, block)
    else:
        phases = list(table.rules.system.phases(table))
        place = next((place for place, known in enumerate(phases) if known.name == phase.name), len(phases))
        if following := _first(scene, phases[place + 1 :]):
            return open_phase(scene, following.name)
    end_round(scene)
    return begin_round(scene, turn.round + 1)
