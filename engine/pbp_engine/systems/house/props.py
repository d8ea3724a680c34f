"""The clocks, decks and random tables that a house file brings."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import PlainValidator, model_validator

from pbp_engine import dice, kit
from pbp_engine.kit import MOST_OF_A_KIND, MOST_SEGMENTS, THING_NAME
from pbp_engine.systems.house import fields
from pbp_engine.systems.house.fields import HouseSection
from pbp_engine.values.toml import BadValue, OneOrMore, under, validate


class ClockDef(HouseSection):
    size: int
    hidden: bool = False

    @model_validator(mode="before")
    @classmethod
    def _read(cls, value: Any) -> Any:
        return value if isinstance(value, dict) else {"size": value}

    def made(self, name: str) -> kit.Clock:
        if not 1 <= self.size <= MOST_SEGMENTS:
            raise BadValue(f"a clock has 1 to {MOST_SEGMENTS} segments.")
        return kit.Clock(name, self.size, self.hidden)


class TableDef(HouseSection):
    rows: OneOrMore[str]
    dice: str = ""

    @model_validator(mode="before")
    @classmethod
    def _read(cls, value: Any) -> Any:
        return value if isinstance(value, dict) else {"rows": value}

    def made(self, name: str) -> kit.RandomTable:
        return kit.RandomTable.read(name, [line for row in self.rows for line in row.splitlines()], self.dice)


def _deck(name: str, cards: Any) -> kit.Deck:
    cards = cards if isinstance(cards, list) else [cards]
    if not all(isinstance(card, str) for card in cards):
        raise BadValue('{key} must be "standard", "tarot", or a list of cards in quotes.')
    return kit.Deck.read(name, [fields.postable(card, longest=100) for card in cards])


def _each(make: Callable[[str, Any], object]) -> PlainValidator:
    """They are kept by their names in small letters, and shown as the file has them."""

    def read(section: Any) -> Any:
        if not isinstance(section, dict) or len(section) > MOST_OF_A_KIND:
            raise BadValue(
                f"{{key}} must be a section that begins with [{{key}}], of {MOST_OF_A_KIND} at most."
            )
        things = {}
        for name, value in section.items():
            with under(name):
                if not THING_NAME.fullmatch(name):
                    raise BadValue(f'"{name}" will not do as a name: use a word or a few, with no signs.')
                try:
                    things[name] = make(name, value)
                except dice.DiceError as error:
                    raise BadValue(str(error)) from None
                except kit.Refused as refusal:
                    raise BadValue(_in_words(refusal.pieces)) from None
        return fields.in_small_letters(things)

    return PlainValidator(read)


def _in_words(piece: kit.Piece) -> str:
    if isinstance(piece, tuple):
        return "".join(map(_in_words, piece))
    return piece.command if isinstance(piece, kit.Typed) else str(getattr(piece, "text", piece))


Clocks = Annotated[dict[str, kit.Clock], _each(lambda name, value: validate(ClockDef, value).made(name))]
Decks = Annotated[dict[str, kit.Deck], _each(_deck)]
Tables = Annotated[
    dict[str, kit.RandomTable], _each(lambda name, value: validate(TableDef, value).made(name))
]
