"""Playing one command, and turning whatever stops it into a reply."""

from dataclasses import replace

from pbp_engine.commands.args import Args
from pbp_engine.commands.recognition import slip_for, split_verb
from pbp_engine.commands.verb import Verb
from pbp_engine.dice import DiceError, looks_like_dice
from pbp_engine.table.calls import count_as_answer
from pbp_engine.table.characters import Character
from pbp_engine.table.held import MACROS, SEALED, WAITING, Held, Sealed
from pbp_engine.table.scene import Rehearsed, Scene
from pbp_engine.table.secrets import commit
from pbp_engine.table.slots import Holder
from pbp_engine.table.table import Table
from pbp_engine.values.report import Person, Typed
from pbp_engine.values.text import defuse, shortened
from pbp_engine.values.wording import Misread, Piece, Reason, Refused, Stop, echo, joined

LONGEST_COMMAND = 2_000
DEEPEST = 8


def macros_of(table: Table, seat: int | None) -> dict[str, str]:
    return dict(MACROS.get(Holder(table, str(seat))) or ())


def run(scene: Scene, command: str) -> None:
    """Play a command inside this one, with the same rights, dice and reply."""
    scene.depth += 1
    if scene.depth > DEEPEST:
        raise Misread("Those commands go too deep. Does a macro name itself?")
    if len(command) > LONGEST_COMMAND:
        raise Misread(f"That is too long: a command has {LONGEST_COMMAND:,} characters at most.")
    verbs = scene.table.rules.verbs
    word, rest = split_verb(command)
    if word not in verbs:
        if saved := macros_of(scene.table, scene.seat).get(word):
            return run(scene, extended(saved, rest))
        if not looks_like_dice(command) and not command.startswith("@"):
            raise unknown_verb(scene, word, rest)
        word, rest = "roll", command
    verb = verbs[word]
    _admit(scene, verb)
    args = scene.args = Args(scene.table, verb, rest)
    scene.command = f"{word} {rest}".strip()
    if scene.entry.tag is not None and not scene.approved:
        scene.entry.kind = verb.name
    if verb.kind == "action":
        scene.use_action()
    verb.play(scene, args)
    args.done()
    if scene.args is args and verb.kind in ("move", "action"):
        count_as_answer(scene)
        # What a player does in private is kept from the other players, never from the GM.
        scene.entry.audience |= scene.table.gms
    return None


def extended(saved: str, extra: str) -> str:
    """`[[sneak adv]]`: what follows a macro's name goes before its label."""
    command, mark, label = saved.partition(" #")
    return f"{command} {extra}".strip() + ("" if "#" in extra else mark + label)


def unknown_verb(scene: Scene, word: str, rest: str = "") -> Misread:
    if word in scene.table.rules.system.without:
        return Misread(f"This game has no use for {word}. For its own verbs, type ", Typed("help"), ".")
    near = slip_for(word, [*scene.table.rules.verbs, *macros_of(scene.table, scene.seat)])
    if near or looks_like_dice(rest):
        meant = f"{near} {rest}" if near else f"roll {rest} # {word}"
        typed = Typed(defuse(meant)) if len(meant) <= 80 else Typed(near or "roll DICE")
        return Misread("There is no verb ", echo(word, 30), ". Did you mean ", typed, "?")
    in_words = " For an action in words, put act before it." if rest or scene.held else ""
    hint = in_words if "act" in scene.table.rules.verbs else ""
    return Misread("There is no verb ", echo(word, 30), ".", hint, " For the list, type ", Typed("help"), ".")


def _admit(scene: Scene, verb: Verb) -> None:
    if verb.gm and not scene.is_gm:
        if verb.kind == "move":
            ask = Typed(f"propose {verb.name} …")
            raise Misread(f"Only a GM can use {verb.name}. To ask for it, type ", ask, ".")
        raise Misread(f"Only a GM can use {verb.name}. For your own verbs, type ", Typed("help"), ".")
    if scene.held and verb.kind not in ("move", "action"):
        raise Misread(f"{verb.name} cannot be kept for later. Type it when you want it.")
    if verb.kind == "table":
        if scene.entry.secrecy == "secret":
            raise Misread(f"{verb.name} concerns the whole table, so it cannot be secret.")
        scene.hide("open")
    elif verb.kind == "question" and scene.seat:
        scene.entry.audience |= {scene.seat}


