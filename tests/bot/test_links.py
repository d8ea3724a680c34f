"""A receipt rides in a link, unless the forum or the GM will not have that."""

import re

import pytest

from pbp.proofs.keys import Key
from pbp_adapters import errors
from pbp_adapters.posts import Sent
from tests.forums.gm import proof_field
from tests.verify.support import check, honest, kinds, play

LINK = r"\[(✓[^]]*)\]\((\S+)\)"


def sources(world):
    return [post.text for post in world.board.posts("keep") if post.author == "dicebot"]


def forms(world):
    return ["link" if "#pbp1." in text else "text" if "pbp1 #" in text else None for text in sources(world)]


def posting(change):
    """For `World.tamper`: `change` gives what is stored of a post with a link, or None if it is held."""

    def tamper(forum):
        reply = forum.reply

        def changed(thread, text, **place):
            stored = change(text) if "](" in text else text
            return reply(thread, stored, **place) if stored else Sent(held=stored is None)

        forum.reply = changed

    return tamper


def refuse(text):
    raise errors.Rejected("New members cannot post links.")


def test_a_reply_ends_in_a_short_link_with_each_proof_as_a_field(world):
    world.post("Alice", "[[1d20]] [[1d6]]")
    world.post("Morgan", "!secret roll 1d8\n!reveal")
    [reply] = world.run()
    label, url = re.search(LINK, sources(world)[-1]).groups()
    address, fields = url.split("#")
    proofs = {proof_field(roll) for roll in world.rolls()}
    assert (label, address) == (f"✓ 2–{len(world.entries())}", "https://practice.invalid/keep")
    assert (len(proofs), proofs - set(fields.split("."))) == (2, set())
    assert reply.endswith(label)
    assert not re.search("[0-9a-f]{16}", "".join(world.replies()))


def test_it_leads_to_a_public_desk(new_world):
    new_world.config.write_text('desk_url = "https://Desk.example/"' + new_world.config.read_text())
    new_world.run()
    assert "](https://desk.example/verifier#pbp1." in sources(new_world)[0]


def test_a_game_may_change_its_form_without_a_word(world):
    for form in ("text", "link"):
        world.configure(options=f'receipts = "{form}"')
        play(world, "Alice: [[4d6kh3]]")
    assert forms(world) == ["link", "text", "link"]
    assert honest(world).notes == []


def test_a_link_that_is_shown_as_it_was_written_still_counts_and_the_next_is_text(new_world):
    new_world.tamper = posting(lambda text: re.sub(LINK, r"\\[\1\\]\\(\2\\)", text))
    play(new_world, "Alice: Hello.", "Alice: [[1d6]]")
    assert forms(new_world) == ["link", "text"]
    honest(new_world)


def test_a_summary_that_is_too_long_gives_up_its_links_before_it_is_split(world):
    world.configure(forum="max_length = 2000")
    play(world, "Alice: !join Ash", "Bob: !join Birch", "Morgan: !tale start The ford")
    play(world, *(f"{name}: {'[[1d20]] ' * 5}" for name in ("Alice", "Bob") * 5), "Morgan: !next")
    world.post("Morgan", "!next")
    [summary] = world.run()
    assert summary.count("1d20 (") == 50
    honest(world)


