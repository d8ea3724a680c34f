from pbp.desk import paging
from tests.audit.support import logged, play
from tests.desk.support import Client


def test_each_button_goes_through_the_ledger_and_is_announced(world):
    play(world, "Morgan: !damage Ash 4")
    [damage] = logged(world, "--kind", "damage")
    for button, typed, announced in [
        (f"Undo #{damage['seq']}", {}, "hp 9/9"),
        ("Reveal secret 1", {}, "“ambush”"),
        ("Move deadline", {"argument": "5d"}, "(in 5 days)"),
        ("Pause", {}, "Paused"),
        ("Resume", {}, "The game goes on."),
        ("Next phase", {}, "Morgan moves the game on"),
    ]:
        asks_first = world.morgan.page("/log/keep").xpath("//a[. = $label]/@href", label=f"{button}…")
        assert (
            "No bot is running now"
            in world.morgan.press([*asks_first, "/game/keep"][0], button, **typed).text
        )
        assert announced in world.run()[0]
    from_desk = [entry["kind"] for entry in world.entries() if "desk" in entry.get("flags", ())]
    assert from_desk == ["undo", "reveal", "deadline", "pause", "resume", "next"]
    assert "d37" in world.morgan.get("/dice/keep").text


def test_the_thread_is_spared_mistakes_double_clicks_and_stale_pages(world):
    morgan = world.morgan
    [form] = morgan.page("/game/keep").xpath("//form[button = 'Next phase']")
    stale = dict(form.fields)
    assert (
        'role="alert">That is no deadline'
        in morgan.press("/game/keep", "Move deadline", argument="soon").text
    )
    assert "no such command" in morgan.post("/game/keep", **stale | {"verb": "damage Ash 9"}).text
    assert [morgan.post("/game/keep", **stale).status_code for _ in range(2)] == [200, 400]
    [reply] = world.run()
    assert reply.count("moves the game on") == 1
    assert "has moved on" in morgan.post("/game/keep", **stale).text
    assert world.run() == []


def test_the_log_pages_through_a_filter(world, monkeypatch):
    monkeypatch.setattr(paging, "ENTRIES_A_PAGE", 2)
    seen, links = [], ["?player=Morgan"]
    while links:
        page = world.morgan.page(f"/log/keep{links[0]}")
        seen += page.xpath("//li/@id")
        links = page.xpath("//a[@rel='next']/@href")
    assert len(seen) > 2
    assert seen[::-1] == [f"e{entry['seq']}" for entry in logged(world, "--player", "Morgan")]


def test_a_trouble_and_a_waiting_reply_show_at_a_glance(world):
    world.post("Alice", "[[1d6]]")
    world.board.lock("keep")
    assert world.attempt()
    text = " ".join(world.morgan.page("/").text_content().split())
    for shown in ("Ash, Birch", "in 48 hours", "2 secret", "1 reply waiting", "is locked"):
        assert shown in text


def test_a_side_scene_has_its_own_card_and_buttons(world):
    play(world, "Morgan: !scene start Tunnel with Ash")
    [link] = world.morgan.page("/game/keep").xpath("//a[starts-with(@href, '/players/')]/@href")
    assert "The ford · Tunnel · Round 1" in Client(world.address).get(link).text
    world.morgan.press("/game/keep", "Next phase in Tunnel")
    assert "without Ash" in world.run()[0]
