"""Spending and gaining, harm and healing, and effects."""

from collections.abc import Callable

from pbp_engine.commands.args import Args
from pbp_engine.commands.verb import verb
from pbp_engine.dice import looks_like_dice
from pbp_engine.table.calls import amount_of
from pbp_engine.table.characters import Character, Effect
from pbp_engine.table.scene import Scene
from pbp_engine.table.summary import show_effect
from pbp_engine.values.report import Strong, Typed
from pbp_engine.values.wording import Misread, Refused, echo, quote

MOST_ROUNDS = 10_000
LONGEST_EFFECT = 40


def _counter(character: Character, args: Args) -> tuple[str, int]:
    """`KEY [N]`, or as people also write it, `N KEY`."""
    if args.has_number():
        amount, key = args.number(), args.key()
    else:
        key, amount = args.key(), args.number(1)
    character.require(key)
    character.table.rules.system.check_counter(args.verb.name, character, key)
    if isinstance(character.get(key), bool | str):
        raise Refused(character, f"’s {key} is not a number.")
    return key, amount


@verb("spend KEY [N]", example="spend rage 2")
def spend(scene: Scene, args: Args) -> None:
    """Spend from a resource: 1, unless you say more."""
    me = scene.me
    key, amount = _counter(me, args)
    me.spend(key, amount)
    scene.say(me, f" spends {amount} {key}", me.shown(key), ".")
    scene.note(me, f"spent {amount} {key}")


@verb("gain KEY [N]", gm=True, example="as Ash gain gold 20")
def gain(scene: Scene, args: Args) -> None:
    """Add to a resource, up to its most."""
    if args.has_character() and not (scene.character and args.peek() in scene.character):
        scene.actor = scene.entry.character = args.character()
        scene.require_control(scene.actor)
    me = scene.me
    key, amount = _counter(me, args)
    gained = me.gain(key, amount)
    shown = amount if me.hidden else gained
    scene.say(me, f" gains {shown} {key}", me.shown(key), ".")
    scene.note(me, f"gained {shown} {key}")


@verb("give NAME KEY N", example="give Birch gold 5")
def give(scene: Scene, args: Args) -> None:
    """Hand some of a resource to another character."""
    me, other = scene.me, args.character()
    key, amount = _counter(me, args)
    if other == me:
        raise Misread("That would change nothing: name another character.")
    if key == scene.table.rules.system.health:
        raise Refused(f"{key} cannot be handed over.")
    me.spend(key, amount)
    if isinstance(other.get(key), bool | str) or other.gain(key, amount) < amount:
        raise Refused(other, f" has no room for {amount} more {key}", other.shown(key), ".")
    scene.say(me, f" gives {amount} {key}", me.shown(key), " to ", other, other.shown(key), ".")
    scene.note(me, f"gave {other.name} {amount} {key}")


@verb("damage NAME… N", gm=True, example="damage Ash Birch 2d6")
def damage(scene: Scene, args: Args) -> None:
    """Deal damage, a number or dice. Temporary points (temp_hp) go first."""
    _change_health(scene, args, "damage", scene.table.rules.system.damage)


@verb("heal NAME… N", gm=True, example="heal Ash 2d4+2")
def heal(scene: Scene, args: Args) -> None:
    """Heal, by a number or dice."""
    _change_health(scene, args, "healing", scene.table.rules.system.heal)


def _change_health(
    scene: Scene, args: Args, about: str, apply: Callable[[Scene, Character, int], None]
) -> None:
    if args.take("all"):
        targets = scene.table.party
    elif not args.has_character() and (args.take("me") or _starts_amount(args.peek())):
        if scene.is_gm and not scene.character:
            raise args.misread("That needs a character’s name first.")
        targets = [scene.me]
    else:
        targets = args.characters()
    if args and not _starts_amount(args.peek()):
        args.character()
    for target in targets:
        scene.require_control(target)
        target.require(scene.table.rules.system.health)
    text = args.rest()
    if not text or not targets:
        raise args.misread("That needs a character, and a number or dice.")
    amount = amount_of(scene, text, about)
    for target in targets:
        apply(scene, target, amount)
    scene.result(amount)


def _starts_amount(word: str) -> bool:
    return not word[:1].isalpha() or looks_like_dice(word) or "(" in word


@verb(
    "effect NAME EFFECT [rounds=N] [key=N…]",
    "effect NAME EFFECT clear",
    gm=True,
    example='effect Ash "Blessed" rounds=3',
)
def effect(scene: Scene, args: Args) -> None:
    """Put an effect on a character, on several, or on all. Applying it again renews it.
    rounds= counts the present round; without it, the effect stays until it is cleared.
    Any other pair is a bonus while it lasts: with str=2, @str is 2 higher.
    """
    clearing = args.flag("clear", last=True)
    everyone = args.take("all")
    targets = scene.table.party if everyone else args.characters()
    # An effect may share a character's name, as a summoned Wolf's does.
    is_last_name = len(targets) > 1 and not everyone and not args
    first = targets.pop().name if is_last_name else args.word("the effect’s name")
    name = quote(" ".join([first, *args.words()])).text[1:-1]
    if not targets:
        raise Refused("No player has a character yet.")
    if len(name) > LONGEST_EFFECT:
        raise Misread(f"An effect’s name has {LONGEST_EFFECT} letters at most.")
    if clearing:
        _clear_effect(scene, targets, name)
        return
    rounds = args.number_option("rounds", None, least=1, most=MOST_ROUNDS)
    values = args.values()
    bonuses = {key: value for key, value in values.items() if type(value) is int}
    if len(bonuses) < len(values) or any(key in ("round", "turns", "turn") for key in values):
        raise args.misread("An effect takes rounds=N, and bonuses that are whole numbers.")
    for character in targets:
        old = character.effect(name)
        made = Effect(old.name, rounds, bonuses or old.bonuses) if old else Effect(name, rounds, bonuses)
        character.affect(made)
        scene.say(character, ": ", Strong(show_effect(made)), ", renewed." if old else ".")


def _clear_effect(scene: Scene, targets: list[Character], name: str) -> None:
    affected = {character: found for character in targets if (found := character.effect(name))}
    if not affected:
        first = targets[0]
        raise Refused(first, " has no effect ", echo(name), ". See ", Typed(f"sheet {first.typed}"), ".")
    for character, found in affected.items():
        character.end_effect(name)
        scene.say(character, "’s ", echo(found.name), " ends.")
