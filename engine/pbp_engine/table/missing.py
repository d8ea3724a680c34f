"""Making the rolls that were called for, on their players' behalf."""

from functools import partial

from pbp_engine.commands.perform import replay
from pbp_engine.table.calls import CALLS, Call, called_roll, keep_calls, make_call, owing
from pbp_engine.table.clock import CALL_CLOCK
from pbp_engine.table.held import Held
from pbp_engine.table.rounds import follow_rule
from pbp_engine.table.scene import Scene
from pbp_engine.table.table import Table
from pbp_engine.values.wording import listed


def roll_for_missing(table: Table, cause: int | None = None) -> None:
    while calls := CALLS.get(table):
        scene = Scene(table, "roll", cause=cause)
        if missing := owing(table, calls[0]):
            scene.say("Time is up, so I roll for ", listed(missing), ".")
        if calls[0].own:
            scene.finish()
            play_first_call(table, cause or scene.entry.number)
        else:
            keep_calls(table, list(calls[1:]))
            follow_rule(scene, partial(roll_for_all, call=calls[0]) if missing else None)
            scene.finish()
    scene = Scene(table, "clock")
    CALL_CLOCK.clear(table)
    scene.finish()


def roll_for_all(scene: Scene, call: Call) -> None:
    make_call(scene, call, {each: called_roll(scene, call.dice, each) for each in owing(scene.table, call)})


def play_first_call(table: Table, cause: int, *, secret: bool = False) -> None:
    """Play a system's own roll for each who owes it, and close the call even if some are refused."""
    call, *others = CALLS.get(table) or ()
    for character in owing(table, call):
        scene = Scene(table, "called", character=character, cause=cause)
        scene.standing_in = True
        scene.hide("secret" if secret else "open")
        replay(scene, Held(call.dice, character.seat or min(table.gms, default=0)))
    scene = Scene(table, "called", cause=cause)
    keep_calls(table, others)
    scene.finish()
