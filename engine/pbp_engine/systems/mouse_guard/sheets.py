"""A mouse's sheet: abilities, skills, traits, rewards and conditions."""

import re
from collections.abc import Iterator

from pbp_engine.kit import (
    Aside,
    Block,
    Character,
    Misread,
    Piece,
    Resource,
    Strong,
    Typed,
    Value,
    Values,
    Words,
    counted,
    echo,
    joined,
    show_value,
)
from pbp_engine.systems.common import named_value

ABILITIES = {"nature": 7, "will": 6, "health": 6, "resources": 10, "circles": 10}  # and a mouse's most
POINTS = ("fate", "persona", "checks")
CONDITIONS = ("hungry", "angry", "tired", "injured", "sick")  # in the order of recovery
MOTIVES = ("belief", "goal", "instinct")
MARKS = (".passes", ".fails", ".tries")
TRAIT = "trait."
MOST_TRAITS = 5
TOP_LEVEL = 3
HIGHEST = 20  # for skills, and for the abilities of the GM's beasts

_NOT_SKILLS = (*ABILITIES, *POINTS, *CONDITIONS, *MOTIVES, "age")
_TERM = re.compile(r"[^\W\d_][\w-]{0,29}")


def term(typed: str) -> str:
    """The name of a skill, wise or trait, as a sheet spells it."""
    key = "-".join(typed.casefold().split())
    if not _TERM.fullmatch(key):
        raise Misread(echo(typed), " will not do: the name of a skill or trait is a word or two.")
    return key


def could_be_skill(key: str) -> bool:
    return "." not in key and key not in _NOT_SKILLS


def skills(mouse: Character) -> dict[str, int]:
    return {key: value for key, value in mouse.sheet.items() if could_be_skill(key) and type(value) is int}


def traits(mouse: Character) -> dict[str, int]:
    return {key.removeprefix(TRAIT): mouse[key] for key in mouse.sheet if key.startswith(TRAIT)}


def conditions(mouse: Character) -> list[str]:
    return [condition for condition in CONDITIONS if mouse[condition]]


def rated(mouse: Character, key: str) -> bool:
    return key in mouse if key in ABILITIES else key in skills(mouse)


def fill_in(mouse: Character, values: Values) -> None:
    for key, value in values.items():
        if value is None:
            del mouse[key]
        else:
            mouse[key] = _checked(mouse, key, value)
    for key in POINTS:
        mouse[key] = mouse[key]
    if len(traits(mouse)) > MOST_TRAITS:
        raise Misread(f"A mouse has {MOST_TRAITS} traits at most.")


def _checked(mouse: Character, key: str, value: Value) -> Value:
    if key in MOTIVES:
        return Words(value if isinstance(value, str) else show_value(value))
    if key in CONDITIONS and not isinstance(value, bool):
        raise Misread(f"A condition is true or false, as in {key}=true.")
    if key in ("trait", "traits") or key.startswith("traits."):
        raise Misread("Give each trait with its level, as in trait.bold=1.")
    if key == "nature":
        return _nature(mouse, value)
    if key in ABILITIES:
        return _rating(key, value, HIGHEST if mouse.npc else ABILITIES[key])
    if key.startswith(TRAIT):
        return _rating(f"the trait {term(key.removeprefix(TRAIT))}", value, TOP_LEVEL)
    if (key in POINTS or key.endswith(MARKS)) and (type(value) is not int or value < 0):
        raise Misread(f"{key} is a whole number, 0 or more.")
    if could_be_skill(key) and not isinstance(value, str | bool):
        return _rating(f"the skill {term(key)}", value, HIGHEST)
    return value


def _rating(what: str, value: Value, most: int) -> int:
    if type(value) is not int or not 1 <= value <= most:
        raise Misread(f"{what.capitalize()} is rated from 1 to {most}.")
    return value


