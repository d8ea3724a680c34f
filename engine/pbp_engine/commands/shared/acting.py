"""Taking a turn, now or ahead of time."""

import re

from pbp_engine.commands.args import Args
from pbp_engine.commands.perform import macros_of, rehearse, run, unknown_verb
from pbp_engine.commands.recognition import split_verb
from pbp_engine.commands.verb import verb
from pbp_engine.dice import looks_like_dice
from pbp_engine.table.characters import HELPS_ALWAYS, HELPS_ONCE
from pbp_engine.table.held import MACROS, ORDER, QUEUE, Held
from pbp_engine.table.scene import Scene
from pbp_engine.table.slots import Holder
from pbp_engine.values.report import Strong, Typed
from pbp_engine.values.wording import Misread, Refused, echo, quote

MOST_QUEUED = 10
MOST_MACROS = 30
_MACRO_NAME = re.compile(r"[^\W\d_][\w-]{0,29}")


@verb("as NAME COMMAND", example="as Ash roll 1d20+@str")
def as_(scene: Scene, args: Args) -> None:
    """Act as one of your characters. A GM may act as any."""
    character = args.character()
    scene.require_control(character)
    scene.actor = scene.entry.character = character
    run(scene, command_in(args))


def command_in(args: Args) -> str:
    command = args.rest()
    if not command:
        raise args.misread("That needs a command.")
    return command


@verb("act TEXT", kind="action", example="act bar the door")
def act(scene: Scene, args: Args) -> None:
    """Declare this round’s action, in words."""
    words = quote(args.text())
    scene.say(scene.me, " acts: ", words)
    scene.note(scene.me, words.text)


@verb("pass", kind="action")
def pass_(scene: Scene, args: Args) -> None:
    """Do nothing this round, so that nobody waits for you."""
    scene.say(scene.me, " passes.")
    scene.note(scene.me, "passed")


@verb("queue COMMAND", "queue clear", kind="chore", example="queue act hold the bridge")
def queue(scene: Scene, args: Args) -> None:
    """Post ahead: the command is played when your phase next opens.
    If it is an action, it is that round’s. Queue several, and they are played an action a round.
    """
    me, queued = scene.me, QUEUE.get(scene.me) or ()
    held = _to_keep(scene, args)
    if held is None:
        QUEUE.clear(me)
        scene.say(me, "’s queue is empty.")
        return
    if len(queued) >= MOST_QUEUED:
        raise Refused(
            f"A queue holds {MOST_QUEUED} commands. To start again, type ", Typed("queue clear"), "."
        )
    QUEUE.set(me, (*queued, held), secret=any(other.secret for other in queued))
    scene.say(
        "Queued for ", me, ": ", echo(held.command, 400), f" (number {len(queued) + 1})." if queued else "."
    )


@verb("order COMMAND", "order clear", kind="chore", example="order act keep watch")
def order(scene: Scene, args: Args) -> None:
    """Leave a standing order: it is played for you when a deadline passes or you are away."""
    me, held = scene.me, _to_keep(scene, args)
    ORDER.set(me, held)
    if held:
        scene.say(me, "’s standing order is ", echo(held.command, 400), ".")
    else:
        scene.say(me, " has no standing order, and will pass if a deadline is missed.")


def _to_keep(scene: Scene, args: Args) -> Held | None:
    """None for `clear`."""
    command = command_in(args)
    if command.lower() == "clear":
        return None
    rehearse(scene, command, scene.me)
    return scene.hold(command)


@verb("macro NAME COMMAND", "macro NAME clear", kind="chore", example="macro sneak roll 1d20+7 # Stealth")
def macro(scene: Scene, args: Args) -> None:
    """Save a command under a name, which then works as a verb of your own.
    Whatever you type after the name is added to the command: sneak adv.
    """
    name, command = args.key("a name"), command_in(args)
    verbs, macros = scene.table.rules.verbs, macros_of(scene.table, scene.seat)
    if not _MACRO_NAME.fullmatch(name) or name in verbs or name == "r" or looks_like_dice(name):
        raise Misread(echo(name), " will not do: a macro’s name is one word, and is neither a verb nor dice.")
    if command.lower() == "clear":
        if not macros.pop(name, None):
            raise Refused("You have no macro called ", echo(name), ".")
        scene.say("The macro ", Strong(name), " is gone.")
    else:
        word, rest = split_verb(command)
        if word == "roll" or looks_like_dice(command):
            rehearse(scene, command, scene.actor)
        elif word not in verbs and word not in macros and not word.startswith("@"):
            raise unknown_verb(scene, word, rest)
        macros[name] = command
        scene.say("Saved. Type ", Typed(name), " for ", echo(command, 400), ".")
    if len(macros) > MOST_MACROS:
        raise Refused(f"You have {MOST_MACROS} macros. Type ", Typed("macro NAME clear"), " for one.")
    owner = Holder(scene.table, str(scene.seat))
    MACROS.set(owner, tuple(macros.items()), secret=MACROS.is_secret(owner))


@verb("assist NAME [always|clear]", example="assist Birch")
def assist(scene: Scene, args: Args) -> None:
    """Agree to help someone’s next roll, or with always, every roll."""
    me, other, how = scene.me, args.character(), args.take("always", "clear")
    if other == me:
        raise Misread("Nobody can assist themselves.")
    if how != "clear" and (why := me.unable):
        raise Refused(me, f" is {why}, and cannot help.")
    for slot, wanted in ((HELPS_ONCE, how is None), (HELPS_ALWAYS, how == "always")):
        if wanted or how == "clear":
            slot.set(other, (*(id for id in slot.get(other) or () if id != me.id), *[me.id] * wanted))
    if how == "clear":
        scene.say(me, " no longer helps ", other, ".")
    else:
        scene.say(me, " will help ", other, " with every roll." if how else " with the next roll.")
