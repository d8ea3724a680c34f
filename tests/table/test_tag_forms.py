"""Secret rolls, other rollers' tags, near misses and macros, as a table meets them."""

import pytest

from pbp_engine.systems.catthulhu import Catthulhu
from pbp_engine.systems.white_branch import WhiteBranch
from tests.table.support import Tabletop


@pytest.fixture
def table():
    table = Tabletop()
    table.say("alice", "!join Ash hp=9/9 atk=5 dmg=1d8+2\n!macro axe 1d20+@atk; @dmg\n!macro hunt roll 2d6+1")
    table.say("gm", "!npc Wolf hp=30/30\n!npc Bear hp=9")
    return table


def cases(text):
    return [case.strip() for case in text.split("¦")]


SECRET = """
    [roll=secret]1d20[/roll] ¦ !r 1d20 secret ¦ /gmroll 1d20 ¦ !gmroll 1d20 ¦ [[1d20 hidden]] ¦ /gr 1d20
    ¦ [dice=stealth|hidden]d20[/dice] ¦ !roll secret 1d20 ¦ /w gm [[1d20]] ¦ !roll 1d20 Perception (secret)
    ¦ !roll 1d20 # secret ¦ [[s1d20]] ¦ !hidden roll 1d20 ¦ [secretroll]1d20[/secretroll] ¦ /secret roll 1d20
    ¦ [roll]1d20 to GM[/roll] ¦ [roll]Secret: 1d20[/roll] ¦ !as Ash roll 1d20 secret Stealth check
    ¦ !roll 1d20 secret vs 15 ¦ [secret]1d20[/secret] ¦ /w Bob [[1d20]] ¦ /w gm /r 1d20
    ¦ [private=GM]I peek. [roll]1d20[/roll][/private] ¦ [secret][[1d20]][/secret] ¦ !r 1d20 keep it secret
    ¦ !r 1d20 Stealth in private ¦ !r 1d20 secret=true ¦ !r 1d20 secert ¦ !r 1d20 geheim ¦ !r 1d20 тайно
"""


@pytest.mark.parametrize("text", cases(SECRET))
def test_meant_to_be_secret(table, text):
    reply = table.say("alice", text, 17)
    assert "→" not in reply.text
    assert "1d20 → (17)" in reply.whispers


@pytest.mark.parametrize(
    "label", ["search for secret doors", "find the secret", "Secret door", "stay hidden", "Spot Hidden"]
)
def test_a_label_that_speaks_of_secrets_is_public(table, label):
    assert table.say("alice", f"!r 1d20 {label}\n[roll={label}]1d20[/roll]", 3, 4).text.count("→") == 2


ROLLED = """
    [rollv]2d6+1[/rollv] ¦ [roll Attack]2d6+1[/roll] ¦ [roll=2d6+1] ¦ [roll=2d6+1] and I run ¦ [roll:2d6+1]
    ¦ [dice=2d6+1]Climb[/dice] ¦ ! roll 2d6+1 ¦ / r 2d6+1 ¦ /2d6+1 ¦ /dice 2d6+1 ¦ @dicebot roll 2d6+1
    ¦ @DiceBot, 2d6+1 ¦ Hey @dicebot roll 2d6+1 ¦ +/u/dicebot roll 2d6+1 ¦ [roll=Hunt]hunt[/roll] ¦ !roll hunt
    ¦ [roll]Punch: 2d6+1[/roll] ¦ [[Big punch: 2d6+1]] ¦ @dicebot hunt ¦ /publicroll 2d6+1
    ¦ @dicebot can you roll 2d6+1 ¦ [private]Psst.[/private] [[2d6+1]] [private]Bye.[/private]
"""


