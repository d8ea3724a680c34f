"""The magical-girl rules' verbs, and their part in the shared rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbp_engine.kit import (
    GM,
    PLAYERS,
    Args,
    Aside,
    Block,
    Character,
    Phase,
    Scene,
    Table,
    Typed,
    joined,
    shared,
)
from pbp_engine.systems.magical_girl import (
    attacks,
    defence,
    odds,
    order,
    pools,
    powers,
    rounds,
    spells,
    tentacles,
    wounds,
)
from pbp_engine.systems.magical_girl.characters import (
    OPTIONS,
    STATS,
    attacks_a_round,
    has,
    stat_called,
    studies,
)
from pbp_engine.systems.magical_girl.killing_blow import killing_blow
from pbp_engine.systems.magical_girl.sheets import MagicalGirlSheets


def _assist(scene: Scene, args: Args) -> None:
    shared("assist").play(scene, args)
    if any(scene.me in girl.helpers for girl in scene.table.cast):
        scene.add(Aside(" It adds no dice, unless the GM gives an effect."))


assist = replace(shared("assist"), play=_assist)


class MagicalGirl(MagicalGirlSheets):
    name = "magical-girl"
    title = "Magical girls"
    example = "join Aya str=6 vit=8 mag=10 agi=7 luk=5"
    verbs = (
        *(pools.roll, pools.fate, attacks.attack, defence.defend, order.wait),
        *(spells.empower, spells.buff, spells.debuff),
        *(attacks.barrage, killing_blow, powers.duplicate, powers.third_eye, powers.regenerate),
        *(tentacles.ensnare, tentacles.escape, powers.dismiss),
        *(spells.shield, spells.mend, spells.stop_time, spells.sneak, odds.odds, order.ambush, assist),
    )
    without = ("initiative",)
    options = OPTIONS

    def own_roll(self, text: str) -> bool:
        return stat_called(text.partition(" ")[0].casefold()) in STATS

    def unable(self, character: Character) -> str | None:
        return None if character["hp"] else "unconscious"

    def damage(self, scene: Scene, character: Character, amount: int) -> None:
        if scene.table.find(character.name):
            scene.say()
            scene.note(character, f"took {amount}")
            wounds.wound(scene, character, amount)

    def heal(self, scene: Scene, character: Character, amount: int) -> None:
        wounds.restore(scene, character, amount)

    def headline(self, table: Table) -> Iterator[Block]:
        names = [girl.name for girl in order.order_of_acts(table, with_secrets=False) if not girl.hidden]
        if names and table.phase == order.DECLARE:
            yield ("Order of acts: ", joined(names, ", "), ".")

    def phases(self, table: Table) -> Sequence[Phase]:
        return (rounds.DECLARE, GM) if table.in_combat else (PLAYERS, GM)

    def actions(self, character: Character) -> int:
        """Tentacles and stopping time leave her major act free."""
        extra = has(character, "tentacles") + studies(character, "time")
        return attacks_a_round(character) + extra if character.table.in_combat else 1

    def round_started(self, scene: Scene) -> None:
        rounds.begin_cripples(scene)
        spells.begin_late_spells(scene)

    def round_ended(self, scene: Scene) -> None:
        if not scene.table.in_combat:
            rounds.end_of_round(scene)

    def combat_started(self, scene: Scene) -> None:
        scene.add(Aside(" Choose your defence ahead, once: "), Typed("defend STAT"), ".")
        scene.add(Aside(" Put a round’s acts in one post. prefer= and keep= choose an attack’s sets."))

    def combat_ended(self, scene: Scene) -> None:
        rounds.end_of_combat(scene)

    def tale_ended(self, scene: Scene) -> None:
        for girl in scene.table.cast:
            wounds.dismiss_duplicates(scene, girl)
