"""Playing one command, and turning whatever stops it into a reply."""

from dataclasses import asdict, replace

from pbp_engine.commands.command import Command
from pbp_engine.commands.recognition import resembles_dice
from pbp_engine.commands.secrecy import asks_for_secret, secret_dice, secret_roll
from pbp_engine.core import Args, Character, Scene, Verb
from pbp_engine.core.calls import CALLS
from pbp_engine.core.deferred import SEALED, WAITING, Deferred, Pending, Sealed
from pbp_engine.core.origin import Mode, Origin, Source
from pbp_engine.core.round_log import LONGEST_SUBJECT
from pbp_engine.core.scene import Progress
from pbp_engine.core.secrets import commit
from pbp_engine.dice import DiceError
from pbp_engine.flow.hidden_names import unknown_to_player
from pbp_engine.flow.macros import expanded, macro_for
from pbp_engine.flow.outdated import check_not_outdated
from pbp_engine.flow.private_changes import tell_what_changed
from pbp_engine.flow.unknown import unknown_verb
from pbp_engine.values.audience import GMS_ONLY, Audience
from pbp_engine.values.events import EventKind
from pbp_engine.values.report import Person, Typed
from pbp_engine.values.text import shortened
from pbp_engine.values.wording import (
    Misread,
    NoActionLeft,
    Piece,
    Reason,
    Refused,
    Rehearsed,
    Stop,
    Waiting,
    echo,
    folded_if_long,
    joined,
)

LONGEST_COMMAND = 2_000
DEEPEST = 8


def perform(scene: Scene, command: Command, *, unless: tuple[type[Stop], ...] = ()) -> bool:
    """Play a command as an event, and say if it was accepted. A stop among `unless` leaves no trace."""
    accepted, first = False, scene.draft
    try:
        run(scene, command)
        if scene.progress.sealing:
            raise Rehearsed
        _note(scene)
        accepted = True
    except Rehearsed:
        _seal(scene)
    except DiceError as error:
        refuse(scene, error.problem, (" Try: ", error.suggestion) if error.suggestion else "")
    except Stop as stop:
        if isinstance(stop, unless) and not scene.draft.drew:
            scene.draft.discard()
            scene.table.journal.in_secret = False
            return False
        if not isinstance(stop, Waiting):
            refuse(scene, *stop.pieces)
        elif scene.progress.sealing:
            _seal(scene)
        else:
            _wait(scene, stop)
    scene.finish()
    if not scene.is_public and (changes := scene.table.store.changes_since(first.mark)):
        tell_what_changed(scene.table, changes, first.cause or first.number)
    for step in scene.progress.afterwards if accepted else ():
        step()
    return accepted


def run(scene: Scene, command: Command | str) -> None:
    """Play a command inside this one, with the same rights, dice and reply."""
    if isinstance(command, str):
        command = Command.parse(command)
    if scene.depth >= DEEPEST:
        raise Misread("Those commands go too deep. Does a macro name itself?")
    if len(str(command)) > LONGEST_COMMAND:
        raise Misread(f"That is too long: a command has {LONGEST_COMMAND:,} characters at most.")
    scene = replace(scene, depth=scene.depth + 1)
    rules = scene.table.rules
    command = _hidden_if_asked(scene, command)
    redirects = (feature.redirect(scene, command) for feature in rules.features)
    # A proposal is played by another than typed it, whose macros would make it mean something else.
    has_macros = not scene.origin.shared and scene.origin.source not in (Source.PROPOSED, Source.APPROVED)
    if has_macros and (macro := expanded(scene, command)):
        run(scene, macro)
    elif redirected := next(filter(None, redirects), None):
        _play(scene, *redirected)
    elif verb := scene.verbs.get(command.verb):
        _play(scene, verb, replace(command, word=verb.name))
    elif (respelled := rules.respelled(command)) != command:
        run(scene, respelled)
    elif _is_bare_dice(command):
        _play(scene, rules.shared_verbs["roll"], command.after("roll"))
    else:
        raise unknown_verb(scene, command)


def _is_bare_dice(command: Command) -> bool:
    return resembles_dice(str(command)) or command.word.startswith("@")


def _hidden_if_asked(scene: Scene, command: Command) -> Command:
    """A roll whose verb or label asks for secrecy is played as if `secret` stood before it."""
    rules, without_words = scene.table.rules, None
    if command.verb in ("roll", "damage", "heal"):
        without_words = secret_dice(command)
    elif command.verb not in rules.verbs and not macro_for(scene.table, scene.seat, command.verb):
        is_dice = _is_bare_dice(command)
        without_words = secret_dice(command.after("roll")) if is_dice else secret_roll(command)
    elif command.verb not in ("pick", "shuffle") and _is_shared_verb(scene, command.verb):
        return command
    if scene.is_public and (without_words or any(map(asks_for_secret, (command.label, scene.origin.label)))):
        scene.draft.hide()
    return without_words or command


def _is_shared_verb(scene: Scene, name: str) -> bool:
    rules = scene.table.rules
    return name in rules.verbs and rules.verbs[name] not in rules.own_verbs


def _play(scene: Scene, verb: Verb, command: Command) -> None:
    _admit(scene, verb)
    args = Args(scene.table, verb, command)
    scene = replace(scene, command=command, args=args)
    scene.progress.innermost = command
    if scene.draft.tag is not None and not scene.approved:
        scene.draft.kind, scene.draft.verb = EventKind.COMMAND, verb.name
    if verb.kind == "action":
        _use_action(scene, command)
    with unknown_to_player(scene, verb):
        verb.play(scene, args)
    args.done()
    check_not_outdated(scene, verb)
    if verb.kind == "question":
        scene.draft.blocks[:] = folded_if_long(scene.draft.blocks)
    elif scene.progress.innermost is command:
        scene.table.rules.system.after_command(scene)
    if scene.progress.innermost is command and verb.kind in ("move", "action"):
        for feature in scene.table.rules.features:
            feature.played(scene)
        # What a player does in private is kept from the other players, never from the GM.
        scene.draft.audience |= GMS_ONLY


