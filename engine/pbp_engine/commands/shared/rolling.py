"""Rolling dice, alone or when the GM calls for it."""

import re
from contextlib import suppress
from functools import partial

from pbp_engine import dice
from pbp_engine.commands.args import Args
from pbp_engine.commands.perform import extended, rehearse, run
from pbp_engine.commands.recognition import split_verb
from pbp_engine.commands.verb import verb
from pbp_engine.table.calls import CALLS, Call, called_roll, keep_calls, make_call
from pbp_engine.table.characters import Character
from pbp_engine.table.clock import CALL_CLOCK, PAUSED, PHASE_CLOCK, wound
from pbp_engine.table.missing import play_first_call, roll_for_all
from pbp_engine.table.phases import awaited
from pbp_engine.table.scene import Scene
from pbp_engine.table.summary import called, deadline_lines
from pbp_engine.table.table import Table
from pbp_engine.values.report import Aside, Typed
from pbp_engine.values.text import defuse
from pbp_engine.values.wording import Misread, Refused, echo, listed

MOST_CALLS = 5
_EDGES = ("", "adv", "dis")
_BARE_OPERAND = re.compile(r"(^|[-+*/(] ?)([^\W\d]\w*)")
_PLUS_NOTHING = re.compile(r"[-+]0(?=[-+]|$)")


@verb("roll DICE", "roll all DICE", example="roll 1d20+5 to hit")
def roll(scene: Scene, args: Args) -> None:
    """Roll dice.
    Add adv or dis, a target (vs 15), a value from your sheet (@str) or a label after #.
    With nothing after it, it makes the roll that the GM has asked of you.
    A GM’s roll all rolls for every player at once; damage=8d6 save=half applies the result.
    """
    if args.take("all"):
        scene.require_gm("roll for everyone")
        call = _read_call(scene, args, _everyone(scene))
        _roll_all(scene, call)
        return
    text = args.rest()
    if _answers_call(scene, text):
        return
    if not text:
        raise args.misread("That needs some dice.")
    me = scene.character
    for each in _parsed(scene, text):
        scene.roll(each)
    if me and (helpers := me.take_help()):
        scene.say(Aside(f"With help from {', '.join(helper.name for helper in helpers)}."))
    for call in CALLS.get(scene) or ():
        if me and me.id in call.owed:
            scene.say("The GM still asks for ", echo(call.dice), ": type ", Typed("roll"), " alone.")


def _parsed(scene: Scene, text: str) -> tuple[dice.Roll, ...]:
    """A value typed without its @ must not be offered back as a label, which would leave it out."""
    try:
        return scene.parse(text)
    except dice.DiceError:
        me = scene.character
        known = scene.values(me) if me and not me.hidden else {}
        meant = _BARE_OPERAND.sub(lambda word: word[1] + "@" * (word[2].casefold() in known) + word[2], text)
        if meant == text or len(text) > 80:
            raise
    if not any(each.draws for each in scene.parse(meant)):
        meant = f"1d20+{meant}"
    raise Misread("A value from your sheet takes an @. Type ", Typed(defuse(f"roll {meant}")), ".")


def _roll_all(scene: Scene, call: Call) -> None:
    if not call.own:
        roll_for_all(scene, call)
        return
    CALLS.set(scene, (call, *(CALLS.get(scene) or ())))
    scene.say("For everyone: ", echo(call.dice), ".")
    secret = scene.entry.secrecy != "open"
    scene.afterwards.append(partial(play_first_call, scene.table, scene.entry.number, secret=secret))


def _answers_call(scene: Scene, text: str) -> bool:
    """Make the roll asked for, if this is it: `roll` alone, or with the same dice typed out."""
    calls = list(CALLS.get(scene) or ())
    mine = ([scene.actor] if scene.actor else scene.table.played_by(scene.seat)) if calls else []
    for index, call in enumerate(calls):
        for character in (each for each in mine if each.id in call.owed):
            if call.own and _edge(text) in _EDGES:
                scene.actor = scene.entry.character = character
                run(scene, extended(call.dice, text))
                return True
            if not call.own and (asked := _as_asked(scene, call, character, text)):
                scene.entry.character = character
                calls[index] = make_call(scene, call, {character: asked})
                keep_calls(scene.table, calls)
                return True
    return False


