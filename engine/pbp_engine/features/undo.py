"""Taking things back."""

from itertools import islice

from pbp_engine.commands.command import split_label
from pbp_engine.core import Args, Feature, Scene, verb
from pbp_engine.core.deferred import QUEUE, WAITING
from pbp_engine.core.phases import TURN, actions_slot, current_phase
from pbp_engine.features import calls
from pbp_engine.flow.clocks import CLOCKS, PAUSED
from pbp_engine.flow.private_changes import as_before, new_game_lines
from pbp_engine.flow.standing import tracker
from pbp_engine.flow.undo import invert, to_undo, undoable
from pbp_engine.flow.whose_move import waiting_lines
from pbp_engine.values.events import EventKind
from pbp_engine.values.report import Cite, Fold, Person, Typed
from pbp_engine.values.wording import Piece, Refused, echo, joined

MOST_LISTED = 20


@verb("retract", kind="table")
def retract(scene: Scene, args: Args) -> None:
    """Take back your action, if it drew no dice and its phase is still open."""
    me, turn, phase = scene.me, TURN.get(scene), current_phase(scene.table)
    taken = (actions_slot(phase).get(me) if phase else None) or ()
    if not taken and WAITING.get(me):
        WAITING.clear(me)
        scene.say(me, " stops waiting, and will not make that roll.")
        calls.remind(scene, me)
        return
    if not taken or not turn or not phase:
        raise Refused(me, " has no action to take back.")
    if not phase.who(me) and taken[-1] < turn.opened:
        raise _stands(scene, "That phase has closed.")
    try:
        # An action that came from the queue does not go back into it.
        group = to_undo(scene.table, taken[-1], but=QUEUE.key(me))
    except Refused:
        if scene.is_gm:
            raise
        raise _stands(scene, "Something has been built on that action since.") from None
    if any(past.event.draw for past in group):
        raise _stands(scene, "That action drew dice, so it stands.")
    if any(TURN.holds(change.key) for past in group for change in past.event.changes):
        raise _stands(scene, "That phase has closed.")
    invert(scene, group)
    scene.say(me, " takes that action back, and may act again.")


def _stands(scene: Scene, why: str) -> Refused:
    if scene.is_gm:
        return Refused(why, " To take it back all the same, type ", Typed("undo"), ".")
    return Refused(why, " Ask the GM to take it back, or plan your next with ", Typed("queue COMMAND"), ".")


@verb("undo [N]", "undo list", kind="table", gm=True, example="undo 41")
def undo(scene: Scene, args: Args) -> None:
    """Take back what entry N did, and what it set off: by default, the latest that did anything.
    The entry and its dice stay in the log. With list, it only shows the numbers of the latest entries.
    """
    if args.take("list"):
        _list_entries(scene)
        return
    # In `undo #41`, what looks like a label is the number.
    typed = args.rest(label=False).lstrip("#") or split_label(args.label)[0]
    if typed and not (typed.isdecimal() and len(typed) < 10):
        raise args.misread("That needs an entry’s number.")
    group = to_undo(scene.table, int(typed) if typed else None)
    first = group[-1]
    invert(scene, group)
    what: Piece = f" ({first.event.verb})" if first.event.verb and not first.event.hidden else ""
    if first.event.kind is EventKind.PROSE and first.event.seat and not first.event.hidden:
        # It had no reply, so the GM may have meant an earlier one.
        what = (" (from a post by ", Person(first.event.seat, call=True), ")")
    also = ", with what it set off" if len(group) > 1 else ""
    scene.say(Cite(f"Entry {first.number}", first.number), what, f" is undone{also}.")
    _show_how_things_stand(scene, {change.key for past in group for change in past.event.changes})


def _list_entries(scene: Scene) -> None:
    if scene.origin.private:
        scene.answer_in_private()
    latest = list(islice(undoable(scene.table, private_too=scene.origin.private), MOST_LISTED))
    if not latest:
        raise Refused("There is nothing to take back.")
    scene.show([Fold("The latest entries")])
    for past in latest:
        typed = echo(past.event.command, 60, past.event.seat)
        scene.say(joined((Cite(f"Entry {past.number}", past.number), past.event.character or "", typed)))


def _show_how_things_stand(scene: Scene, changed: set[str]) -> None:
    table = scene.table
    for character in table.cast:
        touched = any(key.startswith(f"{character.folder}/") for key in changed)
        if touched and (now := tracker(character)):
            scene.say(character.veil(character, ": ", now) if character.hidden else (character, ": ", now))
    if TURN.key(table) not in changed:
        scene.show(new_game_lines(as_before(table, table.store.changes_since(scene.draft.mark)), table))
    # A phase that is reopened is announced.
    if TURN.key(table) not in changed and changed & {slot.key(table) for slot in (*CLOCKS, PAUSED)}:
        scene.show(waiting_lines(table, call=False))


FEATURE = Feature([retract, undo])
