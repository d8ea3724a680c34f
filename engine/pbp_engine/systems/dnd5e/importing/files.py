"""The commands to post for a file: a D&D Beyond character, or a stat block."""

import json
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from pbp_engine.kit import LONGEST_TEXT, Misread, as_typed, defuse
from pbp_engine.systems.dnd5e.importing import account
from pbp_engine.systems.dnd5e.importing.beyond import Conversion
from pbp_engine.systems.dnd5e.importing.beyond_file import Hero
from pbp_engine.systems.dnd5e.statblocks.layout import plain_text
from pbp_engine.systems.dnd5e.statblocks.reader import read_stat_block

LONGEST_NAME = 40


class BadFile(Exception):
    """Why nothing can be made of it."""


@dataclass(frozen=True)
class Import:
    notes: list[str]  # what was read, and what was not
    post: str


def read_file(text: str, player: str = "") -> Import:
    """With `player`, an account's name, the post is a GM's, who makes the character for them."""
    whose = ["for", f'"{player}"'] if player else []
    if re.match(r"\s*(?:\{(?!\{)|\[\s*[{\]])", text):
        return _character(text, whose)
    try:
        reading = read_stat_block(text)
    except Misread as mistake:
        raise BadFile("".join(map(str, mistake.pieces))) from None
    lines = map(defuse, plain_text(text).splitlines())
    notes = [*account.what_was_read(reading), *account.what_was_not(reading)]
    command = " ".join(["!import" if reading.monster.name else "!import as NAME", *whose])
    return Import(notes, "\n".join([command, *lines]))


def _hero(text: str) -> Hero:
    try:
        found: Any = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadFile(f"That is not whole JSON ({error}). Save the file again.") from None
    if type(found) is dict and found.get("success") is False:
        raise BadFile(
            "That is D&D Beyond’s refusal, not a character. Make it public there, and save it again."
        )
    for wrapper in ("data", "character"):
        found = found.get(wrapper, found) if type(found) is dict else found
    try:
        return Hero.model_validate(found)
    except ValidationError as errors:
        where = ".".join(map(str, errors.errors()[0]["loc"])) or "character"
        raise BadFile(
            f"That is not a D&D Beyond character: its {defuse(where)} is missing or wrong."
        ) from None


def _character(text: str, whose: list[str]) -> Import:
    hero = _hero(text)
    conversion = Conversion(hero)
    values = {
        key: ",".join(each) if type(each) is list else str(each) for key, each in conversion.values().items()
    }
    classes = " and ".join(f"{each.definition.name} {each.level}" for each in hero.classes)
    notes = [f"Read: {hero.name.strip()} · {classes} · AC {values['ac']} · hp {values['hp']}"]
    if len(values.get("spells", "")) > LONGEST_TEXT:
        del values["spells"]
        notes.append("Its spells are too many for one command. With none listed, it may cast any.")
    if unread := dict.fromkeys(conversion.unread):
        notes.append(f"Not understood, so left to the GM: {', '.join(unread)}.")
    composed = unicodedata.normalize("NFC", hero.name)
    name = " ".join(re.sub(r"^[\W\d_]+|[^\w\s'’.-]", " ", composed).split())[:LONGEST_NAME].strip() or "NAME"
    pairs = (f"{key}={value}" for key, value in values.items())
    return Import(list(map(defuse, notes)), " ".join(["!join", as_typed(name), *whose, *pairs]))
