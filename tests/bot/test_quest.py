"""A quest on a forum: links, edits, deletions and erasure."""

import re

import pytest

from pbp.store.host import load_game
from pbp.store.ledger import Ledger
from pbp.store.tables import GameRow
from tests.audit.support import call, logged, play
from tests.audit.test_forget import traces
from tests.bot.test_allowance import faults


@pytest.fixture
def world(new_world):
    new_world.configure(system="quest")
    new_world.run()
    return new_world


def count(world):
    world.post("Erin", "!tally")
    return world.run()[-1]


def later(world):
    """Long enough for old posts to be read again, twice."""
    for _ in range(3):
        world.wait(hours=1)
        assert world.run() == []


def test_a_name_links_to_its_post(world):
    *_, vote = play(world, "Morgan: !poll open", "Ann: [X] Knock", "Ann: [X] Climb")
    count(world)
    assert re.search(rf"\[Ann\]\(\S*#p{vote}\b", world.board.posts("keep")[-1].text)


def test_those_who_only_look_see_the_same_count(world):
    play(world, "Morgan: !poll open", "Ann: [X] Knock", "Bo: [X] ann")
    with world.app.database.reading() as session:
        ledger = Ledger(session, session.get(GameRow, "keep"))
        game = load_game(ledger, world.contexts[0].games[0].rules)
        assert [counts for _, counts in next(game.polls()).steps] == [{"Knock": 1}, {"Knock": 2}]


def test_an_edit_counts_and_is_logged_unless_a_later_post_votes(world):
    _, first, second = play(world, "Morgan: !poll open", "Ann: [X] Knock", "Ann: [X] Climb")
    world.board.edit(second, "[X] Dig")
    world.board.edit(first, "[X] Sing")
    later(world)
    assert "“Dig” (1)" in count(world)
    assert sum(entry["kind"] == "edit" for entry in logged(world)) == 2
    world.board.edit(second, "~~[X] Dig~~")
    later(world)
    assert "“Sing” (1)" in count(world)
    world.board.delete(first)
    later(world)
    assert "no votes" in count(world)


def test_an_edit_to_a_vote_on_an_earlier_update_does_not_count(world):
    _, old, _ = play(world, "Morgan: !poll open", "Ann: [X] Knock", "Morgan: !poll open")
    world.board.edit(old, "[X] Climb")
    later(world)
    assert "Vote 2 · no votes" in count(world)


def test_a_voter_is_forgotten_with_their_words_and_the_votes_that_name_them(world):
    plan = "Zelphine: [X][Quokkas] Plan Hop\n-[X] Feed the quokka"
    play(world, "Morgan: !poll open", plan, "Bob: [X] zelphine", "Cy: [X] Climb\n!tally")
    call(world, "forget", "keep", "--player", "Zelphine")
    shown = count(world)
    assert "1 voter" in shown and "“Climb” (1)" in shown
    assert traces(world, "quokka") == {}
    assert "zelphine" not in call(world, "log", "keep", "--json").lower()


def crowd(world, length):
    world.configure(system="quest", forum=f"max_length = {length}")
    votes = [f"Reader{n}: [X] Idea {n % 30} and so on" for n in range(45)]
    play(world, "Morgan: !poll open", *votes, "Ann: [X] Idea 0 and so on")


def new_posts(world):
    count = len(world.run())
    return [post.text for post in world.board.posts("keep")[-count:]]


@pytest.mark.parametrize(("length", "linked"), [(2_000, True), (900, False)])
def test_a_long_count_is_posted_whole_with_links_if_a_few_posts_hold_them(world, length, linked):
    crowd(world, length)
    world.post("Morgan", "!poll close")
    posts = new_posts(world)
    assert len(posts) <= 6 and all(f"Reader{n}" in "".join(posts) for n in range(45))
    assert len(re.findall(r"\[Reader\d+\]\(", "".join(posts))) == 45 * linked
    assert "Result**: *“Idea 0 and so on”*" in posts[-1].rpartition("</details>")[2]
    assert faults(world) == []


def test_many_who_ask_at_once_get_one_long_count(world):
    crowd(world, 2_000)
    for name in ("Ann", "Bo", "Cy"):
        world.post(name, "[X] Knock\n!tally")
    text = "".join(new_posts(world))
    assert text.count("Reader44") == 1 and "48 voters" in text and "log has" not in text
    assert faults(world) == []


@pytest.mark.parametrize(("command", "shown"), [("!poll close", True), ("!tally", False)])
def test_an_account_that_has_used_up_its_hour_is_shown_only_a_count_that_decides(
    world, monkeypatch, command, shown
):
    play(world, "Morgan: !poll open", "Ann: [X] Knock")
    monkeypatch.setattr("pbp.bot.send.allowance.is_over_rate", lambda seat, at: True)
    world.post("Morgan", command)
    assert ("“Knock” (1)" in "".join(world.run())) == shown


def test_the_vote_that_ends_a_day_is_shown_whoever_casts_it(new_world, monkeypatch):
    new_world.configure(system="mafia")
    new_world.run()
    play(new_world, 'Morgan: !players "Ann", "Bob", "Cyd"\n!tale start', "Ann: VOTE: Bob")
    monkeypatch.setattr("pbp.bot.send.allowance.is_over_rate", lambda seat, at: True)
    new_world.post("Cyd", "VOTE: Bob")
    said = "".join(new_world.run())
    assert "(2)" in said and "left out" not in said
