"""Opening phases, and beginning and ending rounds."""

from collections.abc import Iterable, Mapping
from itertools import dropwhile, takewhile

from pbp_engine.core import Character, Scene, Table
from pbp_engine.core.deferred import SEALED
from pbp_engine.core.phases import GM, PLAYERS, TURN, Phase, Rank, Turn, actions_slot, current_phase, members
from pbp_engine.flow.character_turns import end_turns, start_turns
from pbp_engine.flow.clocks import PHASE_CLOCK, new_clock
from pbp_engine.flow.own_rules import follow_rule


def _leave_phase(scene: Scene) -> None:
    for character in SEALED.holders_present(scene):
        line = (character, "’s sealed action lapses, unopened.")
        scene.say(character.veil(line) if character.hidden else line)
    scene.table.forget("phase")


def stop_rounds(scene: Scene) -> None:
    _leave_phase(scene)
    scene.table.forget("round")
    TURN.clear(scene)


def begin_round(scene: Scene, number: int) -> None:
    stop_rounds(scene)
    open_round(scene, number)


def open_round(scene: Scene, number: int) -> None:
    """For a scene that has had no round. Any turns that its characters have brought along go on."""
    table = scene.table
    TURN.set(table, Turn(number, GM.name, scene.draft.number))
    table.journal.new_rounds.add(table.path)
    for character in table.present:
        character.refill("round")
    follow_rule(scene, table.rules.system.round_started)
    for feature in table.rules.features:
        follow_rule(scene, feature.round_started)
    if turn_order(table) is not None:
        open_first_block(scene)
    else:
        open_phase(scene, (_first(scene, table.rules.system.phases(table)) or GM).name)


def end_round(scene: Scene) -> None:
    end_turns(scene, _in_order(scene.table))
    follow_rule(scene, scene.table.rules.system.round_ended)
    for feature in scene.table.rules.features:
        feature.round_ended(scene)


def open_phase(scene: Scene, name: str) -> None:
    """Go to one of the system's phases at once, in this round, without closing the present one."""
    _open(scene, Turn(scene.table.round or 1, name, scene.draft.number))


def open_first_block(scene: Scene) -> None:
    _open(scene, _next_block(scene, None, scene.table.round or 1))


def _open(scene: Scene, turn: Turn | None) -> None:
    table = scene.table
    _leave_phase(scene)
    block = turn.block or () if turn else ()
    TURN.set(table, turn, secret=any(character.hidden for character in table.cast if character.id in block))
    PHASE_CLOCK.set(table, new_clock(table))
    if turn and (phase := current_phase(table)):
        start_turns(scene, _whose(table, turn, phase))
        follow_rule(scene, phase.opens)


def _whose(table: Table, turn: Turn, phase: Phase) -> list[Character]:
    """Those whose turn falls in this phase, able or not. In a block, those of earlier blocks too."""
    return _placed_up_to(table, turn) if turn.block is not None else list(filter(phase.who, table.present))


def _placed_up_to(table: Table, block: Turn | None) -> list[Character]:
    last = block.rank if block else None
    return [character for character, rank in (_places(table) or {}).items() if not last or rank <= last]


def _in_order(table: Table) -> list[Character]:
    return list(dict.fromkeys([*(_places(table) or ()), *table.present]))


def _first(scene: Scene, phases: Iterable[Phase]) -> Phase | None:
    return next((phase for phase in phases if not phase.optional or members(scene.table, phase)), None)


def move_on(scene: Scene, turn: Turn, phase: Phase) -> None:
    """Open what follows a phase that has closed."""
    table = scene.table
    later = _phases_after(table, phase) if turn.block is None else []
    end_turns(scene, [c for c in _whose(table, turn, phase) if not any(each.who(c) for each in later)])
    if name := phase.then(scene) if phase.then else None:
        return open_phase(scene, name)
    if turn.block is not None:
        if block := _next_block(scene, turn, turn.round):
            return _open(scene, block)
    elif following := _first(scene, _phases_after(table, phase)):
        return open_phase(scene, following.name)
    end_round(scene)
    return begin_round(scene, turn.round + 1)


def turn_order(table: Table) -> Mapping[Character, Rank] | None:
    """Each able character's place, first to last, if the turns go by one, as they do under initiative."""
    places = _places(table)
    return places and {character: rank for character, rank in places.items() if not character.unable}


def _places(table: Table) -> Mapping[Character, Rank] | None:
    orders = (feature.turn_order(table) for feature in table.rules.features)
    return next((order for order in orders if order is not None), None)


def turn_is_over(character: Character) -> bool:
    """Whether no phase that is left of this round will let it act."""
    table = character.table.scene_of(character)
    turn, phase = TURN.get(table), current_phase(table)
    if not turn or not phase or (phase.who(character) and not actions_slot(phase).get(character)):
        return False
    if turn.block is not None:
        rank = (turn_order(table) or {}).get(character)
        return not (rank and turn.rank and rank > turn.rank)
    later = (each for each in _phases_after(table, phase) if each.who(character))
    return not any(each.own_action or not actions_slot(each).get(character) for each in later)


def _phases_after(table: Table, phase: Phase) -> list[Phase]:
    return list(dropwhile(lambda known: known.name != phase.name, table.rules.system.phases(table)))[1:]


def _next_block(scene: Scene, turn: Turn | None, number: int) -> Turn | None:
    """The turns of those who cannot act start first, since that may be what frees them."""
    passed_over = _placed_up_to(scene.table, _block_after(scene, turn, number))
    start_turns(scene, [character for character in passed_over if character.unable])
    return _block_after(scene, turn, number)


def _block_after(scene: Scene, turn: Turn | None, number: int) -> Turn | None:
    """The round's next run of players or of NPCs, or without `turn` its first. None at the round's end."""
    order, entry = turn_order(scene.table) or {}, scene.draft.number
    if turn and turn.rank is None:
        return None
    left = [character for character, rank in order.items() if not (turn and turn.rank) or rank > turn.rank]
    if run := list(takewhile(lambda character: character.npc == left[0].npc, left)):
        name = GM.name if run[0].npc else PLAYERS.name
        return Turn(number, name, entry, tuple(character.id for character in run), order[run[-1]])
    # With no foe left standing, the GM still has a say in each round.
    if turn is None or (turn.phase != GM.name and not any(character.npc for character in order)):
        return Turn(number, GM.name, entry, ())
    return None
