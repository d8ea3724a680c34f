import pytest

from tests.table.support import Tabletop


@pytest.fixture
def table():
    table = Tabletop()
    table.say("gm", "!table Gems ruby, opal")
    return table


@pytest.mark.parametrize(
    "pasted",
    [
        "1-3 gold\n4-5 silver\n6 dust",
        "\nTreasure\n\nd6\tResult\n1–3\tgold\n\n4 – 5\tsilver\n\n6\tdust\n\nGo on.\n7 wolves howl.",
        "| d6 | Loot |\n|---|---|\n| 1-3 | gold |\n| 4-5 | silver |\n| 6 | dust |",
        "1 to 3: gold\r\n4 to 5: silver\r\n6+: dust",
        "1. gold\n2. gold\n3. gold\n4. silver\n5. silver\n6. dust\nGood luck!",
        "1) gold\n2) gold\n3) gold\n4) silver\n5) silver\n6) dust",
        "01-03 - gold\n04-05 - silver\n06 - dust",
        "1-3\ngold\n4-5\nsilver\n6\ndust",
        "Roll,Result\n1-3,gold\n4-5,silver\n6,dust",
        'Roll,Result\n1-3,"gold"\n4-5,silver\n6,"dust"',
        '"d6"\t"Result"\n"1-3"\t"gold"\n"4-5"\t"silver"\n"6"\t"dust"',
        '"d6";"Result"\n"1-3";"gold"\n"4-5";"silver"\n"6";"dust"',
        "1.0 gold\n2.0 gold\n3.0 gold\n4.0 silver\n5.0 silver\n6.0 dust",
        "- gold\n- gold\n- gold\n- silver\n- silver\n- dust\n\nThat is all.",
    ],
)
@pytest.mark.parametrize("command", ["!table Loot", "[[table Loot]]"])
def test_a_list_however_it_is_pasted(table, command, pasted):
    assert table.say("gm", f"{command}\n{pasted}\n!roll 1d4", 1)["ok"]
    rolled = [table.say("alice", "!table loot", face) for face in (3, 4, 6)]
    assert [reply.text.rpartition(" · ")[2] for reply in rolled] == ["“gold”", "“silver”", "“dust”"]
    assert "1d6 → (6)" in rolled[2].text and rolled[2]["total"] == 6


@pytest.mark.parametrize(
    ("typed", "dice"),
    [
        ("\n2-6 a\n7-12 b", "2d6"),
        ("\n01-95 a\n96-00 b", "1d100"),
        ("\n11-36 a\n41-66 b", "d66"),
        ("\n3d4\n3-7 a\n8-12 b", "3d4"),
        (" 1d8+1d12\n2-10 a\n11-20 b", "1d8+1d12"),
    ],
)
def test_the_dice_follow_from_the_list(table, typed, dice):
    assert f"{dice}. To roll" in table.say("gm", f"!table Loot{typed}").text


@pytest.mark.parametrize(
    ("pasted", "why"),
    [
        ("1-2 a\n4-6 b", "No row has the total 3"),
        ("1-3 a\n3-6 b", "Two rows have the total 3"),
        ("d20\n1-3 a\n4-6 b", "No row has the total 7"),
        ("5-7 a\n8-9 b", "Put their dice"),
        ("1 a\n2 " + "b" * 301, "300 characters"),
        pytest.param("1 a\n2 b" + "|" * 50_000 + "c", "300 characters", id="columns"),
        ("\n".join(f"{n}. a" for n in range(1, 202)), "2 to 200 rows"),
    ],
)
def test_a_faulty_list_is_refused(table, pasted, why):
    reply = table.say("gm", f"!table Loot\n{pasted}")
    assert not reply["ok"] and why in reply.text


@pytest.mark.parametrize(
    ("pasted", "rolled"),
    [("1.5 miles\n2.25 miles", "2.25 miles"), ("1.rope\n2.1d1 gems", "1 gems"), ('1 a\n2 "Run!"', '"Run!"')],
)
def test_a_rows_own_fraction_and_quotes_stay(table, pasted, rolled):
    table.say("gm", f"!table Loot\n{pasted}")
    assert table.say("gm", "!table Loot", 2, *[1] * ("gems" in rolled)).text.endswith(f"“{rolled}”")


def test_a_story_under_a_roll_replaces_nothing(table):
    assert "“opal”" in table.say("gm", "!table Gems\nYou open the chest.\nIt creaks.", 2).text
    assert "“opal”" in table.say("alice", "!table Gems\n1. I look\n2. I take it", 2).text
    assert "now has 3 rows" in table.say("gm", "!table Gems\n1. a\n2. b\n3. c").text


def test_the_dice_in_a_row_are_rolled(table):
    table.say("gm", "!table Loot\n2d6 x 1,000 gold and d4+1 gems\na d20 of bone")
    assert table.say("gm", "!table Loot", 1, 3, 4, 2).text.endswith("“7000 gold and 3 gems”")
    assert table.say("gm", "!table Loot", 2).text.endswith("“a d20 of bone”")


