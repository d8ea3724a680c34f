"""Showing a post's prose to a system that reads it, as one that counts votes does."""

from pbp_engine.commands.posting import Posting, Tag
from pbp_engine.core import Scene, Table
from pbp_engine.values.events import EventKind
from pbp_engine.values.report import Person
from pbp_engine.values.wording import Reason, Refused


def read_prose(table: Table, posting: Posting) -> None:
    system, post, before = table.rules.system, posting.prose, posting.prose_before
    if not (system.reads_posts and post) or post == before or posting.ooc:
        return
    scene = Scene.begin(table, EventKind.PROSE, seat=posting.seat)
    try:
        if posting.deleted:
            system.post_deleted(scene, post)
        elif before:
            system.post_edited(scene, post, before)
        else:
            system.post_read(scene, post)
    except Refused as refusal:
        scene.draft.take_back()
        scene.draft.ok = False
        scene.say(Person(posting.seat), " · ", Reason(refusal.pieces))
    scene.finish()


def read_message(table: Table, posting: Posting) -> None:
    scene = Scene.begin(table, EventKind.PROSE, seat=posting.seat)
    scene.answer_in_private()
    table.rules.system.message_read(scene, posting.text)
    scene.finish()


def is_unsaid(table: Table, posting: Posting, tag: Tag) -> bool:
    """Whether the tag is in a spoiler or struck out, and its verb one that does not count there."""
    verb = table.rules.verbs.get(tag.parsed.verb)
    return bool(verb and verb.in_prose and posting.prose and not posting.prose.has_tag(tag.source))
