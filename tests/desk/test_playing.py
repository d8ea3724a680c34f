"""The players' page, and what a signed-in player sees and does."""

import json
import re
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import lxml.html
import pytest
from icalendar import Calendar

from pbp.demo.sample_game import SAMPLES
from pbp.desk.player.sheets import Filling
from pbp.desk.player.usages import command_from, parts_of
from pbp.games.context import utc_now
from pbp.games.systems import load_system
from pbp.script.memory import MemoryGame
from pbp.store import whispers
from pbp.store.erasure.forget import forget_account
from pbp_adapters.practice import RENDERER
from pbp_engine.game import rules_for
from tests.audit.support import call
from tests.bot.world import World
from tests.desk.support import HOSTILE, Client, desk_for, login_link, signed_in_as
from tests.systems.dnd5e.samples import beyond
from tests.verify.support import honest

FIGHTER = "!join Ash class=fighter level=3 str=16 ac=18 hp=28 weapons=battleaxe,longbow"
CLERIC = "!join Birch class=cleric level=1 wis=16 hp=9 spells=sacred-flame"


@contextmanager
def playing(folder, *posts, system="", options="", before=""):
    """Each post is `author: text`, or `author> text` in private."""
    folder.mkdir(exist_ok=True)
    world = World(folder)
    world.configure(system=system, options=f'deadline = "48h"\n{options}')
    world.config.write_text(before + world.config.read_text())
    world.run()
    say(world, *posts)
    with desk_for(world):
        yield world


def say(world, *posts):
    for post in posts:
        author, how, text = re.match(r"(\w+)([:>]) (.*)", post, re.DOTALL).groups()
        if how == ">":
            world.wait(61)
            world.board.whisper(author, "dicebot", text)
        else:
            world.post(author, text)
    return world.run()


def without_private_messages(forum):
    forum.traits = replace(forum.traits, private_messages=False)


def html(answer):
    return lxml.html.fromstring(answer.text)


def words(element):
    return " ".join(element.text_content().split())


def submit(client, page, button, **typed):
    [pressed] = page.xpath("//button[. = $label]", label=button)
    form = next(pressed.iterancestors("form"))
    fields = {}
    for name, value in form.form_values():
        fields.setdefault(name, []).append(value)
    fields |= {pressed.get("name"): pressed.get("value")} if pressed.get("name") else {}
    return client.post(form.action.partition("#")[0], **fields | typed)


def tried(client, text):
    return html(client.press("/play-command/keep", "Try it", text=text))


def send_in_private(client, text):
    return submit(client, tried(client, text), "Send it in private")


def public_page(world):
    with world.desk_database.reading() as db:
        return Client(world.address).page(db.ledger("keep").players_path)


def subscribe(client, button="Get a calendar address"):
    address = html(client.press("/play/keep", button)).get_element_by_id("address").text
    return address[address.index("/calendar/") :]


def deadlines(world, path):
    events = Calendar.from_ical(Client(world.address).get(path).content).events
    return {str(event["summary"]): event.start for event in events}


def test_the_opening_and_help_link_to_the_players_page_and_still_verify(tmp_path):
    with playing(tmp_path, "Alice: !help", before='desk_url = "https://desk.example"') as world:
        posts = [RENDERER.render(post.text) for post in world.board.posts("keep") if post.author == "dicebot"]
        links = [lxml.html.fromstring(post).xpath("//a[. = 'The players’ page']/@href") for post in posts]
        [[opening], [in_help]] = links
        assert opening == in_help
        assert Client(world.address).get(opening.removeprefix("https://desk.example")).ok
        assert honest(world).faults == []


def test_the_players_page_begins_with_the_turn_and_the_last_open_roll(tmp_path):
    posts = ("Alice: !join Ash\n!roll 1d20 # Swim\n!help", "Morgan: !tale start Ford\n!secret roll 1d37")
    with playing(tmp_path, *posts) as world:
        page = public_page(world)
        assert "players’ page" not in "".join(world.replies())
        turn, roll = map(words, page.xpath("//div[@data-refresh]//section")[:2])
        assert turn.startswith("Ford · Round 1 To act Ash") and "“Swim”" in roll
        assert "cursed" not in words(page) and "Luck" not in words(page)
        assert all(Client(world.address).get(link).ok for link in page.xpath("//header//a/@href"))
        say(world, "Alice: !roll 30d6")
        assert public_page(world).xpath("//figure/h3/text()") == ["d6 "]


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


