"""The GM's verbs for sessions, tales, combat and the clock."""

from datetime import timedelta
from functools import partial

from pbp_engine.commands.args import Args
from pbp_engine.commands.shared.presence import bring_back
from pbp_engine.commands.verb import verb
from pbp_engine.table import initiative
from pbp_engine.table.characters import SEASONED
from pbp_engine.table.clock import CALL_CLOCK, PAUSED, PHASE_CLOCK, TIMEZONE, start_clocks, stop_clocks, wound
from pbp_engine.table.deeds import forget_deeds
from pbp_engine.table.phases import TURN, awaited
from pbp_engine.table.rounds import begin_round, stop_rounds
from pbp_engine.table.scene import Scene
from pbp_engine.table.slots import forget
from pbp_engine.table.summary import deadline_lines, waiting_lines
from pbp_engine.table.table import COMBAT, TALE, Table, Tale
from pbp_engine.table.turns import catch_up, close_phase
from pbp_engine.values.report import Strong, Typed
from pbp_engine.values.text import shortened
from pbp_engine.values.times import LONGEST, Schedule, read_span
from pbp_engine.values.wording import Misread, Refused, joined, listed, quote

LONGEST_TITLE = 80


def _refill(scene: Scene, *times: str) -> None:
    refilled = []
    for character in scene.table.cast:
        if (keys := character.refill(*times)) and not character.hidden:
            refilled.append((character, f" ({', '.join(keys)})"))
    if refilled:
        scene.say("Refilled: ", joined(refilled, ", "), ".")


@verb("session start|end", kind="table", gm=True)
def session(scene: Scene, args: Args) -> None:
    """Begin or end a session. Its start refills what is marked @session."""
    system = scene.table.rules.system
    if args.choice("start", "end") == "start":
        forget(scene.table, "session")
        scene.say("A session begins.")
        _refill(scene, "session")
        system.session_started(scene)
    else:
        scene.say("The session ends.")
        system.session_ended(scene)
        forget(scene.table, "session")


@verb("tale start TITLE [free]", "tale end", kind="table", gm=True, example="tale start The ford")
def tale(scene: Scene, args: Args) -> None:
    """Begin a scene at round 1, or end it. Its start refills what is marked @tale.
    A free tale has no rounds and no clock.
    """
    table = scene.table
    if args.choice("start", "end") == "end":
        if not table.tale:
            raise Refused("No tale is running. To begin one, type ", Typed("tale start TITLE"), ".")
        _end_tale(scene)
        return
    free = args.flag("free", last=True)
    title = shortened(quote(" ".join(args.words())).text[1:-1], LONGEST_TITLE)
    if table.tale or table.in_combat:
        _end_tale(scene)
    TALE.set(table, Tale(title, free))
    scene.say("A tale begins", (": ", Strong(title)) if title else "", ".", " Post at your own pace." * free)
    for character in table.cast:
        SEASONED.set(character, True)
    _refill(scene, "tale")
    table.rules.system.tale_started(scene, args)
    if not free:
        begin_round(scene, 1)


def _end_tale(scene: Scene) -> None:
    table = scene.table
    if table.in_combat:
        _end_combat(scene)
    if ended := table.tale:
        scene.say("The tale ends", (": ", Strong(ended.title)) if ended.title else "", ".")
        table.rules.system.tale_ended(scene)
    for character in table.cast:
        for effect in character.effects:
            if effect.rounds:
                character.end_effect(effect.name)
    stop_rounds(scene)
    forget(table, "tale")
    forget_deeds(table)
    TALE.clear(table)


@verb("rest short|long", kind="table", gm=True)
def rest(scene: Scene, args: Args) -> None:
    """Everyone rests, which refills what is marked @short, or both @short and @long."""
    length = args.choice("short", "long")
    scene.say(f"Everyone takes a {length} rest.")
    _refill(scene, "short", length)
    scene.table.rules.system.rested(scene, length)


@verb("combat start|end", kind="table", gm=True)
def combat(scene: Scene, args: Args) -> None:
    """Begin a fight at round 1, or end it."""
    table = scene.table
    if args.choice("start", "end") == "start":
        if table.in_combat:
            raise Refused("Combat has begun already. To end it, type ", Typed("combat end"), ".")
        _start_combat(scene)
        begin_round(scene, 1)
        return
    if not table.in_combat:
        raise Refused("There is no combat to end.")
    number = table.round or 0
    _end_combat(scene)
    if table.tale and not table.tale.free:
        begin_round(scene, number + 1)
    else:
        stop_rounds(scene)
        forget_deeds(table)