def _use_action(scene: Scene, command: Command) -> None:
    """A roll that the GM has called for takes the character's action, but is owed even without one."""
    try:
        scene.use_action()
    except NoActionLeft:
        calls = CALLS.get(scene.table.scene_of(scene.me)) or ()
        if not any(scene.me.id in call.owed and call.could_be_answered_by(command) for call in calls):
            raise


def _admit(scene: Scene, verb: Verb) -> None:
    if verb.gm and not scene.is_gm:
        if verb.kind == "move":
            ask = Typed(f"propose {verb.name} …")
            raise Misread(f"Only a GM can use {verb.name}. To ask for it, type ", ask, ".")
        raise Misread(f"Only a GM can use {verb.name}. For your own verbs, type ", Typed("help"), ".")
    if scene.deferred and verb.kind not in ("move", "action"):
        raise Misread(f"{verb.name} cannot be kept for later. Type it when you want it.")
    if verb.kind == "table":
        if scene.draft.announced:
            raise Misread(f"{verb.name} concerns the whole table, so it cannot be secret.")
        scene.draft.publish()
    elif verb.kind == "question":
        scene.draft.audience |= Audience.without_gms(scene.seat)


def rehearse(
    scene: Scene, command: Command, character: Character | None, source: Source = Source.DEFERRED
) -> Progress:
    """Refuse a command that could never work. What only today's state forbids passes, but for a call."""
    trial = Scene.begin(scene.table, EventKind.COMMAND, seat=scene.seat, character=character)
    journal = scene.table.journal
    in_secret = journal.in_secret
    try:
        run(replace(trial, origin=Origin(scene.seat, source, paid=True), mode=Mode.REHEARSE), command)
    except Stop as stop:
        if isinstance(stop, Refused if source is Source.ASKED else Misread):
            raise
    except Rehearsed:
        pass
    finally:
        trial.draft.discard()
        journal.in_secret = in_secret
    return trial.progress


def replay(
    scene: Scene, deferred: Deferred, source: Source = Source.DEFERRED, *, unless: tuple[type[Stop], ...] = ()
) -> bool:
    """Play a deferred command. What the scene has changed and said so far stands, even if it is refused."""
    origin = replace(
        scene.origin, seat=deferred.seat or None, source=source, label=deferred.label, paid=deferred.paid
    )
    scene.draft.seat, scene.draft.command = origin.seat, deferred.command
    scene.draft.keep()
    return perform(replace(scene, origin=origin), deferred.parsed, unless=unless)


def refuse(scene: Scene, *why: Piece) -> None:
    draft = scene.draft
    draft.take_back()
    # A deferred command that lapses is still used up, so only what was typed now counts as refused.
    draft.ok = draft.tag is None
    if scene.origin.private and not (scene.is_public and draft.drew):
        scene.answer_in_private()
    elif draft.tag is not None and not draft.drew:
        draft.publish()
    who, author = (draft.character, None) if draft.tag is None else (Person(draft.seat or 0), draft.seat)
    scene.say(*joined((who or "", echo(draft.command, 60, author), Reason(why))))


def _wait(scene: Scene, why: Waiting) -> None:
    me, answer = scene.me, scene.progress.answer
    waiting = Pending(
        **asdict(scene.defer(scene.progress.innermost)),
        since=scene.draft.number,
        waits_for=why.on.name if why.on else "",
        answers_call=bool(answer and answer.called),
        phase=scene.table.phase,
    )
    scene.draft.take_back()
    WAITING.set(me, waiting)
    scene.say(me, " · ", waiting.quoted(), " · ", *why.pieces)
    if why.on and not scene.is_public:
        scene.say("This is private, so ", why.on, " has not been told.")


def _seal(scene: Scene) -> None:
    me, draft, seat = scene.me, scene.draft, scene.seat or 0
    draft.take_back()
    draft.publish()
    deferred = replace(scene.defer(scene.progress.innermost), paid=True)
    draft.kind, draft.command, draft.concealed = EventKind.SEALED, deferred.command, True
    committed = commit(scene.table.journal.host, draft.number, seat, deferred.command)
    SEALED.set(me, (*(SEALED.get(me) or ()), Sealed(deferred, committed)), secret=True)
    scene.count_action(me)
    scene.say(Person(seat) if me.hidden else me, " has sealed an action, to be opened when the phase closes.")
    scene.say(*committed.announcement())
    scene.whisper([seat], "Sealed for ", me, ": ", deferred.quoted(400), ".")


def _note(scene: Scene) -> None:
    """The summary tells of every action and every result, in the verb's own words if it gave any."""
    draft, progress = scene.draft, scene.progress
    result = draft.verdict
    if not draft.character or draft.concealed or any(name == draft.character.name for name, _ in draft.notes):
        return
    if progress.took_action or draft.outcome or (result and draft.drew and not draft.notes):
        # A newcomer's only result is its initiative.
        what = progress.subject if progress.innermost.verb in ("roll", "join", "npc") else ""
        what = shortened(what or progress.innermost.unlabelled, LONGEST_SUBJECT)
        scene.note(draft.character, f"{what} ({result})" if result else what)
