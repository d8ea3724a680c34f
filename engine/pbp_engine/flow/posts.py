"""Playing a whole post: its tags in order, then what they set off."""

import re
from dataclasses import replace
from functools import partial

from pbp_engine.commands.posting import Posting, Tag
from pbp_engine.commands.recognition import MOST_CANDIDATES, MOST_TAGS, could_be_live, is_live, resembles_dice
from pbp_engine.commands.secrecy import asks_for_secret
from pbp_engine.core import Scene, Table
from pbp_engine.core.journal import is_bookkeeping
from pbp_engine.core.origin import Origin
from pbp_engine.core.phases import POSTS_COUNT, TURN, current_phase, yet_to_act
from pbp_engine.core.setup import Setup
from pbp_engine.flow.commands import perform, refuse
from pbp_engine.flow.halting import why_halted
from pbp_engine.flow.hidden_names import unknown_in_private
from pbp_engine.flow.macros import joined_macro, macro_for, macros_of
from pbp_engine.flow.prose import is_unsaid, read_message, read_prose
from pbp_engine.flow.turns import close_phase, settle
from pbp_engine.flow.unknown import asks_to_host, our_wording, turned_round
from pbp_engine.values.events import Event, EventKind
from pbp_engine.values.report import Person, Typed
from pbp_engine.values.text import defuse, slips_for

_OUT_OF_CHARACTER = re.compile(r"\[ ?ooc\b[^\[\]]*+\].*?(?:\[ ?/ ?ooc ?\]|\Z)", re.IGNORECASE | re.DOTALL)
_NOT_CLOSED = "That tag is not closed, so nothing was played. Close it, or type "
_AFTER_A_MACRO = re.compile(r"$|#|[-+*/]|.*[\d=]|(?:adv|dis)", re.IGNORECASE)


def play_post(table: Table, posting: Posting) -> Setup:
    """Returns the game's set-up, which a tag may have changed."""
    journal = table.journal
    journal.at = min(posting.at, journal.now)
    journal.request = None if posting.private else posting.request
    journal.prose = posting.prose
    journal.is_one_command = _is_one_command(posting)
    journal.thread = posting.thread
    journal.seen = posting.seen
    journal.is_in_scene_thread = bool(posting.thread and table.scene_in(posting.thread).scene_name)
    table = _scene_of_poster(table, posting)
    before = TURN.get(table)
    if not why_halted(table):
        read_prose(table, posting)
    live, usages, macros = 0, table.rules.usages, macros_of(table, posting.seat)
    for index, tag in enumerate(posting.tags):
        is_worth_a_look = index < MOST_CANDIDATES or tag.parsed.verb in macros or could_be_live(tag, usages)
        with unknown_in_private(table, posting):
            is_command = is_worth_a_look and gets_reply(table, tag, posting.seat)
        is_for_the_bot = posting.private and asks_to_host(table, posting.seat, tag.parsed)
        if is_command and not (is_for_the_bot or is_unsaid(table, posting, tag)):
            live += 1
            if setup := _play_tag(table, posting, index, tag, too_many=live > MOST_TAGS):
                table, usages = Table(setup, journal, table.scene_name), setup.rules.usages
            if live > MOST_TAGS:
                break
    if why_halted(table):
        return table.setup
    if posting.private and not live:
        read_message(table, posting)
    if before and POSTS_COUNT.of(table) and TURN.get(table) == before and _is_a_turn(table, posting):
        _count_post(table, posting.seat)
    if (cause := _cause(table)) is not None:
        settle(table, cause)
    return table.setup


def _is_one_command(posting: Posting) -> bool:
    return len(posting.tags) == 1 and not posting.text.replace(posting.tags[0].source, "").strip()


