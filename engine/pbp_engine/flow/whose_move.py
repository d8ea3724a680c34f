"""Who may act, and until when."""

from collections.abc import Iterator
from datetime import datetime

from pbp_engine.core import Character, OtherOwner, Table, TableSlot
from pbp_engine.core.phases import GM, PLAYERS, POSTS_COUNT, awaited, current_phase, members, owing_a_post
from pbp_engine.core.table import THREAD
from pbp_engine.flow.clocks import CALL_CLOCK, HALTED, PAUSED, PHASE_CLOCK
from pbp_engine.flow.rounds import turn_order
from pbp_engine.values.events import EventKind
from pbp_engine.values.report import Aside, Person, Strong, Typed
from pbp_engine.values.times import show_length, show_moment, zone_named
from pbp_engine.values.wording import Block, Piece, as_typed, listed, named

ZONE = TableSlot("zone", str, words=True)


def in_own_phase(table: Table) -> bool:
    """Whether the phase is one of the system's own, which is hard to play without its lines and its verbs."""
    return table.phase not in (PLAYERS.name, GM.name)


def phase_title(table: Table) -> str:
    """Empty if the phase is simply the players', or the GM's."""
    phase = current_phase(table)
    return phase.shown if phase and in_own_phase(table) and phase.shown != GM.shown else ""


def with_player(character: Character, *, call: bool) -> Piece:
    seat = character.seat
    return character if seat is None else (character, " (", Person(seat, call), ")")


def typed_next(table: Table) -> Typed:
    """What a GM types to move this scene on, in whichever thread."""
    if not table.scene_name:
        return Typed("next")
    is_taken = any(verb.name == "scene" for verb in table.rules.own_verbs)
    shown = next((character.typed for character in table.present if not character.hidden), "NAME")
    return Typed(f"as {shown} next" if is_taken else f"scene {as_typed(table.scene_name)} next")


def waiting_lines(table: Table, *, call: bool, brief: bool = False) -> Iterator[Block]:
    """Where `brief`, it does not say again what to type."""
    phase, waiting = current_phase(table), owing_a_post(table)
    gms = table.the_gms(call=call)
    if phase and phase.notice:
        yield from phase.notice(table, call)
    elif phase:
        which = f" ({title})" if (title := phase_title(table)) else ""
        hints: Piece = (
            (" Type ", listed(map(Typed, phase.hints), "or"), ".") if phase.hints and not brief else ""
        )
        # A plain `next` in a shared thread would move the main scene on.
        is_plain = not table.scene_name or THREAD.get(table)
        onward: Piece = "" if brief and is_plain else (" ", typed_next(table), " moves on.")
        if POSTS_COUNT.of(table):
            hints = " Just post: anything in character is your action."
            onward = " Your next post moves on." if phase.gm else onward
        if waiting:
            names = [with_player(character, call=call) for character in waiting if not character.hidden]
            names += [("the GM (", gms, ")")] if any(character.npc for character in waiting) else []
            yield (Strong(f"To act{which}: "), listed(names), ".", hints)
        elif held := awaited(table):
            yield (Strong("Waiting: "), listed(held), ", for someone else’s move.")
        elif phase.gm or table.party:
            own = [character for character in members(table, phase) if not character.hidden]
            foes = [c for c in turn_order(table) or () if c.npc and phase.who(c) and not c.hidden]
            whose = (" for ", named(foe.name for foe in foes)) if foes else ""
            yield (Strong(f"The GM’s turn{which}"), whose, ": ", gms, ".", onward)
            if party := [character for character in own if not character.npc and phase.gm]:
                names = [with_player(c, call=call and not c.away) for c in party]
                yield ("In play: ", listed(names), ".", hints)
        else:
            yield ("No player has a character in play. Type ", Typed(table.rules.system.example), ".")
    clocks = [CALL_CLOCK.get(table), PHASE_CLOCK.get(table) if waiting or (phase and phase.timed) else None]
    if HALTED.get(table) is EventKind.ENDED:
        yield (Strong("This game has ended."),)
    elif PAUSED.get(table):
        yield (Strong("Paused"), ": no deadline is running.")
    elif dues := [clock.due for clock in clocks if clock]:
        yield from deadline_lines(table, min(dues), waiting, relative=call and not brief)


def deadline_lines(
    table: Table, due: datetime, who: list[Character], *, relative: bool = False
) -> Iterator[Block]:
    """The deadline in the game's time zone, then in that of each player for whom it differs."""
    usual = show_moment(due, table.rules.timezone)
    left = f" (in {show_length(due - table.now)})" if relative and due > table.now else ""
    yield (Strong("Deadline: "), usual, left)
    local: dict[str, list[Character]] = {}
    for character in who or table.party_present:
        player = OtherOwner(table, character.seat)
        if (zone := ZONE.get(player)) and not ZONE.is_secret(player):
            local.setdefault(show_moment(due, zone_named(zone)), []).append(character)
    for moment, characters in local.items():
        if moment != usual:
            yield (Aside(f"For {', '.join(character.name for character in characters)}: {moment}"),)
