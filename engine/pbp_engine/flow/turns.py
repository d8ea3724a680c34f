"""What a post sets off: waiting and queued commands, the close of a phase, and the next one's summary."""

from dataclasses import replace

from pbp_engine.core import Character, Scene, Table
from pbp_engine.core.deferred import ORDER, QUEUE, SEALED, WAITING, Deferred
from pbp_engine.core.origin import Origin, Source
from pbp_engine.core.phases import TURN, awaited, current_phase, members, yet_to_act
from pbp_engine.flow.clocks import PAUSED, PHASE_CLOCK, start_clocks, stop_clocks
from pbp_engine.flow.commands import replay
from pbp_engine.flow.own_rules import follow_rule
from pbp_engine.flow.rounds import move_on
from pbp_engine.flow.summary import announcement
from pbp_engine.flow.whose_move import waiting_lines
from pbp_engine.values.audience import Audience
from pbp_engine.values.events import EventKind
from pbp_engine.values.report import Typed
from pbp_engine.values.wording import NoActionLeft, Waiting


def settle(table: Table, cause: int) -> None:
    """Play on until every scene waits for somebody."""
    here, notices = table.scene_in(table.journal.thread).path, table.journal.notices_elsewhere
    for each in sorted(table.scenes, key=lambda each: each.path != here):
        _close_finished_phases(each, cause)
        _announce(each)
        while notices:
            notices.pop(0)()


def _close_finished_phases(table: Table, cause: int) -> None:
    closed = set()
    while True:
        catch_up(table, cause)
        turn, phase = TURN.get(table), current_phase(table)
        if _pause_if_all_away(table, cause) or not turn or not phase:
            return
        # A round in which nobody is ever awaited would go on for ever.
        if phase.gm or awaited(table) or not table.party or (turn.phase, turn.rank) in closed:
            return
        closed.add((turn.phase, turn.rank))
        close_phase(table, cause)


def catch_up(table: Table, cause: int) -> None:
    """Play the commands that were waiting, and if a phase has just opened, those that were queued."""
    _play_waiting(table, cause)
    phase = current_phase(table)
    if phase and _has_just_opened(table, table.journal.queues_played):
        for character in members(table, phase):
            _play_queue(table, character, cause)
        _play_waiting(table, cause)


def _has_just_opened(table: Table, seen: set[tuple[str, int]]) -> bool:
    """True once for each phase that opens, which is then added to `seen`."""
    turn = TURN.get(table)
    if not turn or not table.journal.is_new(turn.opened) or (table.path, turn.opened) in seen:
        return False
    seen.add((table.path, turn.opened))
    return True


def _play_waiting(table: Table, cause: int) -> None:
    # One roll that stops waiting may be what another waits for.
    for _ in WAITING.holders(table):
        entry = table.journal.next_entry
        for character in WAITING.holders_present(table):
            if waiting := WAITING.get(character):
                scene = Scene.begin(table, EventKind.WAITED, character=character, cause=cause)
                WAITING.clear(character)
                if waiting.secret:
                    scene.draft.hide(Audience.of(waiting.seat))
                replay(replace(scene, origin=Origin(waited_in=waiting.phase)), waiting, unless=(Waiting,))
        if table.journal.next_entry == entry:
            break


def _play_queue(table: Table, character: Character, cause: int) -> None:
    """Everything queued, up to an action too many."""
    while queue := QUEUE.get(character):
        entry = table.journal.next_entry
        scene = Scene.begin(table, EventKind.QUEUED, character=character, cause=cause)
        QUEUE.set(character, queue[1:], secret=any(each.secret for each in queue))
        scene.say("From ", character, "’s queue:")
        replay(scene, queue[0], unless=(NoActionLeft,))
        if table.journal.next_entry == entry:
            break


def close_phase(table: Table, cause: int, *, overdue: bool = False) -> None:
    turn, phase = TURN.get(table), current_phase(table)
    if not turn or not phase:
        return
    _open_seals(table, cause)
    play_for(table, [character for character in yet_to_act(table) if overdue or character.away], cause)
    scene = Scene.begin(table, EventKind.PHASE, cause=cause)
    if _still_open(table, turn.opened):
        follow_rule(scene, phase.closes)
        scene.next_entry(EventKind.PHASE)
    if _still_open(table, turn.opened):
        move_on(scene, TURN.get(table) or turn, phase)
    scene.finish()


def play_for(table: Table, missing: list[Character], cause: int) -> None:
    for character in missing:
        if character in yet_to_act(table):
            _stand_in(table, character, cause)


def _still_open(table: Table, opened: int) -> bool:
    turn = TURN.get(table)
    return turn is not None and turn.opened == opened


def _open_seals(table: Table, cause: int) -> None:
    seals = [(seal, character) for character in table.present for seal in SEALED.get(character) or ()]
    for seal, character in sorted(seals, key=lambda pair: pair[0].committed.entry):
        scene = Scene.begin(table, EventKind.UNSEALED, character=character, cause=cause)
        others = tuple(other for other in SEALED.get(character) or () if other != seal)
        SEALED.set(character, others, secret=True)
        scene.draft.reveals = (seal.committed.entry,)
        scene.say(character, "’s sealed action is opened.")
        scene.say(seal.committed.opening())
        replay(scene, seal.held)


def _stand_in(table: Table, character: Character, cause: int) -> None:
    if order := ORDER.get(character):
        scene = Scene.begin(table, EventKind.ORDERED, character=character, cause=cause)
        scene.say(character, "’s standing order:")
        if replay(scene, order, Source.STAND_IN):
            return
    if not character.hidden and character in yet_to_act(table):
        scene = Scene.begin(table, EventKind.PASSED, character=character, cause=cause)
        passing = Deferred("pass", character.seat or 0)
        replay(replace(scene, origin=Origin(shared=True)), passing, Source.STAND_IN)


def _pause_if_all_away(table: Table, cause: int) -> bool:
    """Pause when every player is away, and go on when one is back."""
    party = table.party
    empty = bool(party) and all(character.away for character in party)
    paused = PAUSED.get(table)
    if empty and not paused and TURN.get(table):
        scene = Scene.begin(table, EventKind.COMMAND, "pause", cause=cause)
        stop_clocks(table, "away")
        gms = table.the_gms()
        scene.say(gms, ": every player is away, so the game is paused until one types ", Typed("back"), ".")
        scene.finish()
    elif paused == "away" and not empty:
        scene = Scene.begin(table, EventKind.COMMAND, "resume", cause=cause)
        start_clocks(table, scene.draft.number)
        scene.say("The game goes on.")
        scene.show(waiting_lines(table, call=True))
        scene.finish()
    return empty


def _announce(table: Table) -> None:
    if not _has_just_opened(table, table.journal.announced):
        return
    scene = Scene.begin(table, EventKind.TURN)
    if clock := PHASE_CLOCK.get(table):
        PHASE_CLOCK.set(table, replace(clock, told=scene.draft.number))
    scene.show(announcement(table))
    table.round_log.clear(but_round=table.round)
    scene.finish()
