from pbp_engine.systems.freeform import Freeform
from pbp_engine.systems.mafia import Mafia
from tests.table.random_play import PLAYERS, play_at_random
from tests.table.skirmish import Skirmish


def kinds(tables):
    return {event.name for table in tables for event in table.ledger if event.ok}


def freeform(seed):
    return play_at_random(
        Freeform(),
        setup=[
            ("alice", "!join Ash hp=10/10 rage=2/2@tale gold=5 init=2"),
            ("bobby", '!join "Old Tom" hp=8/8 rage=1/1@round temp_hp=3'),
            ("gm", "!npc Ghost hp=777500/777500 gold=777500 hidden"),
            ("gm", "!npc Wolf hp=5/5\n!tale start The ford"),
        ],
        player="""spend rage {n}; give {who} gold {n}; give {who} rage 1; heal {n}; damage {who} 1; roll;
            gain rage {n}; set {who} hp=3; join Cedar hp=6/6; order roll 1d6; queue spend rage;
            as {mine} act {secret}""",
        gm="""initiative; npc Bear hp=9/9; remove Bear; as {who} spend gold;
            ask all 1d6 vs 4 damage=1d4 save=half""",
        seed=seed,
        posts_count=seed % 6 == 5,
    )


def skirmish(seed):
    return play_at_random(
        Skirmish(),
        setup=[
            ("alice", "!join Ash nerve=1"),
            ("bobby", "!join Birch nerve=-1"),
            ("gm", "!npc Ghost hp=777500/777500 hidden"),
            ("gm", "!tale start The wood\n!combat start"),
        ],
        player="""roll; dare; dare together; push; strike {who}; learn climbing; order strike {who};
            queue dare together; dare together; assist {player}""",
        gm="""as {who} strike {who}; as {who} dare; as {who} push; parley; combat start;
            ask all dare; roll all dare damage=1d2; secret roll all dare""",
        seed=seed,
    )


def test_freeform():
    reached = kinds(map(freeform, range(6)))
    assert {"unsealed", "overdue", "ordered", "queued", "undo", "secret", "reveal", "initiative"} <= reached


def test_a_system_with_rules_of_its_own():
    assert {"waited", "push", "strike", "unsealed"} <= kinds(map(skirmish, range(4)))


def mafia(seed):
    return play_at_random(
        Mafia(),
        setup=[
            ("gm", "!players Ann, Bo, Cy"),
            *((account, f"!join {name}") for account, name in zip(PLAYERS, ("Di", "Ed", "Flo"), strict=True)),
            ("gm", "!deal Goon, Cop, Doctor, Vigilante, Tracker, Townie\n!tale start"),
        ],
        player="""vote {who}; vote {who}; vote Ann; vote nobody; unvote; tally; kill {who}; protect {who};
            inspect {who}; track {who}""",
        gm="""eliminate {who}; eliminate nobody; revive {who}; tally; role {who} Goon; tale start;
            deal Goon, Serial Killer, Cop, Doctor, Watcher, Jester; as {who} vote Ann""",
        seed=seed,
        steps=200,
    )


def test_mafia():
    assert {"vote", "eliminate", "deal", "reveal", "undo", "overdue"} <= kinds(map(mafia, range(2)))
