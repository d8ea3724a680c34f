"""The magical-girl rules' verbs, and their part in the shared rules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from pbp_engine.kit import GM, PLAYERS, Block, Character, Phase, Piece, Scene, System, Table, Values, joined
from pbp_engine.systems.magical_girl import (
    attacks,
    checks,
    defence,
    girls,
    harm,
    killing_blow,
    minor_acts,
    odds,
    powers,
    rounds,
    sheets,
    spells,
    tentacles,
)


class MagicalGirl(System):
    name = "magical-girl"
    title = "Magical girls"
    example = sheets.EXAMPLE
    verbs = (
        *(checks.roll, checks.fate, attacks.attack, defence.defend, rounds.wait),
        *(minor_acts.empower, minor_acts.buff, minor_acts.debuff),
        *(attacks.barrage, killing_blow.killing_blow, powers.duplicate, powers.third_eye, powers.regenerate),
        *(tentacles.ensnare, tentacles.escape, powers.dismiss),
        *(spells.shield, spells.mend, spells.stop_time, odds.odds, rounds.ambush),
    )
    without = ("initiative",)
    options = girls.OPTIONS

    def make_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        sheets.make(scene, character, values)

    def change_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        sheets.change(scene, character, values)

    def derived(self, character: Character) -> Mapping[str, bool | int | str]:
        return {
            "conscious": girls.is_conscious(character),
            "dead": character.unable == girls.DEAD,
            "negation": girls.negation(character),
            "shield": character["shield"],
            "ensnared": tentacles.stage_of(character),
        }

    def check_counter(self, verb: str, character: Character, key: str) -> None:
        sheets.check_counter(verb, character, key)

    def own_roll(self, text: str) -> bool:
        return text.partition(" ")[0].casefold() in girls.STATS

    def unable(self, character: Character) -> str | None:
        return None if character["hp"] else "unconscious"

    def damage(self, scene: Scene, character: Character, amount: int) -> None:
        if scene.table.find(character.name):
            scene.say()
            scene.note(character, f"took {amount}")
            harm.wound(scene, character, amount)

    def heal(self, scene: Scene, character: Character, amount: int) -> None:
        harm.restore(scene, character, amount)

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
        extra = girls.has(character, "tentacles") + girls.studies(character, "time")
        return girls.attacks_a_round(character) + extra if character.table.in_combat else 1

    def round_started(self, scene: Scene) -> None:
        rounds.begin_cripples(scene)

    def round_ended(self, scene: Scene) -> None:
        if not scene.table.in_combat:
            rounds.end_of_round(scene)

    def combat_ended(self, scene: Scene) -> None:
        rounds.end_of_combat(scene)

    def tale_ended(self, scene: Scene) -> None:
        for girl in scene.table.cast:
            harm.dismiss_duplicates(scene, girl)
