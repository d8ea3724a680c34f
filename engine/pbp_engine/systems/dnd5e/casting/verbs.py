"""`cast`, and the verbs that end spells."""

import re
from contextlib import nullcontext
from dataclasses import replace

from pbp_engine.kit import Args, Aside, Piece, Refused, Scene, Strong, Typed, listed, quote, shared, verb
from pbp_engine.systems.dnd5e import aftermath, conditions, dying, economy, harm
from pbp_engine.systems.dnd5e.casting import reading, resolving, targets
from pbp_engine.systems.dnd5e.casting.reading import Casting
from pbp_engine.systems.dnd5e.compendium import index_of
from pbp_engine.systems.dnd5e.names import ABILITIES
from pbp_engine.systems.dnd5e.spells import book, ongoing
from pbp_engine.systems.dnd5e.spells.ongoing import Ongoing

# Any other words may be a spell that the SRD lacks, whose caster must be told so.
_IDIOM = re.compile(
    r"(?:an? )?(?:iron|aside|away|about|adrift|ashore|anchor|lots|list|members?|doubts?|glance|look|eye|net)"
    r"(?: [a-z ]*)?\W*$",
    re.IGNORECASE,
)


@verb(
    "cast SPELL [TARGET…] [level=N]",
    example="cast burning-hands Goblin1 Goblin2",
    in_use=lambda table, seat, command: not _IDIOM.match(command.arguments),
)
def cast(scene: Scene, args: Args) -> None:
    """Cast a spell: spend the slot, roll the attacks or saves, and apply what it does.
    Name a target twice to aim two rays or darts at it. Add ritual to cast it as one, or free for a scroll.
    Cast one that is still going, such as Spiritual Weapon, to strike again without a slot.
    It takes adv, dis, +1d4 and extra=1d6 as attack does, and sadv or sdis for the targets’ saves.
    Avrae’s -t TARGET, -l 3 and -i work too.
    """
    casting = reading.read(scene, args)
    if going := _still_going(casting):
        casting = replace(casting, level=going.level, choice=casting.choice or going.choice)
        if not scene.is_gm or casting.caster.npc:  # a GM plays those who walk into a player's spell
            economy.take(scene, casting.spell.again)
        announced: Piece = (" uses ", Strong(casting.spell.name), " again")
    else:
        casting, announced = _pay(scene, casting)
    casting = replace(casting, targets=targets.aimed_at(casting))
    if not going:
        _make_way(scene, casting)
    with scene.one_line() if len(casting.targets) <= 1 or _is_darts_at_one(casting) else nullcontext():
        scene.say(casting.caster, announced, _on_whom(casting), ".")
        done = resolving.resolve(scene, casting)
        _leave_to_gm(scene, casting, done, is_new=not going)
    _keep_going(scene, casting, done, going)
    with scene.keeping_result():
        aftermath.settle(scene, done.wounds)
    scene.note(casting.caster, casting.spell.name)


def _is_darts_at_one(casting: Casting) -> bool:
    return len(set(casting.targets)) == 1 and not casting.spell.attack


def _still_going(casting: Casting) -> Ongoing | None:
    """The casting that is to strike again. A mark moves only from a target that has fallen."""
    if not casting.spell.again or not casting.targets:
        return None
    going = ongoing.named(casting.caster, index_of(casting.spell.name))
    quarry = casting.caster.table.find(going.quarry) if going and going.quarry else None
    is_marking = quarry and dying.is_standing(quarry)
    return going if going and not is_marking and casting.level in (0, going.level) else None


def _pay(scene: Scene, casting: Casting) -> tuple[Casting, Piece]:
    """With its level settled, and the words that announce it."""
    caster, spell = casting.caster, casting.spell
    time = " and ".join(filter(None, (spell.takes, "10 minutes as a ritual" * casting.ritual)))
    if time and scene.table.in_combat and not scene.is_gm:
        raise Refused(f"{spell.name} takes {time}. In a fight, say so with ", Typed("act TEXT"), ".")
    if caster.effect("raging"):
        raise Refused(caster, " cannot cast while raging. Type ", Typed("rage end"), " first.")
    if not casting.free:
        book.require_known(caster, spell)
    economy.take(scene, spell.cost)
    if (spell.cost, spell.again) == ("bonus", "action") and casting.targets:
        economy.take(scene, "action")
    how: Piece = " as a ritual" if casting.ritual else " without a slot"
    level = casting.level or spell.level
    if not (casting.ritual or casting.free):
        level, how = book.pay(caster, spell, casting.level or None)
    higher = f" at level {level}" if level > spell.level else ""
    return replace(casting, level=level), (" casts ", Strong(spell.name), higher, how)


