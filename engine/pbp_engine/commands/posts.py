"""Playing a whole post: its tags in order, then what they set off."""

import re
from functools import partial

from pbp_engine.commands.perform import macros_of, perform, refuse
from pbp_engine.commands.posting import Posting, Tag
from pbp_engine.commands.recognition import MOST_CANDIDATES, MOST_TAGS, is_live, split_verb
from pbp_engine.table.phases import POSTS_COUNT, TURN, current_phase, yet_to_act
from pbp_engine.table.scene import Scene
from pbp_engine.table.table import Table
from pbp_engine.table.turns import close_phase, settle
from pbp_engine.values.report import Person, Typed
from pbp_engine.values.text import defuse

_OUT_OF_CHARACTER = re.compile(r"\[ ?ooc\b[^\[\]]*+\].*?(?:\[ ?/ ?ooc ?\]|\Z)", re.IGNORECASE | re.DOTALL)
_AFTER_A_MACRO = re.compile(r"$|#|[-+*/]|.*[\d=]|(?:adv|dis)", re.IGNORECASE)


def answers(table: Table, tag: Tag, seat: int) -> bool:
    """Whether this tag gets a reply, rather than being left in peace as prose."""
    word, rest = split_verb(tag.command)
    knows = partial(_knows, table, seat)
    if word not in table.rules.verbs and word in macros_of(table, seat):
        return tag.form == "!" or bool(_AFTER_A_MACRO.match(rest)) or knows(split_verb(rest)[0])
    dropped = tag.form == "!" and word in table.rules.system.without
    return dropped or is_live(tag, table.rules.usages, knows)


def _knows(table: Table, seat: int, word: str) -> bool:
    own = table.played_by(seat)
    return bool(table.find(word)) or word in macros_of(table, seat) or any(word in c for c in own)


def play_post(table: Table, posting: Posting) -> None:
    table.at = min(posting.at, table.now)
    table.request = None if posting.private else posting.request
    before = TURN.get(table)
    live = 0
    for index, tag in enumerate(posting.tags[:MOST_CANDIDATES]):
        if answers(table, tag, posting.seat):
            live += 1
            _play_tag(table, posting, index, tag, too_many=live > MOST_TAGS)
            if live > MOST_TAGS:
                break
    if before and POSTS_COUNT.of(table) and TURN.get(table) == before and _is_a_turn(table, posting):
        _count_post(table, posting.seat)
    if (cause := _cause(table)) is not None:
        settle(table, cause)


def _play_tag(table: Table, posting: Posting, index: int, tag: Tag, *, too_many: bool) -> None:
    scene = Scene(table, "hint", seat=posting.seat)
    scene.entry.tag, scene.entry.command, scene.tag_label = index, tag.command, tag.label
    if posting.private:
        scene.private = True
        scene.hide("private", [posting.seat])
    if too_many:
        refuse(scene, f"A post may have {MOST_TAGS} tags. This one and any after it were not played.")
    elif tag.unclosed:
        again = Typed(defuse(tag.command) if len(tag.command) <= 80 else "COMMAND")
        refuse(scene, "That tag is not closed, so nothing was played. Close it, or type ", again, ".")
    else:
        perform(scene, tag.command)
        return
    scene.finish()


def _cause(table: Table) -> int | None:
    """The entry to blame for what the post sets off: its last action, or else its last change."""
    first = table.host.next_entry
    changed = [(event.cause or first + at, event) for at, event in enumerate(table.events) if event.changes]
    moved = [
        n for n, event in changed if any("/acted/" in c.key or c.key == TURN.folder for c in event.changes)
    ]
    real = [
        n for n, event in changed if any(not c.key.startswith(("deeds/", "count/")) for c in event.changes)
    ]
    return next(reversed(moved or real), None)


def _is_a_turn(table: Table, posting: Posting) -> bool:
    """Whether the post holds anything in character: words, or a move outside `[ooc]`."""
    answered = {event.tag: event for event in table.events if event.tag is not None}
    if posting.private or any(event.undoes for event in answered.values()):
        return False
    text = _OUT_OF_CHARACTER.sub("", posting.text)
    for index, event in answered.items():
        source = posting.tags[index].source
        verb = table.rules.verbs.get(event.verb)
        if source in text and event.ok and verb and verb.kind == "move":
            return True
        text = text.replace(source, "", 1)
    return any(map(str.isalnum, text))


def _count_post(table: Table, seat: int) -> None:
    phase = current_phase(table)
    scene = Scene(table, "post", seat=seat)
    if phase and phase.gm and scene.is_gm:
        scene.say(Person(seat), "’s post closes the phase.")
        scene.finish()
        close_phase(table, scene.entry.number)
        return
    for character in yet_to_act(table):
        if character.seat == seat:
            scene.entry.character = character
            scene.count_action(character)
            scene.note(character, "posted")
    scene.finish()
