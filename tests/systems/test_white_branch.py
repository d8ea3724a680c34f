"""What a script cannot show: every throw, every level, and random play. The scripts cover each rule."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from pbp_engine.game import BadOption
from pbp_engine.systems.white_branch import WhiteBranch
from tests.table.random_play import play_at_random
from tests.table.support import Tabletop

ALDO = "!join Aldo class=paladin level=1 physical=3k2 cunning=2k1 enchantment=1k1"


@pytest.mark.parametrize(
    ("defence", "extra", "dice", "damage"),
    [
        ("", "", 3, lambda faces: sum(faces) - min(faces) + 1),
        ("", "unarmed", 3, lambda faces: max(faces) + 1),
        ("discard=2", "", 3, lambda faces: sum(sorted(face for face in faces if face > 2)[-2:]) + 1),
        ("fewer=2", "+1k1", 2, lambda faces: sum(faces) + 1),
    ],
)
def test_every_throw_agrees_with_the_odds(defence, extra, dice, damage):
    table = Tabletop(WhiteBranch(), dialect="avrae")  # in which k means something else
    table.say("alice", f"{ALDO}\n!oath Never lie")
    table.say(
        "gm", "!npc Hill health=9999" + f"\n!as Hill ability Rock passive=defence {defence}" * bool(defence)
    )
    throws = list(product(range(1, 7), repeat=dice))
    totals = [table.say("alice", f"!attack Hill physical {extra}", *faces)["total"] for faces in throws]
    assert totals == [damage(faces) for faces in throws]

    odds = table.say("alice", f"!odds attack Hill physical {extra}")
    assert odds["Hill.health"] == 9999 - sum(totals)
    rows = [line.split("|") for line in odds.text.splitlines() if line[0].isdigit() and "|" in line]
    told = {int(total): float(chance.strip(" %")) for total, chance, _ in rows}
    seen = {total: 100 * count / len(throws) for total, count in Counter(totals).items()}
    assert told == pytest.approx(seen, abs=0.0051)


def test_every_level():
    table = Tabletop(WhiteBranch())
    table.say("alice", "!join Mab class=enchanter physical=1k1 cunning=1k1 enchantment=4k2\n!rune A")
    table.say("bob", ALDO)
    table.say("gm", "!as Aldo ability Devout passive=pool\n!approve Aldo")
    for level in range(2, 21):
        table.say("gm", "!level Mab Aldo")
        if level == 2:
            table.say("gm", "!as Aldo ability Tough passive=health\n!approve Aldo")
        now = table.say("alice", f"!rune {'A' * level}\n!train enchantment enchantment")
        assert (now["Mab.health"], now["Aldo.health"]) == (20 + 4 * level, 25 + 5 * level)
        assert (now["Mab.pool"], now["Aldo.pool"]) == (level, math.ceil(level * Fraction("1.3")))
        assert len(now["Mab.runes"].split()) == math.ceil(level / 2)
        assert now["Mab.enchantment_dice"] + 2 == 4 + 2 * level


def test_verbs_of_plain_words_work_in_brackets():
    table = Tabletop(WhiteBranch())
    table.say("alice", "!join Mab class=enchanter physical=1k1 cunning=1k1 enchantment=4k2")
    table.say("gm", "[[level Mab]] [[npc Boar]] [[as Mab ability Mend does=heal]] [[approve Mab Mend]]")
    commands = ("rune Stone", "ritual Stone # a wall", "train physical cunning", "ability Shout", "use Mend")
    for command in (*commands, "attack Boar physical unarmed", "roll cunning", "odds attack Boar cunning"):
        assert [(event.name, event.ok) for event in table.say("alice", f"[[{command}]]").events] == [
            (command.split()[0], True)
        ]


def test_banned_runes_are_a_list_of_words():
    with pytest.raises(BadOption, match="list of single words"):
        Tabletop(WhiteBranch(), banned_runes="Plague")


ABILITIES = {
    "Smite": "cooldown=1 cost=1 attribute=physical bonus=+2k1",
    "Bolt": "does=damage attribute=enchantment",
    "Mend": "does=heal attribute=enchantment",
    "Raise": "does=revive",
    "Hex": "does=debuff attribute=physical bonus=-1k1 rounds=2 dodge=1",
    "Mail": "passive=defence discard=2",
}


def play(seed):
    attributes = "level=7 physical=6k2 cunning=6k1 enchantment=6k2"
    return play_at_random(
        WhiteBranch(),
        setup=[
            ("alice", f"!join Aldo class=paladin {attributes}"),
            ("bobby", f'!join "Old Mab" class=enchanter {attributes}\n!rune Stone'),
            ("carol", f"!join Wat class=commoner {attributes}"),
            ("gm", "!npc Shade health=777500 pool=777500 physical=3k2 enchantment=2k1 hidden"),
            ("gm", "!npc Wolf health=20 physical=3k2 enchantment=1k1"),
            *(
                ("gm", f"!as {who} ability {name} {design}\n!approve {who} {name}")
                for who in ("Aldo", '"Old Mab"', "Shade")
                for name, design in ABILITIES.items()
            ),
            ("gm", "!tale start The wood\n!combat start"),
        ],
        player="""attack {who} physical; attack {who} physical with=Smite,Hex; use Bolt {who}; use Mend {who};
            use Raise {who}; use Hex {who}; use Smite; roll cunning +1k0 vs 5; roll 4k2; roll; train physical;
            oath Vow {n} {secret}; oath break 1; oath change 1 {secret}; rune Stone; ritual Stone # {secret};
            plan {secret}; ability Tough passive=health # {secret}; ability Tough clear;
            order attack Wolf physical; queue use Mend; odds attack {who} enchantment""",
        gm="""as {who} attack {who} physical with=Smite; as {who} use Hex {who}; as {who} use Mend;
            level {who}; revive {who} {n}; damage {who} 30; teach {who} Bone; as {who} oath mend 1;
            initiative 1d20; tale start Cold heal=no; ask all physical vs 8 damage=2; combat start""",
        seed=seed,
    )


def test_random_play():
    reached = {event.name for seed in (0, 6) for event in play(seed).ledger if event.ok}
    assert {"attack", "use", "roll", "oath", "plan", "level", "revive"} <= reached
