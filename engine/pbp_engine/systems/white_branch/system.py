"""The White Branch's verbs, and its part in the shared rules."""

from collections.abc import Sequence
from dataclasses import replace

from pbp_engine.kit import GM, PLAYERS, Args, Character, Phase, Scene, Table
from pbp_engine.systems.white_branch import (
    actions,
    designing,
    levels,
    oaths,
    plans,
    runes,
    sheets,
    wounds,
)
from pbp_engine.systems.white_branch.abilities import buffs_of

_EXPLORING = replace(PLAYERS, hints=("act TEXT", "roll ATTRIBUTE", "pass"))
_FIGHTING = replace(PLAYERS, hints=("attack NAME ATTRIBUTE", "use ABILITY", "act TEXT", "pass"))


class WhiteBranch(sheets.WhiteBranchSheets):
    name = "white-branch"
    title = "The Order of the White Branch"
    example = sheets.EXAMPLE
    health = "health"
    verbs = (
        *(actions.roll, actions.attack, actions.use, actions.odds, designing.ability, levels.train),
        *(oaths.oath, runes.rune, runes.ritual, plans.plan),
        *(designing.approve, levels.level, runes.teach, wounds.damage, wounds.heal, wounds.revive),
    )
    options = (runes.BANNED_RUNES,)

    def own_roll(self, text: str) -> bool:
        return actions.is_own_roll(text)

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

    def phases(self, table: Table) -> Sequence[Phase]:
        return _FIGHTING if table.in_combat else _EXPLORING, GM

    def tale_started(self, scene: Scene, args: Args) -> None:
        wounds.recover(scene, args)

    def tale_ended(self, scene: Scene) -> None:
        for character in scene.table.cast:
            for buff in buffs_of(character):
                character.end_effect(buff.name)
