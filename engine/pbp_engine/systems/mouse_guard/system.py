"""Mouse Guard's verbs, and its part in the shared rules."""

from collections.abc import Iterator, Sequence

from pbp_engine.kit import Block, Character, Phase, Scene, Table
from pbp_engine.systems.mouse_guard import (
    conflicts,
    odds,
    requests,
    rewards,
    sheets,
    skill_tests,
    traits,
    turns,
)
from pbp_engine.systems.mouse_guard.exchanges import exchange
from pbp_engine.systems.mouse_guard.ratings import EDITION
from pbp_engine.systems.mouse_guard.teams import CONFLICT


class MouseGuard(sheets.MouseSheets):
    name = "mouse-guard"
    title = "Mouse Guard"
    example = (
        "join Saxon nature=4 will=3 health=5 resources=2 circles=3 fighter=4 trait.bold=1 fate=1 persona=1"
    )
    verbs = (
        *(skill_tests.test, skill_tests.fate, skill_tests.reroll, skill_tests.tiebreak, skill_tests.concede),
        *(skill_tests.recover, traits.boost, turns.donate, turns.pass_),
        *(conflicts.script, conflicts.maneuver, conflicts.ready, conflicts.act),
        *(rewards.vote, odds.odds, skill_tests.roll),
        *(turns.condition, turns.twist, turns.deplete, conflicts.conflict, rewards.award),
    )
    without = ("damage", "heal", "combat", "initiative")
    options = (EDITION,)

    def own_roll(self, text: str) -> bool:
        return requests.is_test(text)

    def headline(self, table: Table) -> Iterator[Block]:
        if conflict := CONFLICT.get(table):
            yield from conflicts.summary_of_conflict(table, conflict)
        elif table.phase == turns.PLAYERS_TURN.name:
            yield ("One test is free, and each check buys another. Take turns.",)
        elif table.phase == turns.GM_TURN.name and table.round == 1:
            yield turns.ways_to_save_a_day()
        elif table.phase == turns.REWARDS.name:
            yield from rewards.summary_of_rewards(table)

    def phases(self, table: Table) -> Sequence[Phase]:
        if table.phase and CONFLICT.get(table):
            return (exchange(table.phase),)
        return turns.GM_TURN, turns.PLAYERS_TURN, turns.REWARDS

    def tale_ended(self, scene: Scene) -> None:
        if scene.table.phase == turns.REWARDS.name:
            self.session_ended(scene)

    def round_ended(self, scene: Scene) -> None:
        """A round is a session: it ends with the rewards."""
        _end_session(scene, scene.table.present)

    def session_ended(self, scene: Scene) -> None:
        _end_session(scene, scene.table.cast)


def _end_session(scene: Scene, mice: list[Character]) -> None:
    rewards.count_votes(scene, mice)
    traits.renew(scene, mice)
