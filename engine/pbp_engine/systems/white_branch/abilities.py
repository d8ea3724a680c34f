"""Abilities: what a character has, what they cost, and their buffs, debuffs and dodges."""

from dataclasses import dataclass, replace

from pbp_engine.kit import (
    PUBLIC,
    Aside,
    Audience,
    Character,
    Effect,
    Piece,
    Refused,
    Scene,
    Slot,
    as_typed,
    begin_effect,
    counted,
    echo,
    nearest,
    show_value,
)
from pbp_engine.systems.common import require_able, value_text
from pbp_engine.systems.white_branch.attributes import XkY

_NO_BONUS = XkY()
_WHEN = {"always": "always", "combat": "in combat, when named", "noncombat": "outside combat, when named"}
_DOES = {"damage": "an attack", "heal": "heals", "revive": "revives", "buff": "a buff", "debuff": "a debuff"}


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
    secret: bool = False  # it was gained in private

    @property
    def typed(self) -> str:
        """The name as it must stand in a command."""
        return as_typed(self.name)

    @property
    def works_by_itself(self) -> bool:
        """Whether it is a passive that need not be named in a roll."""
        return self.passive not in ("", "combat", "noncombat")

    @property
    def is_buff_or_debuff(self) -> bool:
        """Whether its bonus is for later rolls, rather than for its own."""
        return self.does in ("buff", "debuff")

    def changes_attack(self, attribute: str) -> bool:
        """False for a mere dodge, and for a buff to another attribute."""
        if self.does == "buff":
            return self.attribute in ("", attribute)
        return bool(self.does or self.bonus or not self.dodge)

    def __str__(self) -> str:
        bonus = f"{self.attribute.capitalize()} {self.bonus.signed if self.bonus else ''}".strip()
        if self.passive in _WHEN:
            return f"{bonus} {_WHEN[self.passive]}"
        parts = {
            "Health is 25 + 5 a level": self.passive == "health",
            "the pool is 1.3 a level": self.passive == "pool",
            f"attackers discard results of {self.discard} or less": self.discard,
            f"attackers roll {counted(self.fewer, 'die', 'dice')} fewer": self.fewer,
            _DOES.get(self.does, ""): self.does,
            bonus: bonus,
            f"dodges {counted(self.dodge, 'attack')}": self.dodge,
            f"lasts {counted(self.rounds, 'round')}": self.rounds,
            f"costs {self.cost}": self.cost,
            f"cooldown {self.cooldown}": self.cooldown,
        }
        return ", ".join(part for part, applies in parts.items() if applies) or "as the GM judges"


@dataclass(frozen=True)
class Buff:
    """A buff, a debuff or some dodges. It holds while the effect of its name does."""

    name: str
    attribute: str  # none: all three
    bonus: XkY
    dodges: int


ABILITIES = Slot("abilities", tuple[Ability, ...])
LAST_USED = Slot("last-used", dict[str, int], lasts="combat")  # in which round, by the ability's name
BUFFS = Slot("boons", tuple[Buff, ...], lasts="tale")
SECRET_ABILITIES = "secret_abilities"  # a sheet value, which only those who may see them can read


def description(name: str) -> Slot[str]:
    return Slot(f"ability-{name.casefold()}", str, words=True)


def public_words(slot: Slot[str], character: Character) -> str | None:
    """A player's own words, unless they were sent in private or have been erased."""
    return None if slot.is_secret(character) and not character.hidden else slot.get(character)


def abilities_of(character: Character) -> tuple[Ability, ...]:
    return ABILITIES.get(character) or ()


def keep_abilities(character: Character, known: tuple[Ability, ...]) -> None:
    secret = tuple(ability.name for ability in known if ability.secret)
    ABILITIES.set(character, known, secret=bool(secret))
    if secret:
        character.put(SECRET_ABILITIES, secret, Audience.of(character.seat))
    else:
        del character[SECRET_ABILITIES]


def shown_abilities(character: Character) -> list[Ability]:
    """Those that the sheet's reader may see."""
    return [each for each in abilities_of(character) if not each.secret or SECRET_ABILITIES in character]


def pool_of(character: Character) -> str:
    return f"{show_value(character.get('pool_name') or 'Pool')} {value_text(character, 'pool')}"


def passives(character: Character, kind: str) -> list[Ability]:
    return [ability for ability in abilities_of(character) if ability.passive == kind]


