"""A whole tag's worth of dice: repeats, several rolls, advantage, targets and labels."""

import re
from functools import lru_cache

from pbp_engine.dice import checks, dialects, labels
from pbp_engine.dice.bounds import bounds
from pbp_engine.dice.cursor import NAME, Values, tidy
from pbp_engine.dice.errors import MAX_LENGTH, MAX_ROLLS, MAX_TAG_DICE, DiceError, quoted
from pbp_engine.dice.modifier_parser import arranged
from pbp_engine.dice.modifiers import AddOne, Explode, Keep, Test
from pbp_engine.dice.parser import Parser
from pbp_engine.dice.pool import Dice
from pbp_engine.dice.result import Result, Roll
from pbp_engine.values.text import defuse

_REPEAT = re.compile(r" ?(?:[x*](\d+) |(\d+) ?#(?= ?(?:[-(\d{@]|d[\d%f]|[a-z]+\(|adv |dis )))")
_VERSUS = rf"(?:(?:vs\.?|versus) ?(?:dc|ac|tn)?|dc) ?(<=|>=|[<>])? ?(-?\d+|{NAME})"
_TARGET = re.compile(rf" ?{_VERSUS}(?![\w.]\w|\w)")
_ENDING = re.compile(rf"(?: {_VERSUS}| (?:adv|dis|with (?:dis)?advantage))+ ?$")
_OPEN_TARGET = re.compile(r" ?(?:vs\.?|versus)(?: ?$| ?\d*d\d)")
_TOO_LONG = f"That is too long: dice and their labels may take {MAX_LENGTH:,} characters."


def parse(text: str, dialect: str = "standard", values: Values | None = None) -> tuple[Roll, ...]:
    """The rolls that a text asks for, in order. `values` are what `@name` stands for."""
    try:
        return _read(text, dialect, values) if values else _read_cached(text, dialect)
    except DiceError as error:
        raise DiceError(error.problem, _if_valid(error.suggestion, dialect, values)) from None


def parse_one(text: str, dialect: str = "standard", values: Values | None = None) -> Roll:
    first, *others = parse(text, dialect, values)
    if others:
        raise DiceError("Only one roll fits here, with no repeat or semicolon.", first.expression)
    return first


def roll(
    text: str, dice: Dice, dialect: str = "standard", values: Values | None = None
) -> tuple[Result, ...]:
    return tuple([each.roll(dice) for each in parse(text, dialect, values)])


def roll_one(text: str, dice: Dice, dialect: str = "standard", values: Values | None = None) -> Result:
    return parse_one(text, dialect, values).roll(dice)


def _if_valid(suggestion: str, dialect: str, values: Values | None) -> str:
    """Only what would work, and is safe to post, is suggested."""
    suggestion = defuse(re.sub(r" ?\[[^\[\]]*\]", "", suggestion))
    if not 0 < len(suggestion) <= 80 or re.search(r"#.*=", suggestion):
        return ""
    try:
        _read(suggestion, dialect, values)
    except DiceError:
        return ""
    return suggestion


def _read(text: str, dialect: str, values: Values | None = None) -> tuple[Roll, ...]:
    # Backslashes and invisible characters may come on top of the length that is allowed.
    if len(text) > 4 * MAX_LENGTH or len(typed := tidy(text)) > MAX_LENGTH:
        raise DiceError(_TOO_LONG)
    if dialect not in dialects.BY_NAME:
        raise DiceError(f"There is no dialect {dialect!r}: choose from {', '.join(dialects.BY_NAME)}.")
    parser = Parser(typed, dialects.BY_NAME[dialect], values)
    rolls: list[Roll] = []
    dice = 0
    while not rolls or parser.at < len(typed):
        repeat = parser.take(_REPEAT)
        times = int(repeat[1] or repeat[2]) if repeat else 1
        if not 1 <= times <= MAX_ROLLS - len(rolls):
            raise DiceError(f"A tag may have 1 to {MAX_ROLLS} rolls.")
        rolls += [_roll(parser, dialect)] * times
        dice += checks.dice_needed(parser.terms) * times
        if dice > MAX_TAG_DICE:
            raise DiceError(f"That is too many dice: the rolls of one tag may have {MAX_TAG_DICE:,} in all.")
    return tuple(rolls)


_read_cached = lru_cache(maxsize=1024)(_read)


def _roll(parser: Parser, dialect: str) -> Roll:
    parser.begin()
    parser.advantage()
    tree = parser.expression()
    label, test = _ending(parser) if parser.at < len(parser.text) else ("", None)
    if len(parser.advantages) == 1:
        _roll_twice(parser, *parser.advantages)
    if parser.may_grow:
        bounds(tree)
    draws = any(term.count for term in parser.terms)
    roll = Roll(tree, dialect, draws, label, test)
    if len(roll.expression) > MAX_LENGTH:
        raise DiceError(_TOO_LONG)
    return roll


def _ending(parser: Parser) -> tuple[str, Test | None]:
    """The label and the target, which may stand before plain words or after them."""
    test = _target(parser, None)
    end = labels.end_of_label(parser)
    words_end = mark if (mark := parser.text.find("#", parser.at, end)) >= 0 else end
    if _OPEN_TARGET.match(parser.text, parser.at, words_end):
        raise DiceError(f"A number must follow the vs {parser.after(parser.at)}.")
    ending = _ENDING.search(parser.text, parser.at, words_end)
    has_d20 = any(term.shape.sides == 20 for term in parser.terms)
    start = labels.check_words(parser, ending.start() if ending else words_end, has_d20=has_d20)
    label = parser.typed[start:end]
    if ending:
        parser.at = ending.start()
        test = _target(parser, test)
        label = parser.typed[start : ending.start()] + " " + parser.typed[words_end:end]
    parser.at = end + 1
    label = label.strip().removeprefix("#").strip()
    return label[1:-1] if len(label) > 1 and label[0] == label[-1] == '"' else label, test


def _target(parser: Parser, test: Test | None) -> Test | None:
    while True:
        if found := parser.take(_TARGET):
            if test:
                raise DiceError(f"A roll has one target, and {quoted(found[0])} is a second.")
            test = Test(found[1] or ">=", parser.whole_number(found[2]))
        elif not parser.advantage():
            return test


def _roll_twice(parser: Parser, end: str) -> None:
    """Advantage and disadvantage: the d20, or else the only die, is rolled twice."""
    match [term for term in parser.terms if term.shape.sides == 20] or parser.terms:
        case [term] if term.count == 1 and not any(
            isinstance(modifier, Keep | AddOne) or (isinstance(modifier, Explode) and not modifier.compounds)
            for modifier in term.modifiers
        ):
            term.count = 2
            modifiers = [*term.modifiers, Keep("k", (Test(end, 1),))]
            term.modifiers = arranged(modifiers, term.shape, parser.dialect)
        case _:
            raise DiceError(
                f"{'Advantage' if end == 'h' else 'Disadvantage'} needs a single die to roll twice. "
                f"Say what to keep instead, as in 2d20k{end}1 or 3d6k{end}2."
            )
