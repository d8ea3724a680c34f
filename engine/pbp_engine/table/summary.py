"""The turn-advance post: what happened, how everyone stands, who may act and until when."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from pbp_engine.table import initiative
from pbp_engine.table.calls import CALLS, owing
from pbp_engine.table.characters import Character, Effect
from pbp_engine.table.clock import CALL_CLOCK, PAUSED, PHASE_CLOCK, TIMEZONE
from pbp_engine.table.deeds import deeds_of
from pbp_engine.table.entry import Block
from pbp_engine.table.held import PROPOSALS, WAITING
from pbp_engine.table.phases import GM, PLAYERS, POSTS_COUNT, awaited, current_phase, members
from pbp_engine.table.slots import Holder, TableSlot
from pbp_engine.table.table import Table
from pbp_engine.values.report import Aside, Cite, Person, Strong, Title, Typed
from pbp_engine.values.times import show_length, show_moment, zone_named
from pbp_engine.values.wording import Piece, counted, echo, grid, joined, listed

ZONE = TableSlot("zone", str, words=True)
MOST_DEEDS_EACH = 6


def summary(table: Table, *, opening: bool = False) -> Iterator[Block]:
    """With `opening`, it calls on those whose phase it is."""
    yield Title(_title(table))
    yield from _happenings(table)
    yield from table.rules.system.headline(table)
    if rows := [(c, standing(c)) for c in _listed_cast(table)]:
        yield grid(("Character", "Now"), rows)
    if order := [character for character in initiative.order(table) if not character.hidden]:
        yield ("Initiative: ", joined(f"{c.name} {initiative.SCORE.get(c)}" for c in order))
    yield from _loose_ends(table)
    yield from waiting_lines(table, call=opening)
    if not table.tale and not table.in_combat:
        yield ("To begin a tale, a GM types ", Typed("tale start TITLE"), ".")


def _title(table: Table) -> str:
    tale = table.tale
    parts = [tale.title if tale else "", "Combat" if table.in_combat else ""]
    parts.append(f"Round {table.round}" if table.round else "")
    return " · ".join(filter(None, parts)) or ("An untitled tale" if tale else "Between tales")


def _happenings(table: Table) -> Iterator[Block]:
    for number, deeds in groupby(deeds_of(table), key=lambda deed: deed.round):
        by_name: dict[str, list[Cite]] = {}
        for deed in deeds:
            by_name.setdefault(deed.name, []).append(Cite(deed.text, deed.entry))
        yield (Aside("This round so far" if number == table.round else f"In round {number}"),)
        for name, cites in by_name.items():
            more = "… " if len(cites) > MOST_DEEDS_EACH else ""
            yield (Strong(name), ": ", more, joined(cites[-MOST_DEEDS_EACH:]))


def _listed_cast(table: Table) -> list[Character]:
    return table.party + [c for c in table.cast if c.npc and not c.hidden and not c.retired]


def show_effect(effect: Effect) -> str:
    notes = [f"{key} {bonus:+}".replace("-", "−") for key, bonus in effect.bonuses.items()]
    if effect.rounds:
        notes.append("last round" if effect.rounds == 1 else counted(effect.rounds, "round"))
    return f"{effect.name} ({', '.join(notes)})" if notes else effect.name


def states(character: Character) -> list[Piece]:
    unable = character.unable
    return [
        Strong(unable) if unable else "",
        *map(show_effect, character.effects),
        "away" if character.away else "",
    ]


def standing(character: Character) -> Piece:
    return joined((character.table.rules.system.tracker(character), *states(character))) or "–"


def called(character: Character, *, call: bool) -> Piece:
    seat = character.seat
    return character if seat is None else (character, " (", Person(seat, call), ")")


def _loose_ends(table: Table) -> Iterator[Block]:
    for call in CALLS.get(table) or ():
        if missing := owing(table, call):
            yield (
                listed(missing),
                " must still " + ("make the roll " if call.own else "roll "),
                echo(call.dice),
                ": type ",
                Typed("roll"),
                ".",
            )
    for character in WAITING.holders(table):
        if (held := WAITING.get(character)) and not held.secret and not character.hidden:
            yield (character, "’s ", echo(held.command), " is waiting for someone else.")
    for character in PROPOSALS.holders(table):
        if not character.hidden and not all(held.secret for held in PROPOSALS.get(character) or ()):
            yield (character, "’s proposal waits for the GM: ", Typed(f"approve {character.typed}"), ".")


def waiting_lines(table: Table, *, call: bool) -> Iterator[Block]:
    phase, waiting = current_phase(table), awaited(table)
    gms = table.the_gms(call=call)
    if phase:
        named = "" if phase.name in (PLAYERS.name, GM.name) else f" ({phase.name})"
        hints: Piece = (" Type ", listed(map(Typed, phase.hints), "or"), ".") if phase.hints else ""
        onward: Piece = (Typed("next"), " moves on.")
        if POSTS_COUNT.of(table):
            hints = " Just post: anything in character is your action."
            onward = "Your next post moves on." if phase.gm else onward
        if waiting:
            names = [called(character, call=call) for character in waiting if not character.hidden]
            names += [("the GM (", gms, ")")] if any(character.npc for character in waiting) else []
            yield (Strong(f"To act{named}: "), listed(names), ".", hints)
        elif phase.gm or table.party:
            own = [character for character in members(table, phase) if not character.hidden]
            foes = [character for character in own if character.npc and initiative.DICE.get(table)]
            whose = (" for ", listed(foes)) if foes else ""
            yield (Strong(f"The GM’s turn{named}"), whose, ": ", gms, ". ", onward)
            if party := [character for character in own if not character.npc and phase.gm]:
                yield ("In play: ", listed(called(c, call=call and not c.away) for c in party), ".", hints)
        else:
            yield ("No player has a character in play. Type ", Typed(table.rules.system.example), ".")
    clocks = [CALL_CLOCK.get(table), PHASE_CLOCK.get(table) if waiting else None]
    if PAUSED.get(table):
        yield (Strong("Paused"), ": no deadline is running.")
    elif dues := [clock.due for clock in clocks if clock]:
        yield from deadline_lines(table, min(dues), waiting, relative=call)


def deadline_lines(
    table: Table, due: datetime, who: list[Character], *, relative: bool = False
) -> Iterator[Block]:
    """The deadline in the game's time zone, then in that of each player for whom it differs."""
    usual = show_moment(due, TIMEZONE.of(table))
    left = f" (in {show_length(due - table.now)})" if relative and due > table.now else ""
    yield (Strong("Deadline: "), usual, left)
    local: dict[str, list[Character]] = {}
    for character in who or table.party:
        if zone := ZONE.get(Holder(table, str(character.seat))):
            local.setdefault(show_moment(due, zone_named(zone)), []).append(character)
    for moment, characters in local.items():
        if moment != usual:
            yield (Aside(f"For {', '.join(character.name for character in characters)}: {moment}"),)
