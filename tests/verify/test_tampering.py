"""Each way of meddling with a thread is named, with its post, even if the meddler has the key."""

import re
import shutil

import pytest

from pbp.bot.play.host import LedgerHost
from pbp.proofs.receipts import fingerprint
from pbp.verify.comparison import verify_both
from pbp.verify.export import verify_export
from pbp.verify.thread import Threads
from pbp_engine.core.journal import Journal
from tests.bot.world import World, showing
from tests.verify.support import (
    check,
    honest,
    kinds,
    one_more,
    play,
    reply_with,
    rewrite,
    seal_again,
    transcript,
)

AS_TEXT = 'receipts = "text"'


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("played"))
    world.configure(options=AS_TEXT)
    world.run()
    world.ids = play(
        world,
        "Alice: !join Ash hp=90/90 str=2\n[[2d6+1 vs 2]] [[4d1000kh3]]",
        "Alice: [[1d20+@str # Swim]]",
        "Bob: [[2#1d12]] [[pick north, south]]",
        "Morgan: !secret roll 1d100\n!secret roll 1d8\n!npc Troll hidden\n!as Troll roll 1d10",
        "Morgan: !reveal 1\n!reveal 3",
        "Morgan: !damage Ash 17",
        "Bob: Just talk.",
        "Bob: [[1d4]]",
    )
    world.exported = world.export()
    assert honest(world).rolls == 9
    return world


@pytest.fixture
def game(played, tmp_path):
    shutil.copytree(played.folder, tmp_path, dirs_exist_ok=True)
    world = World(tmp_path)
    world.configure(options=AS_TEXT)
    world.now, world.ids, world.exported, world.app = played.now, played.ids, played.exported, played.app
    return world


def flip(found):
    return found[0][:-1] + ("1" if found[0][-1] == "0" else "0")


REWRITES = {
    "a face": (r"2d6\+1 → \((\d)", one_more, "face"),
    "a face added": (r"(2d6\+1 → \(\d, \d)", r"\1, 6", "face"),
    "a modifier in the working": (r"\) \+ 1 =", ") + 2 =", "face"),
    "a modifier slipped in": (r"\) \+ 1 =", ") + 1 + 2 =", "total"),
    "a sign": (r"\) \+ 1 =", ") − 1 =", "face"),
    "a total": (r"\+ 1 = \*\*(\d+)", one_more, "total"),
    "a verdict": ("success vs 2", "failure vs 2", "total"),
    "which die is dropped": (r"~~(\d+)~~", r"\1", "face"),
    "a second roll": (r"(?s)1d12 →.*1d12 → \((\d+)", one_more, "face"),
    "a roll left out": (r"(?m)^.*1d12 →.*\n(?=.*pick|\n)", "", "face"),
    "an only roll left out": (r"1d4 →", "1d4:", "face"),
    "what was picked": ("north|south", "east", "expression"),
    "a proof": (r"post:\d+ [0-9a-f]{96}", flip, "proof"),
    "a proof's request": (r"post:(\d+)", one_more, "proof"),
    "a proof left out": (r"post:\d+ [0-9a-f]{96}.*", "", "unproven"),
    "a roll slipped in": (r"hp 73/90", "hp 73/90 1d20 → (20) = 20", "unproven"),
    "a roll slipped in as code": (r"hp 73/90", "hp 73/90 `1d20 → (20) = 20`", "unproven"),
    "a roll after the receipt": (r"(?s)(hp 73/90.*)", r"\1\n\n1d20 → (20) = 20", "seal"),
    "two rolls swapped": (r"(2d6\+1 → [^·\n]*)( · [^→]*)(4d1000kh3 → .*)", r"\3\2\1", "face"),
    "a revealed face": (r"1d100 → \((\d+)", one_more, "face"),
    "a hidden NPC's total": (r"in secret: \*\*(\d+)", one_more, "total"),
    "a salt": (r"salt [0-9a-f]{64}", flip, "commitment"),
    "an opened command": (r"“secret roll 1d100”", "“secret roll 1d100+5”", "commitment"),
    "a secret's number": (r"(secret .*=)2", r"\g<1>9", "gap"),
    "a beacon out of nowhere": (r"(post:\d+ [0-9a-f]{96})", rf"\1 beacon {'a' * 96} round 5", "beacon"),
}


@pytest.mark.parametrize("what", REWRITES)
def test_a_reply_that_the_bots_own_host_rewrites_and_seals(game, what):
    pattern, replacement, kind = REWRITES[what]
    post = rewrite(game, pattern, replacement)
    seal_again(game, post)
    faults = [fault for fault in check(game).faults if fault.kind == kind]
    assert post in {fault.post for fault in faults}
    assert faults[0].link.endswith(f"keep#p{faults[0].post}")


def test_the_bot_may_choose_any_wording(game):
    post = rewrite(game, r"(2d6\+1) → \((\d), (\d)\) \+ 1 = ", r"rolls \1 → (\2 and \3) + 1 in all = ")
    assert kinds(check(game).faults) == ["seal"]
    seal_again(game, post)
    assert check(game).ok


def test_a_deleted_reply_is_a_gap_and_nothing_else(game):
    game.board.delete(reply_with(game, "Secret 2").id)
    [fault] = check(game).faults
    assert (fault.kind, "are missing" in fault.message) == ("gap", True)


def test_a_deleted_opening_post(game):
    game.board.delete(reply_with(game, "pbp1 table").id)
    assert kinds(check(game).faults) == ["opening"]


