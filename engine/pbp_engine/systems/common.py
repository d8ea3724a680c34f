"""What several of the built-in systems need, beyond the kit. Nothing here is public."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from math import inf
from typing import TypeGuard, TypeVar

from pbp_engine.dice.instructions import instruction_in
from pbp_engine.dice.odds import odds
from pbp_engine.kit import (
    Args,
    Character,
    Misread,
    Piece,
    Refused,
    Resource,
    Scene,
    Strong,
    Typed,
    Value,
    echo,
    listed,
    show_value,
)

T = TypeVar("T")
_ONLY_SPOKEN_OF = r"no|not|non|never|without|the|an?|my|his|her|its|their|take|taking|gain|get|lose"


def require_able(character: Character, to: str = "") -> None:
    if why := character.unable:
        raise Refused(character, f" is {why}", f", and cannot {to}." if to else ".")


def require_not_hidden(scene: Scene, *characters: Character) -> None:
    """A hidden NPC's odds are told only to a GM, in secret."""
    for character in characters:
        if character.numbers_hidden and (scene.is_public or not scene.is_gm):
            way = (" Put ", Typed("secret"), " before it.") if scene.is_gm else ""
            raise Refused("That would give away ", character, "’s numbers.", way)


def is_whole(value: Value | None, least: int = 0, most: float = inf) -> TypeGuard[int]:
    """Whether a typed value is a whole number within bounds. Python counts `yes` as a number; we do not."""
    return type(value) is int and least <= value <= most


def resized(points: Resource, change: int, *, keeps_zero: bool = False) -> Resource:
    """With more or less room, and as much lost as before. `keeps_zero`: it never moves to or from 0."""
    least = int(keeps_zero)
    now = 0 if keeps_zero and not points.now else max(least, points.now + change)
    return replace(points, most=max(least, points.most + change)).at(now)


def one_of(*commands: str) -> Piece:
    """Commands to choose from: `a, b or c`."""
    return listed(map(Typed, commands), "or")


def value_text(character: Character, key: str) -> str:
    """A value as a sheet shows it, such as `5/10`."""
    return show_value(0 if (value := character.get(key)) is None else value)


def named_value(name: str, character: Character, key: str) -> Piece:
    return f"{name} ", Strong(value_text(character, key))


def other_values(character: Character, known: Container[str]) -> list[str]:
    """What is on a sheet that the game's rules have no use for."""
    return [f"{key} {show_value(value)}" for key, value in character.sheet.items() if key not in known]


def signed(number: int) -> str:
    """`+2` or `−1`."""
    return "+" * (number >= 0) + show_value(number)


def added(number: int, why: str) -> str:
    """One term of a sum: ` + 2 gear`."""
    return f" {'−' if number < 0 else '+'} {abs(number)} {why}"


def letters(text: str) -> str:
    """What is left of it without case, spaces and signs."""
    return "".join(filter(str.isalnum, text.casefold()))


def one_or_more(args: Args, read: Callable[[], T]) -> list[T]:
    """Read one thing, and then more for as long as words are left."""
    found = [read()]
    while args:
        found.append(read())
    return found


def read_flag(scene: Scene, args: Args, *spellings: str) -> bool:
    """As `args.flag`, but `no adv` and `to gain the advantage` are refused."""
    text = scene.command.arguments
    if found := re.search(rf"\b(?:{_ONLY_SPOKEN_OF}) (?:{'|'.join(spellings)})\b", text, re.IGNORECASE):
        way = f" here. Type {spellings[0]} by itself or leave it out. A label goes after #."
        raise Misread("I do not understand ", echo(found[0]), way)
    return args.flag(*spellings)


def label_in_words(args: Args, flags: tuple[str, ...], hint: str) -> str:
    """Plain words after a roll are its label, unless they could have been meant to change it."""
    return as_label(args, args.words(), flags, hint)


def as_label(args: Args, words: Sequence[str], flags: tuple[str, ...], hint: str) -> str:
    """The same, of words that have been read already."""
    label = " ".join(words)
    if instruction_in(label, flags=flags):
        raise args.misread("I do not understand ", echo(label), f" here. {hint} A label goes after #.")
    return label


def chances_of(dice: str) -> Mapping[int, Fraction]:
    """The exact chance of each total."""
    return odds(dice)[0].chances
