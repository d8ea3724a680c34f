"""Catthulhu World's verbs, and its part in the shared rules."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from pbp_engine.kit import (
    GM,
    PLAYERS,
    Block,
    Character,
    Misread,
    Phase,
    Piece,
    Scene,
    System,
    Table,
    Typed,
    Values,
)
from pbp_engine.systems.catthulhu import rolls, scratches, sheets, treats

_CATS = replace(PLAYERS, hints=("act TEXT", "roll CATTRIBUTE", "pass"))


class Catthulhu(System):
    name = "catthulhu"
    title = "Catthulhu World"
    example = "join Miso grace=2 claws=1 wits=-1"
    verbs = (
        rolls.roll,
        rolls.odds,
        treats.treat,
        rolls.lucky,
        scratches.nap,
        scratches.pets,
        scratches.scratch,
        scratches.cure,
    )
    options = (sheets.SCRATCH_BLANKS,)

    def make_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        sheets.new_cat(character)
        sheets.fill_in(scene, character, values)

    def change_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        sheets.fill_in(scene, character, values)

    def own_roll(self, text: str) -> bool:
        return rolls.is_cat_roll(text)

    def check_counter(self, verb: str, character: Character, key: str) -> None:
        if verb == "give" and key == "treats":
            help_ = Typed("treat for NAME")
            raise Misread(
                "A cat cannot give a Treat away. To spend one on a friend’s roll, type ", help_, "."
            )
        if verb != "gain" and key != "treats" and key in (*sheets.TRACKS, *sheets.cattributes(character)):
            raise Misread(f"{key.capitalize()} cannot be spent or handed over. See ", Typed("help"), ".")

    def sheet(self, character: Character) -> Iterable[Block]:
        return sheets.sheet(character)

    def tracker(self, character: Character) -> Piece:
        return sheets.condition(character)

    def phases(self, table: Table) -> Sequence[Phase]:
        return _CATS, GM

    def session_started(self, scene: Scene) -> None:
        treats.hand_out(scene)

    def combat_ended(self, scene: Scene) -> None:
        # A fight outside any tale is a scene of its own.
        for cat in scene.table.cast if not scene.table.tale else ():
            cat.sit_out(None)

    def denied(self, scene: Scene, character: Character, topic: str) -> None:
        treats.give_back(scene, character, topic)
