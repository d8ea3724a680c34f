"""What the clock sets off: reminders, deadlines and the ends of absences."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from pbp_engine.table.characters import AWAY, Absence, Character
from pbp_engine.table.clock import CALL_CLOCK, CLOCKS, PHASE_CLOCK, Clock, once_shown, reminder_time, running
from pbp_engine.table.held import WAITING
from pbp_engine.table.missing import roll_for_missing
from pbp_engine.table.phases import awaited, current_phase
from pbp_engine.table.scene import MISSED, Scene
from pbp_engine.table.summary import called, deadline_lines, waiting_lines
from pbp_engine.table.table import Table
from pbp_engine.table.turns import close_phase, settle
from pbp_engine.values.report import Typed
from pbp_engine.values.wording import listed

MISSES_UNTIL_AWAY = 3
# Deadlines are shown to the minute.
_WORTH_A_NOTE = timedelta(minutes=1)


class Due(NamedTuple):
    at: datetime
    play: Callable[[], None]


def next_due(table: Table) -> Due | None:
    return min(_dues(table), key=lambda due: due.at, default=None)


def _dues(table: Table) -> Iterator[Due]:
    for character in AWAY.holders(table):
        if (absence := AWAY.get(character)) and absence.until:
            yield Due(absence.until, partial(_welcome_back, table, character))
    if (clock := running(table, PHASE_CLOCK)) and (phase := current_phase(table)):
        if phase.gm or not awaited(table):
            if not clock.reminded:
                yield Due(clock.due, partial(_remind_gm, table, clock))
        else:
            if reminder := reminder_time(table, clock):
                yield Due(reminder, partial(_remind, table, clock))
            yield Due(clock.due, partial(_overdue, table))
    if clock := running(table, CALL_CLOCK):
        yield Due(clock.due, partial(_call_overdue, table))


def _welcome_back(table: Table, character: Character) -> None:
    scene = Scene(table, "return", character=character)
    AWAY.clear(character)
    scene.say(called(character, call=True), " is due back, and is waited for again.")
    scene.finish()
    settle(table, scene.entry.number)


def _remind(table: Table, clock: Clock) -> None:
    scene = Scene(table, "reminder")
    PHASE_CLOCK.set(table, replace(clock, reminded=True))
    # After an outage it may be too late to be of use.
    if table.now < clock.due:
        scene.say("A reminder.")
        scene.show(waiting_lines(table, call=True))
    scene.finish()


def _remind_gm(table: Table, clock: Clock) -> None:
    scene = Scene(table, "reminder")
    PHASE_CLOCK.set(table, replace(clock, reminded=True))
    scene.say(table.the_gms(), f": round {table.round} is waiting for you. ")
    scene.add("When you are ready, type ", Typed("next"), ".")
    scene.finish()


def _overdue(table: Table) -> None:
    scene = Scene(table, "overdue")
    missing = awaited(table)
    named = [character for character in missing if not character.hidden]
    scene.say("The deadline has passed", (" for ", listed(named)) if named else "", ".")
    for character in missing:
        if not character.npc and not WAITING.get(character):
            _count_miss(scene, character)
    scene.finish()
    roll_for_missing(table, scene.entry.number)
    close_phase(table, scene.entry.number, overdue=True)
    settle(table, scene.entry.number)


def _count_miss(scene: Scene, character: Character) -> None:
    misses = (MISSED.get(character) or 0) + 1
    MISSED.set(character, misses)
    if misses >= MISSES_UNTIL_AWAY:
        AWAY.set(character, Absence(chosen=False))
        gms = scene.table.the_gms()
        scene.say(gms, ": ", called(character, call=True), f" has missed {misses} deadlines in a row, ")
        scene.add("and is now marked away. To return, act or type ", Typed("back"), ".")


def _call_overdue(table: Table) -> None:
    entry = table.next_entry
    roll_for_missing(table)
    settle(table, entry)


def mark_shown(table: Table, entry: int) -> None:
    """The thread has seen everything up to this entry, at the table's `now`."""
    for slot in CLOCKS:
        clock = slot.get(table)
        if clock and not clock.shown and clock.told is not None and clock.told <= entry:
            scene = Scene(table, "clock")
            shown = once_shown(table, clock, table.now)
            slot.set(table, shown)
            if shown.due - clock.due >= _WORTH_A_NOTE:
                scene.say("That was posted late, so the deadline has moved.")
                scene.show(deadline_lines(table, shown.due, awaited(table)))
            scene.finish()
