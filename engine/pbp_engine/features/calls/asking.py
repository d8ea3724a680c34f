"""Calling for a roll, or making it at once for several characters."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pbp_engine import dice
from pbp_engine.commands.command import Command
from pbp_engine.core import Args, Character, Scene, Table, verb
from pbp_engine.core.calls import CALLS, USUAL_FAILURES, Call
from pbp_engine.core.origin import Source
from pbp_engine.features.calls.answering import one_roll
from pbp_engine.features.calls.missing import play_own_roll, roll_dice_for
from pbp_engine.features.calls.owed import how_to_answer, keep, open_calls, owing, rolls_due
from pbp_engine.features.resources import amount_of
from pbp_engine.flow.clocks import CALL_CLOCK, new_clock
from pbp_engine.flow.commands import rehearse
from pbp_engine.flow.whose_move import deadline_lines, with_player
from pbp_engine.values.report import Typed
from pbp_engine.values.text import inert, slip_for
from pbp_engine.values.wording import Misread, Piece, Reason, Refused, echo, listed

MOST_CALLS = 5


@verb("ask all DICE", "ask NAME… DICE", "ask clear", kind="table", gm=True, example="ask all 1d20+@dex vs 14")
def ask(scene: Scene, args: Args) -> None:
    """Call for a roll. Whoever has not made it by the deadline has it made for them.
    With damage=8d6 a failure takes that damage; with save=half too, a success takes half.
    """
    table = scene.table
    calls = open_calls(table)
    if args.take("clear"):
        if not calls:
            raise Refused("No roll has been asked for.")
        keep(table, [])
        scene.say("The rolls that were asked for are called off.")
        return
    if sum(bool(owing(table, call)) for call in calls) >= MOST_CALLS:
        raise Refused(f"{MOST_CALLS} calls are open already. Wait, or type ", Typed("ask clear"), ".")
    call, left_out = _read_call(scene, args)
    asked = owing(table, call)
    if scene.origin.private and (hidden := next((each for each in asked if each.hidden), None)):
        now = Typed(f"roll {hidden.typed} …")
        raise Refused("A call is posted in the thread, and ", hidden, " is hidden. Type ", now, ".")
    keep(table, [*calls, call])
    CALL_CLOCK.set(table, new_clock(table, told=scene.draft.number))
    names = listed(with_player(character, call=True) for character in asked)
    scene.say(names, ": " if call.own else ": roll ", echo(call.dice), _harm(call), ".")
    scene.add(" Just type ", how_to_answer(asked), ".")
    if due := rolls_due(table):
        scene.show(deadline_lines(table, due, asked, relative=True))
    scene.show(left_out)


def _harm(call: Call) -> Piece:
    when = "" if call.failures == USUAL_FAILURES else (" on ", listed(call.failures, "or"))
    return (
        (f", or take {inert(call.typed_damage)} damage", when, " (half on a success)" * call.halves)
        if call.damage
        else ""
    )


@verb("roll all DICE", "roll NAME… DICE", example="roll all 1d20+@dex vs 14")
def roll_now(scene: Scene, args: Args) -> None:
    """A call that is answered at once."""
    scene.require_gm("roll for everyone")
    table = scene.table
    call, left_out = _read_call(scene, args)
    rollers = owing(table, call)
    if not call.own:
        roll_dice_for(scene, call, rollers)
    elif not _rolled_together(scene, call, rollers):
        CALLS.set(table, (call, *open_calls(table)))
        scene.say("For ", listed(rollers), ": ", echo(call.dice), ".")
        play = partial(play_own_roll, table, call, rollers, scene.draft.number, secret=not scene.is_public)
        scene.progress.afterwards.append(play)
    scene.show(left_out)


def _rolled_together(scene: Scene, call: Call, rollers: list[Character]) -> bool:
    rules = scene.table.rules
    args = Args(scene.table, rules.verbs[call.command.verb], call.command)
    return bool(call.damage) and rules.system.roll_together(
        scene, args, rollers, call.typed_damage, call.halves
    )


def names_rollers(scene: Scene, command: Command) -> bool:
    """Whether `roll` is followed by `all`, or from a GM by names and then a roll."""
    rules, args = scene.table.rules, Args(scene.table, roll_now, command)
    if rules.roll_is_a_move:
        return False
    if args.peek() == "all":
        return True
    is_named = scene.is_gm and not scene.progress.actor and args.has_character()
    return is_named and not (scene.character and rules.system.own_roll(command.arguments))


def _read_call(scene: Scene, args: Args) -> tuple[Call, list[tuple[Piece, ...]]]:
    """The call, of those who can make its roll, and a line for each who cannot."""
    table = scene.table
    asked = _everyone(table) if args.take("all") else args.characters()
    if absent := next((character for character in asked if not table.has(character)), None):
        there = Typed(f"as {absent.typed} {args.verb.name} …")
        raise Refused(absent, " is in another scene. Type ", there, ".")
    damage, damage_type = _read_damage(args, table.rules.system.damage_types)
    save, text = args.option("save", "half", "none"), args.rest()
    if not text:
        raise args.misread("That needs some dice.")
    if save and not damage:
        raise Misread("save= needs damage=, as in ", Typed("ask all 1d20 vs 14 damage=8d6 save=half"), ".")
    if damage and not dice.parse_one(damage, table.rules.dialect).draws:
        amount_of(scene, damage, "damage")
    own = _own_command(table, text)
    call = Call(str(own or text), (), damage, halves=save == "half", own=bool(own), damage_type=damage_type)
    refusals: dict[Character, Refused] = {}
    for character in asked:
        try:
            call = replace(_checked(scene, call, character), owed=(*call.owed, character.id))
        except Refused as refusal:
            refusals[character] = refusal
    if not call.owed:
        raise refusals[asked[0]]
    return call, [(character, " is left out. ", Reason(why.pieces)) for character, why in refusals.items()]


def _read_damage(args: Args, types: Sequence[str]) -> tuple[str, str]:
    """`damage=8d6 fire`, with or without quotes."""
    damage = args.option("damage") or ""
    amount, _, last = damage.rpartition(" ")
    if amount and last.casefold() in types:
        return amount, last.casefold()
    return damage, next((type for type in types if damage and args.flag(type)), "")


def _everyone(table: Table) -> list[Character]:
    able = list(filter(table.rules.system.rolls_with_all, table.party_present))
    if not able:
        raise Refused("There is no player’s character to roll for.")
    return able


def _own_command(table: Table, text: str) -> Command | None:
    """`ask all grace` and `ask all test health ob=3` call for a system's own rolls."""
    command = table.rules.respelled(Command.parse(text))
    if any(own.name == command.verb for own in table.rules.own_verbs):
        return command
    return command.after("roll") if table.rules.system.own_roll(text) else None


