"""Telling whether a roll is the one that was called for, and making it on the GM's terms."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from pbp_engine import dice
from pbp_engine.commands.command import ARGUMENT, Command, split_label
from pbp_engine.core import Character, Scene
from pbp_engine.core.calls import USUAL_FAILURES, Answer, Call
from pbp_engine.core.origin import Source
from pbp_engine.dice.tree import Chain, Term, counts
from pbp_engine.features.calls.owed import calls_on, remind, remind_of_others, update
from pbp_engine.features.calls.stakes import settle, settle_again
from pbp_engine.values.report import Aside, Typed
from pbp_engine.values.wording import Misread, echo

_EDGES = ("", "adv", "dis")
_EDGE = re.compile(r"\b(?:with )?(adv|dis)(?:adv)?(?:antage)?\b", re.IGNORECASE)
_TARGET = re.compile(r"\b(?:vs\.?|dc) ?[<>]?=? ?\d+\b", re.IGNORECASE)
_PLUS_NOTHING = re.compile(r"[-+]0(?=[-+]|$)")
_AS_ASKED = Aside("Rolled as the GM asked, not as typed.")


def _owed(scene: Scene) -> list[tuple[Character, Call]]:
    """While a GM's call is tried out, no earlier one is being answered."""
    mine = [] if scene.origin.source is Source.ASKED else scene.mine
    return [(character, call) for character in mine for call in calls_on(character)]


# A system's own rolls


def answer_call(
    scene: Scene, roll: str, *stands_in_for: str, failures: Iterable[str] = USUAL_FAILURES
) -> Answer:
    """Name the roll that a verb is about to make, and any others that it may lawfully replace.

    `failures` are the outcomes that take a call's damage: none, if the roll as typed cannot fail.
    """
    calls = [call for _, call in _owed(scene)] if scene.character else []
    call = next((call for name in (roll, *stands_in_for) for call in calls if call.roll == name), None)
    scene.progress.answer = Answer(roll, tuple(failures), call)
    return scene.progress.answer


def called_rolls(scene: Scene) -> list[str]:
    """The names of the system's rolls that the character owes, oldest first."""
    return [call.roll for _, call in _owed(scene) if call.roll]


def asked_command(scene: Scene, typed: Command) -> Command | None:
    """The command that was called for, if `roll` is followed by no more than options for it."""
    if not (owed := _owed(scene)):
        return None
    character, call = next((each for each in owed if _named_in(each[1], typed)), owed[0])
    if not call.own or call.command.verb not in scene.table.rules.verbs or _is_another_roll(scene, typed):
        return None
    scene.act_as(character)
    asked = [found[0].casefold() for found in ARGUMENT.finditer(call.command.unlabelled)]
    keys = {found["key"].casefold() for found in ARGUMENT.finditer(call.command.arguments) if found["key"]}
    arguments = _TARGET.sub("", typed.arguments)
    added = [found for found in ARGUMENT.finditer(arguments) if found[0].casefold() not in asked]
    kept = [found[0] for found in added if (found["key"] or "").casefold() not in keys]
    if len(kept) < len(added) or arguments != typed.arguments:
        scene.say(_AS_ASKED)
    return call.command.extended(replace(typed, arguments=" ".join(kept)))


def _named_in(call: Call, typed: Command) -> bool:
    """`roll health`, for a call of `test health ob=3`."""
    return call.own and typed.inner.verb in call.command.unlabelled.casefold().split()


def _is_another_roll(scene: Scene, typed: Command) -> bool:
    """Whether `roll` names dice, or a roll of the system's, which then answers the call or not by itself."""
    words = _dice_in(typed)
    first = next(ARGUMENT.finditer(words))
    if not words or first["key"] or words[0] in "+-":
        return False
    rules = scene.table.rules
    return rules.roll_is_a_move or words[0] == "@" or dice.is_roll(words) or rules.system.own_roll(words)


def count_answer(scene: Scene) -> None:
    """After each command: if it was a system's roll that was called for, it is no longer owed."""
    settle_again(scene)
    character, answer = scene.progress.actor, scene.progress.answer
    if character is None:
        return
    alike = (call for call in calls_on(character) if call.is_answered_by(scene.command))
    if call := (answer and answer.call) or next(alike, None):
        if answer and answer.overruled:
            scene.say(_AS_ASKED)
        update(scene.table.scene_of(character), call, settle(scene, call, {character: scene.draft.outcome}))
        remind_of_others(scene, character)
    elif answer and scene.is_public:
        remind(scene, character)