def _make_way(scene: Scene, casting: Casting) -> None:
    """End what a new spell ends, before any of its dice."""
    if not (casting.spell.attack and casting.targets):  # an invisible caster's attack still has advantage
        conditions.use_up(scene, casting.caster, "cast")
    if casting.spell.concentration and (held := ongoing.concentration(casting.caster)):
        ongoing.end(scene, casting.caster, held.spell)


def _on_whom(casting: Casting) -> Piece:
    """Only where nothing that follows would name them."""
    spell = casting.spell
    is_named_later = spell.automatic and spell.use not in ("extra", "extra_on_any")
    if is_named_later or (spell.save and not spell.unwilling) or casting.targets in ([], [casting.caster]):
        return ""
    return " on ", listed(casting.targets)


def _leave_to_gm(scene: Scene, casting: Casting, done: resolving.Resolved, *, is_new: bool) -> None:
    spell, caster = casting.spell, casting.caster
    if spell.rolls:
        scene.roll(spell.rolls, by=caster, natural=False)
    if casting.remark:
        scene.say(quote(casting.remark))
    if not casting.targets and spell.again and spell.automatic:
        scene.say("To strike with it, type ", Typed(f"cast {index_of(spell.name)} TARGET"), ".")
    elif not casting.targets and (spell.automatic or (spell.save and not spell.unwilling)):
        if save := resolving.save_of(casting):
            scene.say(f"{ABILITIES[spell.save]} save", caster.veil(f", DC {save.dc}"), ".")
        if spell.use == "pool":
            resolving.amount_of(scene, casting)
        elif not spell.attack:
            harm.roll_damage(scene, caster, resolving.damage_of(casting))
        scene.say(Aside("No target is named, so the rest is left to the GM."))
    elif not spell.automatic:
        scene.say(Aside(f"Left to the GM: {spell.left}." if spell.left else "The rest is left to the GM."))
    elif spell.choices and not resolving.effects_of(casting):
        choices = listed(spell.choices, "or")
        scene.say("It is left to the GM, since the command does not say ", choices, ".")
    elif spell.left and is_new and (done.struck or done.wounds or not spell.targets):
        scene.say(Aside(f"Left to the GM: {spell.left}."))
    if spell.later and done.struck and not economy.in_rounds(caster):
        scene.say(Aside("No turns are counted, so its later damage is left to the GM."))


def _keep_going(scene: Scene, casting: Casting, done: resolving.Resolved, before: Ongoing | None) -> None:
    caster, spell = casting.caster, casting.spell
    is_mark = spell.use in ("extra", "extra_on_any") and spell.targets != 0
    going = Ongoing(caster, spell, casting.level, casting.choice, casting.targets[0].name if is_mark else "")
    has_hold = done.struck or not casting.targets or ongoing.outlasts_targets(spell)
    if before and (old := caster.effect(before.effect_name)):
        ongoing.begin(scene, going, old.rounds)
    elif has_hold and (spell.concentration or spell.again or is_mark):
        ongoing.begin(scene, going, spell.rounds)


@verb("dismiss [SPELL]")
def dismiss(scene: Scene, args: Args) -> None:
    """End one of your spells, for everyone. With none named, it is the one on which you concentrate."""
    me, held = scene.me, ongoing.concentration(scene.me)
    if args:
        spell = book.find(me, " ".join(args.words()))
    elif held:
        spell = held.spell
    else:
        raise Refused(me, " is not concentrating. To end another spell, type ", Typed("dismiss SPELL"), ".")
    if not ongoing.is_in_force(me, index_of(spell.name)):
        raise Refused(me, f" has no {spell.name} in force.")
    ongoing.end(scene, me, spell)


def _remove(scene: Scene, args: Args) -> None:
    """Nothing would be left to end the spells on which they concentrate."""
    for character in Args(scene.table, args.verb, scene.command).characters():
        if held := ongoing.concentration(character):
            ongoing.end(scene, character, held.spell)
    shared("remove").play(scene, args)


remove = replace(shared("remove"), play=_remove)