def _edge(text: str) -> str:
    return text.partition("#")[0].strip().lower()


def _as_asked(scene: Scene, call: Call, character: Character, text: str) -> dice.Roll | None:
    if _edge(text) in _EDGES:
        return called_roll(scene, extended(call.dice, _edge(text)), character)
    typed = [_PLUS_NOTHING.sub("", each.expression) for each in scene.parse(text, character)]
    for edge in _EDGES:
        with suppress(dice.DiceError, Misread):
            asked = called_roll(scene, extended(call.dice, edge), character)
            if typed == [_PLUS_NOTHING.sub("", asked.expression)]:
                return asked
    return None


@verb("odds DICE", kind="question", example="odds 1d20+5 vs 15")
def odds(scene: Scene, args: Args) -> None:
    """Show the exact chances of a roll, without rolling."""
    text = args.rest()
    if not text:
        raise args.misread("That needs some dice.")
    if "@" in text and scene.me.hidden and scene.entry.secrecy == "open":
        raise Refused("That would give away ", scene.me, "’s numbers. Put ", Typed("secret"), " before it.")
    scene.odds(text)


@verb("ask all DICE", "ask NAME… DICE", "ask clear", kind="table", gm=True, example="ask all 1d20+@dex vs 14")
def ask(scene: Scene, args: Args) -> None:
    """Call for a roll. Whoever has not made it by the deadline has it made for them.
    With damage=8d6 a failure takes that damage; with save=half too, a success takes half.
    """
    table = scene.table
    calls = list(CALLS.get(table) or ())
    if args.take("clear"):
        if not calls:
            raise Refused("No roll has been asked for.")
        keep_calls(table, [])
        scene.say("The rolls that were asked for are called off.")
        return
    if len(calls) >= MOST_CALLS:
        raise Refused(f"{MOST_CALLS} calls are open already. Wait, or type ", Typed("ask clear"), ".")
    asked = _everyone(scene) if args.take("all") else args.characters()
    call = _read_call(scene, args, asked)
    keep_calls(table, [*calls, call])
    clock = wound(table, told=scene.entry.number)
    CALL_CLOCK.set(table, clock)
    harm = (", or take ", echo(call.damage), " (half on a success)" * call.halves) if call.damage else ""
    scene.say(
        listed(called(c, call=True) for c in asked),
        ": " if call.own else ": roll ",
        echo(call.dice),
        harm,
        ". ",
    )
    scene.add("Just type ", Typed("roll"), ".")
    dues = [each.due for each in (clock, PHASE_CLOCK.get(table) if awaited(table) else None) if each]
    if dues and not PAUSED.get(table):
        scene.show(deadline_lines(table, min(dues), asked, relative=True))


def _everyone(scene: Scene) -> list[Character]:
    able = [character for character in scene.table.party if not character.unable]
    if not able:
        raise Refused("There is no player’s character to roll for.")
    return able


def _read_call(scene: Scene, args: Args, asked: list[Character]) -> Call:
    damage, save = args.option("damage") or "", args.option("save", "half", "none")
    text = args.rest()
    if not text:
        raise args.misread("That needs some dice.")
    if save and not damage:
        raise Misread("save= needs damage=, as in ", Typed("ask all 1d20 vs 14 damage=8d6 save=half"), ".")
    command = _own_command(scene.table, text)
    for character in asked:
        if command:
            rehearse(scene, command, character, strict=True)
        elif called_roll(scene, text, character).target is None and damage:
            raise Misread("damage= needs a target for the roll to meet, such as vs 14.")
        if damage:
            character.require(scene.table.rules.system.health)
    if damage:
        dice.parse_one(damage, scene.table.rules.dialect)
    owed = tuple(character.id for character in asked)
    return Call(command or text, owed, damage, halves=save == "half", own=bool(command))


def _own_command(table: Table, text: str) -> str | None:
    """`ask all grace` and `ask all test health ob=3` call for a system's own rolls."""
    rules = table.rules
    if split_verb(text)[0] in (each.name for each in rules.own_verbs):
        return text
    return f"roll {text}" if rules.system.own_roll(text) else None
