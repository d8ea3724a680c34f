"""A player's deadlines as a calendar."""

import re
from datetime import timedelta

from pbp.store.erasure.forget import forget_account
from tests.desk.player.support import deadlines, playing, say, subscribe
from tests.desk.support import Client, signed_in_as


def test_a_calendar_follows_a_players_deadlines_until_it_is_replaced_or_they_are_forgotten(tmp_path):
    with playing(tmp_path, "Alice: !join Ash", "Bob: !join Birch", "Morgan: !tale start Ford") as world:
        alice = signed_in_as(world, "Alice")
        feed = subscribe(alice)
        [(what, due)] = deadlines(world, feed).items()
        assert what == "keep: Your move, as Ash" and timedelta(hours=47) < due - world.now < timedelta(
            hours=49
        )
        uid = re.search("UID:.*", alice.get(feed).text)[0]
        say(world, "Morgan: !deadline +12h")
        assert deadlines(world, feed) == {what: due + timedelta(hours=12)} and uid in alice.get(feed).text
        say(world, "Alice> !act steal the map", "Morgan: !ask Ash 1d20")
        assert list(deadlines(world, feed)) == ["keep: The GM asks Ash for a roll"]
        say(world, "Morgan: !pause")
        assert deadlines(world, feed) == {}

        token = feed.removeprefix("/calendar/").removesuffix(".ics")
        stored = (file.read_bytes() for file in tmp_path.glob("pbp.db*") if file.is_file())
        assert token.encode() not in b"".join(stored)
        assert not Client(world.address).post("/sign-in", token=token).ok
        renewed = subscribe(alice, "Replace the address")
        assert (alice.get(feed).status_code, alice.get(renewed).status_code) == (404, 200)
        with world.desk_database.writing() as db:
            forget_account(db.ledger("keep"), db.seats("keep", "practice").named("Alice").number)
        assert alice.get(renewed).status_code == 404
