"""Putting a roll together: the attribute, every bonus and malus, Honour, and the target's defences."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pbp_engine.kit import (
    Args,
    Aside,
    Character,
    Piece,
    Refused,
    Result,
    Scene,
    Typed,
    answer_call,
    joined,
    listed,
    quote,
)
from pbp_engine.systems.common import label_in_words, read_flag
from pbp_engine.systems.white_branch.abilities import Ability, ability_named, buffs_of, effect_of, passives
from pbp_engine.systems.white_branch.attributes import XkY, attribute_of
from pbp_engine.systems.white_branch.oaths import honour_of

UNARMED = XkY(0, -1)

_TERM = re.compile(r"[+-][0-9]{1,3}(?:k[0-9]{1,3})?", re.IGNORECASE)
_TERMS = re.compile(rf"(?:{_TERM.pattern})+", re.IGNORECASE)


@dataclass
class Throw:
    title: str  # the attribute's name, if it is one
    base: XkY
    changes: list[tuple[str, XkY]] = field(default_factory=list)  # each with its reason
    honour: int = 0
    flat: int = 0
    discard: int = 0  # results of this or less count for nothing
    target: int | None = None
    purpose: str = ""

    @property
    def pool(self) -> XkY:
        """1k1 at least."""
        total = sum((change for _, change in self.changes), self.base)
        return XkY(max(1, total.dice), max(1, total.keep))

    @property
    def expression(self) -> str:
        pool = self.pool
        parts = (
            f"{pool.dice}d6",
            f"p<={self.discard}" if self.discard else "",
            f"kh{pool.keep}" if pool.keep < pool.dice else "",
            f"+{self.honour}[Honour]" if self.honour else "",
            f"{self.flat:+}" if self.flat else "",
            "" if self.target is None else f" vs {self.target}",
        )
        return "".join(parts)

    @property
    def working(self) -> Piece:
        """`Physical +2k1 Smite, −0k1 unarmed`. The dice that follow show what that comes to."""
        steps = [f"{change.signed} {why}".strip() for why, change in self.changes]
        notes = f" {', '.join(steps)}" if steps else ""
        notes += f", {self.discard} or less discarded" if self.discard else ""
        return self.title or str(self.base), Aside(notes) if notes else ""

    def add(self, why: str, change: XkY) -> None:
        if change:
            self.changes.append((why, change))

    def against(self, defender: Character) -> None:
        for defence in passives(defender, "defence"):
            name = "defence" if defender.numbers_hidden or defence.secret else defence.name
            self.add(name, XkY(-defence.fewer, 0))
            self.discard = max(self.discard, defence.discard)

    def roll(self, scene: Scene) -> Result:
        hero, purpose = scene.character, quote(self.purpose) if self.purpose else ""
        working = self.title if hero and hero.hidden else self.working
        result = scene.roll(self.expression, joined((purpose, working)))
        scene.add(hero.effects_on(self.title.casefold()) if hero else "")
        return result


def attribute_throw(hero: Character, attribute: str, renewing: Sequence[str] = ()) -> Throw:
    """The roll with all that applies by itself: `always` passives, Honour, buffs and debuffs.

    It leaves out the buffs that the roll is `renewing`, so that they count once.
    """
    throw = Throw(attribute.capitalize(), attribute_of(hero, attribute))
    for ability in passives(hero, "always"):
        if ability.attribute == attribute:
            throw.add("" if ability.secret else ability.name, ability.bonus)
    if attribute == "physical":
        throw.honour = honour_of(hero) * throw.pool.keep // 2
    for buff in buffs_of(hero):
        if buff.attribute in ("", attribute) and buff.name not in renewing:
            throw.add(effect_of(hero, buff).name, buff.bonus)
    for effect in hero.effects:
        bonuses = effect.bonuses
        throw.add(effect.name, XkY(bonuses.get(f"{attribute}_dice", 0), bonuses.get(f"{attribute}_keep", 0)))
    throw.flat = hero.bonus(attribute)
    return throw


def read_changes(scene: Scene, throw: Throw, args: Args, *called_as: str) -> None:
    """What follows the attribute: `+2k1`, `-0k1`, `+3`, `vs 12`, then perhaps a label in plain words.

    If the GM has called for a roll that is one of `called_as`, the GM's number and bonuses hold.
    """
    unarmed, bonuses = read_flag(scene, args, "unarmed"), ""
    while args:
        if args.take("vs", "dc"):
            throw.target = args.number()
        elif _TERMS.fullmatch(args.peek()):
            bonuses += args.key()
        elif args.peek() == "with":
            raise args.misread("An ability is named as with=ABILITY, and a label goes after #.")
        else:
            throw.purpose = label_in_words(args, ("adv", "dis", "vs", "unarmed"), "A bonus is like +2k1.")
    if called_as:
        answer = answer_call(scene, *called_as, failures=() if throw.target is None else ("fail",))
        throw.target = answer.fixed("vs", throw.target)
        unarmed, bonuses = answer.given("unarmed", unarmed), answer.given("bonuses", bonuses)
    if unarmed:
        throw.add("unarmed", UNARMED)
    for term in _TERM.findall(bonuses):
        if (change := XkY.read(term)) is None:
            throw.flat += int(term)
        else:
            throw.add("", change)


def named_abilities(hero: Character, names: list[str], attribute: str, *, attacking: bool) -> list[Ability]:
    """Those of `with=`, if they suit this roll."""
    named = list(dict.fromkeys(ability_named(hero, name) for name in names))
    for ability in named:
        if ability.passive in ("health", "pool", "defence"):
            raise Refused(f"{ability.name} works by itself, and adds nothing to a roll. Leave it out.")
        if ability.does in ("heal", "revive") or (ability.does in ("damage", "debuff") and not attacking):
            way = Typed(f"use {ability.typed} NAME")
            raise Refused(f"{ability.name} does not go with this roll. Type ", way, ".")
        if attribute and ability.attribute not in ("", attribute) and not ability.is_buff_or_debuff:
            raise Refused(f"{ability.name} is for {ability.attribute.capitalize()} rolls.")
        if ability.passive == "noncombat" and (attacking or hero.table.in_combat):
            raise Refused(f"{ability.name} is a non-combat ability, and this is a fight. Leave it out.")
        if ability.passive == "combat" and not (attacking or hero.table.in_combat):
            raise Refused(f"{ability.name} is a combat ability, and there is no fight. Leave it out.")
        if attacking and hero.table.in_combat and not ability.changes_attack(attribute):
            way = Typed(f"use {ability.typed}")
            raise Refused(f"{ability.name} is an action apart from this attack. Type ", way, ".")
    if len(active := [ability.name for ability in named if not ability.passive]) > 1:
        raise Refused("One action uses one active ability. Choose ", listed(active, "or"), ".")
    return [ability for ability in named if ability.passive != "always"]
