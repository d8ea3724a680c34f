"""How the game is set up: its options, its threads and its end; and signing in to the desk."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pbp_engine.commands.command import Command
from pbp_engine.commands.typed_options import typed_options
from pbp_engine.core import Args, Feature, Scene, Table, verb
from pbp_engine.core.setup import Setup
from pbp_engine.flow.clocks import DEADLINE, all_clocks
from pbp_engine.flow.halting import stop
from pbp_engine.values.events import EventKind
from pbp_engine.values.report import Person, Strong, Title, Typed
from pbp_engine.values.settings import AddThread, EndGame, MoveThread, NewOptions, RemoveThread, Setting
from pbp_engine.values.wording import Block, Misread, Refused, folded_if_long, grid

MOST_A_POST = 5  # since each is told in every thread
_OF_A_THREAD = re.compile(r"(?:add|move|remove)(?: (?:to |ooc )?\S*[/\d].*)?", re.IGNORECASE)
_OOC = re.compile(r"^\(?ooc\)? | (?:as )?\(?ooc\)?\.?$", re.IGNORECASE)


def _is_config(table: Table, seat: int, command: Command) -> bool:
    return "=" in command.arguments or (command.verb == "config" and seat in table.gms and not command.rest)


@verb("config [OPTION=VALUE…]", kind="table", gm=True, example="config deadline=72h", in_use=_is_config)
def config(scene: Scene, args: Args) -> None:
    """Show the game’s options, or change some. The value default puts one back."""
    table, text = scene.table, args.rest(label=False)
    if text.casefold() in ("", "show", "list", "help", *table.setup.options()):
        _show(scene)
        return
    typed = typed_options(text)
    house_text = scene.pasted if scene.origin.shared else ""
    setting = NewOptions(typed, table.journal.is_one_command, house_text)
    after, lines = table.setup.changed(setting)
    if not lines:
        scene.say(scene.speaker, " · That is how the game is set up already, so nothing has changed.")
        return
    if table.tale and not house_text and after.rules.system.name != table.rules.system.name:
        raise Refused("The system cannot change during a tale. First type ", Typed("tale end"), ".")
    if after.rules.values[DEADLINE.name] != DEADLINE.of(table) and any(all_clocks(table)):
        lines = [*lines, ("The present deadline stands. To move it, type ", Typed("deadline LENGTH"), ".")]
    heading = (scene.speaker, " has changed this game’s rules. Earlier results stand.")
    _announce(scene, setting, after, [heading, *lines])


def _show(scene: Scene) -> None:
    options = scene.table.setup.options()
    rows = ((name, (each.value, " (fixed)" * each.is_fixed)) for name, each in options.items())
    blocks: list[Block] = [Title("This game’s options"), grid(("Option", "Value"), rows)]
    if any(each.is_fixed for each in options.values()):
        blocks.append(("What is fixed is set in the bot’s config file, and can be changed only there.",))
    blocks += [*scene.table.setup.threads(), ("To change one, type ", Typed("config OPTION=VALUE"), ".")]
    scene.show(folded_if_long(blocks))
    if scene.in_private:
        scene.answer_in_private()


@verb(
    "thread add URL [ooc]",
    "thread move URL",
    "thread remove URL",
    kind="table",
    gm=True,
    in_use=lambda table, seat, command: (
        command.verb == "thread" and bool(_OF_A_THREAD.fullmatch(command.arguments))
    ),
)
def thread(scene: Scene, args: Args) -> None:
    """Have me read another thread too, move the game to one, or leave one. You must have started it.
    In an ooc thread tags are played, but posts are no turns and no votes.
    """
    action, seat = args.choice("add", "move", "remove"), scene.seat or 0
    typed, ooc = _OOC.subn("", args.rest(label=False).removeprefix("to "))
    if not (address := typed.strip(' "<>()').rstrip(".,")):
        raise args.misread("That needs the thread’s address.")
    if ooc and action == "move":
        raise Misread(
            "The main thread cannot be ooc. Type ", Typed("thread add URL ooc"), " for one that is."
        )
    settings: dict[str, Setting] = {
        "add": AddThread(address, seat, bool(ooc)),
        "move": MoveThread(address, seat),
        "remove": RemoveThread(address),
    }
    after, (first, *more) = scene.table.setup.changed(settings[action])
    assert isinstance(first, tuple)
    _announce(scene, settings[action], after, [(scene.speaker, " · ", *first), *more])


@verb(
    "game end",
    kind="table",
    gm=True,
    in_use=lambda table, seat, command: command.unlabelled.casefold().rstrip(".!") == "game end",
)
def game(scene: Scene, args: Args) -> None:
    """End the game. I make a last post and stop reading, and the log and the chronicle are kept."""
    if args.rest(label=False).casefold().rstrip(".!") != "end":
        pausing = (". To stop only the clock, type ", Typed("pause"), ".")
        raise Misread("To end the whole game, type ", Typed("game end"), pausing)
    after, lines = scene.table.setup.changed(EndGame())
    _announce(
        scene, EndGame(), after, [(Strong("The end."), " ", scene.speaker, " has ended this game."), *lines]
    )


def _announce(scene: Scene, setting: Setting, after: Setup, lines: Sequence[Block]) -> None:
    """In an entry of its own, which every thread is shown."""
    if scene.progress.actor:
        raise Misread(f"{scene.command.verb} concerns the whole game. Type it by itself, without as.")
    if sum(bool(event.setting) for event in scene.table.journal.events) >= MOST_A_POST:
        raise Refused(f"A post may change the game’s set-up {MOST_A_POST} times. Post this one again.")
    scene.progress.afterwards.append(partial(_take_effect, scene, setting, after, lines))


def _take_effect(command: Scene, setting: Setting, after: Setup, lines: Sequence[Block]) -> None:
    is_end, events = isinstance(setting, EndGame), command.table.journal.events
    kind = EventKind.ENDED if is_end else EventKind.RULES
    scene = Scene.begin(command.table, kind, cause=command.draft.number)
    if is_end:
        stop(scene)
    scene.show(lines)
    scene.finish()
    events[-1] = replace(events[-1], setting=setting)
    command.progress.setup = after


@verb("login", kind="chore", in_use=lambda table, seat, command: str(command).casefold() == "login")
def login(scene: Scene, args: Args) -> None:
    """Be sent a link, in private, that signs you in to the game’s web pages."""
    if not scene.table.has_private_messages:
        raise Refused("A sign-in link goes only by private message, and I can send none on this forum.")
    scene.say(Person(scene.seat or 0), " · I will answer that by private message.")
    scene.draft.wants_sign_in = True


FEATURE = Feature([config, thread, game, login])
