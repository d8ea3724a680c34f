"""Two games that differ only in their secrets look the same to everyone else."""

import re
from pathlib import Path

import pytest

from pbp.audit.export import FORMATS
from pbp.bot.play.host import LedgerHost
from pbp.games.systems import load_system, shipped_files, system_names
from pbp.store.ledger import Ledger
from pbp.store.tables import GameRow
from tests.bot.world import World
from tests.desk.support import Client, desk_for
from tests.table.mafia_twins import mafia_posts
from tests.table.twins import Cast, Twin, assert_same, dice_of, play_twins, version

GIRL = "str=6 vit=8 mag=10 agi=7 luk=5"
HERO = "physical=3k2 cunning=2k1 enchantment=1k1"
MOUSE = "nature=4 will=3 health=5 resources=3 scout=2 fighter=3 trait.bold=1 fate=3 persona=3"
CASTS = {
    "freeform": Cast(
        "hp=20/20 gold=30 rage=3/3@tale",
        "hp=20/20 gold=30",
        "hp={40/40|50/50} gold={5/5|5/90}",
        "spend gold {1|2}; heal {1|2}; give {other} gold {1|2}; roll 1d20+@gold",
        "spend gold; give {other} gold 1; roll 1d20+@gold",
    ),
    "quest": Cast(
        "gold=30", "gold=30", "gold={5|9}", "spend gold {1|2}; vote {left|right}", "spend gold; tally"
    ),
    "2d6": Cast("wits=1", "grit=1", "grit={1|2}", "study; rally {other}", "study; risk wits; patch {other}"),
    "d20": Cast(
        "con=2", "dex=1", "ac={12|19}", "check {str|dex}; save con dc={5|15}; breathe", "save con; guard"
    ),
    "d100": Cast(
        "will=60", "lore=50", "body={30|70}", "test {lore|sneak}; steady; practise lore", "test lore"
    ),
    "dnd5e": Cast(
        "class=fighter level=3 str=16 ac=16 hp=90 weapons=battleaxe",
        "class=rogue level=3 dex=16 hp=90 skills=stealth weapons=rapier",
        "ac={12|19} hp={60|90}",
        "check {stealth|str}; save con vs {5|15}; odds attack {other}",
        "check athletics; save dex vs 12; attack {other}",
    ),
    "blades": Cast("prowl=2", "sway=1", "prowl={1|3}", "action {prowl|sway}; fortune {1|2}", "action sway"),
    "ironsworn": Cast(
        "edge=2", "wits=2", "edge={1|3}", "action {edge|iron}; oracle {likely|unlikely}", "action wits"
    ),
    "savage": Cast(
        "notice=d6", "notice=d8", "parry={4|9}", "trait {notice|stealth} vs {4|8}", "trait notice"
    ),
    "cthulhu": Cast(
        "spot=60", "spot=40", "spot={30|70}", "check {spot|listen}; check law bonus", "check spot"
    ),
    "pathfinder2": Cast("will=2", "will=3", "ac={12|19}", "check {arcana|lore} vs {5|15}", "save will; step"),
    "fate": Cast("fight=3", "lore=2", "fight={1|4}", "defend {fight|lore} vs {1|3}", "overcome lore; invoke"),
    "storyteller": Cast(
        "hunger=2", "hunger=1", "wits={1|4}", "pool {3|5} vs 2; frenzy vs {1|3}", "pool 4; rouse"
    ),
    "catthulhu": Cast(
        "grace=2 wits=-1",
        "grace=0 wits=1",
        "grace={1|2}",
        "roll {grace|wits}; roll wits treat-if=fail; treat fact {a door|a key}; odds grace",
        "roll grace; roll wits; nap",
    ),
    "white-branch": Cast(
        f"class=paladin {HERO}",
        f"class=enchanter {HERO}",
        "health={20|30} physical={3k2|4k1}",
        """roll {cunning|physical} vs {4|9}; rune {Stone|Flame}; oath Vow 1 {silence|mercy};
        ability {Tracker|Climber} passive=noncombat attribute=cunning bonus=+1k0""",
        "roll cunning; roll physical vs 6; attack {other} physical",
    ),
    "witch-quest": Cast(
        "role=witch normal=3 witch=5 broom=4 sewing=3 hp=21 power=3",
        "role=cat partner=Ash strength=1 beauty=2 hp=21 mp=19",
        "hp={10|20} attack={1|3}",
        "challenge {sewing|broom}; challenge {strength|beauty}; cast belief=child; search new",
        "challenge sewing; challenge beauty; sleep",
    ),
    "mouse-guard": Cast(
        MOUSE,
        MOUSE,
        "nature={3|6}",
        """test {scout|fighter} ob={1|3}; test scout ob=2 trait=bold; test cook ob={1|2} base=will;
        test resources ob={1|4}; test scout ob=4 hinder=bold""",
        "test scout ob=2; test fighter ob=2 trait=bold; test cook ob=1 base=will",
    ),
    "magical-girl": Cast(
        f"{GIRL} school=fire",
        f"{GIRL} school=time",
        "str={5|9}",
        "roll {agi|str}; fate; roll {mag|vit}; odds attack {other} str",
        "roll agi; fate; attack {other} str",
    ),
}


