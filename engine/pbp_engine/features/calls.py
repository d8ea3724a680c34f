"""Rolls that a GM calls for, and the harm that they may avert."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from pbp_engine import dice
from pbp_engine.commands.command import Command, split_label
from pbp_engine.core import Args, Character, Feature, Scene, Table, TableSlot, verb
from pbp_engine.core.deferred import Deferred
from pbp_engine.core.phases import awaited
from pbp_engine.core.scene import Source
from pbp_engine.features.resources import amount_of
from pbp_engine.flow.clocks import CALL_CLOCK, PAUSED, PHASE_CLOCK, new_clock
from pbp_engine.flow.commands import rehearse, replay, run
from pbp_engine.flow.rounds import follow_rule
from pbp_engine.flow.summary import deadline_lines, with_player
from pbp_engine.values.events import EventKind
from pbp_engine.values.report import Typed
from pbp_engine.values.wording import Block, Misread, Refused, echo, listed

MOST_CALLS = 5
_EDGES = ("", "adv", "dis")
_PLUS_NOTHING = re.compile(r"[-+]0(?=[-+]|$)")


@dataclass(frozen=True)
class Call:
    dice: str
    owed: tuple[str, ...]  # by these characters
    damage: str = ""  # dice until they are rolled, once for everyone; then the number
    halves: bool = False  # a success takes half of it, and otherwise none
    own: bool = False  # `dice` is a whole command of the system's

    @property
    def command(self) -> Command:
        return Command.parse(self.dice) if self.own else Command("roll", *split_label(self.dice))


CALLS = TableSlot("calls", tuple[Call, ...], lasts="tale", words=True, per_scene=True)


# Asking


@verb("ask all DICE", "ask NAME… DICE", "ask clear", kind="table", gm=True, example="ask all 1d20+@dex vs 14")
def ask(scene: Scene, args: Args) -> None:
    """Call for a roll. Whoever has not made it by the deadline has it made for them.
    With damage=8d6 a failure takes that damage; with save=half too, a success takes half.
    """
    table = scene.table
    calls = list(CALLS.get(table) or ())
    if args.take("clear"):
        if not calls:
            raise Refused("No roll has been asked for.")
        _keep(table, [])
        scene.say("The rolls that were asked for are called off.")
        return
    if len(calls) >= MOST_CALLS:
        raise Refused(f"{MOST_CALLS} calls are open already. Wait, or type ", Typed("ask clear"), ".")
    asked = _everyone(table) if args.take("all") else args.characters()
    if absent := next((character for character in asked if not table.has(character)), None):
        raise Refused(absent, " is in another scene. Type ", Typed(f"as {absent.typed} ask …"), ".")
    call = _read_call(scene, args, asked)
    _keep(table, [*calls, call])
    clock = new_clock(table, told=scene.draft.number)
    CALL_CLOCK.set(table, clock)
    names = listed(with_player(character, call=True) for character in asked)
    harm = (", or take ", echo(call.damage), " (half on a success)" * call.halves) if call.damage else ""
    scene.say(
        names, ": " if call.own else ": roll ", echo(call.dice), harm, ". Just type ", Typed("roll"), "."
    )
    dues = [each.due for each in (clock, PHASE_CLOCK.get(table) if awaited(table) else None) if each]
    if dues and not PAUSED.get(table):
        scene.show(deadline_lines(table, min(dues), asked, relative=True))


def roll_for_everyone(scene: Scene, args: Args) -> None:
    """`roll all`: a call that is answered at once."""
    scene.require_gm("roll for everyone")
    call = _read_call(scene, args, _everyone(scene.table))
    if not call.own:
        _roll_for_all_who_owe(scene, call)
        return
    CALLS.set(scene, (call, *(CALLS.get(scene) or ())))
    scene.say("For everyone: ", echo(call.dice), ".")
    play = partial(_play_first_call, scene.table, scene.draft.number, secret=not scene.is_public)
    scene.progress.afterwards.append(play)


def _everyone(table: Table) -> list[Character]:
    able = [character for character in table.party_present if not character.unable]
    if not able:
        raise Refused("There is no player’s character to roll for.")
    return able


def _read_call(scene: Scene, args: Args, asked: list[Character]) -> Call:
    damage, save = args.option("damage") or "", args.option("save", "half", "none")
    text, rules = args.rest(), scene.table.rules
    if not text:
        raise args.misread("That needs some dice.")
    if save and not damage:
        raise Misread("save= needs damage=, as in ", Typed("ask all 1d20 vs 14 damage=8d6 save=half"), ".")
    own = _own_command(scene.table, text)
    for character in asked:
        if own:
            rehearse(scene, own, character, strict=True)
        elif _one_roll(scene, text, character).target is None and damage:
            raise Misread("damage= needs a target for the roll to meet, such as vs 14.")
        if damage:
            character.require(rules.system.health)
    if damage:
        dice.parse_one(damage, rules.dialect)
    owed = tuple(character.id for character in asked)
    return Call(str(own or text), owed, damage, halves=save == "half", own=bool(own))


def _own_command(table: Table, text: str) -> Command | None:
    """`ask all grace` and `ask all test health ob=3` call for a system's own rolls."""
    command = Command.parse(text)
    if any(own.name == command.verb for own in table.rules.own_verbs):
        return command
    return command.after("roll") if table.rules.system.own_roll(text) else None


# Answering


