"""Reading a house system's title, sheet and phases."""

import re
from collections.abc import Collection

from pbp_engine import dice
from pbp_engine.systems.house.book import CHOSEN, Formula, Names, ResourceDef, Sheet, StatDef, worked_out
from pbp_engine.systems.house.parts import Part, hint
from pbp_engine.values.sheet import REFILLS
from pbp_engine.values.text import clean

MOST_VALUES = 100
RESERVED = (CHOSEN, "total", "natural", "target", "self", "bonus", "adv", "dis", "hidden")
WHOSE = ("players", "npcs", "everyone", "gm")
_KEY = re.compile(r"[^\W\d_]\w{0,29}")
_WORD = re.compile(r"[^\W\d_][\w-]{0,29}")
_AT_NAME = re.compile(r"@([\w.]*\w)")
_EDGE = re.compile(r"(?<![@.\w])(?:adv|dis)")
_ANY_NUMBER = 6


def key_of(part: Part, taken: Collection[str]) -> str:
    """A name that can follow @."""
    if not _KEY.fullmatch(part.name) or dice.looks_like_dice(part.name):
        raise part.wrong(f'"{part.name}" will not do as a name: use one word of letters, digits and _.')
    if part.name in RESERVED or part.name in taken:
        raise part.wrong(f"the name {part.name} is taken. Choose another.")
    return part.name


def word_of(part: Part) -> str:
    if not _WORD.fullmatch(part.name) or dice.looks_like_dice(part.name):
        raise part.wrong(f'"{part.name}" will not do as a name: use one word, or join several with -.')
    return part.name


def formula(part: Part, names: Names, *, rolled: bool = False) -> Formula:
    """`names` are those that it may use, with a sample of each."""
    if type(part.value) is int:
        return str(part.number())
    if not isinstance(part.value, str) or not part.value.strip():
        raise part.must_be(f"a whole number, or {'dice' if rolled else 'a formula'} in quotes")
    text = clean(part.value).lower()
    for name in _AT_NAME.findall(text):
        if name not in names:
            known = [f"@{each}" for each in names if ("." in each) == ("." in name)]
            raise part.wrong(f"@{name} is no number that can be used here. {hint(f'@{name}', known)}")
    # A sheet of zeros can be at fault where the formula is not, as in 1d@size.
    other = {name: _ANY_NUMBER if isinstance(value, int) else value for name, value in names.items()}
    if (problem := _problem(text, names, rolled)) and _problem(text, other, rolled):
        raise part.wrong(f'{part.name} cannot be "{text}". {problem}')
    return text


def _problem(text: str, names: Names, rolled: bool) -> str:
    try:
        roll = dice.parse_one(text, values=names)
        if roll.label or roll.target is not None or _EDGE.search(text):
            return "Give only numbers, dice and @names, with signs between them."
        if not rolled:
            worked_out(text, names)
    except dice.DiceError as error:
        return str(error)
    return ""


def read_sheet(file: Part) -> tuple[Sheet, Names]:
    """The sheet, and a sample of each of its numbers."""
    values = {key_of(part, ()): _rating(part) for part in file["values"]}
    names = {key: each.start for key, each in values.items() if each.is_dice or isinstance(each.start, int)}
    derived: dict[str, Formula] = {}
    for part in file["derived"]:
        key = key_of(part, values)
        derived[key], names[key] = formula(part, names), _ANY_NUMBER
    resources = {key_of(part, [*values, *derived]): _supply(part, names) for part in file["resources"]}
    if len(values) + len(derived) + len(resources) > MOST_VALUES:
        raise file["values"].wrong(f"a sheet has {MOST_VALUES} values and resources at most.")
    health = file["health"].word("a resource", resources) if file["health"] else None
    sheet = Sheet(values, derived, resources, health or ("hp" if "hp" in resources else None))
    return sheet, names | dict.fromkeys(resources, _ANY_NUMBER)


def _rating(part: Part) -> StatDef:
    if isinstance(part.value, str):
        if re.fullmatch(r"[\s+-]*\d+\s*", part.value):
            raise part.must_be("a whole number, without quotes")
        if dice.looks_like_dice(part.value):
            return StatDef(formula(part, {}, rolled=True), is_dice=True)
        return StatDef(part.text(longest=100))
    if not isinstance(part.value, dict):
        return StatDef(part.number())
    part.only("start", "least", "most")
    least = part["least"].number() if part["least"] else None
    most = part["most"].number(*[least] if least is not None else []) if part["most"] else None
    bounds = StatDef(0, least, most)
    start = part["start"].number() if part["start"] else bounds.bounded(0)
    if bounds.bounded(start) != start:
        raise part["start"].must_be("between least and most")
    return StatDef(start, least, most)


def _supply(part: Part, names: Names) -> ResourceDef:
    if not isinstance(part.value, dict):
        return ResourceDef(_amount(part, names), None, None)
    part.only("most", "start", "refill")
    if not part["most"]:
        raise part.wrong(f"{part.name} needs a most, as in {part.name} = {{ most = 10 }}.")
    most, start = _amount(part["most"], names), _amount(part["start"], names) if part["start"] else None
    if start and start.isdecimal() and most.isdecimal() and int(start) > int(most):
        raise part["start"].must_be("no more than most")
    return ResourceDef(
        most, start, part["refill"].word("a time to refill", REFILLS) if part["refill"] else None
    )


def _amount(part: Part, names: Names) -> Formula:
    if isinstance(part.value, str) and re.fullmatch(r"\d+/\d+", part.value):
        raise part.wrong("give a resource its start and most apart, as in { start = 7, most = 10 }.")
    return str(part.number(0)) if type(part.value) is int else formula(part, names)


def read_phases(file: Part) -> dict[str, str]:
    return {word_of(part): part.word("someone whose phase it can be", WHOSE) for part in file["phases"]}
