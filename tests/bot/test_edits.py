"""An accepted tag is final."""

from dataclasses import replace
from datetime import timedelta
from itertools import count

import pytest

from pbp_adapters.posts import Sent
from pbp_adapters.practice import POSTS_A_PAGE
from tests.bot.world import showing


@pytest.mark.parametrize(
    ("before", "after", "flag", "new_dice"),
    [
        ("I leap. [[1d20+1]]", "I leap, bravely. [[1d20+1]]", None, []),
        ("[[1d20+1]]", "[ROLL]1D20 + 1[/ROLL]", None, []),
        ("[[1d6]] [[1d8]]", "[[1d8]] [[1d6]]", None, []),
        ("[[1d6]] [[brb]]", "[[1d6]] [[back now]]", None, []),
        ("[[1d20+1]]", "[[1d20+9]]", "was changed", []),
        ("[roll=Sneak]1d20[/roll]", "[roll=Attack]1d20[/roll]", "was changed", []),
        ("[[1d20]]", "never mind", "was removed", []),
        ("[[1d20]]", "`[[1d20]]`", "was removed", []),
        ("[[1d2o]] [[1d8+1]]", "[[1d8+9]]", "was changed", []),
        ("[[1d6]]", "[[1d6]] [[1d6]]", None, [6]),
        ("[[1d6]]", "[[1d4]] [[1d6]]", None, [4]),
        ("no tag yet", "[[1d12]]", None, [12]),
        ("[[1d2o]] [[1d8]]", "[[1d20]] [[1d8]]", None, [20]),
        ("[roll]1d20", "[roll]1d20[/roll]", None, [20]),
        ("[[1d20+1]]", "[[2d4]] [[1d20+2]]", "was changed", [4, 4]),
    ],
)
def test_an_edit(world, before, after, flag, new_dice):
    post = world.post("alice", before)
    world.run()
    rolled = world.rolls()
    world.board.edit(post, after)
    said = "".join(world.run())

    assert (flag in said) if flag else ("A tag was" not in said)
    assert ("added later" in said) == bool(new_dice)
    assert bool(said) == bool(flag or new_dice)
    added = world.rolls()[len(rolled) :]
    assert [(roll["request"], roll["draws"][0]["sides"]) for roll in added] == [("event:1", new_dice)] * bool(
        new_dice
    )
    assert world.entries()[-1]["parts"]["edit"]["value"]["before"] == before
    assert world.run() == []


def test_removing_a_tag_and_putting_one_back_buys_no_dice(world):
    post = world.post("alice", "[[1d20]]")
    for text in ("hm", "[[1d20]]", "hm", "[[1d20+0]]"):
        world.run()
        world.board.edit(post, text)
    world.run()
    assert world.requests() == [f"post:{post}"]


def test_a_tag_edited_into_history_is_not_rolled(new_world):
    post = new_world.post("alice", "Long ago.")
    new_world.run()
    new_world.board.edit(post, "[[1d20]]")
    assert new_world.run() == []


def test_a_deletion_takes_two_reads_and_is_flagged_once(world):
    post = world.post("alice", "[[1d20]]")
    chat = world.post("alice", "Just talk.")
    world.run()
    world.board.delete(post)
    world.board.delete(chat)
    assert world.run() == []
    [flag] = world.run()
    assert flag.count("A post was deleted. Result #2 stands.") == 1
    assert [entry["kind"] for entry in world.entries()] == ["open", "roll", "delete", "delete"]
    assert world.run() == []


def test_a_post_that_is_missing_from_one_read_is_not_deleted(world):
    post = world.post("alice", "[[1d20]]")
    world.run()
    for _ in range(2):
        world.tamper = showing(lambda seen: None if seen.id == str(post) else seen)
        assert world.run() == []
        world.tamper = lambda forum: None
        assert world.run() == []


