"""Sessions, tales, rests and combat."""

from pbp_engine.core import Args, Character, Feature, Scene, Table, verb
from pbp_engine.core.calls import CALLS
from pbp_engine.core.character import SEASONED
from pbp_engine.core.table import COMBAT, TALE, Tale
from pbp_engine.features.effects import count_off_rest, end_with_turns
from pbp_engine.flow.rounds import begin_round, stop_rounds
from pbp_engine.flow.side_scenes import end_scene
from pbp_engine.values.report import Strong, Typed
from pbp_engine.values.text import shortened
from pbp_engine.values.wording import Refused, joined, safe_words

LONGEST_TITLE = 80


def _refill(scene: Scene, characters: list[Character], *times: str) -> None:
    refilled = []
    for character in characters:
        if keys := [key for key in character.refill(*times) if character.audience(key).public]:
            refilled.append((character, f" ({', '.join(map(character.value_name, keys))})"))
    if refilled:
        scene.say("Refilled: ", joined(refilled, ", "), ".")


@verb("session start|end", kind="table", gm=True)
def session(scene: Scene, args: Args) -> None:
    """Begin or end a session. Its start refills what is marked @session."""
    system = scene.table.rules.system
    if args.choice("start", "end") == "start":
        scene.table.forget("session")
        scene.say("A session begins.")
        _refill(scene, scene.table.cast, "session")
        system.session_started(scene)
    else:
        scene.say("The session ends.")
        system.session_ended(scene)
        scene.table.forget("session")


@verb("tale start TITLE [free]", "tale end", kind="table", gm=True, example="tale start The ford")
def tale(scene: Scene, args: Args) -> None:
    """Begin a tale at round 1, or end it. Its start refills what is marked @tale.
    A free tale has no rounds and no clock.
    """
    table = scene.draft.table = scene.table.scenes[0]  # the main one, whoever typed it
    if args.choice("start", "end") == "end":
        if not table.tale:
            raise Refused("No tale is running. To begin one, type ", Typed("tale start TITLE"), ".")
        _end_tale(scene)
        return
    free = args.flag("free", last=True)
    title = shortened(safe_words(" ".join(args.words())), LONGEST_TITLE)
    if table.tale and table.journal.thread:
        split = Typed("scene start SCENE with NAME…")
        scene.say("This ends the tale in every thread. To split the party instead, type ", Typed("undo"))
        scene.add(", and then ", split, ".")
    if table.tale or table.in_combat:
        _end_tale(scene)
    TALE.set(table, Tale(title, free))
    scene.say("A tale begins", (": ", Strong(title)) if title else "", ".", " Post at your own pace." * free)
    for character in table.cast:
        SEASONED.set(character, True)
    _refill(scene, table.cast, "tale")
    table.rules.system.tale_started(scene, args)
    if not free:
        begin_round(scene, 1)


def _end_tale(scene: Scene) -> None:
    table, *sides = scene.table.scenes
    for each in (*sides, table):
        end_combat_in(scene, each)
    for side in sides:
        end_scene(scene, side.scene_name)
    if ended := table.tale:
        scene.say("The tale ends", (": ", Strong(ended.title)) if ended.title else "", ".")
        table.rules.system.tale_ended(scene)
    if CALLS.get(table):
        scene.say("The rolls that were asked for are called off.")
    for character in table.cast:
        character.effects = tuple(effect for effect in character.effects if not effect.is_timed)
    stop_rounds(scene)
    table.forget("tale")
    table.round_log.clear()
    TALE.clear(table)


@verb("rest short|long", kind="table", gm=True)
def rest(scene: Scene, args: Args) -> None:
    """Everyone in the scene rests, which refills what is marked @short, or both @short and @long.
    A long rest ends every timed effect, and a short one counts off 600 rounds.
    """
    length = args.choice("short", "long")
    where = f" in {scene.table.scene_name or 'the main scene'}" if scene.table.scenes[1:] else ""
    scene.say(f"Everyone{where} takes a {length} rest.")
    _refill(scene, scene.table.present, "short", length)
    count_off_rest(scene, length)
    scene.table.rules.system.rested(scene, length)


@verb("combat start|end", kind="table", gm=True)
def combat(scene: Scene, args: Args) -> None:
    """Begin a fight at round 1, or end it."""
    table = scene.table
    if args.choice("start", "end") == "start":
        if table.in_combat:
            raise Refused("Combat has begun already. To end it, type ", Typed("combat end"), ".")
        start_combat(scene)
        begin_round(scene, 1)
        return
    if not table.in_combat:
        raise Refused("There is no combat to end.")
    number = table.round or 0
    end_combat(scene)
    if table.tale and not table.tale.free:
        begin_round(scene, number + 1)
    else:
        end_with_turns(scene)
        stop_rounds(scene)
        table.round_log.clear()


def start_combat(scene: Scene) -> None:
    COMBAT.set(scene, True)
    # Its rounds count from 1 again, so earlier notes would pass for its own.
    scene.table.round_log.clear()
    scene.say("Combat begins.")
    scene.table.rules.system.combat_started(scene)


def end_combat(scene: Scene) -> None:
    scene.say("Combat ends.")
    COMBAT.clear(scene)
    scene.table.rules.system.combat_ended(scene)
    scene.table.forget("combat")


def end_combat_in(scene: Scene, table: Table) -> None:
    """If that scene has one. The command goes on in that scene."""
    scene.draft.table = table
    if table.in_combat:
        end_combat(scene)


FEATURE = Feature([session, tale, rest, combat])
