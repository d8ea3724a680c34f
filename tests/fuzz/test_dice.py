import pytest

from pbp_engine import dice
from pbp_engine.commands.tags import find_tags
from pbp_engine.dice.errors import MAX_LENGTH
from pbp_engine.dice.odds import odds_report
from pbp_engine.values.report import ARROW
from tests.dice.support import MODIFIERS, SHEET, Recorder, any_expression, plain
from tests.fuzz.fuzzer import words_in

AS_TYPED = (
    "{}|{}|{}|{} adv|{} vs 9|{} # Sneak|{} to hit|3#{}|x3 {}|{} x3|{}; 1d4|Stealth: {}|6 {}|{} drop lowest"
    "|{} dc 15|{}+STR|**{}**|{} fire + 1d6 cold|{}[1d4 bless]|{} // why|repeat({}, 2)|2W6+{}|4k2+{}"
)
SPARES = [*words_in(MODIFIERS, AS_TYPED.replace("|", " "), "d k f x e l o dis @sword @motto"), "\ud800"]


def any_roll(fuzz):
    return fuzz.choice(AS_TYPED.split("|")).format(any_expression(fuzz))


def is_rolled(text, dialect):
    """Whatever is said of it must not pass for a result or a tag, and must replay to the same total."""
    dice.looks_like_dice(text)
    try:
        results = [(roll, roll.roll(Recorder(1))) for roll in dice.parse(text, dialect, SHEET)]
    except dice.DiceError as error:
        assert ARROW not in str(error)
        assert not find_tags(str(error))
        return False
    for roll, result in results:
        said = plain((dice.show_label(roll.label), *dice.show(result)))
        assert said.count(ARROW) == 1
        assert not find_tags(said)
        assert dice.replay(roll.expression, Recorder(1), dialect).total == result.total
    return True


@pytest.mark.parametrize("dialect", dice.DIALECTS)
def test_mangled_notation(fuzz, dialect):
    rolled = set()
    for _ in fuzz.rounds(400):
        text = fuzz.mangled(any_roll(fuzz), SPARES)
        with fuzz.trying(text):
            rolled.add(is_rolled(text, dialect))
    assert rolled == {True, False}


def test_notation_at_the_limit(fuzz):
    for _ in fuzz.rounds(50):
        text, dialect = fuzz.stretched(any_roll(fuzz), MAX_LENGTH), fuzz.choice(dice.DIALECTS)
        with fuzz.trying((text, dialect)):
            is_rolled(text, dialect)


def test_odds(fuzz):
    for _ in fuzz.rounds(20):
        text = fuzz.mangled(any_roll(fuzz), SPARES)
        with fuzz.trying(text, dice.DiceError):
            assert odds_report(text, values=SHEET)