def gets_reply(table: Table, tag: Tag, seat: int) -> bool:
    """Whether this tag is a command, rather than prose to be left in peace."""
    command, knows = tag.parsed, partial(_knows, table, seat)
    if macro_for(table, seat, command.verb):
        return tag.form == "!" or bool(_AFTER_A_MACRO.match(command.rest)) or knows(command.inner.verb)
    if joined_macro(table, seat, command.verb):
        return True
    word, rules = command.verb, table.rules
    verb = rules.verbs.get(word)
    # Most tags are plain dice or a plain verb, and need no look at which other verbs are in use.
    if tag.form == "!" and verb and not (verb.in_use or tag.variant):
        return True
    if tag.form != "!" and not (verb or tag.unclosed) and resembles_dice(tag.command):
        return True
    if any(verb in feature.verbs and feature.claims(table, seat, tag) for feature in rules.features):
        return True
    usages = {
        name: v.usages for name, v in rules.verbs.items() if not v.in_use or v.in_use(table, seat, command)
    }
    if tag.form == "!":
        tag = replace(tag, command=str(rules.respelled(command)))
    # `!play a song` is prose too, but a GM is told why a verb of their own cannot work.
    is_verb = word in usages or (verb and (not command.arguments or (verb.gm and seat in table.gms)))
    is_near = slips_for(word, macros_of(table, seat)) or (seat in table.gms and turned_round(table, command))
    has_advice = (
        word in rules.system.without or our_wording(table, command) or asks_to_host(table, seat, command)
    )
    is_known = is_verb or is_near or has_advice
    return bool(tag.form == "!" and not tag.variant and is_known) or is_live(tag, usages, knows)


def _knows(table: Table, seat: int, word: str) -> bool:
    own = table.played_by(seat)
    return bool(table.find(word)) or word in macros_of(table, seat) or any(word in c for c in own)


def _scene_of_poster(table: Table, posting: Posting) -> Table:
    """That of a player's character, if they play just one. Otherwise that of the thread."""
    own = [] if posting.seat in table.gms else table.played_by(posting.seat)
    return table.scene_of(own[0]) if len(own) == 1 else table.scene_in(posting.thread)


def _play_tag(table: Table, posting: Posting, index: int, tag: Tag, *, too_many: bool) -> Setup | None:
    """Returns the new set-up, if the tag has changed it."""
    origin = Origin(
        posting.seat, label=tag.label, private=posting.private, shared=posting.from_desk, pasted=tag.pasted
    )
    begun = Scene.begin(_scene_of_poster(table, posting), EventKind.HINT, seat=posting.seat)
    scene = replace(begun, origin=origin)
    scene.draft.tag, scene.draft.command = index, tag.command
    if posting.private:
        scene.answer_in_private()
    if too_many:
        refuse(scene, f"A post may have {MOST_TAGS} tags. This one and any after it were not played.")
    elif why := why_halted(table):
        refuse(scene, why)
    elif tag.unclosed or tag.hint:
        problem = f"{tag.hint}, so nothing was played. Type " if tag.hint else _NOT_CLOSED
        secret = "secret " * asks_for_secret(tag.label)
        command = tag.command.removesuffix("/roll").removesuffix("/dice")
        again = Typed(secret + defuse(command) if len(command) <= 80 else "COMMAND")
        refuse(
            scene, problem, again, " at the start of a line." if tag.hint and tag.form in ("!", "/") else "."
        )
    else:
        perform(scene, tag.parsed)
        return scene.progress.setup
    scene.finish()
    return None


def _cause(table: Table) -> int | None:
    """The entry to blame for what the post sets off: its last action, or else its last change."""
    numbered = list(enumerate(table.journal.events, table.journal.host.next_entry))
    actions = [event.cause or number for number, event in numbered if event.moves_turn]
    changes = [event.cause or number for number, event in numbered if _changes_game(event)]
    return next(reversed(actions or changes), None)


def _changes_game(event: Event) -> bool:
    return any(not is_bookkeeping(change.key) for change in event.changes)


def _is_a_turn(table: Table, posting: Posting) -> bool:
    """Whether the post holds anything in character: words, or a move outside `[ooc]`."""
    answered = {event.tag: event for event in table.journal.events if event.tag is not None}
    if posting.private or posting.ooc or any(event.undoes for event in answered.values()):
        return False
    text = _OUT_OF_CHARACTER.sub("", posting.text)
    for index, event in answered.items():
        source = posting.tags[index].source
        verb = table.rules.verbs.get(event.verb)
        is_move = event.kind is EventKind.SECRET or (verb and verb.kind == "move")
        if source in text and event.ok and is_move:
            return True
        text = text.replace(source, "", 1)
    return any(map(str.isalnum, text))


def _count_post(table: Table, seat: int) -> None:
    phase = current_phase(table)
    scene = Scene.begin(table, EventKind.POST, seat=seat)
    if phase and phase.gm and scene.is_gm:
        scene.say(Person(seat), "’s post closes the phase.")
        scene.finish()
        close_phase(table, scene.draft.number)
        return
    for character in yet_to_act(table):
        if character.seat == seat:
            scene.draft.character = character
            scene.count_action(character)
            scene.note(character, "posted")
    scene.finish()
