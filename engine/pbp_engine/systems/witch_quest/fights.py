"""Fights: everyone throws two dice, 1s may cover 6s, and then all hits land together."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pbp_engine.kit import (
    GM,
    PLAYERS,
    Args,
    Block,
    Character,
    Misread,
    NoActionLeft,
    Outcome,
    Phase,
    Refused,
    Scene,
    Slot,
    Strong,
    Table,
    Typed,
    answer_call,
    counted,
    listed,
    verb,
)
from pbp_engine.systems.common import one_or_more, require_able
from pbp_engine.systems.witch_quest import partners
from pbp_engine.systems.witch_quest.partners import require_role

COVER = "cover"
ANYONE, NOBODY = "all", "none"


@dataclass(frozen=True)
class Throw:
    foe: str
    hits: int  # the 1s that have not been given up
    blows: int  # the 6s that have not been covered
    covers: str = ""  # a name, ANYONE or NOBODY, if it was said beforehand


THROWS = Slot("throws", Throw, lasts="round")


def _throw(fighter: Character) -> Throw:
    return THROWS.get(fighter) or Throw("", 0, 0)


def hits_and_blows(faces: tuple[int, ...], *, tail: bool) -> tuple[int, int]:
    return sum(face <= 1 + tail for face in faces), sum(face >= 6 - tail for face in faces)


@verb("fight NAME [tail] [cover=NAME|all|none]", kind="action", example="fight Ghost tail cover=Wren")
def fight(scene: Scene, args: Args) -> None:
    """Throw two dice at a foe: each 1 hits it, and with each 6 it hits you.
    A cat may bet its tail, so that 2s count as 1s and 5s as 6s. A 1 can be given up to cover a 6. A witch’s
    1s do so by themselves; a cat is asked afterwards, unless cover= has said whom it covers.
    """
    me, tail, foe = scene.me, args.flag("tail"), args.character()
    covers = args.option("cover") or ""
    if covers.casefold() in (ANYONE, NOBODY):
        covers = covers.casefold()
    elif covers:
        covers = _ally(scene.table.named(covers)).name
    if partners.is_foe(me):
        raise Misread("Foes do not roll: they hit whoever fights them and throws a 6.")
    if tail and not partners.is_cat(me):
        raise Misread("Only a cat can bet its tail.")
    if not foe.npc or foe == me:
        raise Misread(foe, " is no foe. A GM brings one in with ", Typed("npc NAME hp=10 attack=2"), ".")
    if scene.table.round is None:
        raise Refused("A fight needs rounds. A GM begins them with ", Typed("combat start"), ".")
    if scene.table.phase == COVER or THROWS.get(me):
        later = Typed("queue fight NAME")
        raise NoActionLeft("This round’s dice are thrown. To post ahead, type ", later, ".")
    require_able(foe)
    answer_call(scene, f"fight {foe.name}", failures=())
    with scene.one_line():
        scene.say(me, " fights ", foe, ", tail bet" * tail)
        hits, blows = hits_and_blows(scene.roll("2d6", total=False).kept, tail=tail)
        scene.say(Outcome(counted(hits, "hit"), True) if hits else "")
        scene.say(Outcome(f"{counted(blows, 'blow')} coming", False) if blows else "")
        scene.say("" if hits or blows else Outcome("nothing lands", None))
    THROWS.set(me, Throw(foe.name, hits, blows, covers))
    scene.result(hits)
    scene.note(me, f"fought {foe.name} ({counted(hits, 'hit')}, {counted(blows, 'blow')})")


def _ally(character: Character) -> Character:
    if partners.is_foe(character):
        raise Misread(character, " is a foe. Only witches and cats can be covered.")
    return character


@verb("cover NAME…", example="cover Wren")
def cover(scene: Scene, args: Args) -> None:
    """Give up one of your cat’s 1s to cancel a 6, a friend’s or your own.
    For two, type two names, or one twice. To keep your hits, pass.
    """
    cat = require_role(scene, "cat", ("A witch’s 1s cover by themselves: see ", Typed("help fight"), "."))
    allies = one_or_more(args, lambda: _ally(args.character()))
    if not THROWS.get(cat):
        raise NoActionLeft("Covering takes a 1 from this round’s dice. Type ", Typed("fight NAME"), " first.")
    if scene.table.phase != COVER and _throw(cat).hits and len(set(allies)) == 1:
        THROWS.set(cat, replace(_throw(cat), covers=allies[0].name))
        scene.say(cat, " will cover ", allies[0], " when everyone has thrown.")
        return
    _require_cover(cat, allies[0])
    scene.use_action()
    for ally in allies:
        _require_cover(cat, ally)
        _cover(scene, cat, ally)


def _require_cover(cat: Character, ally: Character) -> None:
    if not _throw(cat).hits:
        raise Refused(cat, " has no 1 left to cover with.")
    if not _throw(ally).blows:
        raise Refused(ally, " has no 6 left to cover.")


def _cover(scene: Scene, friend: Character, ally: Character) -> None:
    THROWS.set(friend, replace(_throw(friend), hits=_throw(friend).hits - 1))
    THROWS.set(ally, replace(_throw(ally), blows=_throw(ally).blows - 1))
    if ally == friend:
        scene.say(friend, " gives up a hit to turn a blow aside.")
    else:
        scene.say(friend, " gives up a hit to cover ", ally, ".")
    scene.note(friend, "parried" if ally == friend else f"covered {ally.name}")


def _covered_unasked(friend: Character, fighters: list[Character]) -> list[Character]:
    """Whom its 1s cover unasked."""
    chosen = _throw(friend).covers
    named = [ally for ally in fighters if ally.name == chosen]
    if chosen == NOBODY or (partners.is_cat(friend) and chosen != ANYONE):
        return named
    partner = partners.partner_of(friend)
    return [*named, friend, *([partner] if partner else []), *fighters]


def _cover_unasked(scene: Scene) -> None:
    fighters = THROWS.holders_present(scene)
    # Witches go first, since their hits would do no damage.
    for friend in sorted(fighters, key=partners.is_cat):
        for ally in _covered_unasked(friend, fighters):
            while _throw(friend).hits and _throw(ally).blows:
                _cover(scene, friend, ally)


def _in_danger(table: Table) -> list[Character]:
    return [fighter for fighter in THROWS.holders_present(table) if _throw(fighter).blows]


def may_cover(cat: Character) -> bool:
    throw = _throw(cat)
    return bool(throw.hits and not throw.covers and partners.is_cat(cat) and _in_danger(cat.table))


def attack_power(scene: Scene, attacker: Character) -> int:
    if partners.is_cat(attacker):
        return max(0, attacker["strength"] + attacker.bonus("strength"))
    if isinstance(dice := attacker.get("attack"), str):
        return max(0, scene.roll(scene.parse(dice, attacker)[0], "Attack Power", by=attacker).total)
    return attacker["attack"]


def _strike(scene: Scene, attacker: Character, target: Character, times: int) -> int:
    damage = sum(attack_power(scene, attacker) for _ in range(times))
    target.gain("hp", -damage)
    scene.say(attacker, " hits ", target, " twice" * (times == 2))
    if partners.is_witch(attacker) and not damage:
        scene.add(", but a witch does no damage")
    else:
        scene.add(" for ", Strong(str(damage)), target.shown("hp"))
    if damage:
        scene.note(target, f"took {damage}")
    return damage


def land_hits(scene: Scene) -> None:
    struck = []
    for fighter in THROWS.holders_present(scene):
        throw = _throw(fighter)
        THROWS.clear(fighter)
        if not (foe := scene.table.find(throw.foe)):
            continue
        struck += [foe, fighter]
        damage = _strike(scene, fighter, foe, throw.hits) if throw.hits else 0
        if damage and partners.is_cat(fighter) and not partners.why_no_magic(fighter):
            scene.add(" · ", partners.use_cat_points(fighter, damage))
        if throw.blows:
            with scene.one_line():
                _strike(scene, foe, fighter, throw.blows)
    for character in struck:
        partners.leave_at_zero_hp(scene, character)
    scene.result(None)


def _after_throws(scene: Scene) -> None:
    _cover_unasked(scene)
    if not any(may_cover(cat) and not cat.unable for cat in scene.table.present):
        land_hits(scene)


def settle_throws(scene: Scene) -> None:
    """Land what is left as a round ends: the GM's own pairs may throw late, and a GM may cut it short."""
    _cover_unasked(scene)
    land_hits(scene)


def state_of_fight(table: Table) -> Iterator[Block]:
    blows = [(f"{_throw(c).blows} on ", c) for c in _in_danger(table)]
    hits = [(f"{_throw(c).hits} by ", c) for c in THROWS.holders_present(table) if _throw(c).hits]
    yield ("Blows coming: ", listed(blows) or "none", " · hits to cover with: ", listed(hits) or "none")
    yield ("A pass keeps the hit. To decide ahead: ", Typed("fight NAME cover=all"), ", or cover=none.")


def phases(table: Table) -> tuple[Phase, ...]:
    fighting = ("fight NAME", "cast …", "spell …", "pass")
    covering = ("cover NAME", "pass")
    return (
        replace(PLAYERS, hints=fighting if table.in_combat else PLAYERS.hints, closes=_after_throws),
        Phase(COVER, may_cover, optional=True, own_action=True, hints=covering, closes=land_hits),
        replace(GM, closes=settle_throws),
    )
