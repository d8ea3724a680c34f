"""Making characters, and keeping their sheets."""

import re
from collections.abc import Iterator

from pbp_engine.commands.args import Args
from pbp_engine.commands.perform import macros_of, rehearse, run
from pbp_engine.commands.shared.acting import command_in
from pbp_engine.commands.verb import verb
from pbp_engine.dice import looks_like_dice
from pbp_engine.table.characters import Character
from pbp_engine.table.entry import Block, report_of
from pbp_engine.table.held import ORDER, PROPOSALS, QUEUE, Held
from pbp_engine.table.initiative import admit_latecomers
from pbp_engine.table.scene import Scene
from pbp_engine.table.secrets import where_secrets_go
from pbp_engine.table.summary import states
from pbp_engine.values.report import Aside, Person, Title, Typed
from pbp_engine.values.sheet import show_value
from pbp_engine.values.text import shortened
from pbp_engine.values.wording import Misread, Refused, as_typed, echo, joined, listed

MOST_EACH = 10
_NAME = re.compile(r"[^\W\d_][^\x00-\x1f\"#,/=@\\()<>*~`|;:!{}]{0,39}")
_RESERVED = ("all", "clear", "always", "hidden")


@verb("join NAME [key=value…]", kind="table", example="join Ash hp=10/10 str=3 rage=2/2@tale")
def join(scene: Scene, args: Args) -> None:
    """Make your character. One account may play several.
    A resource has a most, hp=10/10, and may refill: rage=2/2@tale, or @round, @session, @short, @long.
    """
    seat = scene.seat or 0
    if sum(character.seat == seat for character in scene.table.cast) >= MOST_EACH:
        raise Refused(f"One account may play {MOST_EACH} characters. A GM can ", Typed("remove NAME"), ".")
    character = _create(scene, args, seat)
    scene.say(character, " joins, played by ", Person(seat), ".")
    scene.show(scene.table.rules.system.sheet(character))
    admit_latecomers(scene)


@verb("npc NAME [key=value…] [hidden]", kind="chore", gm=True, example="npc Wolf hp=11/11 init=2")
def npc(scene: Scene, args: Args) -> None:
    """Make a character of the GM’s.
    With hidden, its numbers stay out of the bot’s posts and its rolls show only their totals.
    Send that by private message, or your own post gives them away.
    """
    character = _create(scene, args, None, hidden=args.flag("hidden"))
    scene.entry.concealed = character.hidden
    scene.say(character, " enters", ", hidden." if character.hidden else ".")
    if not character.hidden or scene.entry.secrecy != "open":
        scene.show(scene.table.rules.system.sheet(character))
    admit_latecomers(scene)


def _create(scene: Scene, args: Args, seat: int | None, *, hidden: bool = False) -> Character:
    name, values = args.word("a name"), args.values()
    if args:
        words = args.words()
        if len(words) > 1 and any(word[:1].isdigit() for word in words[1:]):
            raise args.misread("Each value needs a = after its name.")
        meant = f'{args.verb.name} "{shortened(" ".join([name, *words]), 40)}"' + " …" * bool(values)
        raise Misread("A name with spaces takes quotes. Type ", Typed(meant), ".")
    check_name(name)
    character = scene.entry.character = scene.table.add(name, seat, hidden=hidden)
    scene.table.rules.system.make_sheet(scene, character, values)
    return character


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise Misread(echo(name), " will not do: a name begins with a letter, has 40 at most, and no signs.")
    if name.casefold() in _RESERVED or looks_like_dice(name):
        raise Misread(echo(name), " already means something in commands. Choose another name.")


@verb("set NAME key=value…", example="set Ash hp=12/12 str=4")
def set_(scene: Scene, args: Args) -> None:
    """Change a sheet. key= with nothing after it removes a value.
    A player may set their own until it has been in a tale; after that, propose it to the GM.
    """
    character = args.character() if args else scene.me
    scene.require_control(character)
    system = scene.table.rules.system
    if not scene.is_gm and not system.sheet_is_open(character):
        proposal = Typed(f"propose set {character.typed} …")
        raise Refused(character, " is in play, so a GM must agree. Type ", proposal, ".")
    values = args.values()
    if not values:
        raise args.misread("That needs a key, a = and a value.")
    before = character.sheet
    system.change_sheet(scene, character, values)
    after = character.sheet
    changed = [
        f"{key} {show_value(after[key])}" for key in after if key in values or after[key] != before.get(key)
    ]
    changed += [f"no {key}" for key in before if key not in after]
    scene.entry.character, scene.entry.concealed = character, character.hidden
    scene.say(character, "’s sheet is set", character.veil(": ", joined(changed)) if changed else "", ".")