def _nature(mouse: Character, value: Value) -> Resource:
    """It remembers its untaxed rating, so that a GM can see what to restore."""
    most = HIGHEST if mouse.npc else ABILITIES["nature"]
    if isinstance(value, Resource):
        return Resource(_rating("nature", value.now, most), _rating("nature", value.most, most))
    now, old = _rating("nature", value, most), mouse.resource("nature")
    return Resource(now, max(now, old.most) if old and old.now < old.most else now)


def defaults(mouse: Character) -> dict[str, bool | int]:
    """What a sheet means by leaving a value out."""
    blank: dict[str, bool | int] = dict.fromkeys(CONDITIONS, False)
    blank |= {skill + mark: 0 for skill in skills(mouse) for mark in (".passes", ".fails")}
    return {key: value for key, value in blank.items() if key not in mouse}


def progress(mouse: Character, skill: str) -> str:
    """Passes and fails, out of those that the next rating takes."""
    passes, fails = mouse[skill], mouse[skill] - 1
    earned = min(mouse[f"{skill}.passes"], passes), min(mouse[f"{skill}.fails"], fails)
    return f"passes {earned[0]}/{passes}, fails {earned[1]}/{fails}"


def lay_out(mouse: Character, spent_traits: set[str]) -> Iterator[Block]:
    abilities = [(f"{key.title()} ", Strong(_shown(mouse, key))) for key in ABILITIES if key in mouse]
    known = [_skill(mouse, skill) for skill in skills(mouse)]
    learning = [
        (key.removesuffix(".tries").title(), Aside(f" (tries {mouse[key]}/{mouse['nature']})"))
        for key in mouse.sheet
        if key.endswith(".tries")
    ]
    levels = [
        (f"{trait.title()} ", Strong(str(level)), Aside(" (used)") if trait in spent_traits else "")
        for trait, level in traits(mouse).items()
    ]
    points = [named_value(key.title(), mouse, key) for key in POINTS if mouse[key] or not mouse.npc]
    lines: list[tuple[str, tuple[Piece, ...]]] = [
        ("", joined(abilities)),
        ("Skills: ", joined(known)),
        ("Learning: ", joined(learning)),
        ("Traits: ", joined(levels)),
        ("", joined(points)),
        ("Conditions: ", joined((Strong(each.title()) for each in conditions(mouse)), ", ")),
        *((f"{key.title()}: ", (_shown(mouse, key),)) for key in MOTIVES if key in mouse),
        ("", joined(f"{key} {_shown(mouse, key)}" for key in _notes(mouse))),
    ]
    return ((title, *line) for title, line in lines if line)


def _skill(mouse: Character, skill: str) -> Piece:
    begun = mouse[f"{skill}.passes"] or mouse[f"{skill}.fails"]
    marks = Aside(f" ({progress(mouse, skill)})") if begun else ""
    return named_value(skill.title(), mouse, skill), marks


def _shown(mouse: Character, key: str) -> str:
    value = mouse.sheet[key]
    return show_value(value.now if isinstance(value, Resource) and value.now == value.most else value)


def _notes(mouse: Character) -> list[str]:
    laid_out = {*ABILITIES, *POINTS, *CONDITIONS, *MOTIVES, *skills(mouse)}
    return [k for k in mouse.sheet if k not in laid_out and not k.startswith(TRAIT) and not k.endswith(MARKS)]


def tracker_cells(mouse: Character) -> list[Piece]:
    """What changes in play."""
    nature = mouse.resource("nature")
    return [
        f"Nature {show_value(nature)}" if nature and nature.now < nature.most else "",
        *(f"{key.title()} {mouse[key]}" for key in ("fate", "persona") if mouse[key] or not mouse.npc),
        counted(mouse["checks"], "check") if mouse["checks"] else "",
        *(Strong(condition.title()) for condition in conditions(mouse)),
    ]


def see_sheet(mouse: Character) -> Piece:
    return " See ", Typed(f"sheet {mouse.typed}"), "."
