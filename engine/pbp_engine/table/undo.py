"""Taking back what an entry did, and what it set off."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from pbp_engine.table import deeds
from pbp_engine.table.characters import ROLE
from pbp_engine.table.clock import CLOCKS, PAUSED, PHASE_CLOCK, wound
from pbp_engine.table.phases import TURN
from pbp_engine.table.scene import Scene
from pbp_engine.table.secrets import LATEST, REVEALED
from pbp_engine.table.slots import forget
from pbp_engine.table.table import COMBAT, TALE, Table
from pbp_engine.values.events import Change
from pbp_engine.values.host import Past
from pbp_engine.values.report import Cite, Typed
from pbp_engine.values.wording import Refused

FARTHEST = 1_000
# What the bot does to keep time. It is never undone, and never stands in the way.
_HOUSEKEEPING = ("turn", "reminder", "clock", "return")
_FOR_GOOD = ("count/", LATEST.folder, REVEALED.folder)
_HOLDS = {TURN.folder: ("round/", "phase/"), TALE.folder: ("tale/",), COMBAT.folder: ("combat/",)}


def _effects(past: Past) -> list[Change]:
    return [
        change for change in past.event.changes if not change.key.startswith((*_FOR_GOOD, f"{deeds.FOLDER}/"))
    ]


def _standing(table: Table) -> Iterator[Past]:
    """The entries that have not been undone, newest first."""
    undone = set()
    for past in islice(table.history(), FARTHEST):
        if past.event.undoes is not None:
            undone.add(past.event.undoes)
        elif (
            past.number not in undone
            and past.event.cause not in undone
            and past.event.kind not in _HOUSEKEEPING
        ):
            yield past


def to_undo(table: Table, number: int | None, *, but: str = "") -> list[Past]:
    """An entry, by default the latest with effects, and all that it set off: newest first.

    Changes to the key `but` are left out.
    """
    asked = table.past(number) if number else None
    if asked and asked.event.kind == "phase":
        # Reopened by itself, the phase would close again at once.
        number = asked.event.cause or number
    later: list[Past] = []
    for past in _standing(table):
        changes = tuple(change for change in past.event.changes if change.key != but)
        past = replace(past, event=replace(past.event, changes=changes))
        if number is not None and past.number < number:
            break
        group = [*(other for other in later if other.event.cause == past.number), past]
        if past.number == number or (number is None and _is_root(table, past) and any(map(_effects, group))):
            if not any(map(_effects, group)):
                raise Refused(f"Entry {number} changed nothing, so there is nothing to take back.")
            _check(group, [other for other in reversed(later) if other not in group])
            return group
        later.append(past)
    raise Refused(_why_not(table, number))


def _is_root(table: Table, past: Past) -> bool:
    cause = table.past(past.event.cause) if past.event.cause else None
    return cause is None or cause.event.kind in _HOUSEKEEPING or cause.event.undoes is not None


def _why_not(table: Table, number: int | None) -> str:
    past = table.past(number) if number else None
    if past is None:
        return "There is nothing to take back." if number is None else f"There is no entry {number}."
    if past.number < table.next_entry - FARTHEST:
        return f"Only the latest {FARTHEST:,} entries can be undone."
    if past.event.undoes is not None:
        return f"Entry {number} took something back, and cannot be undone itself. Type that command again."
    if past.event.kind in _HOUSEKEEPING:
        return f"Entry {number} only kept time. Undo the entry before it that moved the game on."
    return f"Entry {number} has been undone already."


def _check(group: list[Past], later: list[Past]) -> None:
    for other in reversed(later):
        if any(_depends(other, past) for past in group if past.number < other.number):
            first = (
                other.event.cause
                if other.event.cause and other.event.cause > group[-1].number
                else other.number
            )
            raise Refused(
                Cite(f"Entry {other.number}", other.number),
                f" builds on entry {group[-1].number}. Type ",
                Typed(f"undo {first}"),
                " first, or put the numbers right with ",
                Typed("set NAME key=value"),
                ".",
            )


def _depends(later: Past, earlier: Past) -> bool:
    keys = [change.key for change in _effects(later)]
    for change in _effects(earlier):
        folder, _, name = change.key.rpartition("/")
        made = folder == ROLE.folder and change.before is None
        for key in keys:
            if (
                key == change.key
                or key.startswith(_HOLDS.get(change.key, ()))
                or (made and name in key.split("/"))
            ):
                return True
    return False


def invert(scene: Scene, group: list[Past]) -> None:
    table = scene.table
    before, paused = TURN.get(table), PAUSED.get(table)
    for past in group:
        for change in past.event.changes:
            if change.key.startswith(f"{deeds.FOLDER}/") and change.after is None:
                continue
            if not change.key.startswith(_FOR_GOOD):
                table.store.restore(change.key, change.before)
    scene.entry.undoes = group[-1].number
    scene.entry.concealed = any(past.event.hidden for past in group)
    turn = TURN.get(table)
    if turn is None:
        forget(table, "phase")
    elif before is None or turn.opened != before.opened:
        TURN.set(table, replace(turn, opened=scene.entry.number), secret=TURN.is_secret(table))
        table.queues_played = scene.entry.number
        PHASE_CLOCK.set(table, wound(table))
    keys = {change.key for past in group for change in past.event.changes}
    for slot in CLOCKS:
        if (clock := slot.get(table)) and (slot.folder in keys or paused != PAUSED.get(table)):
            # Nobody should miss a deadline that passed while it was out of force.
            fresh = clock.due <= table.now or bool(clock.stopped) != bool(PAUSED.get(table))
            told = scene.entry.number
            slot.set(table, wound(table, told=told) if fresh else replace(clock, told=clock.told or told))
