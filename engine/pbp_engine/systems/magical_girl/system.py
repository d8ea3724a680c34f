"""The magical-girl rules' verbs, and their part in the shared rules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from pbp_engine.kit import GM, PLAYERS, Block, Character, Phase, Piece, Scene, System, Table, Values, joined
from pbp_engine.systems.magical_girl import (
    attacks,
    characters,
    defence,
    killing_blow,
    minor_acts,
    odds,
    powers,
    rounds,
    sheets,
    spells,
    stat_rolls,
    tentacles,
    wounds,
)


class MagicalGirl(System):
    name = "magical-girl"
    title = "Magical girls"
    example = sheets.EXAMPLE
    verbs = (
        *(stat_rolls.roll, stat_rolls.fate, attacks.attack, defence.defend, rounds.wait),
        *(minor_acts.empower, minor_acts.buff, minor_acts.debuff),
        *(attacks.barrage, killing_blow.killing_blow, powers.duplicate, powers.third_eye, powers.regenerate),
        *(tentacles.ensnare, tentacles.escape, powers.dismiss),
        *(spells.shield, spells.mend, spells.stop_time, odds.odds, rounds.ambush),
    )
    without = ("initiative",)
    options = characters.OPTIONS

    def make_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        sheets.make(scene, character, values)

    def change_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        sheets.change(scene, character, values)

    def derived(self, character: Character) -> Mapping[str, bool | int | str]:
        return {
            "conscious": characters.is_conscious(character),
            "dead": character.unable == characters.DEAD,
            "negation": characters.negation(character),
            "shield": character["shield"],
            "ensnared": tentacles.stage_of(character),
        }

    def check_counter(self, verb: str, character: Character, key: str) -> None:
        sheets.check_counter(verb, character, key)

    def own_roll(self, text: str) -> bool:
        return text.partition(" ")[0].casefold() in characters.STATS

    def unable(self, character: Character) -> str | None:
        return None if character["hp"] else "unconscious"

    def damage(self, scene: Scene, character: Character, amount: int) -> None:
        if scene.table.find(character.name):
            scene.say()
            scene.note(character, f"took {amount}")
            wounds.wound(scene, character, amount)

    def heal(self, scene: Scene, character: Character, amount: int) -> None:
        wounds.restore(scene, character, amount)

    def sheet(self, character: Character) -> Iterable[Block]:
        return sheets.lay_out(character)

    def tracker(self, character: Character) -> Piece:
        return sheets.tracker(character)

    def headline(self, table: Table) -> Iterator[Block]:
        order = [girl.name for girl in rounds.order_of_acts(table, with_secrets=False) if not girl.hidden]
        if order and table.phase == rounds.DECLARE.name:
            yield ("Order of acts: ", joined(order, ", "), ".")

    def phases(self, table: Table) -> Sequence[Phase]:
        return (rounds.DECLARE, GM) if table.in_combat else (PLAYERS, GM)

    def actions(self, character: Character) -> int:
        """Tentacles and stopping time leave her major act free."""
        extra = characters.has(character, "tentacles") + characters.studies(character, "time")
        return characters.attacks_a_round(character) + extra if character.table.in_combat else 1

    def round_started(self, scene: Scene) -> None:
        rounds.begin_cripples(scene)

    def round_ended(self, scene: Scene) -> None:
        if not scene.table.in_combat:
            rounds.end_of_round(scene)

    def combat_ended(self, scene: Scene) -> None:
        rounds.end_of_combat(scene)

    def tale_ended(self, scene: Scene) -> None:
        for girl in scene.table.cast:
            wounds.dismiss_duplicates(scene, girl)