def answer(scene: Scene, text: str) -> bool:
    """Make the roll asked for, if this is it: `roll` alone, or with the same dice typed out."""
    calls, typed = list(CALLS.get(scene) or ()), Command("roll", *split_label(text))
    for index, call in enumerate(calls):
        for character in (each for each in scene.mine if each.id in call.owed):
            if call.own and typed.arguments.lower() in _EDGES:
                scene.act_as(character)
                run(scene, call.command.extended(typed))
                return True
            if not call.own and (asked := _as_asked(scene, call, character, typed)):
                scene.draft.character = character
                calls[index] = _roll(scene, call, {character: asked})
                _keep(scene.table, calls)
                return True
    return False


def remind(scene: Scene, character: Character) -> None:
    for call in CALLS.get(scene) or ():
        if character.id in call.owed:
            scene.say("The GM still asks for ", echo(call.dice), ": type ", Typed("roll"), " alone.")


def _as_asked(scene: Scene, call: Call, character: Character, typed: Command) -> dice.Roll | None:
    def with_edge(edge: str) -> dice.Roll:
        return _one_roll(scene, call.command.extended(Command("roll", edge)).rest, character)

    if typed.arguments.lower() in _EDGES:
        return with_edge(typed.arguments.lower())
    expressions = [_PLUS_NOTHING.sub("", each.expression) for each in scene.parse(typed.rest, character)]
    for edge in _EDGES:
        with suppress(dice.DiceError, Misread):
            asked = with_edge(edge)
            if expressions == [_PLUS_NOTHING.sub("", asked.expression)]:
                return asked
    return None


def _count_own_roll(scene: Scene) -> None:
    """If the command just played is a system's own roll that was called for, it is no longer owed."""
    calls, character = list(CALLS.get(scene) or ()), scene.progress.actor
    for index, call in enumerate(calls):
        if (
            call.own
            and character
            and character.id in call.owed
            and _gist(call.command) == _gist(scene.command)
        ):
            calls[index] = _settle(scene, call, {character: scene.draft.outcome not in ("fail", None)})
            _keep(scene.table, calls)
            return


def _gist(command: Command) -> tuple[str, str]:
    """The verb and what is rolled. The rest, such as help or advantage, is the player's to add."""
    return command.verb, command.inner.word.casefold()


def _one_roll(scene: Scene, text: str, character: Character) -> dice.Roll:
    first, *others = scene.parse(text, character)
    if others:
        raise Misread("Call for one roll at a time.")
    return first


def _roll(scene: Scene, call: Call, rolls: dict[Character, dice.Roll]) -> Call:
    """Make these characters' rolls, then the damage's. Returns what is left of the call."""
    saved = {}
    for character, roll in rolls.items():
        saved[character] = bool(scene.roll(roll, by=character).success)
        scene.note(character, f"{scene.progress.subject} ({scene.draft.verdict})")
    return _settle(scene, call, saved)


def _settle(scene: Scene, call: Call, saved: dict[Character, bool]) -> Call:
    done = {character.id for character in saved}
    call = replace(call, owed=tuple(id for id in call.owed if id not in done))
    if not call.damage:
        return call
    last = scene.draft.total, scene.draft.outcome
    amount = amount_of(scene, call.damage, "damage")
    scene.result(*last)
    for character, succeeded in saved.items():
        if succeeded and not call.halves:
            scene.say(character, " takes no damage.")
        else:
            scene.table.rules.system.damage(scene, character, amount // 2 if succeeded else amount)
    return replace(call, damage=str(amount))


# Rolling for those who are missing


def _roll_for_missing(table: Table, cause: int | None) -> None:
    while calls := CALLS.get(table):
        scene = Scene.begin(table, EventKind.COMMAND, "roll", cause=cause)
        if missing := _owing(table, calls[0]):
            scene.say("Time is up, so I roll for ", listed(missing), ".")
        if calls[0].own:
            scene.finish()
            _play_first_call(table, cause or scene.draft.number)
        else:
            _keep(table, list(calls[1:]))
            follow_rule(scene, partial(_roll_for_all_who_owe, call=calls[0]) if missing else None)
            scene.finish()
    scene = Scene.begin(table, EventKind.CLOCK)
    CALL_CLOCK.clear(table)
    scene.finish()


def _roll_for_all_who_owe(scene: Scene, call: Call) -> None:
    _roll(scene, call, {each: _one_roll(scene, call.dice, each) for each in _owing(scene.table, call)})


def _play_first_call(table: Table, cause: int, *, secret: bool = False) -> None:
    """Play a system's own roll for each who owes it, and close the call even if some are refused."""
    call, *others = CALLS.get(table) or ()
    for character in _owing(table, call):
        scene = Scene.begin(table, EventKind.CALLED, character=character, cause=cause)
        if secret:
            scene.draft.hide()
        replay(scene, Deferred(call.dice, character.seat or min(table.gms, default=0)), Source.STAND_IN)
    scene = Scene.begin(table, EventKind.CALLED, cause=cause)
    _keep(table, others)
    scene.finish()


# What is still owed


def _owing(table: Table, call: Call) -> list[Character]:
    return [character for character in table.cast if character.id in call.owed and not character.retired]


def _keep(table: Table, calls: list[Call]) -> None:
    left = tuple(call for call in calls if _owing(table, call))
    CALLS.set(table, left)
    if not left:
        CALL_CLOCK.clear(table)


def _rolls_owed(table: Table) -> Iterator[Block]:
    for call in CALLS.get(table) or ():
        if missing := _owing(table, call):
            must = " must still make the roll " if call.own else " must still roll "
            yield (listed(missing), must, echo(call.dice), ": type ", Typed("roll"), ".")


FEATURE = Feature([ask], summary=_rolls_owed, played=_count_own_roll, overdue=_roll_for_missing)
