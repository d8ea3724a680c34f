"""What a post sets off: waiting and queued commands, the close of a phase, and the next one's summary."""

from dataclasses import replace

from pbp_engine.commands.perform import replay
from pbp_engine.table.characters import Character
from pbp_engine.table.clock import PAUSED, PHASE_CLOCK, start_clocks, stop_clocks
from pbp_engine.table.deeds import forget_deeds
from pbp_engine.table.held import ORDER, QUEUE, SEALED, WAITING, Held
from pbp_engine.table.phases import TURN, awaited, current_phase, members, yet_to_act
from pbp_engine.table.rounds import follow_rule, move_on
from pbp_engine.table.scene import NoActionLeft, Scene
from pbp_engine.table.summary import summary, waiting_lines
from pbp_engine.table.table import Table
from pbp_engine.values.report import Typed
from pbp_engine.values.wording import Waiting


def settle(table: Table, cause: int) -> None:
    """Play on until the game waits for somebody."""
    closed = set()
    while True:
        catch_up(table, cause)
        turn, phase = TURN.get(table), current_phase(table)
        if (
            _nobody_home(table, cause)
            or not turn
            or not phase
            or phase.gm
            or awaited(table)
            or not table.party
        ):
            break
        # A round in which nobody is ever awaited would go on for ever.
        if (turn.phase, turn.rank) in closed:
            break
        closed.add((turn.phase, turn.rank))
        close_phase(table, cause)
    _announce(table)


def catch_up(table: Table, cause: int) -> None:
    _play_waiting(table, cause)
    turn, phase = TURN.get(table), current_phase(table)
    if turn and phase and turn.opened >= table.host.next_entry and turn.opened != table.queues_played:
        table.queues_played = turn.opened
        for character in members(table, phase):
            _play_queue(table, character, cause)
        _play_waiting(table, cause)


def _play_waiting(table: Table, cause: int) -> None:
    # One roll that stops waiting may be what another waits for.
    for _ in WAITING.holders(table):
        entry = table.next_entry
        for character in WAITING.holders(table):
            if held := WAITING.get(character):
                scene = Scene(table, "waited", character=character, cause=cause)
                WAITING.clear(character)
                if held.secret:
                    scene.hide("secret", [held.seat])
                replay(scene, held, unless=(Waiting,))
        if table.next_entry == entry:
            break


def _play_queue(table: Table, character: Character, cause: int) -> None:
    """Everything queued, up to an action too many."""
    while queue := QUEUE.get(character):
        entry = table.next_entry
        scene = Scene(table, "queued", character=character, cause=cause)
        QUEUE.set(character, queue[1:], secret=any(held.secret for held in queue))
        scene.say("From ", character, "’s queue:")
        replay(scene, queue[0], unless=(NoActionLeft,))
        if table.next_entry == entry:
            break


def close_phase(table: Table, cause: int, *, overdue: bool = False) -> None:
    turn, phase = TURN.get(table), current_phase(table)
    if not turn or not phase:
        return
    _open_seals(table, cause)
    for character in yet_to_act(table):
        if (overdue or character.away) and character in yet_to_act(table):
            _stand_in(table, character, cause)
    scene = Scene(table, "phase", cause=cause)
    if _still_open(table, turn.opened):
        follow_rule(scene, phase.closes)
        scene.split("phase")
    if _still_open(table, turn.opened):
        move_on(scene, TURN.get(table) or turn, phase)
    scene.finish()


def _still_open(table: Table, opened: int) -> bool:
    turn = TURN.get(table)
    return turn is not None and turn.opened == opened


def _open_seals(table: Table, cause: int) -> None:
    seals = [(seal, character) for character in SEALED.holders(table) for seal in SEALED.get(character) or ()]
    for seal, character in sorted(seals, key=lambda pair: pair[0].committed.entry):
        scene = Scene(table, "unsealed", character=character, cause=cause)
        SEALED.set(
            character, tuple(other for other in SEALED.get(character) or () if other != seal), secret=True
        )
        scene.entry.reveals = (seal.committed.entry,)
        scene.say(character, "’s sealed action is opened.")
        scene.say(seal.committed.opening())
        replay(scene, seal.held)


def _stand_in(table: Table, character: Character, cause: int) -> None:
    def play(kind: str, held: Held) -> bool:
        scene = Scene(table, kind, character=character, cause=cause)
        scene.standing_in = True
        if kind == "ordered":
            scene.say(character, "’s standing order:")
        return replay(scene, held)

    order = ORDER.get(character)
    played = order and play("ordered", order)
    if not played and not character.hidden and character in yet_to_act(table):
        play("passed", Held("pass", character.seat or 0))


def _nobody_home(table: Table, cause: int) -> bool:
    """Pause when every player is away, and go on when one is back."""
    party = table.party
    empty = bool(party) and all(character.away for character in party)
    paused = PAUSED.get(table)
    if empty and not paused and TURN.get(table):
        scene = Scene(table, "pause", cause=cause)
        stop_clocks(table, "away")
        gms = table.the_gms()
        scene.say(gms, ": every player is away, so the game is paused until one types ", Typed("back"), ".")
        scene.finish()
    elif paused == "away" and not empty:
        scene = Scene(table, "resume", cause=cause)
        start_clocks(table, scene.entry.number)
        scene.say("The game goes on.")
        scene.show(waiting_lines(table, call=True))
        scene.finish()
    return empty


def _announce(table: Table) -> None:
    turn = TURN.get(table)
    if not turn or turn.opened < table.host.next_entry or turn.opened == table.announced:
        return
    table.announced = turn.opened
    scene = Scene(table, "turn")
    if clock := PHASE_CLOCK.get(table):
        PHASE_CLOCK.set(table, replace(clock, told=scene.entry.number))
    scene.show(summary(table, opening=True))
    forget_deeds(table, but_round=turn.round)
    scene.finish()
