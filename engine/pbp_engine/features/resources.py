"""Spending and gaining, harm and healing."""

import re
from collections.abc import Callable
from contextlib import nullcontext

from pbp_engine.core import Args, Character, Feature, Scene, verb
from pbp_engine.dice import looks_like_dice
from pbp_engine.values.audience import Audience
from pbp_engine.values.sheet import Resource, SheetValue
from pbp_engine.values.wording import Misread, Refused, echo

_OF_AN_AMOUNT = re.compile(r"\b(?:half(?!-)|saves?|resist\w*|vulnerab\w+|immun\w+|temp(?:orary)?)\b", re.I)


def _counter(character: Character, args: Args) -> tuple[str, int]:
    """`KEY [N]`, or as people also write it, `N KEY`."""
    if args.has_number():
        amount, key = args.number(), args.key()
    else:
        key, amount = args.key(), args.number(1)
    character.require(key)
    character.table.rules.system.check_counter(args.verb.name, character, key)
    if not _counts(character.get(key)):
        raise Refused(character, f"’s {key} is not a number.")
    return key, amount


def _counts(value: SheetValue | None) -> bool:
    return value is None or type(value) in (int, Resource)


def _amount_of(character: Character, key: str, amount: int) -> str:
    return character.amount_before(key, amount) + character.value_name(key)


@verb("spend KEY [N]", example="spend rage 2")
def spend(scene: Scene, args: Args) -> None:
    """Spend from a resource: 1, unless you say more."""
    me = scene.me
    key, amount = _counter(me, args)
    me.spend(key, amount)
    scene.say(me, f" spends {_amount_of(me, key, amount)}", me.now(key), ".")


@verb("gain KEY [N]", gm=True, example="as Ash gain gold 20")
def gain(scene: Scene, args: Args) -> None:
    """Add to a resource, up to its maximum."""
    if args.has_character() and not (scene.character and args.peek() in scene.character):
        scene.act_as(args.character())
        scene.require_control(scene.me)
    me = scene.me
    key, amount = _counter(me, args)
    gained = me.gain(key, amount)
    shown = gained if me.audience(key).public else amount
    scene.say(me, f" gains {_amount_of(me, key, shown)}", me.now(key), ".")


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
    lost = amount - (other.gain(key, amount) if _counts(other.get(key)) else 0)
    # A refusal costs nothing, so by refusals a giver could measure a number that is kept from them.
    if lost and (scene.is_gm or other.audience(key).includes(Audience.of(scene.seat))):
        raise Refused(other, f" has no room for {amount} more {key}", other.shown(key), ".")
    gift = _amount_of(me, key, amount)
    scene.say(me, f" gives {gift}", me.shown(key), " to ", other, other.shown(key), ".")
    scene.add(other.about([key], f" There is no room for {lost} of it.") if lost else "")
    scene.note(me, f"gave {other.name} {gift}")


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
        targets = scene.table.party_present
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
    with scene.one_line() if len(targets) == 1 and not text.isdecimal() else nullcontext():
        amount = amount_of(scene, text, about)
        for target in targets:
            apply(scene, target, amount)
    scene.result(amount)


def _starts_amount(word: str) -> bool:
    return not word[:1].isalpha() or looks_like_dice(word) or "(" in word


def _changes_amount(scene: Scene, label: str) -> bool:
    """Words that are a label after a plain roll may be an instruction here, where the total is applied."""
    named = scene.table.find(label.removeprefix("to ").removeprefix("and "))
    return bool((named and not named.hidden) or _OF_AN_AMOUNT.search(label))


def amount_of(scene: Scene, text: str, about: str) -> int:
    """A number, or the total of some dice."""
    first, *others = scene.parse(text)
    if others:
        raise Misread("Only one roll fits here.")
    if first.test or (not scene.command.label and _changes_amount(scene, first.label)):
        raise Misread(
            echo(first.label or first.versus),
            f" would not change the {about}. Give the names first, and then the amount as it is to count, "
            "such as (2d6)/2. For a label, put # before the words.",
        )
    if first.draws:
        by = None if scene.is_gm else scene.character
        rolled = scene.roll(first, about, by=by)
        if by:
            scene.note(by, f"{about} ({rolled.total})")
        else:
            scene.note_under(about.capitalize(), f"{rolled.total}")
        return max(0, rolled.total)
    amount = first.roll(scene.draft.die).total
    if amount < 0:
        raise Misread(f"The {about} cannot be less than 0.")
    return amount


FEATURE = Feature([spend, gain, give, damage, heal])
