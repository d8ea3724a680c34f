"""Who still owes which roll."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from pbp_engine.core import Character, Scene, Table
from pbp_engine.core.calls import CALLS, Call
from pbp_engine.core.deferred import WAITING
from pbp_engine.core.phases import awaited
from pbp_engine.flow.clocks import CALL_CLOCK, PAUSED, PHASE_CLOCK, new_clock
from pbp_engine.flow.whose_move import deadline_lines
from pbp_engine.values.report import Typed
from pbp_engine.values.wording import Block, echo, listed


def open_calls(table: Table) -> list[Call]:
    return list(CALLS.get(table) or ())


def calls_on(character: Character) -> list[Call]:
    return [call for call in open_calls(character.table.scene_of(character)) if character.id in call.owed]


def owing(table: Table, call: Call) -> list[Character]:
    """Those in play. One who has left owes the roll again on coming back."""
    cast = {character.id: character for character in table.cast}
    return [cast[id] for id in call.owed if id in cast and not cast[id].retired]


def yet_to_answer(table: Table, call: Call) -> list[Character]:
    return [character for character in owing(table, call) if not answer_waits(character)]


def answer_waits(character: Character) -> bool:
    """It has answered, and its roll waits for someone else."""
    waiting = WAITING.get(character)
    return waiting is not None and waiting.answers_call


def keep(table: Table, calls: Iterable[Call]) -> None:
    cast = {character.id for character in table.cast}
    left = tuple(call for call in calls if cast.intersection(call.owed))
    CALLS.set(table, left)
    if not any(owing(table, call) for call in left):
        CALL_CLOCK.clear(table)


def without(call: Call, characters: Iterable[Character]) -> Call:
    done = {character.id for character in characters}
    return replace(call, owed=tuple(id for id in call.owed if id not in done))


def excuse(character: Character) -> None:
    """It owes no roll any more, and so neither does a newcomer who takes its name."""
    table = character.table.scene_of(character)
    if calls_on(character):
        keep(table, [without(call, [character]) for call in open_calls(table)])


def how_to_answer(characters: list[Character]) -> Typed:
    return Typed(f"as {characters[0].typed} roll" if all(each.npc for each in characters) else "roll")


def update(table: Table, old: Call, new: Call) -> None:
    """Two calls may be alike, and a roll answers only the first."""
    calls = open_calls(table)
    calls[calls.index(old)] = new
    keep(table, calls)


def remind(scene: Scene, character: Character) -> None:
    """Say what the character still owes, and give it a deadline if the last one has gone by."""
    calls, table = calls_on(character), scene.table.scene_of(character)
    for call in calls:
        scene.say("The GM still asks for ", echo(call.dice), ": type ", Typed("roll"), " alone.")
    if calls and not CALL_CLOCK.get(table) and (clock := new_clock(table, told=scene.draft.number)):
        CALL_CLOCK.set(table, clock)
        scene.show(() if clock.stopped else deadline_lines(table, clock.due, [character], relative=True))


def remind_of_others(scene: Scene, rolled: Character) -> None:
    """A player with several characters may take one `roll` to have answered for them all."""
    for other in scene.table.played_by(scene.seat):
        if other != rolled and calls_on(other) and not other.retired:
            scene.say(other, " must still roll: type ", Typed(f"as {other.typed} roll"), ".")


def still_to_roll(table: Table, call: Call) -> list[Character]:
    """As far as the thread knows."""
    return [each for each in owing(table, call) if not answer_waits(each) or WAITING.is_secret(each)]


def rolls_due(table: Table) -> datetime | None:
    """When they are made for the missing: at their own deadline, or at the phase's if that is sooner."""
    clocks = (CALL_CLOCK.get(table), PHASE_CLOCK.get(table) if awaited(table) else None)
    return None if PAUSED.get(table) else min((clock.due for clock in clocks if clock), default=None)


def rolls_owed(table: Table) -> Iterator[Block]:
    for call in open_calls(table):
        if missing := still_to_roll(table, call):
            must = " must still make the roll " if call.own else " must still roll "
            yield (listed(missing), must, echo(call.dice), ": type ", how_to_answer(missing), ".")