def _start_combat(scene: Scene) -> None:
    COMBAT.set(scene, True)
    # Its rounds count from 1 again, so earlier deeds would pass for its own.
    forget_deeds(scene.table)
    scene.say("Combat begins.")
    scene.table.rules.system.combat_started(scene)


def _end_combat(scene: Scene) -> None:
    scene.say("Combat ends.")
    COMBAT.clear(scene)
    scene.table.rules.system.combat_ended(scene)
    forget(scene.table, "combat")


@verb("initiative [DICE]", kind="table", gm=True, example="initiative 1d20+@dex")
def initiative_(scene: Scene, args: Args) -> None:
    """Roll initiative for everyone: 1d20+@init, unless you give other dice.
    Ties go to players. Each run of players, or of NPCs, becomes one phase. Latecomers roll on joining.
    """
    table = scene.table
    text = args.rest(label=False) or initiative.USUAL_DICE
    fighters = initiative.fighters(table)
    if not fighters:
        raise Refused("There is nobody to roll for.")
    number = table.round if table.in_combat else None
    if not table.in_combat:
        _start_combat(scene)
    initiative.DICE.set(table, text)
    initiative.roll_initiative(scene, fighters, text)
    begin_round(scene, number or 1)


def _require_rounds(table: Table) -> None:
    if not TURN.get(table):
        start = "combat start" if table.tale else "tale start TITLE"
        raise Refused("No round is running. To begin one, type ", Typed(start), ".")


@verb("next", kind="table", gm=True)
def next_(scene: Scene, args: Args) -> None:
    """Close the phase now, without waiting for anyone."""
    table = scene.table
    _require_rounds(table)
    missing = [character for character in awaited(table) if not character.hidden]
    scene.say(scene.speaker, " moves the game on", (", without ", listed(missing)) if missing else "", ".")
    scene.afterwards.append(partial(_close, table, scene.entry.number))


def _close(table: Table, cause: int) -> None:
    catch_up(table, cause)
    close_phase(table, cause)


@verb("deadline LENGTH", kind="table", gm=True, example="deadline 36h")
def deadline(scene: Scene, args: Args) -> None:
    """Move this deadline: to 36h from now, by +12h, or to fri 20:00 in the game’s time zone."""
    table, text = scene.table, args.text("a length of time")
    slots = [CALL_CLOCK] if CALL_CLOCK.get(table) else []
    if TURN.get(table) or not slots:
        _require_rounds(table)
        slots.insert(0, PHASE_CLOCK)
    try:
        span = read_span(text.removeprefix("+"))
    except ValueError as error:
        raise Misread(f"That is no deadline: {error}") from None
    old = slots[0].get(table)
    if isinstance(span, Schedule):
        due = span.after(table.now, TIMEZONE.of(table))
    elif text.startswith("+") and old:
        due = table.now + min(LONGEST, max(old.due - (old.stopped or table.now), timedelta(0)) + span)
    else:
        due = table.now + span
    for slot in slots:
        slot.set(table, wound(table, due, told=scene.entry.number))
    if PAUSED.get(table):
        scene.say("The deadline is moved. It will run once you type ", Typed("resume"), ".")
    else:
        scene.show(deadline_lines(table, due, awaited(table), relative=True))


@verb("pause", kind="table", gm=True)
def pause(scene: Scene, args: Args) -> None:
    """Stop the clock. People may still post and act."""
    if PAUSED.get(scene) == "gm":
        raise Refused("The game is paused already. To go on, type ", Typed("resume"), ".")
    stop_clocks(scene.table, "gm")
    scene.say(Strong("Paused"), ": no deadline runs until a GM types ", Typed("resume"), ".")


@verb("resume", kind="table", gm=True)
def resume(scene: Scene, args: Args) -> None:
    """Start the clock again, with the time that was left."""
    table = scene.table
    if not PAUSED.get(table):
        raise Refused("The game is not paused.")
    scene.say("The game goes on.")
    if table.party and all(character.away for character in table.party):
        scene.add(" Everyone was away, and is now waited for again.")
        for character in table.party:
            bring_back(character)
    start_clocks(table, scene.entry.number)
    scene.show(waiting_lines(table, call=True))
