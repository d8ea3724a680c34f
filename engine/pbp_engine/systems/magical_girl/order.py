"""The order of acts: time magic, ambushers, and then the quickest, unless she waits."""

from typing import Any

from pbp_engine.kit import Args, Character, Misread, Refused, Scene, Slot, Table, listed, verb
from pbp_engine.systems.common import require_able
from pbp_engine.systems.magical_girl import characters

DECLARE = "declare"
AMBUSHING = Slot("ambushing", bool, lasts="tale")
WAITS_FOR = Slot("waits-for", str, lasts="combat")


@verb("ambush NAME…", gm=True, example="ambush Ghoul Imp")
def ambush(scene: Scene, args: Args) -> None:
    """These act first in the next round that is played."""
    ambushers = args.characters()
    for girl in ambushers:
        AMBUSHING.set(girl, True)
    scene.say(listed(ambushers), " will act first, from ambush.")


@verb("wait NAME", example="wait Aya")
def wait(scene: Scene, args: Args) -> None:
    """Hold your act this round until someone slower has made theirs."""
    girl, other = scene.me, args.character()
    if other == girl:
        raise Misread("Name someone else to wait for.")
    if not scene.table.in_combat:
        raise Refused("There is no order of acts outside a fight.")
    require_able(other)
    WAITS_FOR.set(girl, other.name)
    scene.say(girl, " will wait, and act after ", other, ".")


def order_of_acts(table: Table, *, with_secrets: bool = True) -> list[Character]:
    def told(slot: Slot[Any], girl: Character) -> Any:
        return slot.get(girl) if with_secrets or not slot.is_secret(girl) else None

    def rank(girl: Character) -> tuple[bool, bool, int, int, str]:
        late = not characters.studies(girl, "time"), not told(AMBUSHING, girl)
        return *late, -girl["agi"], -girl["luk"], girl.name.casefold()

    left, order = sorted((girl for girl in table.present if not girl.unable), key=rank), []
    while left:
        names = [girl.name for girl in left]
        # If all who are left wait for each other, the quickest gives up waiting.
        order.append(next((girl for girl in left if told(WAITS_FOR, girl) not in names), left[0]))
        left.remove(order[-1])
    return order


def has_acted(target: Character, caster: Character, *, with_secrets: bool = True) -> bool:
    """Whether the target's place in this round is past by the time of the caster's."""
    table = caster.table
    if table.phase != DECLARE:
        return table.in_combat and target != caster
    order = order_of_acts(table, with_secrets=with_secrets)
    return caster in order and target in order[: order.index(caster)]
