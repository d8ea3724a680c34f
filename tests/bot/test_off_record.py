"""A night of Mafia through the real bot: whoever acts, all that is public is the same."""

import re
from datetime import timedelta

import pytest

from pbp.audit.export import FORMATS
from pbp.store.entries import told_in_private
from pbp.store.erasure.forget import forget_player
from pbp_adapters import errors
from tests.bot.world import World
from tests.desk.support import Client, desk_for
from tests.verify.support import honest

PLAYERS = ("Ann", "Bo", "Cy", "Di", "Ed")
BUSY = (
    ("Ann", "!kill Di"),
    ("Cy", "!protect Bo"),
    ("Ann", "!kill Bo"),
    ("Bo", "!inspect Ann"),
    ("Di", "!inspect Ann"),
    ("Ed", "!sheet\n!help"),
    ("Di", "please protect Ann"),
)
RANDOM = re.compile(r"[0-9a-f]{12,}")


def night(folder, messages, roles="!role Ann Goon\n!role Bo Cop\n!role Cy Doctor"):
    """Ed never posts in the thread."""
    folder.mkdir()
    world = World(folder)
    world.configure(system="mafia")
    world.run()
    world.post("Morgan", f"!players {', '.join(PLAYERS)}")
    for name in PLAYERS[:-1]:
        world.post(name, "Hello.")
    world.run()
    world.board.whisper("Morgan", "dicebot", roles)
    world.run()
    world.post("Morgan", "!tale start The village\n!next")
    world.run()
    dusk = world.now
    for author, text in messages:
        world.board.whisper(author, "dicebot", text)
        assert world.run() == []
    world.wait((dusk - world.now).total_seconds(), hours=1)
    return world


def dawn(world):
    world.wait(hours=48)
    assert "Nobody has died" in "".join(world.run())
    return world


def exports(world):
    with world.app.database.reading() as db:
        texts = ("\n".join(each.lines(db.ledger("keep"))) for each in FORMATS.values())
        return [RANDOM.sub("…", text) for text in texts]


def players_page(world):
    with world.app.database.reading() as db:
        key = db.ledger("keep")[1].head[:24]
    with desk_for(world):
        return RANDOM.sub("…", Client(world.address).page(f"/players/{key}/keep").text_content())


def inbox(world, name):
    return "\n".join(message.text for message in world.board.inbox(name))


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    return dawn(night(tmp_path_factory.mktemp("night") / "busy", BUSY))


def test_the_thread_the_page_and_every_export_are_the_same_whoever_has_a_role_or_acts(busy, tmp_path):
    quiet = dawn(night(tmp_path / "quiet", (), "!role Di Godfather\n!role Ed Tracker\n!role Ann Miller"))
    assert busy.replies() == quiet.replies()
    assert [post.at for post in busy.board.posts("keep")] == [post.at for post in quiet.board.posts("keep")]
    assert exports(busy) == exports(quiet)
    assert players_page(busy) == players_page(quiet)
    assert honest(busy).faults == []


def test_each_sender_is_answered_and_the_actions_count(busy):
    assert "will kill **Bo**" in inbox(busy, "Ann")
    assert "Townie cannot inspect" in inbox(busy, "Di") and "no command" in inbox(busy, "Di")
    assert "**Ann** is **Mafia**" in inbox(busy, "Bo")


def test_the_ledger_holds_each_order_for_the_gm(busy):
    with busy.app.database.reading() as db:
        ledger = db.ledger("keep")
        told = str([told_in_private(entry) for entry in ledger])
        assert ledger.game.off_record is None and told.count("Earlier, at") == 4


def test_an_unsent_answer_outlives_a_forgetting_and_the_state_can_be_rebuilt(tmp_path):
    world = night(tmp_path / "night", ())
    world.tamper = lambda forum: setattr(forum, "whisper", _too_fast)
    world.board.whisper("Ann", "dicebot", "!kill Bo")
    world.attempt()
    with world.app.database.writing() as db:
        ledger = db.ledger("keep")
        assert ledger.game.off_record and ledger.fold() == ledger.state()
        assert forget_player(ledger, [max(entry.seat or 0 for entry in ledger)], [], None)
    world.tamper = lambda forum: None
    world.wait(hours=1)
    world.run()
    assert "will kill" in inbox(world, "Ann")


def test_health_shows_no_message_that_waits(tmp_path):
    world = night(tmp_path / "night", ())
    world.tamper = lambda forum: setattr(forum, "whisper", _too_fast)
    with desk_for(world):
        before = Client(world.address).get("/health").json()
        world.board.whisper("Ann", "dicebot", "!kill Bo")
        world.attempt()
        assert Client(world.address).get("/health").json() == before
    with world.app.database.reading() as db:
        assert db.replies("keep").undelivered() and db.incidents.all()


def _too_fast(*_):
    raise errors.TooFast("Slow down.", wait=timedelta(minutes=30))
