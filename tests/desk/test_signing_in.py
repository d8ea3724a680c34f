import pytest

from pbp.store.tables import Listing
from tests.audit.support import call
from tests.desk.support import Client, login_link, page_of, signed_in_as, world_with_desk


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with world_with_desk(tmp_path_factory.mktemp("signing-in")) as world:
        yield world


def who(client, path="/"):
    answer = client.get(path)
    return (
        None if answer.status_code == 401 else page_of(answer).get_element_by_id("signed-in").text_content()
    )


def copy_of(client, world):
    copy = Client(world.address)
    copy.cookies.update(client.cookies)
    return copy


def new_host_link(world, name):
    return call(world, "serve", "--link", name, "--port", world.address.rpartition(":")[2]).split()[-1]


def test_a_login_link_outlives_previews_and_signs_in_once(world):
    link = login_link(world, "Alice")
    path = link.removeprefix(world.address)
    preview, alice, later = Client(world.address, link), Client(world.address), Client(world.address)
    assert who(preview) is None
    assert "The ford" in alice.press(path, "Sign in").text
    assert [who(alice, page) for page in ("/", "/sign-in", "/nowhere")] == ["Signed in as Alice"] * 3
    assert [later.get(path).status_code, later.post("/sign-in", token=link).status_code] == [401, 401]
    stored = b"".join(file.read_bytes() for file in world.folder.glob("pbp.db*") if file.is_file())
    assert [
        each for each in (link.partition("=")[2], *alice.cookies.values()) if each.encode() in stored
    ] == []


def test_a_link_is_no_cookie_and_a_cookie_is_no_link(world):
    alice, other = signed_in_as(world, "Alice"), Client(world.address)
    [(cookie, session)] = alice.cookies.items()
    assert other.post("/sign-in", token=session).status_code == 401
    other.cookies[cookie] = login_link(world, "Alice").partition("=")[2]
    assert who(other) is None


def test_links_and_sessions_run_out(world):
    replaced, link, alice = login_link(world, "Bob"), login_link(world, "Bob"), signed_in_as(world, "Alice")
    assert Client(world.address).post("/sign-in", token=replaced).status_code == 401
    world.wait(minutes=29)
    Client(world.address, link)
    world.wait(minutes=1)
    assert "good once, for 30 minutes" in Client(world.address).post("/sign-in", token=link).text
    world.wait(days=29)
    assert who(alice)
    world.wait(days=1)
    assert who(alice) is None


@pytest.mark.parametrize("by", ["login", "the host's link", "a cookie of 0.1"])
def test_a_copy_of_the_cookie_fails_after_signing_out(world, by):
    link = new_host_link(world, "Morgan")
    morgan = signed_in_as(world, "Morgan") if by == "login" else Client(world.address, link)
    if by == "a cookie of 0.1":
        [cookie] = morgan.cookies
        cookie.value = link.partition("=")[2]
    copy, elsewhere = copy_of(morgan, world), Client(world.address, link)
    assert copy.get("/game/keep").ok
    morgan.press("/", "Sign out")
    assert (who(morgan), who(copy)) == (None, None)
    assert who(elsewhere) == who(Client(world.address, link)) == "Signed in as Morgan"


def test_a_browser_is_one_account_on_a_forum(world):
    browser = signed_in_as(world, "Morgan")
    copy = copy_of(browser, world)
    browser.post("/sign-in", token=login_link(world, "Alice"))
    assert (who(browser), who(copy), browser.get("/game/keep").status_code) == (
        "Signed in as Alice",
        None,
        404,
    )


def test_a_gm_has_the_game_only_while_they_are_one(world):
    def games_of(client):
        return client.page("/").xpath("//h2/a/@href")

    alice, morgan = signed_in_as(world, "Alice"), signed_in_as(world, "Morgan")
    assert (games_of(alice), games_of(morgan)) == (["/play/keep"], ["/game/keep"])
    world.post("Morgan", "!gm add Alice")
    world.run()
    assert "Wolf" in alice.get("/game/keep").text
    world.post("Morgan", "!gm remove Alice")
    world.run()
    assert alice.get("/game/keep").status_code == 404

    with world.desk_database.writing() as db:
        db.listings.add(
            Listing(game="fen", forum="home", from_file=False, owner="alice", settings={"thread": "fen"})
        )
    world.board.open("fen")
    world.run()
    assert games_of(alice) == ["/game/fen", "/play/keep"]

    by_name, config = Client(world.address, new_host_link(world, "Morgan")), world.config.read_text()
    world.config.write_text(config.replace('gms = ["Morgan"]', "gms = []"))
    try:
        assert (games_of(morgan), who(by_name)) == (["/play/keep"], None)
    finally:
        world.config.write_text(config)


def test_a_forgotten_player_is_signed_out(world):
    world.post("Carol", "[[1d6]]")
    world.run()
    carol, link = signed_in_as(world, "Carol"), login_link(world, "Carol")
    call(world, "forget", "keep", "--player", "Carol")
    assert (who(carol), Client(world.address).post("/sign-in", token=link).status_code) == (None, 401)
