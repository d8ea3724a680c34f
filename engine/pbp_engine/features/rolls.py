"""Rolling dice, and showing their odds."""

import re
from collections.abc import Callable, Iterator

from pbp_engine import dice
from pbp_engine.core import Args, Feature, Scene, Table, verb
from pbp_engine.core.deferred import WAITING
from pbp_engine.dice.endings import names_advantage
from pbp_engine.features import calls
from pbp_engine.values.report import Aside, Typed
from pbp_engine.values.text import defuse
from pbp_engine.values.wording import Block, Misread, Refused, echo

MOST_INNER_ROLLS = 3
_INNER_ROLL = re.compile(r"\[\[([^\[\]]+)\]\]")
_BARE_OPERAND = re.compile(r"(^|[-+*/(] ?)([^\W\d]\w*)")


@verb("roll DICE", "roll all DICE", "roll NAME… DICE", example="roll 1d20+5 to hit")
def roll(scene: Scene, args: Args) -> None:
    """Roll dice.
    Add adv or dis, a target (vs 15), a value from your sheet (@str) or a label after #.
    With nothing after it, it makes the roll that the GM has asked of you.
    A GM can roll for all players at once, or for those named; damage=8d6 save=half applies the result.
    """
    text = args.rest()
    if calls.answer(scene, text):
        return
    if not text:
        usual = Typed("roll 1d20+5")
        raise Misread("That needs some dice, since no roll is asked of you. Type them, as in ", usual, ".")
    me = scene.character
    rolls = _parsed(scene, _with_inner_rolls(scene, text))
    for each in rolls:
        _check_opponent(scene, each)
        scene.roll(each)
        roller = me.name if me else "The GM" if scene.is_gm else "Others"
        scene.note_under(roller, f"{scene.progress.subject} ({scene.draft.verdict})")
    if any(
        each.expression.startswith("1d20") and names_advantage(each.label or scene.label) for each in rolls
    ):
        scene.say(Aside("A label changes nothing. To roll twice, put adv or dis straight after the dice."))
    if me and (helpers := me.take_help()):
        scene.say(Aside(f"With help from {', '.join(helper.name for helper in helpers)}."))
    if me:
        calls.remind(scene, me)


def _with_inner_rolls(scene: Scene, text: str) -> str:
    """In `[[1d4]]d6` the inner roll is made first, and its total takes its place."""
    if not _INNER_ROLL.search(text):
        return text
    if text.count("[[") > MOST_INNER_ROLLS:
        raise Misread(f"A roll may have {MOST_INNER_ROLLS} others inside it at most.")

    def only(inner: str) -> dice.Roll:
        first, *others = scene.parse(inner)
        if others:
            raise Misread("Only one roll fits inside another.")
        return first

    def unrolled(inner: str) -> int:
        only(inner)
        return 1

    # A slip anywhere is refused before any die is drawn, so it is first tried with totals of 1.
    scene.parse(_from_the_inside(text, unrolled))
    return _from_the_inside(text, lambda inner: scene.roll(only(inner)).total)


def _from_the_inside(text: str, total: Callable[[str], int]) -> str:
    while inner := _INNER_ROLL.search(text):
        before, number, after = text[: inner.start()], total(inner[1]), text[inner.end() :]
        runs_together = before[-1:].isdigit() or after[:1].isdigit()
        text = f"{before}({number}){after}" if runs_together else f"{before}{number}{after}"
    return text


def _check_opponent(scene: Scene, roll: dice.Roll) -> None:
    """`vs Wolf` would be a label, and its writer expects to hear whether the roll hit."""
    named = re.fullmatch(r"(?i)(?:vs\.?|versus) (.+)", roll.label)
    opponent = scene.table.find(named[1]) if named and not scene.command.label else None
    if opponent and not opponent.hidden and roll.target is None:
        raise Misread("A target is a number, as in vs 15. For a label, put # before ", echo(roll.label), ".")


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
        typed = Typed(defuse(f"roll DICE+{meant}"))
        raise Misread("That needs dice, and a value from your sheet takes an @. Type ", typed, ".")
    typed = Typed(defuse(f"{'secret ' * scene.draft.announced}roll {meant}"))
    raise Misread("A value from your sheet takes an @. Type ", typed, ".")


@verb("odds DICE", kind="question", example="odds 1d20+5 vs 15")
def odds(scene: Scene, args: Args) -> None:
    """Show the exact chances of a roll, without rolling."""
    text = args.rest()
    if not text:
        raise args.misread("That needs some dice.")
    if "@" in text and scene.me.numbers_hidden and scene.is_public:
        raise Refused("That would give away ", scene.me, "’s numbers. Put ", Typed("secret"), " before it.")
    scene.odds(text)


def _waiting_rolls(table: Table) -> Iterator[Block]:
    for character in WAITING.holders_present(table):
        if (waiting := WAITING.get(character)) and not waiting.secret and not character.hidden:
            yield (character, "’s ", waiting.quoted(), " is waiting for someone else.")


FEATURE = Feature([roll, odds], summary=_waiting_rolls)