def rehearse(
    scene: Scene, command: str, character: Character | None, *, proposed: bool = False, strict: bool = False
) -> None:
    """Refuse a command that could never work. What only today's state forbids passes, unless `strict`."""
    trial = Scene(scene.table, "trial", seat=scene.seat, character=character)
    trial.rehearsing = trial.held = trial.paid = True
    trial.proposed = proposed
    in_secret = scene.table.in_secret
    try:
        run(trial, command)
    except Stop as stop:
        if isinstance(stop, Refused if strict else Misread):
            raise
    except Rehearsed:
        pass
    finally:
        trial.entry.discard()
        scene.table.in_secret = in_secret


def perform(scene: Scene, command: str, *, unless: tuple[type[Stop], ...] = ()) -> bool:
    """Play a command as an event, and say if it was accepted. A stop among `unless` leaves no trace."""
    scene.entry.command = command
    accepted = False
    try:
        run(scene, command)
        if scene.sealing:
            raise Rehearsed
        _note(scene)
        accepted = True
    except Rehearsed:
        _seal(scene)
    except DiceError as error:
        refuse(scene, error.problem, (" Try: ", error.suggestion) if error.suggestion else "")
    except Stop as stop:
        if isinstance(stop, unless) and not scene.entry.drew:
            scene.entry.discard()
            scene.table.in_secret = False
            return False
        if isinstance(stop, Refused):
            refuse(scene, *stop.pieces)
        elif scene.sealing:
            _seal(scene)
        else:
            _wait(scene, *stop.pieces)
    scene.finish()
    for step in scene.afterwards if accepted else ():
        step()
    return accepted


def replay(scene: Scene, held: Held, *, unless: tuple[type[Stop], ...] = ()) -> bool:
    """Play a kept command. What the scene has changed and said so far stands, even if it is refused."""
    scene.seat = scene.entry.seat = held.seat or None
    scene.tag_label, scene.paid, scene.held = held.label, held.paid, True
    scene.entry.keep()
    return perform(scene, held.command, unless=unless)


def refuse(scene: Scene, *why: Piece) -> None:
    entry = scene.entry
    entry.take_back()
    # A kept command that lapses is still used up, so only what was typed now counts as refused.
    entry.ok = entry.tag is None
    if scene.private and not (entry.secrecy == "open" and entry.drew):
        scene.hide("private")
    elif entry.tag is not None and not entry.drew:
        scene.hide("open")
    who = entry.character if entry.tag is None else Person(entry.seat or 0)
    scene.say(*joined((who or "", echo(entry.command, 60), Reason(why))))


def _wait(scene: Scene, *why: Piece) -> None:
    me = scene.me
    scene.entry.take_back()
    WAITING.set(me, scene.hold(scene.command))
    scene.say(me, " · ", echo(scene.command), " · ", *why)


def _seal(scene: Scene) -> None:
    me, entry, seat = scene.me, scene.entry, scene.seat or 0
    entry.take_back()
    scene.hide("open")
    entry.kind, entry.command, entry.concealed = "sealed", scene.command, True
    committed = commit(scene.table, entry.number, seat, scene.command)
    sealed = Sealed(replace(scene.hold(scene.command), paid=True), committed)
    SEALED.set(me, (*(SEALED.get(me) or ()), sealed), secret=True)
    scene.count_action(me)
    scene.say(Person(seat) if me.hidden else me, " has sealed an action, to be opened when the phase closes.")
    scene.say(*committed.announcement())
    scene.whisper([seat], "Sealed for ", me, ": ", echo(scene.command, 400), ".")


def _note(scene: Scene) -> None:
    """The summary tells of every action and every result, in the verb's own words if it gave any."""
    entry = scene.entry
    result = entry.verdict
    if entry.character and not entry.deeds and not entry.concealed and (scene.took_action or result):
        # A newcomer's only result is its initiative.
        what = scene.subject if split_verb(scene.command)[0] in ("roll", "join", "npc") else ""
        what = shortened(what or scene.command.partition(" #")[0], 45)
        scene.note(entry.character, f"{what} ({result})" if result else what)
