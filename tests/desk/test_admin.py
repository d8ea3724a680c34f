import re

import pytest

from pbp.store.requests import Via
from pbp.store.session import Session
from pbp.store.sign_ins import Person, new_sign_in_link
from pbp.store.tables import Listing
from pbp_adapters import errors
from pbp_adapters.posts import Account
from tests.audit.support import logged
from tests.bot.world import World
from tests.desk.support import HOSTILE, Client, desk_for, page_of, signed_in_as

HOSTING = 'hosting = "approved"\nadmins = ["Robin"]\npassword = "hunter2"'


@pytest.fixture
def world(tmp_path):
    world = World(tmp_path)
    world.configure(forum=HOSTING)
    world.run()
    world.post("Morgan", "!npc Wolf hp=7")
    world.post("Alice", "!join Ash")
    world.run()
    with desk_for(world):
        yield world


@pytest.fixture
def robin(world):
    """By the host's link."""
    return Client(world.address, world.links["Robin"])


def words(answer):
    return " ".join(page_of(answer).get_element_by_id("main").text_content().split())


def confirm(client, answer, **typed):
    [form] = page_of(answer).xpath("//form[.//button[starts-with(., 'Yes')]]")
    return client.post(form.action, **dict(form.fields) | typed)


def ask_to_host(world, name, thread):
    world.board.open(thread)
    world.post(name, "Welcome.", thread)
    with world.desk_database.writing() as db:
        db.requests.ask(
            "home", Account(name.casefold(), name), f"host {thread} name={thread}", Via.DESK, world.now
        )
    world.run()


def test_an_admin_pauses_resumes_and_ends_a_game(world, robin):
    page = "/admin/game/keep"
    stale = robin.page(page).forms[1]
    robin.press(page, "Pause")
    assert "is paused now" in words(robin.post(page, **stale.fields))
    assert "Robin" in world.run()[0]
    assert "An admin has paused it" in words(signed_in_as(world, "Alice").get("/"))
    robin.press(page, "Resume")
    world.run()
    asked = robin.press(page, "End…")
    assert ("End keep?" in words(asked), world.run()) == (True, [])
    assert "ended" in words(confirm(robin, asked))
    assert len(world.run()) == 1
    assert len(logged(world, "--player", "Robin")) == 3
    robin.press(page, "Resume")
    assert "resumed" in world.run()[0]


def test_an_admin_approves_and_refuses(world, robin):
    ask_to_host(world, "Nia", "mire")
    ask_to_host(world, HOSTILE, "fen")
    listing = robin.page("/admin")
    assert listing.xpath("//ul//a/@href") == ["/admin/game/fen", "/admin/game/mire", "/admin/game/keep"]
    assert (f"GM {HOSTILE}" in listing.text_content(), listing.xpath("//*[@onerror]")) == (True, [])
    assert "waiting for an admin" in words(signed_in_as(world, "Nia").get("/"))
    robin.press("/admin/game/mire", "Approve")
    confirm(robin, robin.press("/admin/game/fen", "Refuse…"), reason="Not a game")
    assert (len(world.run("mire")), world.replies("fen")) == (1, [])
    assert "Not a game" in world.board.inbox(HOSTILE)[-1].text
    assert not robin.page("/admin/game/fen").xpath("//main//button")


def test_quotas(world, robin):
    def quotas():
        with world.desk_database.reading() as db:
            return [db.quotas("home").of(account, 3) for account in ("alice", "nia")]

    def set_own(name, games):
        return words(robin.press(page, "Set for this account", name=name, games=games))

    page = "/admin/quotas/home"
    robin.press(page, "Set for everyone", games=" 1")
    assert "Alice may have 5 games" in set_own("@alice ", "5")
    assert "Did you mean Alice?" in set_own("Alicia", "9")
    assert "has not met" in set_own(" ", "9")
    assert all("from 0 to 10,000" in set_own("Alice", bad) for bad in ("-1", "", "2.5", "10001", "9" * 5000))
    assert quotas() == [5, 1]
    robin.press(page, "Remove")
    assert quotas() == [1, 1]


@pytest.mark.parametrize(("system", "count"), [("freeform", 1), ("mafia", 0)])
def test_what_waits_is_shown_without_its_text_or_reader_and_can_be_retried(world, robin, system, count):
    def refuse(forum):
        def whisper(*_):
            raise errors.NotAllowed("Alice’s inbox is full, says hunter2.")

        forum.whisper = whisper

    world.configure(forum=HOSTING, system=system)
    world.run()
    world.tamper = refuse
    world.post("Alice", "!secret roll 1d20 # ambush")
    world.attempt()
    pages = " ".join(
        words(robin.get(f"/admin/{page}")) for page in ("games/home", "game/keep", "waiting/home")
    )
    assert "Private messages to send: the forum refuses a request" in pages
    assert not re.search("ambush|Alice|hunter2", pages)
    assert ("private messages to be sent" in pages or "private message to be sent" in pages) == bool(count)
    assert "inbox is full, says …" in words(signed_in_as(world, "Morgan").get("/"))

    world.tamper = lambda forum: None
    robin.press("/admin/waiting/home", "Try again now")
    world.run()
    assert "Nothing is waiting" in words(robin.get("/admin/waiting/home"))


def test_an_admin_is_the_account_that_first_had_the_name(world, robin):
    with world.desk_database.writing() as db:
        link = new_sign_in_link(db, world.address, Person("home", "Robin", "practice", "later"), world.now)
    namesake = Client(world.address)
    namesake.post("/sign-in", token=link)
    assert namesake.get("/admin").status_code == 404
    world.post("Robin", "!join Birch")
    world.run()
    by_login = signed_in_as(world, "Robin")
    assert (by_login.get("/admin").ok, robin.page("/").xpath("//h2/a/@href")) == (True, ["/play/keep"])
    world.configure()
    assert [client.get("/admin").status_code for client in (by_login, robin)] == [404, 401]


def test_a_thousand_games_take_no_more_queries_than_one(world, robin, monkeypatch):
    def queries(path):
        made.clear()
        robin.page(path)
        return len(made)

    made = []
    run = Session.exec
    monkeypatch.setattr(Session, "exec", lambda *arguments: made.append(1) or run(*arguments))
    pages = ("/admin/games/home", "/admin/waiting/home")
    before = list(map(queries, pages))
    with world.desk_database.writing() as db:
        for name in map("game{:04}".format, range(1000)):
            db.listings.add(Listing(game=name, forum="home", from_file=False, settings={"thread": name}))
    assert list(map(queries, pages)) == before
    assert len(robin.page("/admin/games/home?page=10").xpath("//ul//a | //a[@rel='next']")) == 101
    assert robin.page("/admin/games/home?find=MORGAN").xpath("//ul//a/@href") == ["/admin/game/keep"]
