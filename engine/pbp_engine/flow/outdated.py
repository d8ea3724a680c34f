"""Whether a command that was given on a page still means what it meant there."""

from collections.abc import Iterator
from itertools import takewhile

from pbp_engine.core import Scene, Verb
from pbp_engine.core.journal import is_bookkeeping
from pbp_engine.core.phases import TURN
from pbp_engine.core.secrets import LATEST_SECRET, REVEALED
from pbp_engine.core.table import IN_SCENE
from pbp_engine.flow.clocks import CLOCKS, HOUSEKEEPING, PAUSED
from pbp_engine.values.events import Event, EventKind
from pbp_engine.values.host import Outdated
from pbp_engine.values.state import unmarked

MOST_BEHIND = 1_000  # entries
# These replace what is there. Others, such as `damage`, build on it, whatever it has become.
_REPLACING = ("set", "seat", "approve", "deny")
_SET_UPS = (EventKind.RULES, EventKind.TERMS)


def check_not_outdated(scene: Scene, verb: Verb) -> None:
    """Call it once the verb has been played. Raises `Outdated`."""
    journal = scene.table.journal
    if journal.seen is None or scene.deferred:
        return
    if journal.host.next_entry - journal.seen > MOST_BEHIND:
        raise Outdated("The game has moved on since that page was shown.")
    seen = journal.seen
    since = [past.event for past in takewhile(lambda past: past.number > seen, journal.host.history())]
    if why := next(_reasons(scene, verb.name, since), None):
        raise Outdated(why)


def _reasons(scene: Scene, verb: str, since: list[Event]) -> Iterator[str]:
    table, actor = scene.table, scene.progress.actor
    changes = table.store.changes_since(scene.draft.mark)
    writes = {change.key for change in changes if not is_bookkeeping(change.key)}
    deeds = [event for event in since if event.kind not in HOUSEKEEPING]
    changed = {key for event in deeds for key in _keys(event)}
    is_of_the_phase = verb in ("next", "deadline") or scene.progress.took_action or TURN.key(table) in writes
    if is_of_the_phase and any(_opens_phase(event, TURN.key(table)) for event in since):
        yield "The game has moved on: the phase that you saw has closed."
    if is_of_the_phase and actor and IN_SCENE.key(actor) in changed:
        yield f"{actor.name} has gone to another scene since that page was shown."
    if verb == "deadline":
        clocks = writes | {slot.key(table) for slot in CLOCKS}
        if any(clocks & _keys(event) and PAUSED.key(table) not in _keys(event) for event in deeds):
            yield "That deadline has changed since the page was shown."
    if verb == "resume" and PAUSED.key(table) in changed:
        yield "The game has been paused anew since that page was shown."
    if verb in _REPLACING and writes & changed:
        yield "What that would replace has changed since the page was shown."
    if verb == "config" and scene.command.arguments and any(event.kind in _SET_UPS for event in since):
        yield "The game’s set-up has changed since that page was shown."
    is_numbered = any(map(str.isdecimal, scene.command.rest))
    if verb == "undo" and scene.draft.undoes and not is_numbered and _has_another_latest(scene, since):
        yield "More has happened since that page was shown, so that would undo something else."
    secrets = {LATEST_SECRET.key(table), REVEALED.key(table)}
    if verb == "reveal" and scene.draft.reveals and not is_numbered and changed & secrets:
        yield "The secrets have changed since that page was shown, so that would reveal another."


def _keys(event: Event) -> set[str]:
    return {change.key for change in event.changes}


def _opens_phase(event: Event, key: str) -> bool:
    turns = (
        [TURN.decode(unmarked(stored)) for stored in (change.before, change.after)]
        for change in event.changes
        if change.key == key
    )
    return any((before and before.opened) != (after and after.opened) for before, after in turns)


def _has_another_latest(scene: Scene, since: list[Event]) -> bool:
    journal, undone = scene.table.journal, scene.draft.undoes or 0
    is_unseen = undone > (journal.seen or 0) and not journal.is_new(undone)
    return is_unseen or any(event.undoes for event in since)