def test_every_system_is_played():
    assert sorted([*CASTS, "mafia"]) == system_names()


@pytest.mark.parametrize("name", CASTS)
def test_the_thread_and_the_sheets_are_the_same(name):
    npc_numbers = ("shown", "hidden")[sorted(CASTS).index(name) % 2]
    kept = play_twins(load_system(name, Path()), CASTS[name], 1, npc_numbers=npc_numbers)
    assert sum(private and version(text, 0) != version(text, 1) for _, text, private in kept) > 20


@pytest.mark.parametrize("seed", range(2))
def test_mafia_shows_neither_the_deal_nor_who_acts(seed):
    twins = [Twin(load_system("mafia", Path()), twin) for twin in (0, 1)]
    for account, text, private in mafia_posts(seed):
        played = [twin.play(account, text, private) for twin in twins]
        assert_same(*map(Twin.published, twins, played), f"{text} tells the games apart")
        assert_same(*map(Twin.pages, twins), f"{text} tells the games apart")
        assert twins[0].next_entry == twins[1].next_entry, f"{text} is numbered differently"
    assert sum(sheet.values["alive"] is False for sheet in twins[0].game.sheets()) == 1


def published(folder, name, posts, twin, monkeypatch):
    """Every word that the real bot shows to those who are not GMs, less digests, keys and proofs."""
    folder.mkdir()
    world = World(folder)
    world.config.write_text(world.config.read_text().replace("gms =", f'system = "{name}"\ngms ='))
    dice = LedgerHost.dice

    def twins_dice(host, request, tag):
        dice(host, request, tag)
        return dice_of(twin, request, tag)

    with monkeypatch.context() as patched:
        patched.setattr(LedgerHost, "dice", twins_dice)
        world.run()
        for account, text, private in posts:
            author = {"gm": "Morgan"}.get(account, account)
            world.wait(1)
            if private:
                world.board.whisper(author, "dicebot", version(text, twin))
            else:
                world.post(author, text)
        world.run()
    with world.app.database.reading() as session:
        ledger = Ledger(session, session.get(GameRow, "keep"))
        texts = {kind: "\n".join(export.lines(ledger)) for kind, export in FORMATS.items()}
        players_page = f"/players/{ledger[1].head[:24]}/keep"
    with desk_for(world):
        texts["page"] = Client(world.address).page(players_page).text_content()
    texts["thread"] = "\n".join(world.replies())
    return {kind: re.sub(r"[\w-]{32,}|[0-9a-f]{8,}", "…", text).split() for kind, text in texts.items()}


# House files are all played by one system, so a plain one and a rich one stand for the rest here.
@pytest.mark.parametrize("name", sorted(CASTS.keys() - shipped_files().keys() | {"d20", "savage"}))
def test_the_bots_posts_its_exports_and_the_players_page_are_the_same(name, tmp_path, monkeypatch):
    posts = play_twins(load_system(name, Path()), CASTS[name], name, count=30, waits=False)
    one, other = (published(tmp_path / str(twin), name, posts, twin, monkeypatch) for twin in (0, 1))
    assert "Birch" in one["page"] and any("secret" in word for word in one["jsonl"])
    for kind in one:
        assert_same(one[kind], other[kind], kind)
