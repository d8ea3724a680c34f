"""What a script cannot show: every throw, every hit, and random play. The scripts cover each rule."""

from collections import Counter
from itertools import product

import pytest

from pbp_engine.systems.catthulhu import Catthulhu
from tests.table.random_play import play_at_random
from tests.table.support import Tabletop

NAMES = {"fail": "fail", "partial": "partial success", "success": "full success", "lucky": "Lucky Cat"}


# Counted apart from the code, from the distributions of 2d6 and of the best and worst two of 3d6.
@pytest.mark.parametrize(
    ("modifier", "edge", "counts"),
    [
        (0, "", (15, 15, 5, 1)),
        (2, "", (6, 15, 14, 1)),
        (-3, "", (30, 5, 0, 1)),
        (1, "adv", (23, 80, 97, 16)),
        (-1, "dis", (174, 38, 3, 1)),
    ],
)
def test_every_throw_agrees_with_the_odds(modifier, edge, counts):
    table = Tabletop(Catthulhu())
    table.say("alice", f"!join Miso grace={modifier}")
    throws = list(product(range(1, 7), repeat=3 if edge else 2))
    seen = Counter(table.say("alice", f"!roll grace {edge}", *faces)["outcome"] for faces in throws)
    assert tuple(seen[outcome] for outcome in NAMES) == counts

    odds = table.say("alice", f"!odds grace {edge}")
    rows = [line.split("|") for line in odds.text.splitlines()[2:]]
    told = {name.strip(): float(chance.strip(" %")) for name, chance in rows}
    assert told == pytest.approx({NAMES[o]: 100 * seen[o] / len(throws) for o in NAMES}, abs=0.0051)
    assert (odds["Miso.progress"], odds["Miso.treats"]) == (seen["fail"], seen["lucky"])


def after(marked, injured, hit, blocks=0):
    table = Tabletop(Catthulhu())
    table.say("alice", f"!join Miso treats=3 scratches={marked} injured={injured}")
    reply = table.say("gm", "!tale start" + f"\n!scratch Miso {hit}" * bool(hit))
    for _ in range(blocks):
        reply = table.say("alice", "!treat block")
    assert reply["ok"]
    return reply["Miso.scratches"], reply["Miso.injured"], reply["Miso.lives"]


@pytest.mark.parametrize(("marked", "injured"), list(product(range(4), (False, True))))
def test_every_hit_and_every_block(marked, injured):
    for hit in (1, 2, 3):
        overflowing = (0, True, 8) if injured else (3, True, 9)
        assert after(marked, injured, hit) == (
            overflowing if marked + hit > 3 else (marked + hit, injured, 9)
        )
        for blocks in range(1, hit + 1):
            assert after(marked, injured, hit, blocks) == after(marked, injured, hit - blocks)


def play(seed):
    return play_at_random(
        Catthulhu(),
        setup=[
            ("alice", "!join Miso grace=2 wits=-1 treats=5"),
            ("bobby", '!join "Old Tom" grace=0 wits=1 treats=5 lives=2'),
            ("gm", "!npc Shade grace=1 hp=777500/777500 treats=777500 progress=777500 hidden"),
            ("gm", "!tale start The cellar"),
        ],
        player="""roll grace; roll wits adv treat-if=fail; roll grace dis lucky={who}; roll; treat; treat;
            treat for {who}; treat block; treat block {who}; treat heal; treat fact {secret}; lucky {who};
            nap; pets; odds wits; order roll wits; queue nap; join Pip grace=1 wits=0""",
        gm="""scratch {who} {n}; scratch {who}; cure {who}; session start; as {who} roll grace; as {who} nap;
            as {who} treat; as {who} treat block; as {who} treat heal; as {who} odds grace; ask all wits;
            roll all grace; as {who} treat fact {secret}""",
        seed=seed,
    )


def test_random_play():
    reached = {event.name for seed in range(3) for event in play(seed).ledger if event.ok}
    assert {"roll", "treat", "scratch", "nap", "pets", "cure", "odds"} <= reached
