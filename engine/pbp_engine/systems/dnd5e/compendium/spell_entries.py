"""What the compendium knows of a spell. One that a player adds is stored in a game in the same shape."""

from dataclasses import dataclass, field
from typing import Literal

from pbp_engine.systems.dnd5e.compendium.entries import Damage

Cost = Literal["action", "bonus", "reaction", "free"]
Use = Literal[
    "damage",  # by the attack or the save
    "always",  # damage, whatever the save
    "extra",  # damage on the caster's hits with weapons
    "extra_on_any",  # the same, on hits with spells too
    "pool",  # the hit points of the creatures that it affects
    "heal",
    "temp_hp",
    "temp_hp_each_turn",
    "max_hp",
    "bonus",  # to attacks and damage
]


@dataclass(frozen=True)
class Spell:
    """Tables of dice go by the slot's level, or for a cantrip by the caster's.

    A row holds until the next one. `MOD` in dice is the caster's modifier.
    """

    name: str
    level: int
    cost: Cost = "action"
    takes: str = ""  # a casting time that is longer than a turn
    rounds: int | None = None
    concentration: bool = False
    ritual: bool = False
    again: Cost | None = None  # what it costs to strike again while it lasts

    # Whom it affects
    helpful: bool = False  # with no target named, it is for the caster
    targets: int | None = 1  # None: any number; 0: the caster alone
    more_targets: bool = False  # one more for each level above its own
    rays: dict[int, int] = field(default_factory=dict)  # each is rolled apart, and may share a target
    only: str = ""  # a type of creature
    spares: tuple[str, ...] = ()  # types of creature, and those who are immune to one of these
    most_hp: int | None = None

    # How it is resisted
    attack: Literal["melee", "ranged"] | None = None
    save: str = ""
    dc: int | None = None  # where it is not the caster's
    half: bool = False  # of the damage, after a save or a miss
    unwilling: bool = False  # only the other side saves

    # Its dice
    dice: dict[int, str] = field(default_factory=dict)
    use: Use = "damage"
    type: str = ""
    types: tuple[str, ...] = ()  # others that the caster may choose
    also: Damage | None = None  # damage of a second type, which does not grow
    later: dict[int, str] = field(default_factory=dict)  # damage at the end of an affected target's turn
    drains: bool = False  # the caster heals half of the damage
    divided: bool = False  # the targets share the healing

    # What it leaves behind
    effects: tuple[str, ...] = ()  # conditions, or names of its own
    choices: dict[str, str] = field(default_factory=dict)  # other effects, by the word that chooses each
    bonuses: dict[str, int | str] = field(default_factory=dict)
    least_ac: int = 0
    adds_dex: bool = False  # to that
    until: Literal["start", "end", "targets-end"] | None = None  # of the caster's next turn, or the target's
    repeats: str = ""  # the save that may end it, after each of the target's turns
    # What ends it: its bearer's next attack, hit, cast, check, save or damage, or being attacked.
    ends: tuple[str, ...] = ()
    cures: tuple[str, ...] = ()
    cures_one: bool = False
    life: Literal["stabilise", "revive", "restore", "kill"] | None = None  # restore: revive, and heal wholly

    left: str = ""  # the part that is the GM's to apply
    rolls: str = ""  # dice that are rolled for the GM to read

    @property
    def automatic(self) -> bool:
        """Whether the bot applies any of it. A save alone decides nothing."""
        return bool(self.dice or self.effects or self.choices or self.cures or self.life)
