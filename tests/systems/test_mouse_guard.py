"""What scripts cannot show. The rules themselves are in tests/scripts/mouse-guard."""

import re
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from pbp_engine.systems.mouse_guard import MouseGuard, odds
from tests.forked import pbp
from tests.replies.support import lines
from tests.table.random_play import play_at_random
from tests.table.support import Tabletop

SAXON = "!join Saxon nature=4 will=3 health=5 fighter=4 scout=2 trait.bold=1 trait.sly=3 fate=900 persona=9"


def patrol(**options):
    table = Tabletop(MouseGuard(), **options)
    table.say("alice", SAXON)
    table.say("gm", "!npc Snake nature=4")
    return table


@pytest.mark.parametrize(
    ("test", "faces", "hint"),
    [
        ("fighter ob=3", (6, 1, 2, 4), "!fate (ahead: fate-if)"),
        ("scout ob=2", (5, 1), "!reroll (ahead: reroll=sly)"),
    ],
)
def test_a_failure_with_its_hint_and_receipt_shows_at_most_90_characters(test, faces, hint):
    table = patrol()
    [line] = lines(table, table.say("alice", f"!test {test}", *faces))
    shown = line.replace("`", "")
    assert shown.endswith(hint)
    assert len(f"{shown} ✓ 141") <= 90


def test_odds_agree_with_counting_every_throw():
    throws = Counter(sum(face >= 4 for face in faces) for faces in product(range(1, 7), repeat=4))
    assert odds.successes(4) == {hits: Fraction(count, 6**4) for hits, count in throws.items()}


def test_odds_with_fate_agree_with_following_every_six():
    def chance(dice, hits):
        if not dice or hits < 0:
            return Fraction(hits == 0)
        return (3 * chance(dice - 1, hits) + 2 * chance(dice - 1, hits - 1) + chance(dice, hits - 1)) / 6

    assert odds.fated_successes(3, 6) == {hits: chance(3, hits) for hits in range(7)}


@pytest.mark.parametrize(
    ("test", "before", "claims"),
    [
        ("health ob=3", "", {"pass": "Pass", "fail": "Fail"}),
        ("will ob=3 fate-if=fail", "", {"pass": "With Fate: pass"}),
        ("will ob=3 trait=sly reroll-if=fail", "!session start", {"pass": "reroll: pass"}),
        ("health vs=Snake", "!as Snake test nature vs=Saxon", {"pass": "Pass", "tie": "Tie", "fail": "Fail"}),
    ],
)
def test_outcomes_come_as_often_as_the_odds_say(test, before, claims):
    table, tries = patrol(), 400
    said = table.say("alice", f"!odds {test}").text
    seen = Counter(table.say("gm", f"{before}\n!as Saxon test {test}")["outcome"] for _ in range(tries))
    for outcome, words in claims.items():
        chance = float(re.search(rf"{words} ([\d.]+)%", said)[1]) / 100
        assert abs(seen[outcome] - tries * chance) < 3.5 * (tries * chance * (1 - chance)) ** 0.5


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        ("test scout ob=2", "Pass 25% · Fail 75%"),
        ("owl-wise ob=1 base=will", "2 dice (half of Will 3)"),
        ("fighter vs=Snake", "Tie 27.34%"),
        ("fighter vs=Snake expose=bold", "Snake’s Nature, 6 dice"),
        ("2d6 vs 7", "58.33%"),
        ("d6>=4", "0 to 1"),
    ],
)
def test_odds_answer_and_change_nothing(asked, answer):
    reply = patrol().say("alice", f"!odds {asked}")
    assert answer in reply.text
    assert not any(event.changes for event in reply.events)


def test_a_name_with_spaces_can_be_scripted():
    table = patrol()
    table.say("bob", '!join "Old Tom" health=4 fighter=1')
    table.say("gm", "!tale start X\n!conflict start fighter health vs=Snake\n!script defend defend defend")
    reply = table.say("alice", "!script attack:“Old Tom”, Defend: saxon, feint")
    assert re.search(r"Snake · Defend · .* · Old Tom · Attack", reply.text)


def test_a_hidden_beasts_disposition_goes_only_to_the_gm():
    table = patrol()
    table.say("gm", "!npc Owl nature=17 hidden", private=True)
    reply = table.say("gm", "!tale start X\n!conflict start fighter health vs=Owl", *[1] * 21)
    assert "disposition 17" in reply.whispers
    assert not re.search(r"\b17\b", reply.text)
    assert not any(
        '"start": 17' in str(c).replace("'", '"') and c.privacy != "secret"
        for e in reply.events
        for c in e.changes
    )


def test_a_plain_test_is_one_short_line():
    reply = patrol().say("alice", "!test health ob=3", 4, 5, 6, 4, 5)
    assert reply.text == "Saxon · Health, Ob 3 · 5d6>=4 → (4✓, 5✓, 6✓, 4✓, 5✓) = 5 · pass"


