"""The odds against every face of the dice, and random play. The mechanics are in tests/scripts."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from pbp_engine.game import BadOption
from pbp_engine.kit import percent
from pbp_engine.systems.witch_quest import WitchQuest
from pbp_engine.systems.witch_quest.challenges import LEVELS
from pbp_engine.systems.witch_quest.odds import fight_chances, level_chances
from tests.table.random_play import play_at_random
from tests.table.support import Tabletop

D6 = range(1, 7)


def pair(witch="power=3"):
    table = Tabletop(WitchQuest())
    table.say("alice", f"!join Wren role=witch sewing=1 {witch}")
    table.say("bob", "!join Soot role=cat partner=Wren hp=9999\n!assist Wren always")
    table.say("gm", "!npc Ghost hp=9999 attack=1\n!tale start Soi cat_points=99999")
    return table


def test_a_challenge_falls_as_often_as_its_odds_say():
    table = pair()
    levels = Counter(
        table.say("alice", "!challenge sewing help=1", *faces)["total"] for faces in product(D6, repeat=4)
    )
    told = table.say("alice", "!odds challenge sewing help=1").text
    assert [Fraction(levels[level], 6**4) for level in range(3)] == level_chances(2)
    assert all(percent(Fraction(count, 6**4)) in told for count in levels.values())


@pytest.mark.parametrize("throws", [7, 15])
def test_more_than_six_doubles_are_level_six(throws):
    chances = level_chances(throws)
    assert len(chances) == len(LEVELS)
    assert sum(chances) == 1
    assert chances[0] == Fraction(5, 6) ** throws


@pytest.mark.parametrize(
    ("witch", "spell", "dice"),
    [
        ("power=-9", "difficulty=4 belief=5", [6, 6]),
        ("power=12", "difficulty=12 belief=witch", [6, 6]),
        ("power=3", "difficulty=2 belief=child", [6, 6, 6]),
        ("power=3", "difficulty=1 belief=7 help=1", [6, 6, 6]),
        ("power=2 portent=0 power.0=12", "difficulty=3 belief=3", [29, 6, 6]),
    ],
)
def test_a_spell_works_as_often_as_its_odds_say(witch, spell, dice):
    table = pair(witch)
    every = list(product(*(range(1, sides + 1) for sides in dice)))
    worked = sum(table.say("alice", f"!cast {spell}", *faces)["outcome"] == "success" for faces in every)
    assert f": {percent(Fraction(worked, len(every)))} that" in table.say("alice", f"!odds cast {spell}").text


@pytest.mark.parametrize("tail", [False, True])
def test_a_fight_goes_as_its_odds_say(tail):
    table, hp = pair(), (9999, 9999)
    hits, blows = Counter(), Counter()
    for faces in product(D6, repeat=2):
        table.say("alice", "!pass")
        reply = table.say("bob", "!fight Ghost cover=none" + " tail" * tail, *faces)
        hits[hp[0] - reply["Ghost.hp"]] += 1
        blows[hp[1] - reply["Soot.hp"]] += 1
        hp = reply["Ghost.hp"], reply["Soot.hp"]
        table.say("gm", "!next")
    seen = tuple([Fraction(counts[n], 36) for n in range(3)] for counts in (hits, blows))
    assert seen == fight_chances(tail=tail)


@pytest.mark.parametrize("seed", range(10))
def test_a_rolled_witch_has_the_calendar_of_the_book(seed):
    facts = Tabletop(WitchQuest(), seed=bytes([seed])).say("alice", "!create witch Wren").facts
    powers = {day: facts[f"Wren.power.{day}"] for day in range(29)}
    best, worst = powers.pop(facts["Wren.portent"]), powers.pop(facts["Wren.shadow"])
    assert best == -worst
    assert best in range(7, 13)
    assert powers.pop(0, 0) == 0
    assert set(powers.values()) <= set(D6)


@pytest.mark.parametrize("options", [{"cat_spells": {"Purr": -1}}, {"witch_spells": ["Glow"]}])
def test_a_bad_list_of_spells_is_explained(options):
    with pytest.raises(BadOption, match="a table of names and whole numbers"):
        Tabletop(WitchQuest(), **options)


@pytest.mark.parametrize("seed", range(3))
def test_random_play(seed):
    table = play_at_random(
        WitchQuest(),
        setup=[
            ("alice", "!join Wren role=witch sewing=2 hp=40 portent=0 xp=400"),
            ("bobby", "!join Soot role=cat partner=Wren hp=30 bank=300\n!assist Wren always"),
            ("carol", '!create cat "Old Tom"'),
            ("gm", "!npc Ghost hp=777500 attack=1d4 hidden"),
            ("gm", "!npc Bear hp=9 attack=2\n!tale start Soi\n!combat start"),
        ],
        player="""fight {who}; fight Ghost tail; fight Ghost tail; fight Ghost cover={who}; cover {player};
            challenge sewing help={n}; challenge strength; cast belief=child help=1; spell Purr cost={n};
            grow power; grow skill dance; grow hp; buy Pretty Whiskers; search new; skills flying-high;
            sleep; queue fight Ghost; order fight Ghost; create witch Meg; odds sewing; give {who} bank 1""",
        gm="""party; day {n}; soak {who}; wash Soot; combat start; as {who} fight Ghost tail; remove Bear;
            set {who} partner={who}; set {player} hp={n}; as {who} cover {who}; ask Wren challenge broom""",
        seed=seed,
    )
    assert {"fight", "cast", "challenge"} & {event.name for event in table.ledger if event.draw}
    assert not any("must settle" in str(event.report) for event in table.ledger)