def test_a_post_that_a_held_reply_pushes_off_its_page_is_not_deleted(world):
    while world.board.count("keep") < POSTS_A_PAGE:
        world.post("bob", "talk")
    first_of_page = world.post("alice", "[[1d20]]")
    world.post("bob", "talk")
    world.tamper = lambda forum: setattr(forum, "reply", lambda *_, **__: Sent(held=True))
    world.attempt()
    world.tamper = showing(lambda post: None if post.id == str(first_of_page) else post)
    for _ in range(3):
        world.attempt()
    assert "delete" not in [entry["kind"] for entry in world.entries()]


def test_a_post_that_appears_late_plays_when_seen(world):
    held = world.post("alice", "[[1d20]]")
    later = world.post("bob", "[[1d6]]")
    world.tamper = showing(lambda post: None if post.id == str(held) else post)
    world.run()
    world.tamper = lambda forum: None
    world.run()
    assert world.requests() == [f"post:{later}", f"post:{held}"]
    assert world.run() == world.run() == []


def test_new_posts_that_slide_onto_an_earlier_page_are_found(world):
    chat = [world.post("alice", "talk") for _ in range(40)]
    world.run()
    for post in chat[:30]:
        world.board.delete(post)
    rolls = [world.post("bob", "[[1d6]]") for _ in range(35)]
    world.run()
    assert world.requests() == [f"post:{post}" for post in rolls]


@pytest.mark.parametrize("at_request", [1, 2, 3, 4])
def test_a_post_that_slides_between_two_requests_keeps_its_place(world, at_request):
    chat = world.post("alice", "talk")
    rolls = [world.board.post("keep", "bob", "[[1d6]]") for _ in range(12)]  # all with one time

    def deleting(forum):
        page, requests = forum.page, count(1)

        def read(*arguments):
            if next(requests) == at_request:
                world.board.delete(chat)
            return page(*arguments)

        forum.page = read

    world.tamper = deleting
    world.run()
    assert world.requests() == [f"post:{post}" for post in rolls]


def test_every_older_page_is_reread_in_time(world):
    posts = [world.post("alice", f"[[1d{sides}]]") for sides in range(2, 52)]
    world.run()
    world.board.edit(posts[0], "[[1d100]]")
    world.board.delete(posts[8])  # the first of the second page
    for _ in range(16):
        world.wait(hours=1)
        world.run()
    said = "".join(world.replies())
    assert (said.count("was changed"), said.count("was deleted")) == (1, 1)


def merging(forum):
    forum.traits = replace(forum.traits, merge_window=timedelta(minutes=60))


@pytest.mark.parametrize(
    ("after", "minutes", "is_last", "source"),
    [
        ("I wait.\n\n[[1d20]]", 5, True, "merged"),
        ("I wait. [[1d20]]", 5, True, "added"),
        ("I run.\n\n[[1d20]]", 5, True, "added"),
        ("I wait.\n\n[[1d20]]", 90, True, "added"),
        ("I wait.\n\n[[1d20]]", 5, False, "added"),
    ],
)
def test_a_second_post_that_the_forum_merges_is_no_edit(world, after, minutes, is_last, source):
    world.tamper = merging
    post = world.post("alice", "I wait.")
    if not is_last:
        world.post("bob", "So do I.")
    world.wait(minutes=minutes)
    world.run()
    world.board.edit(post, after)
    [reply] = world.run()
    assert [roll["flags"] for roll in world.rolls()] == [[source]]
    assert source == "added" or not ("edit" in reply or "added" in reply)


def test_a_merged_post_counts_as_a_turn(new_world):
    world = new_world
    world.tamper = merging
    world.configure(options="posts_count = true")
    world.run()
    world.post("alice", "!join Ash")
    world.post("Morgan", "!tale start The door")
    world.run()
    post = world.post("alice", "[ooc]One moment.[/ooc]")
    world.run()
    assert "post" not in [entry["kind"] for entry in world.entries()]
    world.board.edit(post, "[ooc]One moment.[/ooc]\n\nAsh opens the door.")
    world.run()
    assert "post" in [entry["kind"] for entry in world.entries()]
