"""Abilities: what a character has, what they cost, and what they leave behind."""

from dataclasses import dataclass, replace

from pbp_engine.kit import Character, Effect, Piece, Refused, Scene, Slot, Typed, counted, echo, nearest
from pbp_engine.systems.common import require_able
from pbp_engine.systems.white_branch.attributes import XkY

_NO_BONUS = XkY()
_WHEN = {"always": "always", "combat": "in combat, when named", "noncombat": "outside combat, when named"}
_DEEDS = {"damage": "an attack", "heal": "heals", "revive": "revives", "buff": "a buff", "debuff": "a debuff"}


@dataclass(frozen=True)
class Ability:
    name: str
    passive: str = ""  # its kind; an active ability has none
    attribute: str = ""
    bonus: XkY = _NO_BONUS
    discard: int = 0
    fewer: int = 0
    cooldown: int = 0
    cost: int = 0
    dodge: int = 0
    rounds: int = 0
    does: str = ""

    @property
    def lingers(self) -> bool:
        """Whether its bonus is for later rolls, rather than for its own."""
        return self.does in ("buff", "debuff")

    def __str__(self) -> str:
        bonus = f"{self.attribute.capitalize()} {self.bonus.signed if self.bonus else ''}".strip()
        if self.passive in _WHEN:
            return f"{bonus} {_WHEN[self.passive]}"
        parts = {
            "Health is 25 + 5 a level": self.passive == "health",
            "the pool is 1.3 a level": self.passive == "pool",
            f"attackers discard results of {self.discard} or less": self.discard,
            f"attackers roll {counted(self.fewer, 'die', 'dice')} fewer": self.fewer,
            _DEEDS.get(self.does, ""): self.does,
            bonus: bonus,
            f"dodges {counted(self.dodge, 'attack')}": self.dodge,
            f"lasts {counted(self.rounds, 'round')}": self.rounds,
            f"costs {self.cost}": self.cost,
            f"cooldown {self.cooldown}": self.cooldown,
        }
        return ", ".join(part for part, applies in parts.items() if applies) or "as the GM judges"


@dataclass(frozen=True)
class Boon:
    """A buff, a debuff or some dodges. It holds while the effect of its name does."""

    name: str
    attribute: str  # none: all three
    bonus: XkY
    dodges: int


ABILITIES = Slot("abilities", tuple[Ability, ...])
LAST_USED = Slot("last-used", dict[str, int], lasts="combat")  # in which round, by the ability's name
BOONS = Slot("boons", tuple[Boon, ...], lasts="tale")


def description(name: str) -> Slot[str]:
    return Slot(f"ability-{name.casefold()}", str, words=True)


def public_words(slot: Slot[str], character: Character) -> str | None:
    """A player's own words, unless they were sent in private or have been erased."""
    return None if slot.is_secret(character) and not character.hidden else slot.get(character)


def abilities_of(character: Character) -> tuple[Ability, ...]:
    return ABILITIES.get(character) or ()


def passives(character: Character, kind: str) -> list[Ability]:
    return [ability for ability in abilities_of(character) if ability.passive == kind]


def find_ability(character: Character, name: str) -> Ability | None:
    return next((each for each in abilities_of(character) if each.name.casefold() == name.casefold()), None)


def ability_named(character: Character, name: str) -> Ability:
    if ability := find_ability(character, name):
        return ability
    near = None if character.hidden else nearest(name, [each.name for each in abilities_of(character)])
    hint: Piece = f"Did you mean {near}?" if near else "An ability counts once the GM has approved it."
    raise Refused(character, " has no ability ", echo(name), ". ", hint)


def ready_in(character: Character, ability: Ability) -> int | None:
    """The round in which it can next be used, if not now. A combat begins with it on cooldown."""
    table = character.table
    ready = (LAST_USED.get(character) or {}).get(ability.name, 0) + ability.cooldown + 1
    return ready if ability.cooldown and table.in_combat and (table.round or 1) < ready else None


def pay_for(character: Character, ability: Ability) -> Piece:
    """Take an active ability's cost, and start its cooldown. Returns the words that tell of it."""
    table = character.table
    require_able(character, f"use {ability.name}")
    if ready := ready_in(character, ability):
        first = (
            "" if ability.name in (LAST_USED.get(character) or {}) else ", as at the start of every combat"
        )
        raise Refused(
            f"{ability.name} is on cooldown{first}", character.veil(f": it is ready in round {ready}"), "."
        )
    if character["pool"] < ability.cost:
        sums = character.veil(f": {ability.name} costs {ability.cost}, and {character['pool']} is left")
        raise Refused(character, "’s pool is too low", sums, ". It refills when a tale starts.")
    told: list[Piece] = []
    if ability.cost:
        character.spend("pool", ability.cost)
        told.append((f"costs {ability.cost}", character.shown("pool")))
    if ability.cooldown and table.in_combat:
        LAST_USED.set(character, {**(LAST_USED.get(character) or {}), ability.name: table.round or 1})
        told += [" and " * len(told), f"is next ready in round {ready_in(character, ability)}"]
    return character.veil(f"{ability.name} ", *told, ".") if told else ()


def boons_of(character: Character) -> list[Boon]:
    return [boon for boon in BOONS.get(character) or () if character.effect(boon.name)]


def dodges_of(character: Character) -> int:
    return sum(boon.dodges for boon in boons_of(character))


def bestow(scene: Scene, ability: Ability, target: Character, *, bonus: bool, dodges: bool) -> None:
    """Put an ability's lasting part on a character. A second time renews it, and never stacks."""
    boon = Boon(ability.name, ability.attribute, ability.bonus if bonus else XkY(), ability.dodge * dodges)
    renewed = target.effect(boon.name) is not None
    target.affect(Effect(boon.name, ability.rounds or None))
    _keep(target, boon)
    gifts = (
        f"has {boon.bonus.signed} to {boon.attribute.capitalize() or 'every attribute'}"
        if boon.bonus
        else "",
        f"will dodge {counted(boon.dodges, 'attack')}" if boon.dodges else "",
    )
    what = " and ".join(filter(None, gifts)) or f"is under {boon.name}"
    lasts = f"for {counted(ability.rounds, 'round')}" if ability.rounds else "until the tale ends"
    scene.say(target, f" {what}, {lasts}", ": renewed, not stacked." if renewed else ".")


def _keep(character: Character, boon: Boon) -> None:
    others = (each for each in boons_of(character) if each.name.casefold() != boon.name.casefold())
    BOONS.set(character, (*others, boon))


def dodge(character: Character) -> str | None:
    """Use up a dodge, if it has one. Returns the name of the ability that gave it."""
    boon = next((boon for boon in boons_of(character) if boon.dodges), None)
    if boon is None:
        return None
    _keep(character, replace(boon, dodges=boon.dodges - 1))
    if boon.dodges == 1 and not boon.bonus:
        character.end_effect(boon.name)
    return boon.name


def end_boons(character: Character) -> None:
    for boon in boons_of(character):
        character.end_effect(boon.name)


def how_to_use(ability: Ability, command: str) -> Typed:
    """`command` has `{}` where the ability's name goes."""
    return Typed(command.format(f'"{ability.name}"' if " " in ability.name else ability.name))
