"""The reply to a verb that the game does not have."""

from pbp_engine.commands.command import Command
from pbp_engine.commands.recognition import WORDS_AND_DICE, mistyped_verb, resembles_dice
from pbp_engine.core import Scene, Table
from pbp_engine.dice import DiceError
from pbp_engine.flow.macros import joined_macro, macros_of
from pbp_engine.values.report import Typed
from pbp_engine.values.text import defuse, slips_for
from pbp_engine.values.wording import Misread, Piece, echo

_ROLL_VERBS = ("dice", "die", "rolls", "throw")
# Other rollers' verbs that change the roll, as Avrae's `rr` repeats it.
_NO_LABELS = ("rr", "rrr", "multiroll", "iterroll", "repeat", "reroll", "wng", "w")
# Whole commands that people bring from other bots, by the shared command that does the job here.
_OTHER_WORDINGS = {
    "rest long": ("lr", "g lr", "longrest", "long rest"),
    "rest short": ("g sr", "shortrest", "short rest"),
    "pass": ("end turn", "endturn", "end my turn", "skip", "skip turn", "done"),
}


def unknown_verb(scene: Scene, command: Command) -> Misread:
    rules, word = scene.table.rules, command.verb
    if word in rules.system.without:
        return Misread(f"This game has no use for {word}. For its own verbs, type ", Typed("help"), ".")
    if macro := joined_macro(scene.table, scene.seat, word):
        return Misread(
            "A macro’s name stands alone, as in ", Typed(f"{macro} +2"), ". To repeat it, type it again."
        )
    if asks_to_host(scene.table, scene.seat, command):
        how = "To start another, send me a private message with host and the address of its own thread."
        return Misread(
            "This thread has a game already. ", how, " If the forum has a lobby, you can post that there."
        )
    problem: Piece = ("There is no verb ", echo(word, 30), ".")
    if ours := our_wording(scene.table, command):
        return Misread(problem, _advice_on(scene, ours))
    if meant := _meant(scene, command):
        return Misread(problem, " Did you mean ", Typed(defuse(meant)), "?")
    if resembles_dice(command.rest):
        return Misread(problem, " For dice, type ", Typed("roll DICE"), ".")
    in_words = " For an action in words, put act before it." if command.rest or scene.deferred else ""
    return Misread(
        problem, in_words if "act" in rules.verbs else "", " For the list, type ", Typed("help"), "."
    )


def asks_to_host(table: Table, seat: int | None, command: Command) -> bool:
    """Whether it is the request for a new game, which the bot takes only outside its games."""
    return command.verb == "host" and "host" not in (*table.rules.verbs, *macros_of(table, seat))


def our_wording(table: Table, command: Command) -> str:
    """`rest long` for `lr`. Empty unless the game has that verb, with its usual meaning."""
    typed, rules = command.unlabelled.casefold().rstrip(".!"), table.rules
    ours = next((ours for ours, others in _OTHER_WORDINGS.items() if typed in others), "")
    verb = rules.shared_verbs.get(Command.parse(ours).verb)
    return ours if verb and rules.verbs[verb.name] is verb else ""


def _advice_on(scene: Scene, ours: str) -> Piece:
    if ours != "pass":
        return (" Did you mean ", Typed(ours), "?") if scene.is_gm else (" A GM types ", Typed(ours), ".")
    if scene.is_gm:
        return " To move the game on, type ", Typed("next"), "."
    return " Your turn ends with your action. To do nothing, type ", Typed(ours), "."


def turned_round(table: Table, command: Command) -> str:
    """`combat end` for `end combat`. Empty unless its first two words are a usage's, the other way round."""
    inner = command.inner
    seconds = (word for usage in table.rules.usages.get(inner.verb, ()) for word in usage.split()[1:2])
    is_turned = any(command.verb in word.split("|") for word in seconds) and len(inner.rest) <= 60
    return f"{inner.verb} {command.verb} {inner.rest}".strip() if is_turned else ""


def _meant(scene: Scene, command: Command) -> str:
    if turned := turned_round(scene.table, command):
        return turned
    word, rest = command.verb, command.rest
    near = mistyped_verb(word, [*scene.table.rules.verbs, *macros_of(scene.table, scene.seat)])
    if near:
        is_whole = len(rest) <= 70 and (near != "roll" or not resembles_dice(rest) or _rolls(scene, rest))
        return f"{near} {rest}" if is_whole else near
    if len(rest) > 60 or word in _NO_LABELS:
        return ""
    if not resembles_dice(rest):
        if not (found := WORDS_AND_DICE.fullmatch(str(command))):
            return ""
        word, rest = found["words"].strip(), found["dice"]
    if word in _ROLL_VERBS or slips_for(word, ["roll"]):
        return f"roll {rest}" if _rolls(scene, rest) else ""
    # In plain words the label is refused if it could change the roll, which after # it would not be.
    return f"roll {rest} # {word}" if "#" not in rest and _rolls(scene, f"{word}: {rest}") else ""


def _rolls(scene: Scene, text: str) -> bool:
    try:
        return bool(("@" not in text or scene.character) and scene.parse(text))
    except (DiceError, Misread):
        return False
