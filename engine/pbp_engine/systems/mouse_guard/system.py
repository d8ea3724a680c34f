"""Mouse Guard's verbs, and its part in the shared rules."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from pbp_engine.kit import Block, Character, Phase, Piece, Scene, Strong, System, Table, Values, joined
from pbp_engine.systems.mouse_guard import conflicts, odds, rewards, sheets, skill_tests, traits, turns
from pbp_engine.systems.mouse_guard.teams import CONFLICT


class MouseGuard(System):
    name = "mouse-guard"
    title = "Mouse Guard"
    example = (
        "join Saxon nature=4 will=3 health=5 resources=2 circles=3 fighter=4 trait.bold=1 fate=1 persona=1"
    )
    verbs = (
        skill_tests.test,
        skill_tests.fate,
        skill_tests.reroll,
        skill_tests.tiebreak,
        skill_tests.concede,
        skill_tests.recover,
        traits.boost,
        turns.donate,
        turns.pass_,
        conflicts.script,
        conflicts.maneuver,
        conflicts.ready,
        conflicts.act,
        rewards.vote,
        odds.odds,
        skill_tests.roll,
        rewards.condition,
        rewards.twist,
        conflicts.conflict,
        rewards.award,
    )
    without = ("damage", "heal", "combat", "initiative")
    options = (traits.EDITION,)

    def make_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        sheets.fill_in(character, values)

    def change_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        sheets.fill_in(character, values)
        traits.forget_boosts(character, set(values))

    def derived(self, character: Character) -> Mapping[str, bool | int | str]:
        values = sheets.defaults(character)
        if (conflict := CONFLICT.get(character.table)) and (side := conflict.side_of(character)) is not None:
            values["disposition"] = conflict.teams[side].disposition
        return values

    def check_counter(self, verb: str, character: Character, key: str) -> None:
        turns.check_counter(verb, character, key)

    def sheet(self, character: Character) -> Iterable[Block]:
        return sheets.lay_out(
            character, {t for t in sheets.traits(character) if traits.used_up(character, t)}
        )

    def tracker(self, character: Character) -> Piece:
        free = turns.in_players_turn(character) and turns.tests_left(character) > character["checks"]
        return joined((*sheets.tracker_cells(character), "free test" * free))

    def headline(self, table: Table) -> Iterator[Block]:
        if conflict := CONFLICT.get(table):
            yield from conflicts.summary_of_conflict(table, conflict)
        elif table.phase == turns.PLAYERS_TURN.name:
            yield Strong("The Players’ Turn."), " One test is free, and each check buys another. Take turns."
        elif table.phase == rewards.REWARDS.name:
            yield from rewards.summary_of_rewards(table)

    def phases(self, table: Table) -> Sequence[Phase]:
        if table.phase and CONFLICT.get(table):
            return (conflicts.exchange(table.phase),)
        return turns.GM_TURN, turns.PLAYERS_TURN, rewards.REWARDS

    def tale_ended(self, scene: Scene) -> None:
        rewards.count_votes(scene)

    def session_ended(self, scene: Scene) -> None:
        rewards.count_votes(scene)
        traits.end_boosts(scene)
