"""The White Branch's verbs, and its part in the shared rules."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from pbp_engine.kit import (
    GM,
    PLAYERS,
    Args,
    Block,
    Character,
    Misread,
    Phase,
    Piece,
    Scene,
    System,
    Table,
    Values,
)
from pbp_engine.systems.white_branch import (
    abilities,
    ability_design,
    actions,
    classes,
    levels,
    sheets,
    wounds,
)
from pbp_engine.systems.white_branch.attributes import attributes_of

_EXPLORING = replace(PLAYERS, hints=("act TEXT", "roll ATTRIBUTE", "pass"))
_FIGHTING = replace(PLAYERS, hints=("attack NAME ATTRIBUTE", "use ABILITY", "act TEXT", "pass"))


class WhiteBranch(System):
    name = "white-branch"
    title = "The Order of the White Branch"
    example = levels.EXAMPLE
    health = "health"
    verbs = (
        *(actions.roll, actions.attack, actions.use, actions.odds, ability_design.ability, levels.train),
        *(classes.oath, classes.rune, classes.ritual, classes.plan),
        *(ability_design.approve, levels.level, classes.teach, wounds.damage, wounds.heal, wounds.revive),
    )
    options = (classes.BANNED_RUNES,)

    def make_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        levels.create(scene, character, values)

    def change_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        levels.change(scene, character, values)

    def derived(self, character: Character) -> Mapping[str, bool | int | str]:
        attributes = attributes_of(character)
        return {
            "conscious": not wounds.fallen(character),
            "honour": classes.honour_of(character),
            "runes": ", ".join(classes.runes_of(character)),
            "dodges": abilities.dodges_of(character),
            "untrained": max(0, levels.untrained(character)),
            **{f"{key}_dice": attribute.dice for key, attribute in attributes.items()},
            **{f"{key}_keep": attribute.keep for key, attribute in attributes.items()},
        }

    def own_roll(self, text: str) -> bool:
        return actions.is_own_roll(text)

    def check_counter(self, verb: str, character: Character, key: str) -> None:
        if key == "level" or (verb == "give" and key in ("pool", "plans")):
            raise Misread(
                f"{verb} does not work on {key}: that follows from a character’s own level and class."
            )
        if key == "health":
            wounds.require_standing(character)

    def unable(self, character: Character) -> str | None:
        return wounds.fallen(character)

    def damage(self, scene: Scene, character: Character, amount: int) -> None:
        if why := wounds.fallen(character):
            scene.say(character, f" is {why}, and takes no more damage.")
        else:
            super().damage(scene, character, amount)

    def heal(self, scene: Scene, character: Character, amount: int) -> None:
        if why := wounds.fallen(character):
            scene.say(character, f" is {why}, and gains no Health until revived.")
        else:
            super().heal(scene, character, amount)

    def sheet(self, character: Character) -> Iterable[Block]:
        return sheets.sheet(character)

    def tracker(self, character: Character) -> Piece:
        return sheets.tracker(character)

    def phases(self, table: Table) -> Sequence[Phase]:
        return _FIGHTING if table.in_combat else _EXPLORING, GM

    def tale_started(self, scene: Scene, args: Args) -> None:
        wounds.recover(scene, args)

    def tale_ended(self, scene: Scene) -> None:
        for character in scene.table.cast:
            abilities.end_boons(character)