@verb("remove NAME", kind="chore", gm=True)
def remove(scene: Scene, args: Args) -> None:
    """Take a character out of the game, sheet and all."""
    for character in args.characters():
        scene.say(character, " is removed.")
        scene.table.remove(character)


@verb("sheet [NAME]", kind="question")
def sheet(scene: Scene, args: Args) -> None:
    """Show a character’s sheet: by default, your own."""
    own = [scene.actor] if scene.actor else scene.table.played_by(scene.seat)
    for character in [args.character()] if args else own or [scene.me]:
        if not character.hidden or (scene.is_gm and scene.entry.secrecy != "open"):
            scene.show(_sheet(scene, character))
        elif scene.is_gm:
            scene.say(character, f"’s sheet is hidden, and is {where_secrets_go(scene.table)}.")
            scene.entry.tell(scene.table.gms, report_of(_sheet(scene, character), unveil=True))
        else:
            raise Refused(character, "’s sheet is hidden.")


def _sheet(scene: Scene, character: Character) -> Iterator[Block]:
    yield Title(character.name)
    yield from scene.table.rules.system.sheet(character)
    if now := joined(states(character)):
        yield now
    order = ORDER.get(character)
    confiding = scene.entry.secrecy != "open" and (scene.is_gm or character.seat == scene.seat)
    kept = (("Standing order: ", (order,) if order else ()), ("Queued: ", QUEUE.get(character) or ()))
    for title, commands in kept:
        if shown := [echo(held.command) for held in commands if confiding or not held.secret]:
            yield (title, joined(shown, ", "))
    if character.seat == scene.seat and (macros := macros_of(scene.table, scene.seat)):
        yield ("Macros: ", joined(macros, ", "))
    if character.seat is not None:
        yield (Aside("Played by "), Person(character.seat))


@verb("propose COMMAND", kind="chore", example="propose set Ash hp=16/16")
def propose(scene: Scene, args: Args) -> None:
    """Ask the GM to agree to a command, such as the changes of a new level."""
    command = command_in(args)
    rehearse(scene, command, scene.me, proposed=True)
    numbers = [int(held.topic) for held in PROPOSALS.get(scene.me) or () if held.topic.isdecimal()]
    scene.propose(str(max(numbers, default=0) + 1), command)


@verb("approve NAME [WHICH]", kind="chore", gm=True)
def approve(scene: Scene, args: Args) -> None:
    """Agree to what a player proposed, and play it."""
    character, proposal = _answered(scene, args)
    if proposal.secret and scene.entry.secrecy == "open":
        scene.hide("secret")
    scene.entry.audience |= {proposal.seat}
    scene.actor = scene.entry.character = character
    scene.approved = scene.held = True
    scene.say("Approved for ", character, ": ", echo(proposal.command, 400), ".")
    run(scene, proposal.command)


@verb("deny NAME [WHICH]", kind="chore", gm=True)
def deny(scene: Scene, args: Args) -> None:
    """Turn down what a player proposed."""
    character, proposal = _answered(scene, args)
    scene.entry.audience |= {proposal.seat}
    scene.say("Denied for ", character, "" if proposal.secret else (": ", echo(proposal.command, 400)), ".")
    scene.table.rules.system.denied(scene, character, proposal.topic)


def _answered(scene: Scene, args: Args) -> tuple[Character, Held]:
    character = args.character()
    which = " ".join(args.words()).casefold()
    args.done()
    proposals = PROPOSALS.get(character) or ()
    if not proposals:
        raise Refused(character, " has proposed nothing.")
    found = [held for held in proposals if which in ("", held.topic.casefold())]
    if len(found) != 1:
        choices = (
            (
                Typed(f"{args.verb.name} {character.typed} {as_typed(held.topic)}"),
                "" if held.secret else (" for ", echo(held.command)),
            )
            for held in proposals
        )
        raise Refused("Which proposal? Type ", listed(choices, "or"), ".")
    left = tuple(held for held in proposals if held is not found[0])
    PROPOSALS.set(character, left, secret=any(held.secret for held in left))
    return character, found[0]
