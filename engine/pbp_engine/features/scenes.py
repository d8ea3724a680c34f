"""A party that splits. Each side scene has its own turns and deadline, and may have its own thread."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from pbp_engine.commands.command import Command
from pbp_engine.commands.posting import Tag
from pbp_engine.core import Args, Character, Feature, Scene, Table, Verb, verb
from pbp_engine.core.table import IN_SCENE, THREAD
from pbp_engine.features.calls import excuse
from pbp_engine.features.calls.owed import calls_on
from pbp_engine.features.initiative import admit_latecomers
from pbp_engine.features.tales import end_combat_in
from pbp_engine.flow.commands import run
from pbp_engine.flow.side_scenes import MAIN, end_scene, move_to, scene_named, start_scene
from pbp_engine.flow.summary import is_new_round, tell_whose_move
from pbp_engine.values.events import MAIN_THREAD, EventKind
from pbp_engine.values.report import Strong
from pbp_engine.values.wording import Block, Misread, Piece, Refused, echo, joined, listed

_CHOICES = ("start", "end", "move")


def _is_meant(table: Table, seat: int, command: Command) -> bool:
    """`[[Scene 2]]` is a heading."""
    first, *others = command.arguments.casefold().replace('"', "").split() or [""]
    sides = [side.scene_name.casefold().split()[0] for side in table.scenes[1:]]
    is_within = bool(others) and first in (MAIN, *sides, "move")
    return (first == "start" and "with" in others) or (bool(sides) and (first == "end" or is_within))


def _claims(table: Table, seat: int, tag: Tag) -> bool:
    """A scene's name may have several words, which in brackets would read like prose."""
    words = tag.parsed.arguments.casefold().replace('"', "")
    has_name = any(f" {side.scene_name.casefold()} " in f" {words} " for side in table.scenes[1:])
    has_company = any(f" with {each.name.casefold()}" in words for each in table.cast)
    return seat in table.gms and (has_name or has_company) and _is_meant(table, seat, tag.parsed)


@verb(
    "scene start SCENE with NAME…",
    "scene end SCENE",
    "scene move NAME… to SCENE",
    "scene SCENE COMMAND",
    kind="table",
    gm=True,
    example="scene start Tunnel with Vex Birch",
    in_use=_is_meant,
)
def scene_verb(scene: Scene, args: Args) -> None:
    """Split the party: a side scene has its own rounds and deadline, while the others go on.
    Begun in another of the game’s threads, it is played there, and your commands there mean that scene.
    From anywhere else, name it first, as in: scene Tunnel next. The scene that they left is called main.
    """
    {"start": _start, "end": _end, "move": _move}[args.choice(*_CHOICES)](scene, args)


@verb("scene SCENE COMMAND", gm=True, example="scene Tunnel next")
def _within(scene: Scene, args: Args) -> None:
    """Apart from `scene`, since the command within may be secret."""
    name, known = args.word("a scene’s name"), [each.scene_name.casefold() for each in scene.table.scenes]
    while args and any(f"{each} ".startswith(f"{name.casefold()} {args.peek()} ") for each in known):
        name += " " + args.word("a scene’s name")
    scene.draft.table = scene_named(scene.table, name)
    run(scene, args.command())


def _redirect(scene: Scene, command: Command) -> tuple[Verb, Command] | None:
    is_ours = scene.verbs.get(command.verb) is scene_verb
    names_a_scene = is_ours and command.inner.arguments and command.inner.verb not in _CHOICES
    return (_within, command) if names_a_scene else None


