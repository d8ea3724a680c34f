"""Making characters, and keeping their sheets."""

import re
from collections.abc import Iterator

from pbp_engine.core import Args, Character, Feature, OtherOwner, Scene, verb
from pbp_engine.core.deferred import MACROS, ORDER, QUEUE
from pbp_engine.core.sheet import id_of
from pbp_engine.core.system import Values
from pbp_engine.dice import looks_like_dice
from pbp_engine.features.calls import excuse
from pbp_engine.features.initiative import admit_latecomers
from pbp_engine.features.presence import player_for
from pbp_engine.features.secret_values import is_words, keep_private, secret_effects
from pbp_engine.flow.macros import macros_of
from pbp_engine.flow.standing import sheet_lines, states
from pbp_engine.values.audience import GMS_ONLY, Audience
from pbp_engine.values.report import Aside, Does, Fold, Person, Typed
from pbp_engine.values.text import shortened
from pbp_engine.values.wording import Block, Misread, Refused, echo, joined, report_of

MOST_EACH = 10
_NAME = re.compile(r"[^\W\d_][^\x00-\x1f\"#,/=@\\()<>*~`|;:!{}]{0,39}")
_RESERVED = ("all", "clear", "always", "hidden")


@verb("join NAME [key=value…]", kind="table", example="join Ash hp=10/10 str=3 rage=2/2@tale")
def join(scene: Scene, args: Args) -> None:
    """Make your character. One account may play several.
    A resource has a most, hp=10/10, and may refill: rage=2/2@tale, or @round, @session, @short, @long.
    """
    name = args.word("a name")
    seat = player_for(scene, args) or scene.seat or 0
    character, values = _create(scene, args, name, seat)
    draft = scene.draft
    scene.say(character, " joins, played by ", Person(seat, call=seat != scene.seat), ".")
    if not character.facts.keys() <= values.keys():  # the rules have added to what was typed
        scene.show(sheet_lines(character, scene.readers))
    _point_out(scene, character, values)
    admit_latecomers(scene)
    # A concealed entry has no proofs, and dice that the thread sees need theirs.
    if scene.origin.private and draft.drew:
        draft.command = f"join {character.typed}"
    elif scene.origin.private:
        draft.concealed = True


@verb("npc NAME [key=value…] [hidden]", kind="chore", gm=True, example="npc Wolf hp=11/11 init=2")
def npc(scene: Scene, args: Args) -> None:
    """Make a character of the GM’s.
    With hidden, its numbers stay out of the bot’s posts and its rolls show only their totals.
    Send that by private message, or your own post gives them away.
    """
    hidden = args.flag("hidden")
    character, _ = _create(scene, args, args.word("a name"), None, hidden=hidden)
    draft = scene.draft
    scene.say(character, Does(" enters", " enter"), ", hidden." if character.hidden else ".")
    if not scene.is_public:
        scene.show(sheet_lines(character, scene.readers))
    admit_latecomers(scene)
    draft.concealed = character.hidden or (character.numbers_hidden and not draft.drew)


def _create(
    scene: Scene, args: Args, name: str, seat: int | None, *, hidden: bool = False
) -> tuple[Character, Values]:
    values = args.values()
    if args:
        words = args.words()
        if len(words) > 1 and any(word[:1].isdigit() for word in words[1:]):
            raise args.misread("Each value needs a = after its name.")
        meant = f'{args.verb.name} "{shortened(" ".join([name, *words]), 40)}"' + " …" * bool(values)
        raise Misread("A name with spaces takes quotes. Type ", Typed(meant), ".")
    if seat is None and "hidden" in values:
        raise Misread("hidden takes no =. Type ", Typed("npc NAME key=value… hidden"), ".")
    character = add_character(scene, name, seat, hidden=hidden)
    scene.table.rules.system.make_sheet(scene, character, values)
    if scene.origin.private or not scene.is_public:
        # A newcomer's numbers are for its dice, which show them. Its words can stay private.
        keep_private(character, (key for key, value in values.items() if is_words(value)))
    return character, values


