"""What only some schools can do: shields, mending and stopping time."""

from pbp_engine.kit import Args, Character, Refused, Scene, Strong, verb
from pbp_engine.systems.magical_girl import characters, wounds
from pbp_engine.systems.magical_girl.acts import Act, Rule, declare, pool_for, targets_of
from pbp_engine.systems.magical_girl.defence import TIME_STOPPED_BY
from pbp_engine.systems.magical_girl.pools import roll_for_set

STOP_TIME_MANA = 6


@verb("shield NAME", kind="action", example="shield Aya")
def shield(scene: Scene, args: Args) -> None:
    """Reinforcement or ice magic: roll MAG for a shield that soaks up its set’s worth of damage."""
    declare(scene, SHIELD, Act("shield", (args.character().name,), rolls="mag"))


@verb("mend NAME", kind="action", example="mend Aya")
def mend(scene: Scene, args: Args) -> None:
    """Reinforcement or ice magic: roll MAG to heal its set’s worth of HP."""
    declare(scene, MEND, Act("mend", (args.character().name,), rolls="mag"))


def _check_support(girl: Character, act: Act) -> None:
    if not characters.school_of(girl).supports:
        raise Refused(f"Only reinforcement and ice magic can {act.verb}, and ", girl, " has neither.")
    targets_of(girl, act)


def _roll_support(scene: Scene, girl: Character, act: Act) -> int:
    best = roll_for_set(scene, girl, pool_for(girl, act))
    if not best:
        scene.add(", so nothing comes of it.")
        scene.note(girl, f"failed to {act.verb} {act.targets[0]}")
        return 0
    worth = best.width if characters.SUPPORT.of(scene) == "width" else best.worth
    scene.add(".")
    scene.note(girl, f"{act.verb}ed {act.targets[0]}")
    scene.result(worth, "success")
    return worth


def _shield(scene: Scene, girl: Character, act: Act) -> None:
    [target] = targets_of(girl, act)
    if worth := _roll_support(scene, girl, act):
        target["shield"] = max(target["shield"], worth)
        scene.say(target, " has a shield of ", Strong(str(target["shield"])))
        scene.add(": shields do not add up." if target["shield"] > worth else ".")


def _mend(scene: Scene, girl: Character, act: Act) -> None:
    [target] = targets_of(girl, act)
    if worth := _roll_support(scene, girl, act):
        wounds.restore(scene, target, worth)


@verb("stop-time", kind="action")
def stop_time(scene: Scene, args: Args) -> None:
    """Time magic, for 6 mana: nobody else acts or defends this round.
    Declare your major act in the same post.
    """
    declare(scene, STOP_TIME, Act("stop-time", magic=STOP_TIME_MANA))


def _check_time(girl: Character, act: Act) -> None:
    if not characters.studies(girl, "time"):
        raise Refused("Only time magic stops time, and ", girl, " has none.")


def _stop_time(scene: Scene, girl: Character, act: Act) -> None:
    if scene.table.in_combat:
        TIME_STOPPED_BY.set(scene, (*(TIME_STOPPED_BY.get(scene) or ()), girl.name))
    scene.add(" Everyone else is frozen.")
    scene.note(girl, "stopped time")


SHIELD = Rule(lambda act: ("shield", Strong(act.targets[0])), _check_support, _shield, peaceful=True)
MEND = Rule(lambda act: ("mend", Strong(act.targets[0])), _check_support, _mend, peaceful=True)
STOP_TIME = Rule(lambda act: ("stop", "time"), _check_time, _stop_time, peaceful=True)
