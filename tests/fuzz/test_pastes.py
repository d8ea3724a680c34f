"""Stat blocks, character files, random tables, decks and lists of players."""

import json

import pytest

from pbp_engine.flow.commands import LONGEST_COMMAND
from pbp_engine.systems.dnd5e import Dnd5e
from pbp_engine.systems.dnd5e.importing.files import BadFile, read_file
from pbp_engine.systems.dnd5e.statblocks.reader import LONGEST
from pbp_engine.systems.mafia import Mafia
from tests.fuzz.fuzzer import LONGEST_POST, words_in
from tests.fuzz.games import look_at, post
from tests.systems.dnd5e.samples import NEW, OLD, beyond
from tests.table.support import Tabletop

MORE = """\
Spellcasting. The warden is a 5th-level spellcaster (spell save DC 13, +5 to hit with spell attacks).
Cantrips (at will): fire bolt, light
1st level (4 slots): magic missile, shield
Innate Spellcasting. Its ability is Wisdom (spell save DC 12). At will: bless 2/day each: sleep, web
Staff (1/Day). Melee or Ranged Weapon Attack: +4 to hit, range 20/60 ft. Hit: 5 (1d6 + 2) piercing \
damage, or 6 (1d8 + 2) piercing damage if used with two hands, and the target is grappled (escape DC 13).
Reactions
Parry. The warden adds 2 to its AC.
Legendary Actions
The warden can take 2 legendary actions.
Lash (Costs 2 Actions). The warden makes one root attack.
"""
MARKDOWN = """\
> ## Bog Warden
> *Large plant, neutral*
> - **Armor Class** 14
> - **Hit Points** 68 (8d10 + 24)
> |STR|DEX|CON|INT|WIS|CHA|
> |:-:|:-:|:-:|:-:|:-:|:-:|
> |18 (+4)|8 (-1)|16 (+3)|6 (-2)|12 (+1)|5 (-3)|
> ### Actions
> ***Maw.*** *Melee Weapon Attack:* +6 to hit. *Hit:* 13 (2d8 + 4) piercing damage.
"""
BLOCKS = (OLD, NEW, OLD + MORE, NEW + MORE, MARKDOWN)
FIGHT = """\
!npc Dummy hp=500 ac=1\n!sheet X\n!as X attack Dummy\n!as X multiattack Dummy\n!as X use marsh gas Dummy
!as X cast magic missile Dummy\n!as X save con\n!damage X 5 fire\n!initiative"""
LISTS = (
    "!table Loot\nd6 Treasure\n1–3 2d6 x 10 gold\n4, 5 roll twice on Loot\n6 a map",
    "!table Loot 2d6\n6- nothing\n7-9: 1d4+1 orcs\n\nThey are asleep.\n\n10+ [Loot]",
    "!table Loot\n| d4 | Loot | d4 | Loot |\n|--|--|--|--|\n|1|**rope**|3|oil|\n| 2 | map | 4 | gem |",
    "!table Loot\nRoll 1d100:\n01-50 - gold\n51 to 95 - gems\n96–00 - roll 1d4 times on this table",
    "!table Loot\n- 2 orcs\n- a wolf",
    "!table Loot 2d6 2-4 storm, 5-9 rain, 10-12 sun",
    "!deck Loot\nFire\nFlood x2\nstandard",
    '!players\n1. Ann\n2) @Bo B (replacing Cy)\n- "Di, Jr", Ed and Flo',
)


def bring_in(text):
    """Whatever `pbp import` prints must be fit to post, and what that brings in to play."""
    table = Tabletop(Dnd5e())
    if accepted := post(table, "gm", read_file(text).post.replace("!import", "!import as X", 1)):
        post(table, "gm", FIGHT)
        look_at(table)
    return accepted


def test_stat_blocks(fuzz):
    texts = [fuzz.mangled(fuzz.choice(BLOCKS), words_in(*BLOCKS)) for _ in fuzz.rounds(15)]
    texts += [fuzz.stretched(fuzz.choice(BLOCKS), LONGEST) for _ in fuzz.rounds(5)]
    accepted = 0
    for text in texts:
        with fuzz.trying(text, BadFile):
            accepted += bring_in(text)
    assert accepted > 5


def test_character_files(fuzz):
    accepted = 0
    for _ in fuzz.rounds(40):
        text = json.dumps(fuzz.altered(beyond(), null=True))
        with fuzz.trying(text, BadFile):
            accepted += post(Tabletop(Dnd5e()), "alice", read_file(text).post)
    assert accepted > 5


@pytest.mark.parametrize("sample", LISTS, ids=range(len(LISTS)))
def test_lists(fuzz, sample):
    texts = [fuzz.mangled(sample, words_in(*LISTS)) for _ in fuzz.rounds(6)]
    texts += [fuzz.stretched(sample, fuzz.choice((LONGEST_COMMAND, LONGEST_POST))) for _ in fuzz.rounds(1)]
    for text in texts:
        table = Tabletop(Mafia() if sample.startswith("!players") else None)
        with fuzz.trying(text):
            if post(table, "gm", text):
                post(table, "gm", "!table Loot\n!table Loot +2\n!draw Loot")
    assert post(Tabletop(Mafia() if sample.startswith("!players") else None), "gm", sample)
