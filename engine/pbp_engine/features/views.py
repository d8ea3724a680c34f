"""A game as it stands, for those who only look."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from pbp_engine.core import Character, Table
from pbp_engine.core.calls import CALLS
from pbp_engine.core.phases import TURN, awaited, current_phase
from pbp_engine.features.calls.owed import rolls_due, still_to_roll
from pbp_engine.flow.clocks import PAUSED, PHASE_CLOCK, POLL_CLOCK
from pbp_engine.flow.standing import sheet_lines
from pbp_engine.flow.whose_move import phase_title
from pbp_engine.values.audience import GMS_ONLY, Audience
from pbp_engine.values.report import Report
from pbp_engine.values.sheet import Plain, typed_value
from pbp_engine.values.wording import report_of


@dataclass(frozen=True)
class CallView:
    """A roll that a GM has asked for."""

    roll: str  # as the GM typed it
    owing: tuple[str, ...]


@dataclass(frozen=True)
class TurnView:
    tale: str | None
    round: int | None
    phase: str | None
    in_combat: bool
    waiting: tuple[str, ...]  # sorted names
    deadline: datetime | None
    paused: bool
    opened: int | None  # the entry that opened the phase
    scene: str  # empty for the main scene
    phase_title: str  # what players call it; empty if it is simply theirs, or the GM's
    calls: tuple[CallView, ...]
    calls_due: datetime | None
    timed: bool  # the phase waits for nobody, and its deadline closes it


@dataclass(frozen=True)
class SheetView:
    name: str
    seat: int | None  # None: an NPC
    hidden: bool
    away: bool
    unable: str | None
    values: dict[str, Plain]  # a resource gives its present value
    effects: tuple[str, ...]
    report: Report  # as the system lays it out
    scene: str  # empty for the main scene
    numbers_hidden: bool
    standing: Report  # the few values that change in play
    is_out: bool
    secrets: tuple[str, ...] = ()  # the names of the values that these readers see, and others do not


@dataclass(frozen=True)
class TypedValue:
    """A value of a sheet, as a GM would `set` it."""

    key: str
    label: str
    text: str
    is_secret: bool


def turn_view(table: Table, *, hidden: bool) -> TurnView:
    turn, paused = TURN.get(table), bool(PAUSED.get(table))
    clock = (PHASE_CLOCK if turn else POLL_CLOCK).get(table)
    waiting = tuple(sorted(character.name for character in awaited(table) if hidden or not character.hidden))
    title, opened = table.tale.title if table.tale else None, turn.opened if turn else None
    deadline = clock.due if clock and not paused else None
    phase, calls = current_phase(table), tuple(_calls(table, hidden=hidden))
    return TurnView(
        title,
        table.round,
        table.phase,
        table.in_combat,
        waiting,
        deadline,
        paused,
        opened,
        table.scene_name,
        phase_title(table),
        calls,
        rolls_due(table) if calls else None,
        bool(phase and phase.timed),
    )


def _calls(table: Table, *, hidden: bool) -> Iterator[CallView]:
    for call in CALLS.get(table) or ():
        owing = (each for each in still_to_roll(table, call) if hidden or not each.hidden)
        if names := tuple(each.name for each in owing):
            yield CallView(call.dice, names)


def sheet_view(character: Character, readers: Audience) -> SheetView:
    seen = character.seen_by(readers)
    is_open = GMS_ONLY.includes(readers) or not character.numbers_hidden
    standing = character.table.rules.system.tracker(seen) if is_open else ""
    return SheetView(
        character.name,
        character.seat,
        character.hidden,
        character.away,
        character.unable,
        seen.facts if is_open else {},
        tuple(effect.described for effect in seen.effects),
        report_of(sheet_lines(character, readers), readers),
        character.table.scene_of(character).scene_name,
        character.numbers_hidden,
        report_of([(standing,)] if standing else [], readers),
        character.is_out,
        ()
        if character.numbers_hidden
        else tuple(each.label for each in typed_values(seen) if each.is_secret),
    )


def typed_values(character: Character) -> Iterator[TypedValue]:
    """Resources first, since they change most."""
    for key, value in sorted(character.sheet.items(), key=lambda item: not character.resource(item[0])):
        label = character.value_name(key).replace("_", " ").replace(".", " ")
        yield TypedValue(key, label, typed_value(value), not character.audience(key).public)
