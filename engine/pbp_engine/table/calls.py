"""Rolls that a GM calls for, and the harm that they may avert."""

from dataclasses import dataclass, replace
from functools import partial

from pbp_engine import dice
from pbp_engine.table.characters import Character
from pbp_engine.table.clock import CALL_CLOCK
from pbp_engine.table.rounds import follow_rule
from pbp_engine.table.scene import Scene
from pbp_engine.table.slots import TableSlot
from pbp_engine.table.table import Table
from pbp_engine.table.wording import Misread, listed


@dataclass(frozen=True)
class Call:
    dice: str
    owed: tuple[str, ...]  # by these characters
    damage: str = ""  # dice until they are rolled, once for everyone; then the number
    halves: bool = False  # a success takes half of it, and otherwise none


CALLS = TableSlot("calls", tuple[Call, ...], lasts="tale", words=True)


def owing(table: Table, call: Call) -> list[Character]:
    return [character for character in table.cast if character.id in call.owed and not character.retired]


def called_roll(scene: Scene, text: str, character: Character) -> dice.Roll:
    first, *others = scene.parse(text, character)
    if others:
        raise Misread("Call for one roll at a time.")
    return first


def make_call(scene: Scene, call: Call, rolls: dict[Character, dice.Roll]) -> Call:
    """Make these characters' rolls, then the damage's. Returns what is left of the call."""
    results = {}
    for character, roll in rolls.items():
        results[character] = scene.roll(roll, by=character)
        scene.note(character, f"{scene.subject} ({scene.entry.verdict})")
    done = {character.id for character in rolls}
    call = replace(call, owed=tuple(id for id in call.owed if id not in done))
    if not call.damage:
        return call
    last = scene.entry.total, scene.entry.outcome
    amount = amount_of(scene, call.damage, "damage")
    scene.result(*last)
    for character, result in results.items():
        if result.success and not call.halves:
            scene.say(character, " takes no damage.")
        else:
            scene.table.rules.system.damage(scene, character, amount // 2 if result.success else amount)
    return replace(call, damage=str(amount))


def amount_of(scene: Scene, text: str, about: str) -> int:
    """A number, or the total of some dice."""
    first, *others = scene.parse(text)
    if others:
        raise Misread("Only one roll fits here.")
    if first.draws:
        return max(0, scene.roll(first, about).total)
    amount = first.roll(scene.entry.die).total
    if amount < 0:
        raise Misread(f"The {about} cannot be less than 0.")
    return amount


def keep_calls(table: Table, calls: list[Call]) -> None:
    left = tuple(call for call in calls if owing(table, call))
    CALLS.set(table, left)
    if not left:
        CALL_CLOCK.clear(table)


def roll_for_missing(table: Table, cause: int | None = None) -> None:
    for call in CALLS.get(table) or ():
        scene = Scene(table, "roll", cause=cause)
        CALLS.set(table, (CALLS.get(table) or ())[1:])
        if missing := owing(table, call):
            scene.say("Time is up, so I roll for ", listed(missing), ".")
            follow_rule(scene, partial(_roll_for, call=call))
        scene.finish()
    scene = Scene(table, "clock")
    CALL_CLOCK.clear(table)
    scene.finish()


def _roll_for(scene: Scene, call: Call) -> None:
    make_call(scene, call, {c: called_roll(scene, call.dice, c) for c in owing(scene.table, call)})