@pytest.mark.parametrize("text", [*cases(ROLLED), "[[x]]" * 3000 + "[[2d6+1]]"], ids=lambda text: text[-30:])
def test_rolled_once(table, text):
    reply = table.say("alice", text, 3, 4)
    assert ([event.ok for event in reply.events], reply["total"]) == ([True], 8)


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("[[2*@dmg]]", [3], 10),
        ("[[[[1d4]]d6]]", [2, 5, 6], 11),
        ("/r [[1d4]]d6", [2, 5, 6], 11),
        ("!roll [[[[1d4]]d6]]", [2, 5, 6], 11),
        ("[[1d20+[[1d4]] to hit]]", [2, 10], 12),
    ],
)
def test_sheet_values_and_rolls_within_rolls(table, text, faces, total):
    reply = table.say("alice", text, *faces)
    assert (reply["ok"], reply["total"]) == (True, total)


HINTED = """
    !cast ¦ !attack ¦ !cast fireball ¦ .roll 1d20 ¦ I swing. !roll 1d20+5 ¦ [1d20+5] ¦ [[3W6]] ¦ !hnut
    ¦ [[STR+1d20]] ¦ [[ [[1d4]]d6zz ]] ¦ [[ [[1d4]]+[[1d4]]+[[1d4]]+[[1d4]] ]] ¦ !axe +2 ¦ !roll @dmg crit
    ¦ !roll 1d20 vs Wolf ¦ [[hunt+2]] ¦ [[3#hunt]]
"""
DEEP = ["[" * 5000 + "1d6" + "]" * 5000, "[[" + "(" * 5000 + "1d6" + ")" * 5000 + "]]"]


@pytest.mark.parametrize("text", cases(HINTED) + DEEP, ids=lambda text: text[:30])
def test_one_hint_and_no_dice(table, text):
    assert [(event.ok, event.draw) for event in table.say("alice", text).events] == [(False, None)]


NEAR_MISSES = """
    **!roll 1d20** ¦ ||!roll 1d20|| ¦ (!roll 1d20) ¦ [ooc]!roll 1d20[/ooc] ¦ Attack: !roll 1d20 ¦ ¡roll 1d20
    ¦ roll]1d20[/roll] ¦ [roll1d20[/roll] ¦ [rol]1d20[/rol] ¦ {roll}1d20{/roll} ¦ <dice>1d20</dice> ¦ {{1d20}}
    ¦ [1d20]] ¦ [ [1d20] ] ¦ [roll]1d20/roll]
"""


@pytest.mark.parametrize("text", cases(NEAR_MISSES))
def test_a_near_miss_is_told_what_to_type(table, text):
    reply = table.say("alice", text)
    assert [(event.ok, event.draw) for event in reply.events] == [(False, None)]
    assert "`!roll 1d20`" in reply.text


@pytest.mark.parametrize(
    ("text", "is_told"),
    [
        ("[roll=Stealth with disadvantage]1d20[/roll]", True),
        ("[dice=Attack (adv)]1d20+5[/dice]", True),
        ("!roll 1d20 # adv", True),
        ("!roll 1d20 # no adv", False),
        ("[roll=Attack (adv)]2d20kh1[/roll]", False),
        ("[roll=Attack (DC 15)]1d20[/roll]", False),
    ],
)
def test_advantage_in_a_label_is_pointed_out(table, text, is_told):
    reply = table.say("alice", text)
    assert (reply["ok"], "A label changes nothing" in reply.text) == (True, is_told)


def test_a_pick_may_be_secret(table):
    reply = table.say("alice", "!pick left, right # secret", 1)
    assert "left" not in reply.text
    assert "left" in reply.whispers


PROSE = """
    ! Bonjour ¦ @dicebot thanks! ¦ @dicebot roll with it ¦ @bob roll 2d6 ¦ Sword [1d8+3] ¦ /r/rpg ¦ Roll 1d20.
    ¦ Type !roll 1d6 for that ¦ [rollv]over[/rollv] ¦ /gr is short ¦ [[Note: be brief]] ¦ [[2*3]] ¦ !wow
    ¦ [[File:d20.png]] ¦ For example: !roll 1d20 ¦ [[I lost my 2d6]] ¦ [[lucky blue d20]] ¦ !play a song
"""


