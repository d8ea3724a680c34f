"""The damage that hangs on a called roll. It is worked out again if the roll is amended."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from pbp_engine.core import Character, Scene
from pbp_engine.core.calls import Call
from pbp_engine.core.deferred import OPEN_ROLL
from pbp_engine.features.calls.owed import without
from pbp_engine.features.resources import amount_of
from pbp_engine.flow.amendable import Amendable
from pbp_engine.values.report import Does


@dataclass(frozen=True)
class Stakes:
    call: Call
    outcome: str | None  # None: the roll is not decided yet, as when a rival has still to roll
    roll: int | None  # the entry of the open roll that it hangs on


def _apply(scene: Scene, character: Character, stakes: Stakes) -> None:
    call, damage = stakes.call, scene.table.rules.system.typed_damage
    if stakes.outcome is None:
        later = "waits for its outcome" if stakes.roll else "is for the GM to judge"
        scene.say("Whether ", character, f" takes the {call.damage} damage {later}.")
    elif stakes.outcome in call.failures:
        damage(scene, character, int(call.damage), call.damage_type)
    elif call.halves:
        damage(scene, character, int(call.damage) // 2, call.damage_type)
    else:
        scene.say(character, Does(" takes no damage.", " take no damage."))


STAKES = Amendable("call-stakes", Stakes, _apply, lasts="round")


def settle(scene: Scene, call: Call, outcomes: Mapping[Character, str | None]) -> Call:
    """Deal the damage for these characters' rolls. Returns what is left of the call."""
    if call.damage:
        with scene.keeping_result():
            call = replace(call, damage=str(amount_of(scene, call.damage, "damage")))
            for character, outcome in outcomes.items():
                STAKES.open(scene, character, Stakes(call, outcome, _open_roll(scene, character)))
    return without(call, outcomes)


def _open_roll(scene: Scene, character: Character) -> int | None:
    """Unless it is an earlier roll's, which this one is about to close."""
    applied = OPEN_ROLL.get(character)
    return applied.entry if applied and character in scene.progress.outcomes else None


def settle_again(scene: Scene) -> None:
    """For each open roll that this command has amended."""
    health = scene.table.rules.system.health
    with scene.keeping_result():
        for character, outcome in scene.progress.outcomes.items():
            stakes = STAKES.get(character)
            if stakes and stakes.roll == _open_roll(scene, character) and _changes(stakes, outcome):
                STAKES.amend(scene, character, replace(stakes, outcome=outcome))
                if outcome not in stakes.call.failures and not stakes.call.halves:
                    scene.say(character, " is as before", character.shown(health), ".")


def _changes(stakes: Stakes, outcome: str | None) -> bool:
    failures = stakes.call.failures
    return outcome is not None and (
        stakes.outcome is None or (stakes.outcome in failures) != (outcome in failures)
    )