def add_character(scene: Scene, name: str, seat: int | None, *, hidden: bool = False) -> Character:
    """With an empty sheet, if the name will do and its player has room for another."""
    _check_name(name)
    is_hidden_npcs = any(each.hidden and each.id == id_of(name) for each in scene.table.cast)
    if is_hidden_npcs and scene.seat not in scene.table.gms:
        # The usual refusal would name the NPC, which would count as the thread having met it.
        raise Refused(echo(name), " cannot be used in this game. Choose another name.")
    if seat is not None and sum(character.seat == seat for character in scene.table.cast) >= MOST_EACH:
        raise Refused(f"One account may play {MOST_EACH} characters. A GM can ", Typed("remove NAME"), ".")
    character = scene.draft.character = scene.table.add(name, seat, hidden=hidden)
    return character


def _point_out(scene: Scene, character: Character, values: Values) -> None:
    if not scene.is_gm and (
        found := list(scene.table.rules.system.beyond_the_book(scene, character, values))
    ):
        scene.say(scene.table.the_gms(), ", this is beyond the rules: ", joined(found, "; "), ".")


def _check_name(name: str) -> None:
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
    if character.npc and values.get("hidden") is not None and "hidden" not in character:
        ends = Typed(f"reveal {character.typed}")
        raise Misread("An NPC is hidden when it is made, and until you type ", ends, ".")
    scene.draft.audience |= Audience.of(character.seat)
    before = character.seen_by(scene.readers).sheet
    # A number that everyone has seen stays in sight, and one that is hidden already needs nothing more.
    keys = [k for k, v in values.items() if is_words(v) or not (k in character or character.numbers_hidden)]
    system.change_sheet(scene, character, values)
    if not scene.is_public:
        keep_private(character, keys)
    after = character.seen_by(scene.readers).sheet
    changed = character.described(key for key in after if key in values or after[key] != before.get(key))
    changed += [f"no {key}" for key in before if key not in after]
    scene.draft.character, scene.draft.concealed = character, character.numbers_hidden
    scene.say(character, "’s sheet is set", character.veil(": ", joined(changed)) if changed else "", ".")
    if unseen := [key for key in values if key in character and key not in after]:
        scene.add(character.about(unseen, " Still secret: ", joined(character.described(unseen)), "."))
    _point_out(scene, character, values)


@verb("remove NAME", kind="chore", gm=True)
def remove(scene: Scene, args: Args) -> None:
    """Take a character out of the game, sheet and all."""
    for character in args.characters():
        scene.say(character, Does(" is removed.", " are removed."))
        excuse(character)
        scene.table.remove(character)


@verb("sheet [NAME]", kind="question")
def sheet(scene: Scene, args: Args) -> None:
    """Show a character’s sheet: by default, your own."""
    for character in [args.character()] if args else scene.mine or [scene.me]:
        is_open = not character.numbers_hidden or (scene.is_gm and not scene.is_public)
        if is_open or not (scene.is_gm or character.hidden):
            scene.show(_sheet(scene, character, scene.readers))
        elif scene.is_gm:
            scene.say(character, f"’s sheet is hidden, and is {scene.table.where_secrets_go}.")
            scene.draft.tell(scene.table.gms, report_of(_sheet(scene, character, GMS_ONLY), GMS_ONLY))
        else:
            raise Refused(character, "’s sheet is hidden.")


def _sheet(scene: Scene, character: Character, readers: Audience) -> Iterator[Block]:
    yield Fold(character.name)
    yield from sheet_lines(character, readers)
    if now := joined(states(character)):
        yield now
    if GMS_ONLY.includes(readers) and (effects := secret_effects(character)):
        yield ("In secret: ", joined(effects))
    order = ORDER.get(character)
    confiding = not scene.is_public and (scene.is_gm or character.seat == scene.seat)
    kept = (("Standing order: ", (order,) if order else ()), ("Queued: ", QUEUE.get(character) or ()))
    for title, commands in kept:
        if shown := [each.quoted() for each in commands if confiding or not each.secret]:
            yield (title, joined(shown, ", "))
    are_open = confiding or not MACROS.is_secret(OtherOwner(scene.table, scene.seat))
    if character.seat == scene.seat and are_open and (macros := macros_of(scene.table, scene.seat)):
        yield ("Macros: ", joined(macros, ", "))
    if character.seat is not None:
        yield (Aside("Played by "), Person(character.seat))


FEATURE = Feature([join, npc, set_, remove, sheet])