def _start(scene: Scene, args: Args) -> None:
    words = [args.word("a name for the scene")]
    while args and args.peek() != "with":
        words.append(args.word("a name"))
    name, thread = " ".join(words), scene.table.journal.thread
    if name.casefold() in (MAIN, *_CHOICES):
        raise Misread(echo(name), " has a meaning of its own here. Choose another name.")
    if not args.take("with"):
        raise args.misread("That needs those who are in it.")
    characters = args.listed_characters()
    if args:
        args.character()
    if (taken := scene.table.scene_in(thread)).scene_name:
        raise Refused("This thread belongs to ", _title(taken), ". Begin the new scene in another.")
    left = _places_of(characters)
    scene.say("The party splits: ", _title(name), " begins", _with(", with ", characters), ".")
    _excuse(scene, characters)
    start_scene(scene, name, characters)
    THREAD.set(scene_named(scene.table, name), thread)
    if thread:
        scene.table.journal.is_in_scene_thread = True
        scene.add(" It is played in this thread.")
    line = (_title(name), " begins in another thread", _with(", with ", characters), ".")
    notices = _notices(scene, left, line)
    scene.progress.afterwards.append(partial(scene.table.journal.notices_elsewhere.extend, notices))


def _end(scene: Scene, args: Args) -> None:
    main, *sides = scene.table.scenes
    side = scene_named(main, " ".join(args.words())) if args else sides[0] if len(sides) == 1 else scene.table
    if not side.scene_name:
        raise args.misread("That needs a side scene’s name.")
    characters, thread = side.present, THREAD.get(side)
    end_combat_in(scene, side)
    line = (_title(side), " ends", _with(". Back in the main scene: ", characters), ".")
    scene.say(line)
    _excuse(scene, characters)
    end_scene(scene, side.scene_name)
    _arrive(scene, main, {thread}, line)


def _move(scene: Scene, args: Args) -> None:
    characters = args.listed_characters()
    if not args.take("to"):
        raise args.misread("That needs the scene to go to.")
    target = scene_named(scene.table, args.name("a scene’s name"))
    if there := next(filter(target.has, characters), None):
        raise Refused(there, " is there already.")
    left = _places_of(characters)
    line = ("To ", _title(target), _with(": ", characters) or ": someone unseen", ".")
    scene.say(line)
    _excuse(scene, characters)
    move_to(target, characters)
    _arrive(scene, target, left, line)


def _excuse(scene: Scene, characters: list[Character]) -> None:
    for character in filter(calls_on, characters):
        excuse(character)
        scene.say(character, " no longer owes the roll that was asked for.")


def _arrive(scene: Scene, target: Table, left: set[int | None], line: Piece) -> None:
    scene.draft.table = target
    admit_latecomers(scene)
    scene.progress.afterwards += _notices(scene, {*left, THREAD.get(target)}, line)
    scene.progress.afterwards.append(partial(tell_whose_move, target, scene.draft.number))


def _places_of(characters: list[Character]) -> set[int | None]:
    return {THREAD.get(character.table.scene_of(character)) for character in characters}


def _notices(scene: Scene, threads: set[int | None], line: Piece) -> list[Callable[[], None]]:
    """For those of them in which the command was not posted."""
    table, cause = scene.table, scene.draft.number

    def tell(thread: int | None) -> None:
        notice = Scene.begin(table, EventKind.PHASE, cause=cause)
        notice.draft.thread = thread or MAIN_THREAD
        notice.say(line)
        notice.finish()

    others = threads - {table.journal.thread}
    return [partial(tell, thread) for thread in sorted(others, key=lambda t: t or 0)]


def _title(side: Table | str) -> Piece:
    name = side if isinstance(side, str) else side.scene_name
    return Strong(name) if name else "the main scene"


def _with(words: str, characters: list[Character]) -> Piece:
    shown = [
        character
        for character in characters
        if not (character.hidden or (character.npc and character.is_out))
    ]
    return (words, listed(shown)) if shown else ""


def _elsewhere(table: Table) -> Iterator[Block]:
    others = (each for each in table.scenes if each.path != table.path and each.party_present)
    if places := joined(
        (listed(each.party_present), f" ({each.scene_name or 'main scene'})") for each in others
    ):
        yield ("Elsewhere: ", places)


def _facts(table: Table) -> Mapping[str, object]:
    return {f"{c.name}.scene": IN_SCENE.get(c) for c in table.cast}


FEATURE = Feature(
    [scene_verb],
    claims=_claims,
    summary=_elsewhere,
    summary_repeats=is_new_round,
    redirect=_redirect,
    facts=_facts,
)
