import pytest

from pbp_engine import dice
from tests.dice.support import SHEET, Recorder


@pytest.mark.parametrize(
    ("text", "said", "suggestion"),
    [
        ("3d6zz", "“zz” after “3d6”", ""),
        ("1d2o+1", "“o+1” after “1d2”", "1d20+1"),
        ("2d6:D", "“:D”", ""),
        ("1d6²", "“²”", ""),
        ("4k2", "4d10kh2", ""),
        ("2d6 3", "sign is missing", "2d6+3"),
        ("1d20 d4", "sign is missing", ""),
        ("2(1d6)", "sign is missing", "2*(1d6)"),
        ("1d20+3 d8", "that many dice", ""),
        ("2d6d4", "drop every die", "2d6+d4"),
        ("4d6 k3", "notation or a label", "4d6k3"),
        ("2d20+5kh1", "straight after the dice", "2d20kh1+5"),
        ("4d6-L", "“L”", "4d6dl"),
        ("4d6 drop lowest", "kh, kl", "4d6dl"),
        ("3d6x10", "multiply or repeat", "3d6*10"),
        ("1d20+5 x3", "multiply or repeat", "3#1d20+5"),
        ("1d20, 2d6", "semicolon", "1d20; 2d6"),
        ("2d6 fire + 1d6 cold", "label or part of the roll", "2d6 + 1d6 # fire cold"),
        ("1d20 to gain advantage", "label or part of the roll", "1d20 # to gain advantage"),
        ("1d20 plus 5", "label or part of the roll", ""),
        ("Stealth 1d20+5", "at the start", "1d20+5 # Stealth"),
        ("2d6[+3]", "would not be rolled", "2d6+3"),
        ("2**3+1d4**2", "bold or a power", ""),
        ("(1d6", "still open", "(1d6)"),
        ("(1d", "smilie", ""),
        ("1d20+", "must come after “1d20+”", ""),
        ("", "at the start", ""),
        ("1d20+@strr", "no “strr”", "1d20+@str"),
        ("1d20+str", "“str”", "1d20+@str"),
        ("1d20+@motto", "neither a number nor dice", ""),
        ("(@str)d6", "negative", ""),
        ("(1d4)d6", "known beforehand", ""),
        ("2d6>=7", "no d6 can", "2d6 vs 7"),
        ("6d10f1", "no successes", ""),
        ("1d20 vs", "must follow", ""),
        ("1d20 vs 5 vs 6", "one target", ""),
        ("1d20 vs 15+2", "“+2”", ""),
        ("1d20 adv >=15", "not clear", ""),
        ("2d6 adv", "single die", ""),
        ("{1d6,1d8}!", "not on brackets", ""),
        ("(2d6)rol1", "not on brackets", ""),
        ("{1d6,1d8}rah1", "not on brackets", ""),
        ("1d6!!!p", "two ways", ""),
        ("1d1!", "never end", ""),
        ("1d2!1!2", "never end", ""),
        ("1d6r<7", "never end", ""),
        ("7d6u", "never end", ""),
        ("3d6!u", "never end", ""),
        ("1d1000000r<1000000", "1,000 dice", ""),
        ("999d6!", "1,000 dice", ""),
        ("1001d6", "1,000", ""),
        ("600d6+600d6", "1,000", ""),
        ("3#1000d6", "2,000", ""),
        ("101#1d6", "100 rolls", ""),
        ("0#1d6", "100 rolls", ""),
        ("9" * 900 + "d6", "9 digits", ""),
        ("1d0", "1 to 1,000,000 sides", ""),
        ("d00", "sides", "d%"),
        ("1d6/0", "is zero", ""),
        ("6%(1d2-1)", "could be zero", ""),
        ("999999999*999999999", "more than", ""),
        ("9^1d100", "exponent", ""),
        ("(" * 400 + "1d6" + ")" * 400, "20 deep", ""),
        ("1+" * 600 + "1", "too long", ""),
    ],
    ids=lambda value: value[:30],
)
def test_refused_when_read(text, said, suggestion):
    with pytest.raises(dice.DiceError) as raised:
        dice.parse(text, values=SHEET)
    assert said in raised.value.problem
    assert raised.value.suggestion == suggestion


@pytest.mark.parametrize(("dialect", "text"), [("roll20", "{3d20+5}>21"), ("avrae", "(2d20+5)kh1")])
def test_what_its_home_site_would_read_otherwise_is_refused(dialect, text):
    assert dice.parse(text)
    with pytest.raises(dice.DiceError):
        dice.parse(text, dialect)


def test_dice_that_always_explode_stop_at_the_limit():
    with pytest.raises(dice.DiceError, match="1,000 dice"):
        dice.roll("1d6!", lambda sides: sides)


def test_the_limits_themselves_are_allowed():
    assert len(dice.roll_one("1000d1000000", Recorder(1)).dice) == 1000
    assert len(dice.parse("100#20d6")) == 100


@pytest.mark.parametrize(
    "text",
    ["2d6+1", "4k2", "d%", "4dF", "x3 1d20", "3#d20", "1d20+5 to hit", "1d2o", "ld20", "2 d6", "5+1d6",
     "floor(1d6/2)", "{1d6,1d8}kh1", "@str+1d20", "(@level)d6", "２Ｄ６", "**2d6**"],
)  # fmt: skip
def test_looks_like_dice(text):
    assert dice.looks_like_dice(text)


@pytest.mark.parametrize(
    "text", ["brb, dinner", "Wiki Page", "1", "2024-01-05", "dance", "3 dogs", "3d printing", "4k video", ""]
)
def test_looks_like_prose(text):
    assert not dice.looks_like_dice(text)