def test_what_could_change_a_test_says_how_to_declare_it_beforehand():
    table = patrol()
    table.say("gm", "!as Snake test nature vs=Saxon", 4, 1, 1, 1)
    told = table.say("alice", "!test scout vs=Snake", 6, 1).text
    ahead = re.search(r"\(ahead: (.*)\)", told)[1].split(", ")
    assert ahead == ["fate-if", "tiebreak", "concede=bold"]
    for words in (*ahead, "reroll=sly"):
        table.say("gm", "!as Snake test nature vs=Saxon", 4, 1, 1, 1)
        more = {"fate": [4], "rero": [4], "tieb": [1] * 4 + [4] * 5, "conc": []}[words[:4]]
        assert table.say("alice", f"!test scout vs=Snake {words}", 6, 1, *more)["outcome"] != "tie"
        table.say("gm", "!set Saxon scout=2 scout.passes=0")


def test_between_two_mice_each_outcome_has_its_name():
    table = patrol()
    table.say("bob", "!join Kenzie health=1")
    table.say("alice", "!test scout vs=Kenzie", 4, 1)
    table.say("bob", "!test health vs=Saxon", 4)
    assert "1 against 0 · pass · Saxon: fail" in table.say("bob", "!tiebreak", 1, 1, 1, 1, 1, 4).text


def test_a_beasts_disposition_is_in_words_where_numbers_are_hidden():
    table = patrol(npc_numbers="hidden")
    reply = table.say("gm", "!tale start X\n!conflict start fighter health vs=Snake", 4, 4, 4, 1, 1, 1, 1, 1)
    assert "Snake unhurt" in reply.text and "7" not in reply.text.partition("Deadline")[0]
    table.say("gm", "!script attack attack attack")
    reply = table.say("alice", "!script attack attack attack", *[1] * 4, *[4] * 4, *[1] * 16)
    assert "Snake bloodied" in reply.text and "3/7" not in reply.text and "3/7" in reply.whispers


def test_a_sheet_does_not_show_how_a_private_test_went():
    sheets = set()
    for face in (1, 6):
        table = patrol()
        sheets.add(table.say("bob", "!sheet Saxon").text)
        table.say("alice", "!test scout ob=2 trait=bold", face, face, face, private=True)
        sheets.add(table.say("bob", "!sheet Saxon").text)
    assert len(sheets) == 1


def test_a_mouse_that_tests_is_not_marked_away():
    table = patrol()
    table.say("gm", "!tale start X\n!set Saxon checks=9")
    for _ in range(3):
        table.say("gm", "!next")
        table.say("alice", "!test will ob=1")
        assert "away" not in table.later("49h").text
        table.say("gm", "!next")


def test_the_demo_ends_with_an_exchange_that_a_private_message_sets_off():
    done = pbp("demo", "mouse-guard")
    assert done.returncode == 0 and "Exchange 1" in done.stdout


@pytest.mark.parametrize("seed", range(4))
def test_random_play(seed):
    table = play_at_random(
        MouseGuard(),
        setup=[
            ("alice", SAXON + " checks=6"),
            ("bobby", '!join "Old Tom" nature=3 will=4 health=4 trait.bold=2 trait.sly=1 fate=5 checks=3'),
            ("gm", "!npc Ghost nature=5 fate=777500 persona=777500 hidden"),
            ("gm", "!npc Snake nature=4\n!tale start The grain cart"),
            ("gm", "!conflict start fighter health vs=Ghost\n!script attack feint maneuver"),
        ],
        player="""test scout ob={n} hinder=bold; test will vs={who} trait=sly # {secret}; fate; fate;
            test nature for=cook ob=4; test health vs={who} expose=bold tiebreak=will; reroll sly; tiebreak;
            test cook ob=1 base=will tap wait; concede bold; recover tired; recover hungry scout; boost bold;
            donate {player}; vote mvp {who}; script attack defend maneuver; maneuver disarm;
            script feint:{player} attack maneuver persona=1; ready gear fate-if=always;
            order script attack attack attack; queue test will ob=2; odds will vs={who}""",
        gm="""conflict start fighter health vs=Snake; conflict start scout will vs=Ghost,Snake; conflict end;
            as Snake script maneuver attack feint; as Ghost script attack defend attack; as {who} fate; next;
            as Ghost test nature vs={player} persona=1; as Snake test nature vs={player}; twist rain;
            condition {who} tired; award {who} fate=1 persona={n}; set {player} checks={n};
            ask all test will ob=2""",
        seed=seed,
        edition=1 + seed % 2,
    )
    assert not any("The GM must settle this" in str(event.report) for event in table.ledger)
    for sheet in table.game.sheets():
        assert sheet.values["nature"] >= 1
        assert min(sheet.values[key] for key in ("fate", "persona", "checks")) >= 0
