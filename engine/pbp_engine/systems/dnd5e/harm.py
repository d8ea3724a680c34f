"""Damage and healing: resistance, immunity, vulnerability, temporary hit points, and dropping to 0."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from pbp_engine.dice import parse_one
from pbp_engine.kit import Aside, Character, Does, Piece, Scene, Slot, Strong
from pbp_engine.systems.dnd5e import conditions, dying, stats
from pbp_engine.systems.dnd5e.amounts import merged
from pbp_engine.systems.dnd5e.compendium.entries import Damage

HALVING_EXHAUSTION = 4
UNTOLD = Slot("hit-points-untold", bool)


@dataclass(frozen=True)
class Dealt:
    amount: int
    type: str = ""


@dataclass(frozen=True)
class Wound:
    """What a target took in the end, which a concentration save needs."""

    target: Character
    amount: int


def roll_damage(scene: Scene, by: Character | None, parts: Iterable[Damage]) -> list[Dealt]:
    dealt = []
    for part in merged(parts):
        roll = parse_one(part.dice)
        if roll.draws:
            amount = scene.roll(roll, "" if by else "damage", by=by, natural=False).total
            scene.add(f" {part.type}" if part.type else "")
        else:
            amount = roll.roll(lambda sides: sides).total
        dealt.append(Dealt(max(0, amount), part.type))
    return dealt


def halved(dealt: Iterable[Dealt]) -> list[Dealt]:
    """The whole is halved and rounded down once, though each type is kept apart."""
    halves, total = [], 0
    for part in dealt:
        halves.append(Dealt((total + part.amount) // 2 - total // 2, part.type))
        total += part.amount
    return halves


def _names_for(type: str, traits: Collection[str]) -> set[str]:
    """The words by which a defence may name this damage."""
    if "spell" in traits or "magical" in traits:
        return {type, "spells"} if "spell" in traits else {type}
    lacking = (metal for metal in ("silvered", "adamantine") if metal not in traits)
    return {type, f"nonmagical-{type}", *(f"non{metal}-{type}" for metal in lacking)}


def after_defences(
    target: Character, dealt: Iterable[Dealt], traits: Collection[str]
) -> tuple[int, list[str]]:
    """What gets through, and the defences that changed it."""
    granted = (type for rule in conditions.rules_on(target).values() for type in rule.resists)
    resists = {*stats.words(target, "resist"), *granted}
    by_type: Counter[str] = Counter()
    for part in dealt:
        by_type[part.type] += part.amount
    total, notes = 0, []
    for type, amount in by_type.items():
        names = _names_for(type, traits)
        if names & conditions.immunities(target):
            notes.append(f"immune to {type}")
            continue
        if names & resists:
            amount //= 2
            notes.append(f"resisting {type or 'it'}")
        if names & set(stats.words(target, "vulnerable")):
            amount *= 2
            notes.append(f"vulnerable to {type}")
        total += amount
    return total, notes


def hurt(
    scene: Scene,
    target: Character,
    dealt: Sequence[Dealt],
    critical: bool = False,
    traits: Collection[str] = (),
) -> Wound:
    """Draws no dice. `traits` are the source's: magical, spell, silvered or adamantine."""
    before = dying.state(target)
    if before in ("dead", "down"):
        scene.say(target, Does(" is ", " are "), f"{before} already.")
        return Wound(target, 0)
    amount, notes = after_defences(target, dealt, traits)
    soaked = -target.gain("temp_hp", -amount) if "temp_hp" in target else 0
    left_over = amount - soaked + target.gain("hp", soaked - amount)
    why: Piece = (", ", Aside(" and ".join(notes))) if notes and not target.hidden else ""
    scene.say(target, Does(" takes ", " take "), Strong(str(amount)), why)
    if target["hp"] > 0 or amount == soaked:
        scene.add(_left(target, *["temp_hp"] * bool(soaked)), ".")
    elif target.npc:
        scene.add(Does(" and is ", " and are "), Strong("down"), ".")
    else:
        _at_zero(scene, target, left_over, failures=0 if before is None else 2 if critical else 1)
    if amount:
        conditions.use_up(scene, target, "damage")
    return Wound(target, amount)


def _left(character: Character, *other_keys: str) -> Piece:
    """Forums limit private messages, so the GMs get an NPC's numbers at its turn, and not at each hit."""
    if not character.numbers_hidden or character.hidden:
        return character.shown("hp", *other_keys)
    UNTOLD.set(character, True)
    return f" ({character.health_in_words})"


def tell_gms(scene: Scene, character: Character) -> None:
    if UNTOLD.get(character):
        UNTOLD.clear(character)
        if character["hp"] > 0:
            scene.whisper(scene.table.gms, character, ": ", *character.described(["hp"]), ".")


def _at_zero(scene: Scene, target: Character, left_over: int, failures: int) -> None:
    if left_over >= most_hit_points(target):
        dying.die(target)
        scene.add(" and is ", Strong("dead"), ", of massive damage.")
        return
    dying.fall(target)
    if failures:
        scene.add(" while dying.")
        dying.fail(scene, target, failures)
    else:
        scene.add(" and is ", Strong("dying"), ".")


def most_hit_points(character: Character) -> int:
    points = character.resource("hp")
    most = points.most if points else 0
    return max(1, most // 2) if character["exhaustion"] >= HALVING_EXHAUSTION else most


def heal(scene: Scene, character: Character, amount: int) -> None:
    before = dying.state(character)
    if before == "dead":
        scene.say(character, " is dead, and healing does nothing.")
        return
    gained = character.gain("hp", max(0, min(amount, most_hit_points(character) - character["hp"])))
    if gained:
        dying.reset(character)
    shown = gained if character.audience("hp").public else amount
    wakes = Does(" and wakes", " and wake") if before and gained else ""
    scene.say(character, Does(" heals ", " heal "), Strong(str(shown)), _left(character), wakes, ".")
