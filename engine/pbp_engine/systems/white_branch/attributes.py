"""The three classes and their attributes: roll X six-sided dice, and keep the best Y."""

from __future__ import annotations

import re
from dataclasses import dataclass

from pbp_engine.kit import Character, Refused, Typed

ATTRIBUTES = ("physical", "cunning", "enchantment")
PRIMARY = {"paladin": "physical", "enchanter": "enchantment", "commoner": "cunning"}

_XKY = re.compile(r"([+-]?)([0-9]{1,3})k([0-9]{1,3})", re.IGNORECASE)


@dataclass(frozen=True)
class XkY:
    """An attribute, or a bonus or malus to one."""

    dice: int = 0
    keep: int = 0

    @staticmethod
    def read(text: str) -> XkY | None:
        """A sign belongs to both numbers: -2k1 takes two Dice and one Keep."""
        found = _XKY.fullmatch(text)
        return XkY(int(found[1] + found[2]), int(found[1] + found[3])) if found else None

    def __add__(self, other: XkY) -> XkY:
        return XkY(self.dice + other.dice, self.keep + other.keep)

    def __bool__(self) -> bool:
        return bool(self.dice or self.keep)

    def __str__(self) -> str:
        return f"{self.dice}k{self.keep}"

    @property
    def signed(self) -> str:
        if self.dice * self.keep < 0:
            return f"{XkY(self.dice, 0).signed} {XkY(0, self.keep).signed}"
        return f"{'−' if min(self.dice, self.keep) < 0 else '+'}{abs(self.dice)}k{abs(self.keep)}"

    def exceeds(self, limit: XkY) -> bool:
        return self.dice > limit.dice or self.keep > limit.keep


def require_class(character: Character, name: str, what: str) -> Character:
    if character.text("class") != name:
        raise Refused(f"{what} for {name.capitalize()}s, and ", character, " is not one.")
    return character


def attribute_of(character: Character, attribute: str) -> XkY:
    found = XkY.read(character.text(attribute))
    if found is None:
        fix = Typed(f"set {character.typed} {attribute}=3k2")
        raise Refused(character, f" has no {attribute.capitalize()}. A GM can type ", fix, ".")
    return found


def attributes_of(character: Character) -> dict[str, XkY]:
    return {key: attribute_of(character, key) for key in ATTRIBUTES if key in character}
