"""What a mouse is made of: abilities, skills, traits, points and conditions."""

import re

from pbp_engine.kit import Character, Misread, Option, Piece, Refused, Scene, Strong, Typed, echo

EDITION = Option("edition", 1, choices=(1, 2))
ABILITIES = {"nature": 7, "will": 6, "health": 6, "resources": 10, "circles": 10}  # and a mouse's most
POINTS = ("fate", "persona", "checks")
CONDITIONS = ("hungry", "angry", "tired", "injured", "sick")  # in the order of recovery
MOTIVES = ("belief", "goal", "instinct")
ACTIONS = ("attack", "defend", "feint", "maneuver")  # in a conflict
MARKS = (".passes", ".fails", ".tries")
TRAIT = "trait."
MOST_TRAITS = 5
TOP_LEVEL = 3
HIGHEST_FOR_A_MOUSE = 6  # a skill above this is pointed out to the GM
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


def top_traits(mouse: Character) -> list[str]:
    return [trait for trait, level in traits(mouse).items() if level >= TOP_LEVEL]


def conditions(mouse: Character) -> list[str]:
    return [condition for condition in CONDITIONS if mouse[condition]]


def rated(mouse: Character, key: str) -> bool:
    return key in mouse if key in ABILITIES else key in skills(mouse)


def progress(mouse: Character, skill: str) -> str:
    """Passes and fails, out of those that the next rating takes."""
    passes, fails = mouse[skill], mouse[skill] - 1
    earned = min(mouse[f"{skill}.passes"], passes), min(mouse[f"{skill}.fails"], fails)
    return f"passes {earned[0]}/{passes}, fails {earned[1]}/{fails}"


def lower(mouse: Character, ability: str, loss: int) -> Piece:
    """It never takes the last point."""
    before = mouse[ability]
    mouse[ability] = max(1, before - loss)
    if mouse[ability] == before:
        return mouse.veil(f"{ability.title()} can fall no lower")
    return f"{ability.title()} falls", mouse.veil(f" from {before} to ", Strong(str(mouse[ability])))


def require_known(scene: Scene, character: Character) -> None:
    if character.numbers_hidden and not (scene.is_gm and scene.origin.private):
        raise Refused("That would give away ", character, "’s numbers. Try ", Typed("odds SKILL ob=N"), ".")
