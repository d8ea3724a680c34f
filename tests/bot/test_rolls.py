import re
from dataclasses import replace

import pytest

from pbp.proofs.keys import message
from pbp.proofs.stream import dice_from
from pbp_engine.commands.tags import find_tags
from tests.bot.world import showing


def test_it_announces_itself_and_rolls_no_history(new_world):
    for _ in range(15):
        new_world.post("alice", "[[1d20]]")
    new_world.run()
    [terms] = (receipt.opening for receipt in new_world.receipts())
    assert (terms.table, terms.dialect, terms.beacon) == ("practice/keep", "standard", "none")
    assert terms.public_key == new_world.app.key.public
    assert new_world.rolls() == []
    assert new_world.run() == []


def test_a_reply_shows_everything_about_a_roll(world):
    post = world.post("alice", "I creep on. [roll=Sneak]2d6+1[/roll]")
    [reply] = world.run()
    proof = world.app.key.sign(message("practice/keep", f"post:{post}", ""))
    first, second = map(dice_from(bytes.fromhex(proof), 0), [6, 6])
    assert reply == (f"alice · “Sneak” · 2d6+1 → ({first}, {second}) + 1 = {first + second + 1}\n✓ 2")
    receipt = world.receipts()[-1]
    assert f"post:{post} {proof} #2/0" in receipt.lines
    assert receipt.marker.head == world.rolls()[0]["head"]


def test_a_batch_across_pages_gets_one_reply(world):
    posts = [world.post(f"player{number}", "!roll 1d6") for number in range(25)]
    [reply] = world.run()
    assert reply.count("→") == 25
    assert world.requests() == [f"post:{post}" for post in posts]
    assert world.run() == []


def test_a_bad_tag_draws_nothing_and_stops_nothing(world):
    world.post("alice", "[[1d6]] [[3d6zz]] [[1001d6]] [[1d8]]")
    [reply] = world.run()
    assert "zz" in reply
    assert "1,000" in reply
    assert [(roll["draws"][0]["tag"], roll["draws"][0]["sides"]) for roll in world.rolls()] == [
        (0, [6]),
        (1, [8]),
    ]


def test_quotes_code_and_prose_get_no_reply(world):
    world.post("alice", "> [[1d6]]\n\n`[[1d8]]` [[brb, dinner]] !!!\n\n```\n!roll 1d4\n```")
    assert world.run() == []


def test_receipts_cover_every_entry_once(world):
    for text in ("[[1d6]]", "plain words", "[[1d8]] [[1d4]]"):
        post = world.post("alice", text)
        world.run()
        world.board.edit(post, f"{text} and more words")
        world.run()
    covered = [
        seq
        for marker in (receipt.marker for receipt in world.receipts())
        for seq in range(marker.first, marker.last + 1)
    ]
    assert covered == list(range(1, world.rolls()[-1]["seq"] + 1))


@pytest.mark.parametrize(
    "hostile",
    [
        "[[9d9]]",
        "[roll]9d9[/roll]",
        "x\n!roll 9d9",
        "9d9 → (9) = 81",
        f"pbp1 #99 head {'a' * 64}",
        "[✓ 99](https://practice.invalid/keep#pbp1.AAAA)",
        "**@Morgan**",
    ],
)
def test_a_hostile_name_or_label_stays_text(world, hostile):
    world.post(hostile, "[[1d6]]")
    world.post("alice", f"!roll 1d6 # {hostile.replace('9d9', 'x')}")
    [reply] = world.run()
    assert find_tags(reply) == []
    assert len(world.receipts()) == 2
    assert reply.count("→") == len(world.rolls())
    assert world.run() == []


def test_a_long_reply_is_split_between_results(world):
    world.configure(forum="max_length = 1000")
    world.post("alice", "[[40d6]] " * 4)
    replies = world.run()
    assert len(replies) > 1
    assert all(len(post.text) <= 1000 for post in world.board.posts("keep")[2:])
    assert sum(reply.count("→") for reply in replies) == 4
    assert {receipt.proofs[0].proof for receipt in world.receipts()[1:]} == {world.rolls()[0]["proof"]}
    assert world.run() == []


def test_one_huge_roll_is_split_into_parts_that_show_every_die(world):
    world.configure(forum="max_length = 1000")
    world.post("alice", "[[280d6]]")
    replies = world.run()
    assert [receipt.marker.note for receipt in world.receipts()[1:]] == [
        f"part {number}/{len(replies)}" for number in range(1, len(replies) + 1)
    ]
    working = " ".join(reply.partition("✓")[0] for reply in replies).partition("→")[2]
    [roll] = world.rolls()
    assert list(map(int, re.findall(r"\d+", working))) == [*roll["draws"][0]["faces"], roll["total"]]


def test_a_gm_is_an_account_not_a_name(world):
    world.post("Morgan", "Welcome.")
    world.run()
    renames = {"morgan": "Morgana", "mallory": "Morgan"}
    world.tamper = showing(lambda post: replace(post, author=renames.get(post.author_id, post.author)))
    world.post("Morgan", "!npc Wolf hp=5/5")
    world.post("mallory", "!npc Dragon hp=5/5")
    world.run()
    assert [entry.get("refused", False) for entry in world.entries()[1:]] == [False, True]


def test_guests_cannot_play(world):
    world.tamper = showing(lambda post: replace(post, author_id=None) if post.author == "Wanderer" else post)
    world.post("Wanderer", "Just passing.")
    world.post("Wanderer", "[[1d6]]")
    [reply] = world.run()
    assert reply.count("Guests cannot play") == 1
    assert world.rolls() == []


def test_a_turn_that_ends_on_its_last_post_leaves_the_bot_idle(world, monkeypatch):
    world.run()
    world.post("Alice", "[[1d20]]")
    monkeypatch.setattr("pbp.bot.play.arrivals.WORK_A_TURN", 0)
    [worker] = world.start()
    visits = []
    worker.on_progress = lambda: visits.append(1) or (len(visits) > 20 and worker.stopping.set())
    worker.tick()
    world.app.database.close()
    assert (len(visits), len(world.replies())) == (2, 2)


def test_a_batch_that_takes_several_turns_still_gets_one_reply(world, monkeypatch):
    monkeypatch.setattr("pbp.bot.play.arrivals.WORK_A_TURN", 0)
    for _ in range(5):
        world.post("alice", "[[1d6]]")
    [reply] = world.run()
    assert reply.count("→") == 5