def find_ability(character: Character, name: str) -> Ability | None:
    return next((each for each in abilities_of(character) if each.name.casefold() == name.casefold()), None)


def ability_named(character: Character, name: str) -> Ability:
    if ability := find_ability(character, name):
        return ability
    known = [] if character.numbers_hidden else shown_abilities(character.seen_by(PUBLIC))
    near = nearest(name, [each.name for each in known])
    hint: Piece = f"Did you mean {near}?" if near else "An ability counts once the GM has approved it."
    raise Refused(character, " has no ability ", echo(name), ". ", hint)


def ready_in(character: Character, ability: Ability) -> int | None:
    """The round in which it can next be used, if not now. A combat begins with it on cooldown."""
    table = character.table
    ready = (LAST_USED.get(character) or {}).get(ability.name, 0) + ability.cooldown + 1
    return ready if ability.cooldown and table.in_combat and (table.round or 1) < ready else None


def pay_for(character: Character, ability: Ability) -> Piece:
    """Take an active ability's cost, and start its cooldown. Returns the words that tell of it."""
    table, last_used = character.table, LAST_USED.get(character) or {}
    require_able(character, f"use {ability.name}")
    if ready := ready_in(character, ability):
        first = "" if ability.name in last_used else ", as at the start of every combat"
        when = character.veil(f": it is ready in round {ready}")
        raise Refused(f"{ability.name} is on cooldown{first}", when, ".")
    if character["pool"] < ability.cost:
        sums = character.veil(f": {ability.name} costs {ability.cost}, and {character['pool']} is left")
        raise Refused(character, "’s pool is too low", sums, ". It refills when a tale starts.")
    told = []
    if ability.cost:
        character.spend("pool", ability.cost)
        told.append(pool_of(character))
    if ability.cooldown and table.in_combat:
        last_used = {**last_used, ability.name: table.round or 1}
        LAST_USED.set(character, last_used, secret=LAST_USED.is_secret(character))
        told.append(f"ready in round {ready_in(character, ability)}")
    return character.veil(Aside(f"{ability.name}: {', '.join(told)}")) if told else ()


def buffs_of(character: Character) -> list[Buff]:
    return [buff for buff in BUFFS.get(character) or () if character.effect(buff.name)]


def effect_of(character: Character, buff: Buff) -> Effect:
    """Its `name` is the one that the thread may be shown."""
    return character.effect(buff.name) or Effect(buff.name)


def dodges_of(character: Character) -> int:
    return sum(buff.dodges for buff in buffs_of(character))


def start_buff(scene: Scene, ability: Ability, target: Character, *, bonus: bool, dodges: bool) -> None:
    """Put an ability's lasting part on a character. A second time renews it, and never stacks."""
    buff = Buff(ability.name, ability.attribute, ability.bonus if bonus else XkY(), ability.dodge * dodges)
    is_known = target.seen_by(PUBLIC).effect(buff.name) is not None
    secret = not (scene.is_public or target.hidden or is_known)
    renewed = is_known or (secret and target.effect(buff.name) is not None)
    begin_effect(scene, target, Effect(buff.name, ability.rounds or None), secret=secret)
    _store(target, buff)
    attribute = buff.attribute.capitalize() or "every attribute"
    gains = [f"has {buff.bonus.signed} to {attribute}"] if buff.bonus else []
    attacks = "some attacks" if target.numbers_hidden else counted(buff.dodges, "attack")
    gains += [f"will dodge {attacks}"] if buff.dodges else []
    what = " and ".join(gains) or f"is under {buff.name}"
    lasts = f"for {counted(ability.rounds, 'round')}" if ability.rounds else "until the tale ends"
    scene.say(target, f" {what} {lasts}", " (renewed, not stacked)" * renewed, ".")


def _store(character: Character, buff: Buff) -> None:
    others = (each for each in buffs_of(character) if each.name.casefold() != buff.name.casefold())
    buffs = (*others, buff)
    BUFFS.set(character, buffs, secret=any(effect_of(character, each).secret_name for each in buffs))


def dodge(character: Character) -> Effect | None:
    """Use up a dodge, if it has one. Returns the effect that gave it."""
    buff = next((buff for buff in buffs_of(character) if buff.dodges), None)
    if buff is None:
        return None
    effect = effect_of(character, buff)
    _store(character, replace(buff, dodges=buff.dodges - 1))
    if buff.dodges == 1 and not buff.bonus:
        character.end_effect(buff.name)
    return effect
