"""What the clock sets off: reminders, deadlines and the ends of absences."""

from collections.abc import Container, Iterator
from dataclasses import replace
from datetime import timedelta
from functools import partial
from itertools import chain

from pbp_engine.core import Character, Scene, Table
from pbp_engine.core.character import AWAY, MISSED, Absence
from pbp_engine.core.deferred import WAITING
from pbp_engine.core.phases import awaited, current_phase, owing_a_post, waits_for_another
from pbp_engine.core.rules import Due
from pbp_engine.flow import clocks
from pbp_engine.flow.clocks import CALL_CLOCK, PHASE_CLOCK, Clock
from pbp_engine.flow.grace import give_grace, give_grace_to_roll, is_owed_grace
from pbp_engine.flow.turns import catch_up, close_phase, play_for, settle
from pbp_engine.flow.whose_move import deadline_lines, typed_next, waiting_lines, with_player
from pbp_engine.values.events import EventKind
from pbp_engine.values.report import Strong, Typed
from pbp_engine.values.wording import Piece, listed

MISSES_UNTIL_AWAY = 3
# Deadlines are shown to the minute.
_WORTH_A_NOTE = timedelta(minutes=1)


def next_due(table: Table) -> Due | None:
    if clocks.HALTED.get(table):
        return None
    featured = (feature.dues(table) for feature in table.rules.features)
    dues = chain(_returns(table), _alarm(table), *featured, *map(_deadlines, table.scenes))
    return min(dues, key=lambda due: due.at, default=None)


def _returns(table: Table) -> Iterator[Due]:
    for character in AWAY.holders(table):
        if (absence := AWAY.get(character)) and absence.until:
            yield Due(absence.until, partial(_welcome_back, table, character))


def _alarm(table: Table) -> Iterator[Due]:
    if (at := table.rules.system.alarm(table)) and not clocks.PAUSED.get(table):
        yield Due(at, partial(_ring, table))


def _ring(table: Table) -> None:
    scene = Scene.begin(table, EventKind.REMINDER)
    table.rules.system.alarm_rang(scene)
    scene.finish()


def _deadlines(table: Table) -> Iterator[Due]:
    if (clock := clocks.running(table, PHASE_CLOCK)) and (phase := current_phase(table)):
        if not ((missing := awaited(table)) or phase.timed):
            if not clock.reminded:
                yield Due(clock.due, partial(_remind_gm, table, clock))
        elif phase.timed or not all(map(waits_for_another, missing)):
            if reminder := clocks.reminder_time(table, clock):
                yield Due(reminder, partial(_remind, table, clock))
            yield Due(clock.due, partial(give_grace if is_owed_grace(table, clock) else _overdue, table))
        elif not clock.extended:
            yield Due(clock.due, partial(_overdue, table))
    if clock := clocks.running(table, CALL_CLOCK):
        is_owed = is_owed_grace(table, clock)
        yield Due(clock.due, partial(give_grace_to_roll if is_owed else _call_overdue, table))


def _welcome_back(table: Table, character: Character) -> None:
    scene = Scene.begin(table, EventKind.RETURN, character=character)
    AWAY.clear(character)
    scene.say(with_player(character, call=True), " is due back, and is waited for again.")
    scene.finish()
    settle(table, scene.draft.number)


def _remind(table: Table, clock: Clock) -> None:
    scene = Scene.begin(table, EventKind.REMINDER)
    PHASE_CLOCK.set(table, replace(clock, reminded=True))
    # After an outage it may be too late to be of use.
    if table.now < clock.due:
        scene.say("A reminder", _of_scene(table, "for"), ".")
        scene.show(waiting_lines(table, call=True))
    scene.finish()


def _of_scene(table: Table, word: str = "of") -> Piece:
    return (f" {word} ", Strong(table.scene_name)) if table.scene_name else ""


def _remind_gm(table: Table, clock: Clock) -> None:
    scene = Scene.begin(table, EventKind.REMINDER)
    PHASE_CLOCK.set(table, replace(clock, reminded=True))
    scene.say(table.the_gms(), f": round {table.round}", _of_scene(table), " is waiting for you. ")
    scene.add("When you are ready, type ", typed_next(table), ".")
    scene.finish()


def _overdue(table: Table) -> None:
    scene = Scene.begin(table, EventKind.OVERDUE)
    missing, cause = owing_a_post(table), scene.draft.number
    named = [character for character in missing if not character.hidden]
    scene.say("The deadline has passed", (" for ", listed(named)) if named else "", ".")
    for character in missing:
        if not character.npc and not WAITING.get(character):
            _count_miss(scene, character)
    scene.finish()
    _tell_features(table, cause)
    if awaited(table) == owing_a_post(table):
        close_phase(table, cause, overdue=True)
    else:
        play_for(table, owing_a_post(table), cause)
        catch_up(table, cause)
        _extend(table, cause)
    settle(table, cause)


def _extend(table: Table, cause: int) -> None:
    """Nobody loses a turn for waiting on someone else. The phase stays open, and those others are told."""
    if not awaited(table):
        return
    scene = Scene.begin(table, EventKind.REMINDER, cause=cause)
    clock = clocks.new_clock(table, told=scene.draft.number)
    PHASE_CLOCK.set(table, clock and replace(clock, extended=True))
    for character in awaited(table):
        if waiting := WAITING.get(character):
            other = table.find(waiting.waits_for)
            who = with_player(other, call=True) if other and not other.npc else "the GM"
            scene.say(character, "’s ", waiting.quoted(), " still waits for ", who, ".")
    scene.say(table.the_gms(), ": to go on without it, type ", typed_next(table), ".")
    scene.finish()


def _count_miss(scene: Scene, character: Character) -> None:
    misses = (MISSED.get(character) or 0) + 1
    MISSED.set(character, misses)
    if misses >= MISSES_UNTIL_AWAY:
        AWAY.set(character, Absence(chosen=False))
        gms = scene.table.the_gms()
        scene.say(gms, ": ", with_player(character, call=True), f" has missed {misses} deadlines in a row, ")
        scene.add("and is now marked away. To return, act or type ", Typed("back"), ".")


def _call_overdue(table: Table) -> None:
    entry = table.journal.next_entry
    _tell_features(table, None)
    settle(table, entry)


def _tell_features(table: Table, cause: int | None) -> None:
    for feature in table.rules.features:
        feature.overdue(table, cause)


def mark_shown(table: Table, entry: int, unseen: Container[int]) -> None:
    """Everything up to this entry has been shown, at the table's `now`, but for what is `unseen`."""
    for each, slot, clock in clocks.all_clocks(table):
        if not clock.shown and clock.told is not None and clock.told <= entry and clock.told not in unseen:
            scene = Scene.begin(each, EventKind.CLOCK)
            shown = clocks.once_shown(table, clock, table.now)
            slot.set(each, shown)
            if shown.due - clock.due >= _WORTH_A_NOTE:
                scene.say("That was posted late, so the deadline has moved.")
                scene.show(deadline_lines(each, shown.due, awaited(each)))
            scene.finish()