def test_a_second_result_for_one_request(game):
    reply, last = reply_with(game, "1d4 →"), check(game).entries
    game.post("dicebot", reply.text.replace(f"#{last}", f"#{last + 1}"))
    assert any("is a second result for post:" in fault.message for fault in check(game).faults)


def test_half_a_copy_is_not_passed_in_silence(game):
    game.post("dicebot", reply_with(game, "1d4 →").text.replace(" head ", " part 1/2 head "))
    assert kinds(check(game).unchecked) == ["duplicate"]


def test_a_roll_by_the_bot_with_no_receipt(game):
    game.post("dicebot", "Bob · 1d20 → (20) = 20")
    assert kinds(check(game).faults) == ["seal"]


@pytest.mark.parametrize("text", ["[[1d20+@str+5 # Swim]]", "[[1d20+@str # Climb]]", "I never rolled.", None])
def test_a_changed_tag_is_a_fault_until_it_is_flagged(game, text):
    game.board.edit(game.ids[1], text) if text else game.board.delete(game.ids[1])
    [fault] = check(game).faults
    assert fault.kind == "changed"
    assert text is None or fault.post == str(game.ids[1])
    for _ in range(3):
        game.wait(hours=2)
        game.run()
    assert "edited" in kinds(honest(game).notes)


def test_a_tag_changed_together_with_its_fingerprint(game):
    game.board.edit(game.ids[-1], "[[1d4+3]]")
    seal_again(game, rewrite(game, fingerprint("1d4"), fingerprint("1d4+3")))
    assert kinds(check(game).faults) == ["expression"]


def test_a_tag_that_the_bot_passed_over(game):
    skipped = str(game.post("Alice", "[[1d20]]"))
    game.tamper = showing(lambda post: None if post.id == skipped else post)
    play(game, "Bob: [[1d6]]")
    [fault] = check(game).faults
    assert (fault.kind, fault.post) == ("unanswered", skipped)


def test_a_tag_passed_over_where_the_forum_merged_a_reply_into_the_opening(world):
    talk, *_ = play(world, "Alice: Hello.", "Bob: [[1d8]]", "Bob: [[1d10]]")
    opening, reply = reply_with(world, ""), reply_with(world, "1d8 →")
    world.board.edit(opening.id, f"{opening.text}\n\n---\n\n{reply.text}")
    world.board.delete(reply.id)
    world.board.edit(talk, "[[1d20]]")
    assert kinds(check(world).faults) == ["unanswered"]


def test_one_of_a_posts_tags_passed_over(game):
    game.board.edit(game.ids[-1], "[[1d4]] [[1d20]]")
    assert kinds(check(game).faults) == ["unanswered"]


@pytest.mark.parametrize(
    ("cheat", "kind"), [("skips t", "gap"), ("borrows a post", "proof"), ("skips an event", "gap")]
)
def test_a_bot_that_shops_for_dice_with_true_proofs(game, monkeypatch, cheat, kind):
    honest_request = Journal.next_dice

    def shop(journal, secret):
        journal.draws += cheat == "skips t"
        if cheat == "skips an event":
            journal.request = "event:2"
        return honest_request(journal, secret)

    monkeypatch.setattr(Journal, "next_dice", shop)
    if cheat == "borrows a post":
        monkeypatch.setattr(LedgerHost, "request_for", lambda *_: f"post:{game.ids[-2]}")
    play(game, "Alice: [[1d20]]")
    assert kinds(check(game).faults) == [kind]
    assert kinds(verify_export(game.export()).faults) == ["gap"]


def against_export(game):
    return verify_both(game.exported, Threads([transcript(game.folder)]))


def test_an_export_shows_a_second_history(game):
    post = rewrite(game, r"(?s)73/90.*head [0-9a-f]{64}", flip)
    seal_again(game, post)
    assert check(game).ok
    assert [(fault.kind, fault.post) for fault in against_export(game).faults] == [("export", post)]


def test_dice_that_are_left_to_the_log_are_listed_as_not_checked(game):
    seal_again(game, rewrite(game, r"(?s)1d4 →.*?(\n\n.*#(\d+)/0.*?\n)", r"in the log.\1rolls #\2=0\n"))
    found = against_export(game)
    assert (found.faults, kinds(found.unchecked)) == ([], ["face"])


def test_an_export_shows_that_the_last_reply_was_deleted(game):
    game.board.delete(reply_with(game, "1d4 →").id)
    game.board.delete(game.ids[-1])
    assert check(game).ok
    assert kinds(against_export(game).faults) == ["export"]


def test_an_older_export_is_no_fault(game):
    play(game, "Bob: [[1d6]]")
    found = against_export(game)
    assert (found.faults, kinds(found.unchecked)) == ([], ["export"])


@pytest.mark.parametrize("lacking", [range(4, 9), range(9, 13), range(13, 99)])
def test_pages_that_lack_posts_say_so_and_raise_no_alarm(game, lacking):
    game.board.edit(game.ids[0], "!join Ash hp=90/90 str=2\n[[2d6+9]]")
    game.wait(hours=2)
    game.run()
    pages = transcript(game.folder)
    pages.posts[lacking.start : lacking.stop] = []
    pages.breaks = {lacking.start}
    found = Threads([pages]).verify()
    assert (found.faults, bool(found.unchecked)) == ([], True)
    assert re.search("not in the pages|goes on after", " ".join(map(str, found.unchecked)))
