"""The exact chances of a roll or an attack."""

from fractions import Fraction

from pbp_engine.dice.odds import odds_report
from pbp_engine.kit import Args, Aside, Character, Piece, Scene, Strong, joined, percent, shared, verb
from pbp_engine.systems.common import chances_of, require_not_hidden
from pbp_engine.systems.white_branch.abilities import dodges_of
from pbp_engine.systems.white_branch.actions import is_own_roll, read_roll
from pbp_engine.systems.white_branch.pools import Throw
from pbp_engine.systems.white_branch.wounds import require_standing


@verb(
    "odds ATTRIBUTE [+2k1] [with=ABILITY] [vs N]",
    "odds attack NAME ATTRIBUTE [unarmed] [with=ABILITY]",
    "odds 4k2",
    "odds DICE",
    kind="question",
    example="odds attack Wolf physical with=Smite",
)
def odds(scene: Scene, args: Args) -> None:
    """Show the exact chances of a roll or an attack, without rolling or paying."""
    target = args.character() if args.take("attack") else None
    if not target and not is_own_roll(scene.command.rest):
        return shared("odds").play(scene, args)
    throw, _ = read_roll(scene, args, target)
    hero = scene.character
    if hero:
        require_not_hidden(scene, hero)
    if target and not target.hidden:
        throw.against(target)
    scene.say(*joined((hero or "", ("attacking ", target) if target else "", throw.working)))
    scene.show(odds_report(throw.expression))
    if target:
        scene.say(_chance_to_fell(throw, target))
    return None


def _chance_to_fell(throw: Throw, target: Character) -> Piece:
    if target.hidden:
        return Aside(f"{target.name} is hidden, so its defences and Health are left out.")
    require_standing(target)
    if dodges_of(target):
        return target, " will dodge the next attack."
    needed = target["health"] + target["temp_health"]
    totals = chances_of(throw.expression)
    chance = sum((totals[total] for total in totals if total >= needed), Fraction())
    return Strong(percent(chance)), " to fell ", target, target.shown("health"), "."
