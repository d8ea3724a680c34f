"""Rolls that a GM calls for, and the harm that they may avert."""

from dataclasses import dataclass, replace

from pbp_engine import dice
from pbp_engine.table.characters import Character
from pbp_engine.table.clock import CALL_CLOCK
from pbp_engine.table.scene import Scene
from pbp_engine.table.slots import TableSlot
from pbp_engine.table.table import Table
from pbp_engine.values.wording import Misread


@dataclass(frozen=True)
class Call:
    dice: str
    owed: tuple[str, ...]  # by these characters
    damage: str = ""  # dice until they are rolled, once for everyone; then the number
    halves: bool = False  # a success takes half of it, and otherwise none
    own: bool = False  # `dice` is a whole command of the system's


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
    return _answered(scene, call, {character: bool(result.success) for character, result in results.items()})


def count_as_answer(scene: Scene) -> None:
    """If the command just played is a system's own roll that was called for, it is no longer owed."""
    calls, character = list(CALLS.get(scene) or ()), scene.actor
    for index, call in enumerate(calls):
        if call.own and character and character.id in call.owed and _gist(call.dice) == _gist(scene.command):
            calls[index] = _answered(scene, call, {character: scene.entry.outcome not in ("fail", None)})
            keep_calls(scene.table, calls)
            return


def _gist(command: str) -> list[str]:
    """The verb and what is rolled. The rest, such as help or advantage, is the player's to add."""
    return command.partition(" #")[0].casefold().split()[:2]


def _answered(scene: Scene, call: Call, saved: dict[Character, bool]) -> Call:
    done = {character.id for character in saved}
    call = replace(call, owed=tuple(id for id in call.owed if id not in done))
    if not call.damage:
        return call
    last = scene.entry.total, scene.entry.outcome
    amount = amount_of(scene, call.damage, "damage")
    scene.result(*last)
    for character, succeeded in saved.items():
        if succeeded and not call.halves:
            scene.say(character, " takes no damage.")
        else:
            scene.table.rules.system.damage(scene, character, amount // 2 if succeeded else amount)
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
