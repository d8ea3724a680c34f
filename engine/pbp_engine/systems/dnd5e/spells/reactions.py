"""A standing reaction, so that nobody waits a day to be asked whether they cast Shield."""

from pbp_engine.kit import Args, Aside, Character, Misread, Refused, Scene, Slot, Typed, verb
from pbp_engine.systems.dnd5e import economy, stats
from pbp_engine.systems.dnd5e.compendium import index_of
from pbp_engine.systems.dnd5e.compendium.spell_entries import Spell
from pbp_engine.systems.dnd5e.spells import book, effects

STANDING = Slot("standing-reaction", str)


def _raises_ac_by(spell: Spell) -> int:
    bonus = spell.bonuses.get("ac")
    return bonus if spell.cost == "reaction" and isinstance(bonus, int) else 0


@verb("react shield", "react clear", kind="chore")
def react(scene: Scene, args: Args) -> None:
    """Have Shield cast for you whenever it would turn a hit into a miss.
    It takes your reaction and your lowest slot. It stands until you type react clear.
    """
    me = scene.me
    if args.take("clear", "off", "none"):
        STANDING.clear(me)
        scene.say(me, " has no standing reaction.")
        return
    spell = book.find(me, args.name("a spell"))
    if _raises_ac_by(spell) <= 0:
        way = ("Type ", Typed(f"cast {index_of(spell.name)}"), " when you want it.")
        raise Misread(f"{spell.name} is no reaction that raises AC, so it cannot stand ready. ", way)
    book.require_known(me, spell)
    STANDING.set(me, index_of(spell.name))
    scene.say(me, f" will cast {spell.name} whenever it would turn a hit into a miss.")


def turn_aside(scene: Scene, target: Character, total: int) -> bool:
    """Whether the target's standing reaction makes a miss of this hit. If so, it has been cast."""
    index = STANDING.get(target)
    spell = book.all_for(target).get(index) if index else None
    if not spell or target.effect(spell.name) or not economy.has_reaction(target):
        return False
    if target.effect("raging") or total >= stats.armor_class(target) + _raises_ac_by(spell):
        return False
    try:
        level, left = book.pay(target, spell, next(iter(book.slots_left(target, spell)), None))
    except Refused:
        scene.add(target.veil(" · ", Aside(f"no slot is left for {spell.name}")))
        return False
    economy.take_reaction(target)
    target.affect(effects.made(spell.name, spell, target, target, level))
    scene.add(" · ", target, f" casts {spell.name}", left)
    return True