def _called_dice(scene: Scene, call: Call, character: Character) -> dice.Roll:
    """A word before the dice must not be offered back as a label: it may be a misspelt name."""
    try:
        return one_roll(scene, call.dice, character)
    except (dice.DiceError, Misread):
        word = call.dice.split()[0]
        if not word.isalpha() or dice.looks_like_dice(word):
            raise
    names = {each.name.casefold(): each for each in scene.table.cast if not each.hidden}
    if near := slip_for(word.casefold(), names):
        raise Misread("There is no character called ", echo(word), f". Did you mean {names[near].typed}?")
    how = "Give only names, then the roll as a player would type it, or dice such as 1d20+@dex vs 14."
    raise Misread(echo(word), f" is neither a character nor a roll. {how}")


def _checked(scene: Scene, call: Call, character: Character) -> Call:
    """The call with the terms that its roll has. Refuses if the character could not make it."""
    if character.retired:
        raise Refused(character, f" is {character.unable}.")
    if not call.own:
        can_fail = _called_dice(scene, call, character).target is not None
        call = replace(call, failures=USUAL_FAILURES if can_fail else ())
    elif answer := rehearse(scene, call.command, character, Source.ASKED).answer:
        call = replace(call, roll=answer.roll, terms=answer.terms, failures=answer.failures)
    if call.damage and not call.failures:
        raise Misread("damage= needs a target for the roll to meet, such as vs 14.")
    if call.damage:
        character.require(scene.table.rules.system.health)
    return call
