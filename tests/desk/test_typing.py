"""Typing any command at the desk, and seeing first what it would do."""

import lxml.html

from pbp.config.settings import load_config
from pbp.desk.commands import Typed, preview
from pbp.desk.game_view import GameView
from pbp.games.listed import listed_game
from tests.audit.support import call, exports, play
from tests.desk.support import HOSTILE, Client


def previewed(world, text, **more):
    page = lxml.html.fromstring(world.morgan.press("/game/keep", "Preview", text=text, **more).text)
    assert page.findtext(".//textarea") == text
    return " ".join(page.xpath("//main//*[@role]")[0].text_content().split())


def send(world, text, **more):
    return world.morgan.press("/game/keep", "Play it", text=text, play="yes", **more)


def test_a_preview_stores_nothing_and_stops_at_the_first_die(world):
    before = world.export()
    for text, shown, never in [
        ("damage Ash 4", "hp 5/9", "would roll"),
        ("damage Ash 4\nheal Ash 1", "hp 6/9", "would roll"),
        ("!damage Ash 1d4+3\n!sheet Ash", "“damage Ash 1d4+3” would roll 1d4+3", "/9"),
        ("as Wolf roll 1d20", "would", "rolls in secret"),
        ("!pick oak, elm, yew", "would roll 1d3", "→"),
        ("table Loot\n1 sword\n2 shield", "Loot", "not a command"),
        ("damage Zed 4", "no character called “Zed”", "would"),
        ("!roll 1d6\n!frobnicate", "“frobnicate” · That is not a command", "would"),
        ("!damage Ash 4\nnext", "“next” would do nothing", "5/9"),
        ("gm add Zoe", "Zoe", "fault"),
    ]:
        outlook = previewed(world, text)
        assert shown in outlook and never not in outlook, outlook
    assert world.run() == [] and world.export() == before


def test_a_preview_opens_no_sealed_action_and_tells_a_player_no_result(world):
    world.board.whisper(HOSTILE, "dicebot", "!act steal the crown")
    world.run()
    outlook = previewed(world, "next")
    assert "sealed actions are opened" in outlook and "crown" not in outlook
    config = load_config(world.config)
    with world.desk_database.reading() as db:
        listed = listed_game(config, db, "keep")
        game = GameView(db, "keep", config, listed, listed.rules(config.folder), world.now)
        alice = db.seats("keep", "practice").named("Alice").number
        passing = preview(game, alice, Typed("pass"))
        assert "would be played." in passing.notes[0] and "crown" not in str(passing) and not passing.said
        assert "would be sealed." in preview(game, alice, Typed("act hide", private=True)).notes[0]
        assert "Only a GM" in str(preview(game, alice, Typed("next")).refusal)


def test_dice_from_the_desk_verify_and_a_secret_stays_secret(world):
    send(world, "roll 1d20 # Weather\n!damage Ash 1d4")
    send(world, 'roll 1d6+4242000 # Trap\n!set Ash doom="a traitor"', secret="yes")
    said = "".join(world.run())
    assert "Weather" in said and "Secret 2" in said
    assert world.requests()[-2:] == ["event:1", "event:1"]  # which also verifies the export
    [players] = world.morgan.page("/game/keep").xpath("//a[starts-with(@href, '/players/')]/@href")
    for public in (said, *exports(world).values(), Client(world.address).get(players).text):
        assert "424200" not in public and "Trap" not in public and "traitor" not in public
    assert "424200" in world.morgan.page("/game/keep").find_class("outcome")[0].text_content()
    play(world, "Morgan: !reveal 2")
    assert world.requests()[-1] == "secret:2"


def test_lines_are_played_all_or_none_and_nothing_typed_is_lost(world):
    answer = send(world, f"damage Ash 1\ndamage {HOSTILE} 1")
    assert answer.status_code == 400 and HOSTILE not in answer.text
    assert lxml.html.fromstring(answer.text).findtext(".//textarea").endswith(f"{HOSTILE} 1")
    assert "20,000 characters" in send(world, "act " + "x" * 20_000).text
    assert world.run() == []


def test_forgetting_someone_takes_them_out_of_the_desks_commands(world):
    send(world, "seat Birch Alice")
    world.run()
    call(world, "forget", "keep", "--player", "Alice")
    assert "Alice" not in world.morgan.get("/game/keep").text