# Plain dice


def answer(scene: Scene, text: str) -> bool:
    """Make the roll asked for, if this is it: `roll` alone or with a bonus, or the same dice typed out."""
    typed = Command("roll", *split_label(text))
    for character, call in _owed(scene):
        if not call.own and (asked := _as_asked(scene, call, character, typed)):
            scene.act_as(character)
            with scene.one_line():
                update(scene.table, call, roll_dice(scene, call, {character: asked}))
            if (target := _TARGET.search(typed.arguments)) and not target[0].endswith(f" {asked.target}"):
                scene.say(_AS_ASKED)
            elif asked.label != one_roll(scene, call.dice, character).label and not _is_bonus(typed):
                scene.say(Aside("That counts as the GM’s "), echo(call.dice), Aside("."))
            remind_of_others(scene, character)
            return True
    return False


def _as_asked(scene: Scene, call: Call, character: Character, typed: Command) -> dice.Roll | None:
    def with_edge(edge: str) -> dice.Roll:
        return one_roll(scene, call.command.extended(Command("roll", edge)).rest, character)

    if _is_bonus(typed):
        asked = with_edge(" ".join(_EDGE.findall(typed.arguments)))
        return _with_bonus(scene, asked, f"{_dice_in(typed)} {typed.label}", character)
    try:
        first, *others = scene.parse(typed.rest, character)
    except dice.DiceError as error:
        if error.suggestion or not typed.inner.word.isalpha():
            return None
        raise Misread(error.problem, " For the GM’s roll, type ", Typed("roll # any words"), ".") from None
    expression = "" if others else _PLUS_NOTHING.sub("", first.expression)
    # The GM's own advantage or disadvantage holds, even if the dice are typed without it.
    for edge in (*_EDGE.findall(typed.arguments), *_EDGES):
        with suppress(dice.DiceError, Misread):
            asked = with_edge(edge)
            plain = one_roll(scene, _EDGE.sub(edge, call.command.arguments), character)
            for start in (_PLUS_NOTHING.sub("", each.expression) for each in (asked, plain)):
                bonus = expression.removeprefix(start)
                # With more added and a label of its own, only a value from the sheet marks it as this roll.
                is_same = first.label in ("", asked.label) or bool(asked.names & first.names)
                if expression.startswith(start) and (not bonus or (bonus[0] in "+-" and is_same)):
                    return _with_bonus(scene, asked, bonus, character, first.label)
    return None


def _dice_in(typed: Command) -> str:
    return _TARGET.sub("", _EDGE.sub("", typed.arguments)).strip()


def _is_bonus(typed: Command) -> bool:
    return _dice_in(typed)[:1] in "+-"


def _with_bonus(scene: Scene, asked: dice.Roll, bonus: str, by: Character, label: str = "") -> dice.Roll:
    whole = one_roll(scene, asked.expression + bonus, by)
    counting = [term for term in _terms(asked) if counts(term.modifiers)]
    if counting and not all(counts(term.modifiers) for term in _terms(whole)[len(_terms(asked)) :]):
        one_more = Typed(f"roll +1d{counting[0].shape.name}{''.join(map(str, counting[0].modifiers))}")
        raise Misread("This roll counts successes, so added dice must count them too, as in ", one_more, ".")
    label = label or whole.label or asked.label
    return dice.Roll(whole.tree, asked.dialect, asked.draws, label, asked.test, asked.names | whole.names)


def _terms(roll: dice.Roll) -> list[Term]:
    tree = roll.tree
    parts = [tree.first, *(part for *_, part in tree.steps)] if isinstance(tree, Chain) else [tree]
    return [part for part in parts if isinstance(part, Term)]


def one_roll(scene: Scene, text: str, character: Character) -> dice.Roll:
    first, *others = scene.parse(text, character)
    if others:
        raise Misread("Call for one roll at a time.")
    return first


def roll_dice(scene: Scene, call: Call, rolls: Mapping[Character, dice.Roll]) -> Call:
    """Make these characters' rolls, then the damage's. Returns what is left of the call."""
    outcomes = {}
    for character, roll in rolls.items():
        scene.roll(roll, by=character)
        outcomes[character] = scene.draft.outcome
        scene.note(character, f"{scene.progress.subject} ({scene.draft.verdict})")
    return settle(scene, call, outcomes)