def test_a_sealed_action_keeps_its_place_before_the_deadline_without_private_messages(tmp_path):
    with playing(tmp_path, "Alice: !join Ash", "Bob: !join Birch", "Morgan: !tale start Ford") as world:
        world.tamper = without_private_messages
        alice, bob = signed_in_as(world, "Alice"), signed_in_as(world, "Bob")
        assert all("Your move, as Ash" in words(alice.page(path)) for path in ("/", "/play/keep"))
        world.wait(hours=47)
        assert "Waiting: !act bar the door" in words(html(send_in_private(alice, "[[act bar the door]]")))
        world.wait(hours=2)
        send_in_private(bob, "act flee")
        said = "\n".join(world.run())
        assert "bar the door" in said and "flee" not in said and "Birch" in said
        assert "Sealed for Ash: “act bar the door”" in words(alice.page("/play/keep"))
        assert "Not played: !act flee" in words(bob.page("/play/keep"))
        assert not world.board.inbox("Alice") and honest(world).faults == []


def test_a_player_rolls_nothing_from_the_desk_and_has_no_gms_rights(tmp_path):
    posts = (f"Alice: {FIGHTER}", f"Bob: {CLERIC}", "Morgan: !monster goblin")
    with playing(tmp_path, *posts, system="dnd5e") as world:
        alice, bob, length = signed_in_as(world, "Alice"), signed_in_as(world, "Bob"), len(world.entries())
        key = alice.page("/play-sheet/keep").xpath("//input[@name = 'key']/@value")[0]
        page = tried(alice, "attack Goblin")
        assert "would roll 1d20+5" in words(page) and "→" not in words(page)
        assert "1d20" not in words(tried(bob, "cast sacred-flame Goblin").get_element_by_id("in-thread"))
        for text in (
            "roll 1d20",
            "secret roll 1d20",
            "help [[1d20]]",
            "next",
            "as Birch pass",
            "sheet Goblin\n!r 1d6",
        ):
            assert alice.post("/play-sealed/keep", key=key, text=text).status_code == 400, text
        for text in ("!roll 1d20", "!join Zed [[1d20]]", "!npc Wolf", ""):
            assert alice.post("/play-imported/keep", key=key, text=text, play="yes").status_code == 400, text
        assert (
            alice.post("/play-sheet/keep", key=key, character="Birch", others="hp=1", play="yes").status_code
            == 404
        )
        assert world.run() == [] and len(world.entries()) == length


def test_a_command_is_built_from_the_games_own_words_in_the_forms_that_it_takes(tmp_path):
    posts = (f"Alice: {FIGHTER}\n!join Elm", 'Morgan: !npc "Old Tom" hp=5 ac=9', "Morgan> !npc Ghost hidden")
    posts = tuple(re.sub(r"!(.*)", r"[[\1]]", post) for post in posts)
    with playing(tmp_path, *posts, system="dnd5e", options='tags = ["[["]') as world:
        alice = signed_in_as(world, "Alice")
        page = alice.page("/play-command/keep")
        assert page.xpath("//*[@id = 'part0-list']/option/@value") == ["Ash", "Elm", "Old Tom"]
        assert page.xpath("//*[@id = 'part1-list']/option/@value") == ["battleaxe", "longbow", "unarmed"]
        assert not {"next", "play CARD"} & set(page.xpath("//option/text()"))
        typed = {"part0": "Old Tom", "part1": "longbow", "part2": "adv", "part3": "1d4"}
        built = html(submit(alice, page, "See what it would do", **typed))
        [way] = built.xpath("//p[@class = 'copyable']/code/text()")
        assert way == '[[as Ash attack "Old Tom" longbow adv +1d4]]'
        assert "Old Tom" in say(world, f"Alice: {way}")[0] and world.rolls()
        assert not tried(alice, f"act {HOSTILE}").xpath("//main//img")


@pytest.mark.parametrize(
    ("usage", "given", "command"),
    [
        ("test SKILL ob=N", ["scout", "ob=3"], "test scout ob=3"),
        ("check SKILL [vs N] [adv|dis]", ["stealth", "15", ""], "check stealth vs 15"),
        (
            "attack NAME [pocket] [with=ABILITY]",
            ["Old Tom", "yes", "Big hit"],
            'attack "Old Tom" pocket with="Big hit"',
        ),
        ("treat fact TEXT", ["", "the door\nis ajar"], "treat fact the door is ajar"),
        ("pick A, B, C", ["left, right"], "pick left, right"),
    ],
)
def test_a_usage_becomes_fields(usage, given, command):
    assert command_from(usage, parts_of(usage, {}), given) == command