LOSSES = {
    "stripped": lambda text: re.sub(LINK, r"\1", text),
    "hidden": lambda text: re.sub(LINK, "Links are for members only.", text),
    "redirected": lambda text: text.replace("#pbp1.", "%23pbp1."),
    "cut short": lambda text: re.sub(r"(#pbp1\..{200})[\w.-]+", r"\1", text),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_a_first_post_that_loses_its_link_is_told_again_as_text(new_world, loss):
    new_world.tamper = posting(LOSSES[loss])
    new_world.run()
    play(new_world, "Alice: [[1d20]]", "Bob: [[1d6]]")
    new_world.wait(hours=1)
    new_world.run()
    assert forms(new_world)[1:] == ["text"] * 3
    assert honest(new_world).rolls == 2
    first, second = new_world.board.posts("keep")[1:3]
    new_world.board.edit(first.id, f"{first.text}\n\n---\n\n{second.text}")  # as MyBB merges them
    new_world.board.delete(second.id)
    assert kinds(honest(new_world).notes) == ["unsealed"]


def test_a_forum_that_begins_to_strip_links(world):
    world.tamper = posting(LOSSES["stripped"])
    play(world, "Alice: [[1d20]]", "Bob: [[1d6]]")
    assert forms(world) == ["link", None, "text", "text"]
    assert kinds(honest(world).notes) == ["unsealed"]


@pytest.mark.parametrize("longest", [2000, 20_000])
def test_a_second_copy_that_is_split_or_followed_by_more_still_vouches_for_the_first(world, longest):
    world.configure(forum=f"max_length = {longest}")

    def strip(text):
        world.post("Bob", "[[1d6]]")
        return LOSSES["stripped"](text)

    world.tamper = posting(strip)
    play(world, *["Alice: [[1d20]]"] * 12)
    world.run()
    assert set(kinds(honest(world).notes)) == {"unsealed"}
    lost = next(post for post in world.board.posts("keep") if "✓ 2" in post.text)
    world.board.edit(lost.id, lost.text.replace("1d20", "1d30", 1))
    assert kinds(check(world).faults) == ["seal"]


@pytest.mark.parametrize("is_posted", [False, True])
def test_a_status_post_that_loses_its_link_gets_a_receipt_as_text(world, is_posted):
    world.configure(options="status_post = true")
    play(world, "Alice: !join Ash", *["Morgan: !tale start The ford"] * is_posted)

    def strip(forum):
        posting(LOSSES["stripped"])(forum)
        edit = forum.edit
        forum.edit = lambda thread, post, text: edit(thread, post, LOSSES["stripped"](text))

    world.tamper = strip
    play(world, "Morgan: !tale start The bridge")
    world.run()
    [status] = (text for text in sources(world) if "kept up to date" in text)
    assert "status head" in status
    honest(world)


def test_a_refused_link_becomes_text_until_the_gm_asks_for_links(new_world):
    new_world.tamper = posting(refuse)
    new_world.run()
    play(new_world, "Alice: [[1d20]]")
    new_world.tamper = lambda forum: None
    new_world.configure(options='receipts = "link"')
    play(new_world, "Alice: [[1d20]]")
    assert forms(new_world) == ["text", "text", "link"]
    honest(new_world)


def test_a_held_link_is_not_sent_again_and_the_next_receipt_is_text(new_world):
    held = []
    new_world.tamper = posting(held.append)
    new_world.attempt()
    new_world.post("Alice", "[[1d20]]")
    new_world.attempt()
    new_world.post("dicebot", *held)
    new_world.wait(hours=1)
    new_world.run()
    assert forms(new_world) == ["text", "link"]
    honest(new_world)


def test_a_link_that_is_dropped_twice_in_silence_becomes_text(new_world):
    new_world.tamper = posting(lambda text: "")
    for _ in range(4):
        new_world.attempt()
        new_world.wait(minutes=5)
    assert forms(new_world) == ["text"]


@pytest.mark.parametrize(
    ("author", "forge"),
    [
        ("Alice", lambda text: text),
        ("Morgan", lambda text: re.sub("(?m)^", "> ", text)),
        ("Morgan", lambda text: re.sub(LINK, r"\1", text)),
        ("Morgan", lambda text: re.sub(LINK, r"[✓ 9](\2)", text)),
    ],
)
def test_a_copied_quoted_or_forged_marker_delivers_nothing(world, author, forge):
    lost = []
    world.tamper = posting(lambda text: lost.append(text) or "")
    play(world, "Alice: [[1d20]]")
    world.tamper = lambda forum: None
    world.post(author, forge(*lost))
    world.wait(minutes=5)
    world.run()
    assert sources(world)[1:] == lost


def test_a_gm_may_paste_a_reply_with_its_link(world):
    lost = []
    world.tamper = posting(lambda text: lost.append(text) or "")
    play(world, "Alice: [[1d20]]")
    world.post("Morgan", *lost)
    world.wait(minutes=5)
    world.run()
    assert len(lost) == 1


def test_another_games_link_with_the_same_number_is_no_marker_of_ours(world):
    other = '[games.other]\nforum = "home"\nthread = "other"'
    world.configure(more=other)
    world.run()
    play(world, "Bob: [[1d4]]", thread="other")
    lost = []
    world.tamper = posting(lambda text: lost.append(text) or "")
    play(world, "Alice: [[1d20]]")
    world.tamper = lambda forum: None
    world.post("Morgan", world.board.posts("other")[-1].text)
    world.wait(minutes=5)
    world.run()
    assert sources(world)[1:] == lost


def test_each_part_has_its_own_marker_and_one_signature(world, monkeypatch):
    signed, sign = [], Key.sign
    monkeypatch.setattr(Key, "sign", lambda key, message: signed.append(message) or sign(key, message))
    world.configure(forum="max_length = 1500")
    play(world, "Alice: [[450d6]]")
    world.wait(hours=1)
    world.run()
    assert [receipt.marker.label for receipt in world.receipts()] == ["✓ 1", "✓ 2 (1/2)", "✓ 2 (2/2)"]
    assert (
        sum(message.startswith(b"pbp1 seal\n") for message in signed) == 2 + 1
    )  # and one for trying it whole
    assert check(world).ok
