"""A player's own page shows their secrets, and nobody else's."""

import re

from pbp.games.context import utc_now
from pbp.store import whispers
from tests.audit.support import call
from tests.bot.world import without_private_messages
from tests.desk.player.support import (
    deadlines,
    playing,
    public_page,
    say,
    send_in_private,
    subscribe,
    tried,
    words,
)
from tests.desk.support import Client, login_link, page_of, signed_in_as


def test_a_player_sees_their_own_secrets_and_nothing_of_anyone_elses(tmp_path):
    def seen(twin, names):
        posts = (
            "Alice: !join Ash hp=9/9",
            "Bob: !join Birch hp=9/9",
            "Carol: !join Cedar",
            "Morgan: !tale start Ford\n!deck Omens Owl x2\n!deck Signs Fox, Elk",
            "Morgan> !set Ash role=heir\n!as Ash draw Omens",
            f"Morgan> !set Birch role={twin}\n!npc Wolf hp={len(twin)} hidden\n!as Birch draw Signs",
            f"Morgan> !clock {twin} 4 hidden\n!secret roll 1d1000\n!as Ash order act betray the {twin}",
            "Alice> !act steal the map\n!queue act run",
            f"Bob> !act warn the {twin}\n!macro {twin} roll 1d6",
        )
        with playing(tmp_path / twin, *posts) as world:
            paths = (
                "/",
                "/play/keep",
                "/play-sheet/keep?character=Ash",
                "/play-command/keep?usage=sheet [NAME]",
            )
            clients = {name: signed_in_as(world, name) for name in names}
            pages = {
                name: "".join(client.get(path).text for path in paths) for name, client in clients.items()
            }
            return {name: re.sub(r"[0-9a-f]{24,}", "…", text) for name, text in pages.items()}

    one, other = seen("spy", ["Alice", "Bob"]), seen("traitor", ["Alice"])
    assert one["Alice"] == other["Alice"]
    for own in ("role heir", "Owl", "act steal the map", "act run"):
        assert own in one["Alice"] and own not in one["Bob"]
    assert "warn the spy" in one["Bob"]


def test_in_mafia_a_night_action_from_the_desk_counts_and_leaves_no_trace(tmp_path):
    def night(name, roles, actions):
        hellos = (f"{player}: Hello." for player in ("Ann", "Bo", "Cy", "Di", "Ed", "Flo"))
        posts = (*hellos, "Morgan: !players Ann, Bo, Cy, Di, Ed, Flo")
        with playing(tmp_path / name, *posts, system="mafia") as world:
            world.tamper = without_private_messages
            signed_in_as(world, "Morgan").press("/game/keep", "Play it", text=roles, secret="yes", play="yes")
            say(world, "Morgan: !tale start The village\n!next")
            clients = {player: signed_in_as(world, player) for player in ("Ann", "Bo", "Cy", "Di")}
            feed = subscribe(clients["Di"])
            for player, action in actions:
                assert send_in_private(clients[player], action).ok

            def to_a_townie():
                pages = public_page(world), clients["Di"].page("/play/keep"), tried(clients["Di"], "vote Ann")
                shown = [
                    *map(words, pages),
                    *world.replies(),
                    Client(world.address).get("/health").text,
                ]
                return [re.sub(r"[0-9a-f]{12,}", "…", text) for text in shown], deadlines(world, feed)

            waiting = to_a_townie()
            assert world.run() == []
            played, own = (
                to_a_townie(),
                {name: words(each.page("/play/keep")) for name, each in clients.items()},
            )
            length = len(world.entries())
            say(world, "Morgan: !next")
            return (waiting, played, length), own, words(clients["Bo"].page("/play/keep"))

    actions = ("Ann", "kill Ed"), ("Bo", "!inspect Ann")
    busy, own, at_dawn = night("busy", "!role Ann Goon\n!role Cy Goon\n!role Bo Cop", actions)
    quiet, *_ = night("quiet", "!role Ed Goon\n!role Flo Goon\n!role Ann Cop", ())
    assert busy == quiet
    assert "The village · Night 1 To act Anyone" in own["Di"] and "Townie" in own["Di"]
    assert list(busy[1][1]) == ["keep: Night 1 ends"]
    assert [name for name in own if "Ann will kill Ed" in own[name]] == ["Ann", "Cy"]
    assert "Ann is Mafia" in at_dawn and "Goon" not in own["Bo"]


def test_the_host_makes_a_link_for_a_player_who_can_get_no_private_message(tmp_path):
    with playing(tmp_path, "Alice: !join Ash") as world:
        world.now = utc_now()
        link, alice = call(world, "serve", "--link", "alice").split()[-1], Client(world.address)
        assert (
            alice.post("/sign-in", token=link).ok
            and not Client(world.address).post("/sign-in", token=link).ok
        )
        assert (alice.get("/play/keep").status_code, alice.get("/game/keep").status_code) == (200, 404)


def test_earlier_whispers_are_a_link_away(tmp_path, monkeypatch):
    monkeypatch.setattr(whispers, "MOST_A_PAGE", 2)
    monkeypatch.setattr(whispers, "_ENTRIES_A_PAGE", 3)
    posts = [f"{who}> !roll 1d6 # {who}{number}" for number in range(5) for who in ("Alice", "Bob")]
    with playing(tmp_path, "Alice: Hi.", "Bob: Hi.", *posts) as world:
        alice, links, told = signed_in_as(world, "Alice"), ["/play/keep"], []
        while links:
            page = alice.page(links[0])
            told += re.findall(r"“(\w+)”", words(page.get_element_by_id("told")))
            links = page.xpath("//a[@rel = 'next']/@href")
    assert told == [f"Alice{number}" for number in reversed(range(5))]


def test_a_preview_does_not_find_a_hidden_npc_and_a_secret_value_is_marked(tmp_path):
    with playing(tmp_path, "Alice: !join Ash", "Morgan: !tale start Ford", system="dnd5e") as world:
        world.board.whisper("Morgan", "dicebot", "!npc Ghost hp=9 hidden\n!set Ash omen=raven")
        world.run()
        alice = signed_in_as(world, "Alice")
        ghost, nobody = (
            words(page_of(alice.press("/play-command/keep", "Try it", text=f"attack {name}"))).replace(
                name, "X"
            )
            for name in ("Ghost", "Zorro")
        )
        assert ghost == nobody and "no character called" in ghost
        own = alice.page("/play/keep")
        assert "secret omen" in words(own.get_element_by_id("sheet-Ash"))
        assert "omen" not in words(alice.page(own.xpath("//a[. = 'Everyone']/@href")[0]))


def test_on_a_phone_the_page_stays_current_and_a_player_seals_an_action(tmp_path, chromium, page):
    with playing(
        tmp_path, "Alice: !join Ash\n[[1d20]]", "Bob: !join Birch", "Morgan: !tale start Ford"
    ) as world:
        page.set_viewport_size({"width": 390, "height": 700})
        page.goto(world.address + "/sign-in")
        page.get_by_label("paste a link").fill(login_link(world, "Alice"))
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("link", name="keep").click()
        page.get_by_role("link", name="Build a command").click()
        page.get_by_label("In your words").fill("bar the door")
        page.get_by_role("button", name="See what it would do").click()
        page.get_by_role("button", name="Send it in private").click()
        page.get_by_role("button", name="Withdraw").wait_for()
        world.run()
        page.locator("#held", has_text="bar the door").wait_for()
        for tab in ("Sheet", "Command", "Everyone"):
            page.get_by_role("link", name=tab, exact=True).click()
            page.wait_for_load_state()
            assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert page.locator("#last-roll").bounding_box()["y"] < 500
