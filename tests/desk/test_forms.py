"""The GM's forms. Each makes a command, which goes through the ledger."""

from pbp.games.systems import LARGEST_FILE, shipped_files
from tests.audit.support import exports, play
from tests.bot.world import World
from tests.desk.support import HOSTILE, desk_for, page_of, signed_in_as

HOUSE = shipped_files()["2d6"].read_text(encoding="utf-8")


def editing(world, name):
    [form] = world.morgan.page(f"/game/keep?edit={name}").xpath("//form[@id = 'editing']")
    return dict(form.form_values())


def test_a_sheet_is_edited_in_place_and_its_secrets_stay_so(world):
    world.board.whisper("Morgan", "dicebot", "!set Ash role=spy")
    play(world, "Morgan: !set Ash rage=1/2@tale str=3 gold=5")
    form = editing(world, "Ash")
    assert (form["value.rage"], form["value.role"]) == ("1/2@tale", "spy")
    play(world, "Alice: !spend hp 2")
    typed = {"value.str": "4", "value.gold": "", "value.role": "double agent", "more": 'cry="[[1d6]] x=1"'}
    world.morgan.post("/sheet/keep", **form | typed).raise_for_status()
    rolls, said = world.requests(), "".join(world.run())
    now = editing(world, "Ash")
    assert [now.get(f"value.{key}") for key in ("hp", "str", "gold", "role")] == [
        "7/9",
        "4",
        None,
        "double agent",
    ]
    assert "value.x" not in now and world.requests() == rolls
    world.morgan.post("/sheet/keep", **editing(world, "Wolf") | {"value.hp": "777123"}).raise_for_status()
    said += "".join(world.run())
    assert editing(world, "Wolf")["value.hp"] == "777123" and "str 4" in said
    for public in (said, *exports(world).values()):
        assert "agent" not in public and "777123" not in public and "Wolf" not in said


def test_a_value_that_has_changed_since_is_not_overwritten(world):
    form = editing(world, "Ash") | {"value.hp": "9/12"}
    play(world, "Alice: !spend hp 2")
    answer = world.morgan.post("/sheet/keep", **form)
    assert answer.status_code == 400 and "has changed since" in answer.text and "now 7/9" in answer.text
    [again] = page_of(answer).xpath("//form[@id = 'editing']")
    assert again.fields["value.hp"] == "9/12"
    world.morgan.post("/sheet/keep", **dict(again.form_values())).raise_for_status()
    assert "hp 9/12" in world.run()[0]


def test_an_npc_is_added_by_a_form(world):
    refused = world.morgan.press("/npc/keep", "Add the NPC", called=HOSTILE, values="hp=3")
    assert refused.status_code == 400 and HOSTILE not in refused.text and 'value="hp=3"' in refused.text
    world.morgan.press("/npc/keep", "Add the NPC", called="Old Tom", values="hp=3")
    world.morgan.press("/npc/keep", "Add the NPC", called="Lurker", hidden="yes")
    said = "".join(world.run())
    assert "Old Tom enters" in said and "Lurker" not in said and editing(world, "Lurker")


def test_options_are_changed_but_for_those_that_the_file_fixes(world):
    page = world.morgan.page("/setup/keep")
    assert page.xpath("//input[@disabled]/@value") == ["48h"] and not page.xpath(
        "//*[@name = 'value.deadline']"
    )

    def change(**values):
        typed = {f"value.{name}": text for name, text in values.items()}
        return world.morgan.press("/setup/keep", "Change the options", change="options", **typed)

    assert "No option in the form is different" in change().text
    assert "config file sets deadline" in change(deadline="1h").text
    refused = change(timezone="Mars/Olympus")
    assert refused.status_code == 400 and 'value="Mars/Olympus"' in refused.text
    change(timezone="Europe/Oslo", summary="none").raise_for_status()
    said = world.run()[0]
    assert "timezone is now Europe/Oslo" in said and "summary is now none" in said


def test_a_house_system_shows_its_mistake_by_line_and_loses_nothing(world):
    play(world, "Morgan: !tale end")
    broken = f"\n# </textarea>{HOSTILE}\n{HOUSE}\nwhat is this\n"
    key = world.morgan.page("/house/keep").forms[-1].fields["key"]
    answer = world.morgan.post("/house/keep", files={"file": ("mine.toml", broken.encode("utf-16"))}, key=key)
    page = page_of(answer)
    assert f"Line {len(broken.splitlines())}:" in answer.text and HOSTILE not in answer.text
    assert (
        "what is this" in page.find(".//mark").text_content()
        and page.findtext(".//textarea") == "\n" + broken
    )
    too_big = world.morgan.post(
        "/house/keep", files={"file": ("x", "#" * (LARGEST_FILE + 1))}, key=key, text="# Mine"
    )
    assert "100 kB at most" in too_big.text and "# Mine" in too_big.text

    assert (
        "actions stands under" in world.morgan.post("/house/keep", key=key, text="[values]\nactions = 2").text
    )

    text = f"# !damage Ash 3 [[1d6]]\n{HOUSE}"
    assert "The system is now" in world.morgan.post("/house/keep", key=key, text=text).text
    assert world.run() == []
    world.morgan.post("/house/keep", key=key, text=text.replace("\n", "\r\n"), play="yes").raise_for_status()
    [said] = world.run()
    assert "The system is now" in said and "Ash" not in said
    assert world.morgan.page("/house/keep").findtext(".//textarea") == "\n" + text


def test_a_member_starts_a_game_adds_a_thread_and_ends_it(tmp_path):
    world = World(tmp_path)
    world.configure(forum='hosting = "anyone"')
    for thread in ("crypt", "chatter"):
        world.board.open(thread)
        world.post("Nia", "Welcome.", thread)
    world.run()
    with desk_for(world):
        nia = signed_in_as(world, "Nia")
        nia.press("/new", "Start the game", address="keep")
        assert "has yet to answer" in nia.press("/new", "Start the game", address="crypt").text
        world.run()
        assert nia.page("/new").find_class("bad")
        nia.press("/new", "Start the game", address="crypt", name="crypt", system="blades", deadline="3 days")
        assert world.run("crypt")
        assert nia.page("/new").xpath("//a[. = 'Go to the table']/@href") == ["/game/crypt"]
        nia.press("/setup/crypt", "Read it too", address="chatter", change="ooc").raise_for_status()
        world.run()
        assert "out of character" in nia.page("/setup/crypt").find_class("chip")[-1].text
        assert "tick the box" in nia.press("/setup/crypt", "End the game", change="end").text
        nia.press("/setup/crypt", "End the game", change="end", sure="yes").raise_for_status()
        assert "Nia has ended this game" in world.run("crypt")[0]
        assert not nia.page("/game/crypt").xpath("//button[. = 'Pause']")