@pytest.mark.parametrize("text", cases(PROSE))
def test_prose_is_left_in_peace(table, text):
    assert table.say("alice", text).events == []


def test_a_form_that_is_switched_off_takes_its_variants_along():
    assert Tabletop(tags=["[["]).say("alice", "[rollv]1d6[/rollv]\n! roll 1d6\n/gmroll 1d6").events == []
    assert Tabletop(tags=["[roll]"]).say("alice", "[dice]1d6[/dice]").events == []


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("!move Ash C2", None),
        ("!test Ash", None),
        ("!heat Ash", None),
        ("!rolk 1d20", "`!roll 1d20`"),
        ("!crit 2d6", None),
        ("!rr 3 1d20", None),
        ("!rol 1d20", "`!roll 1d20`"),
        ("!w 1d20", None),
        ("[[Stealth check 1d20+5]]", "`!roll 1d20+5 # Stealth check`"),
        ("!hnut", "`!hunt`"),
        ("!attack 1d20+5", "`!roll 1d20+5 # attack`"),
    ],
)
def test_a_verb_is_suggested_only_if_it_was_meant(table, text, meant):
    said = table.say("alice", text).text
    assert f"Did you mean {meant}?" in said if meant else "Did you mean" not in said


@pytest.mark.parametrize(
    ("account", "text", "advice"),
    [
        ("alice", "!lr", "A GM types `!rest long`."),
        ("gm", "!LR", "Did you mean `!rest long`?"),
        ("gm", "!long rest", "Did you mean `!rest long`?"),
        ("alice", "!short rest", "A GM types `!rest short`."),
        ("alice", "!End turn.", "To do nothing, type `!pass`."),
        ("gm", "!end turn", "To move the game on, type `!next`."),
        ("alice", "!end turn and run\n!done and dusted\n[[end turn]] [[long rest]] [[done]]", ""),
    ],
)
def test_another_bots_command_is_told_ours(table, account, text, advice):
    said = table.say(account, text).text
    assert said.endswith(advice) if advice else not said


def test_advantage_and_a_target_go_to_a_macros_d20(table):
    said = table.say("alice", "!axe adv vs 15", 4, 12, 3).text
    assert "2d20kh1+5 →" in said
    assert said.count("vs 15") == said.count("success vs 15") == 1
    assert "2d8" not in said


@pytest.mark.parametrize("words", ["2d6 half", "7 halved", "8d6 dex save for half", "2d6 Bear", "2d6 vs 12"])
def test_words_that_would_not_change_the_damage_are_refused(table, words):
    reply = table.say("gm", f"!damage Wolf {words}")
    assert (reply["ok"], reply["Wolf.hp"]) == (False, 30)
    assert table.say("gm", "!damage Wolf 2d6 fire", 3, 4)["Wolf.hp"] == 23


@pytest.mark.parametrize(
    ("system", "sheet", "roll"),
    [
        (Catthulhu, "Miso grace=2", "grace"),
        (WhiteBranch, "Aldo class=paladin level=1 physical=3k2 cunning=2k1 enchantment=1k1", "cunning"),
    ],
)
def test_a_games_own_roll_follows_the_same_rule(system, sheet, roll):
    table = Tabletop(system())
    table.say("alice", f"!join {sheet}")
    for label in ("for the 2nd door", "advance (passive 14)"):
        assert label in table.say("alice", f"!roll {roll} {label}").text
    for words in ("take highest", "disadvantge", "twice", "kh1", "climb 1d4"):
        assert not table.say("alice", f"!roll {roll} {words}")["ok"]
    assert "→" not in table.say("alice", f"!roll {roll} secret").text
    assert table.say("alice", "[roll]Punch: 1d20+8[/roll]", 2)["total"] == 10