@pytest.mark.parametrize(
    ("row", "faces", "times"),
    [
        ("gems", [], 1),
        ("Roll on the Gems table", [], 1),
        ("a box of [Gems]", [], 1),
        ("@Gems and table Gems", [], 2),
        ("roll twice on Gems", [], 2),
        ("roll 1d4 times on Gems", [3], 3),
        ("a bag of gems", [], 0),
    ],
)
def test_a_row_names_another_table(table, row, faces, times):
    table.say("gm", f"!table Loot\ndust\n{row}")
    reply = table.say("alice", "!table Loot", 2, *faces, *[1] * times)
    assert reply.text.count("“ruby”") == times and reply["total"] == 2


def test_tables_that_name_each_other_stop(table):
    table.say("gm", "!table Loot\nroll twice on Loot\nLoot")
    reply = table.say("alice", "!table Loot")
    assert reply.text.count("→") == 21 and "the most" in reply.text


@pytest.mark.parametrize(
    ("pasted", "read"),
    [
        ("**d4** | **Loot**\n**1-3** | a\n**4** | b", "2 rows, from “a” to “b”, for 1d4"),
        (
            "| d4 | Loot | d4 | Loot |\n| 1 | a | 3 | c |\n| 2 | b | 4 | d |",
            "4 rows, from “a” to “d”, for 1d4",
        ),
        ("1. a\nb\n\n2. c\nd\nGood luck!", "2 rows, from “a b” to “c d”"),
        ("1. a\n2. b\n\nmore of b\n\n3. c\n\nGood luck!", "3 rows, from “a” to “c”"),
        ("Check 1d6 each turn.\nd20 Result\n1-10 a\n11-20 b", "for 1d20"),
        ("d8 + d12\n2-10 a\n11-20 b", "for 1d8+1d12"),
        ("d2 Rumours\na\nb", "2 rows, from “a” to “b”"),
        ("They find:\na\nb", "2 rows, from “a” to “b”"),
        ("Rumours\n\n- a\n\n- b\nGood luck!", "2 rows, from “a” to “b”"),
        ("- 1 goblin\n- 2 orcs", "2 rows, from “1 goblin” to “2 orcs”"),
        ("- 1-3 a\n- 4 b", "2 rows, from “a” to “b”, for 1d4"),
        ("Check 1d6 each turn.\n1-10 a\n11-20 b", "which 1d6 does not reach"),
        ("d6\n3-4 a\n5-6 b", "No row has the total 1"),
    ],
)
def test_nothing_in_a_paste_is_lost_or_taken_for_a_row(table, pasted, read):
    assert read in table.say("gm", f"!table Loot\n{pasted}").text


def test_a_name_of_several_words_and_a_bonus(table):
    table.say("gm", "!table Dark Wood: 1d6\n1-3 1d4 wolves\n4-6 a bear")
    assert table.say("alice", "!table dark wood +9", 1).text.endswith("= 10 · “a bear”")
    reply = table.say("gm", "!table Dark Wood -1", 4, 2)
    assert reply.text == "Dark Wood · 1d6-1 → (4) − 1 = 3 · 1d4 → (2) = 2 · “2 wolves”"


def test_a_row_takes_no_player_to_a_secret_table(table):
    table.say("gm", "!table Plots poison, dagger", private=True)
    table.say("gm", "!table Loot\ndust\nplots")
    assert "Plots" not in table.say("alice", "!table Loot", 2).text
    assert "“poison”" in table.say("gm", "!table Loot", 2, 1).text


@pytest.mark.parametrize(
    "typed",
    [
        "\n1-3 a\n4 b\n5,6 7 c",
        "\n1/2/3 a\n4 b\n5 or 6 7 c",
        "\n1-3 - a\n4 - b\n5 - x\n6 - 7 c",
        "\n1-3,a\n4-5,b\n6,7 c",
        "\n1-3% a\n4-6% 7 c",
        " 1d6\n3- a\n4-5 b\n6+ 7 c",
        " 1-3 a, 4-5 b, 6 7 c",
    ],
)
def test_the_last_row_is_neither_lost_nor_misread(table, typed):
    assert "for 1d6" in table.say("gm", f"!table Loot{typed}").text
    assert table.say("alice", "!table Loot", 6).text.endswith("“7 c”")


def test_a_last_row_that_cannot_be_read_is_refused(table):
    assert "“3/5 c” needs its totals" in table.say("gm", "!table Loot\n1 a\n2 b\n3/5 c").text


@pytest.mark.parametrize(
    ("row", "faces", "shown"),
    [
        ("1d4+1 x 10 gp", [3], "40 gp"),
        ("(1d4+1)x10 gp", [3], "40 gp"),
        ("1d4x10+5 gp", [3], "35 gp"),
        ("1d6+1d4 rats (1d4 hp)", [6, 2, 3], "8 rats (3 hp)"),
        ("2d6gp", [1, 2], "3gp"),
        ("1d6 x 1.5", [4], "4 x 1.5"),
        ("Roll three times on Gems", [1, 1, 2], "opal"),
        ("Reroll on this table", [2], "dust"),
    ],
)
def test_what_a_row_asks_for_is_rolled(table, row, faces, shown):
    table.say("gm", f"[[table Loot of the Dead]]\n1. {row}\n2. dust")
    assert table.say("alice", "[[table Loot of the Dead]]", 1, *faces).text.endswith(f"“{shown}”")