def test_a_sheet_is_filled_in_previewed_played_and_changed(tmp_path):
    with playing(tmp_path, "Alice: Hello.", "Bob: Hello.", system="dnd5e") as world:
        alice, bob = signed_in_as(world, "Alice"), signed_in_as(world, "Bob")
        values = {
            "class": "wizard",
            "int": "16",
            "skills": ["arcana", "history"],
            "spells": "fire bolt, shield",
        }
        typed = {"called": "Old Wren", **{f"value.{key}": value for key, value in values.items()}}
        refused = html(alice.press("/play-sheet/keep", "Preview", **typed, **{"value.level": "99"}))
        assert "from 1 to 20" in words(refused) and not refused.xpath("//button[@name = 'play']")
        for client in (alice, bob):
            page = html(client.press("/play-sheet/keep", "Preview", **typed))
            assert "Arcana +5" in words(page.get_element_by_id("preview"))
            submit(client, page, "Send it to the game")
        [reply] = world.run()
        assert "joins, played by Alice" in reply and "Bob" not in reply
        assert "Not played" in words(bob.page("/play/keep"))

        say(world, "Morgan: !tale start Ford")
        page = html(
            alice.press(
                "/play-sheet/keep?character=Old Wren",
                "Preview",
                **{"value.ac": "13", "value.skills": ["arcana", "history"]},
            )
        )
        submit(alice, page, "Send it to the game")
        assert re.search("proposes .*set .Old Wren. ac=13”", world.run()[0])
        assert honest(world).faults == []


def test_a_file_or_a_stat_block_is_imported_as_the_players_own(tmp_path):
    block = "Bog Imp\nSmall fey\nArmor Class 12\nHit Points 7\nSTR DEX CON INT WIS CHA\n8 14 10 10 8 8"
    with playing(tmp_path, "Alice: Hello.", system="dnd5e") as world:
        alice = signed_in_as(world, "Alice")
        file = {"file": ("wren.json", json.dumps(beyond(name="Wren", notes="x" * 600_000)))}
        for typed, shown in (({"files": file}, "Ranger 5"), ({"pasted": block}, "Bog Imp")):
            page = html(submit(alice, alice.page("/play-sheet/keep"), "Read it", **typed))
            assert shown in words(page.find_class("sheet")[0])
            submit(alice, page, "Send it to the game")
            assert "played by Alice" in world.run()[0]
        assert "not a D&amp;D Beyond" in submit(alice, page, "Read it", pasted="{}").text


@pytest.mark.parametrize("name", SAMPLES)
def test_each_systems_form_makes_a_character_from_its_own_examples(name):
    for form in load_system(name, Path()).sheet_forms():
        table = MemoryGame(rules_for(load_system(name, Path()), {}), ["Morgan"])
        given = {blank.key: [blank.example or next(iter(blank.choices), "")] for blank in form.blanks}
        command = Filling(0, form, None).command("Old Wren", given, form.others)
        assert all(event.ok for event in table.post("Alice", f"!{command}")), command
        assert [each.sheet.name for each in table.game.own_view(table.seat("Alice")).characters] == [
            "Old Wren"
        ]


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


def test_a_preview_does_not_find_a_hidden_npc_and_a_secret_value_is_marked(tmp_path):
    with playing(tmp_path, "Alice: !join Ash", "Morgan: !tale start Ford", system="dnd5e") as world:
        world.board.whisper("Morgan", "dicebot", "!npc Ghost hp=9 hidden\n!set Ash omen=raven")
        world.run()
        alice = signed_in_as(world, "Alice")
        ghost, nobody = (
            words(html(alice.press("/play-command/keep", "Try it", text=f"attack {name}"))).replace(name, "X")
            for name in ("Ghost", "Zorro")
        )
        assert ghost == nobody and "no character called" in ghost
        own = alice.page("/play/keep")
        assert "secret omen" in words(own.get_element_by_id("sheet-Ash"))
        assert "omen" not in words(alice.page(own.xpath("//a[. = 'Everyone']/@href")[0]))
