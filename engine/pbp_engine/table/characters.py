"""A character: its sheet, its effects, and whether it is in play."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

from pbp_engine.table.held import SEALED
from pbp_engine.table.slots import TableSlot
from pbp_engine.values.report import Typed
from pbp_engine.values.sheet import BIGGEST, Resource, Value, Words, from_json, plain, show_value, to_json
from pbp_engine.values.text import nearest
from pbp_engine.values.wording import Named, Piece, Refused, Veiled, as_typed, echo

if TYPE_CHECKING:
    from pbp_engine.table.table import Table

MOST_VALUES = 200
MOST_EFFECTS = 20


@dataclass(frozen=True)
class Role:
    name: str
    joined: int
    seat: int | None  # None: an NPC
    hidden: bool = False


@dataclass(frozen=True)
class Effect:
    name: str
    rounds: int | None = None  # those left, this one included; None: until it is ended
    bonuses: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Absence:
    until: datetime | None = None
    chosen: bool = True  # False: for missing deadlines


ROLE = TableSlot("cast", Role)
EFFECTS = TableSlot("effects", tuple[Effect, ...])
AWAY = TableSlot("away", Absence)
RETIRED = TableSlot("retired", str)
SITTING_OUT = TableSlot("out", str, lasts="tale")
SEASONED = TableSlot("seasoned", bool)
HELPS_ONCE = TableSlot("helpers", tuple[str, ...], lasts="tale")
HELPS_ALWAYS = TableSlot("steady-helpers", tuple[str, ...])


def id_of(name: str) -> str:
    return "@" + normalize("NFC", name.casefold())


class Character(Named):
    """`character["hp"]` is a number, 0 if the sheet lacks it. A resource is kept within its bounds."""

    def __init__(self, table: Table, name: str) -> None:
        self.table = table
        self.name = name
        self.id = id_of(name)
        self.path = f"/{self.id}"
        self._folder = f"sheet/{self.id}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Character) and other.id == self.id

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def typed(self) -> str:
        """The name as it must stand in a command."""
        return as_typed(self.name)

    @property
    def seat(self) -> int | None:
        seat: int | None = self._role.get("seat")
        return seat

    @property
    def npc(self) -> bool:
        return self.seat is None

    @property
    def hidden(self) -> bool:
        return bool(self._role.get("hidden"))

    @property
    def _role(self) -> dict[str, Any]:
        stored = self.table.store.get(ROLE.folder + self.path)
        return stored if isinstance(stored, dict) else {}

    @property
    def sheet(self) -> dict[str, Value]:
        """Every value, in the order in which they were first set."""
        stored = {key: self._stored(key) for key in self.table.store.names_in(self._folder)}
        return {key: from_json(stored[key]) for key in sorted(stored, key=lambda key: stored[key]["place"])}

    def get(self, key: str) -> Value | None:
        stored = self._stored(key)
        return None if stored is None else from_json(stored)

    def __contains__(self, key: str) -> bool:
        return self._stored(key) is not None

    def __getitem__(self, key: str) -> int:
        value = plain(self.get(key) or 0)
        if isinstance(value, str):
            raise Refused(self, f"’s {key} is not a number. Type ", Typed(f"set {self.typed} {key}=N"), ".")
        return int(value)

    def __setitem__(self, key: str, value: Value) -> None:
        stored = self._stored(key)
        if type(value) is int:
            value = (
                resource.at(value) if (resource := self.resource(key)) else max(-BIGGEST, min(value, BIGGEST))
            )
        place = stored["place"] if stored else self._next_place()
        words = isinstance(value, Words)
        privacy = "secret" if self.hidden else "words" if words else "open"
        self.table.store.put(f"{self._folder}/{key}", to_json(value, place), privacy)  # type: ignore[arg-type]

    def __delitem__(self, key: str) -> None:
        self.table.store.put(f"{self._folder}/{key}", None)

    def _stored(self, key: str) -> Any:
        return self.table.store.get(f"{self._folder}/{key}")

    def _next_place(self) -> int:
        keys = self.table.store.names_in(self._folder)
        if len(keys) >= MOST_VALUES:
            raise Refused(f"A sheet holds {MOST_VALUES} values at most. Set one to nothing to remove it.")
        return 1 + max((int(self._stored(key)["place"]) for key in keys), default=0)

    def text(self, key: str) -> str:
        value = self.get(key)
        return "" if value is None else str(plain(value))

    def resource(self, key: str) -> Resource | None:
        value = self.get(key)
        return value if isinstance(value, Resource) else None

    def require(self, key: str) -> None:
        """Refuse, with the nearest key, unless the sheet has this one."""
        if key not in self:
            near = None if self.hidden else nearest(key, self.sheet)
            hint = f". Did you mean {near}?" if near else (". See ", Typed(f"sheet {self.typed}"), ".")
            raise Refused(self, " has no ", echo(key), hint)

    def spend(self, key: str, amount: int = 1) -> None:
        if self[key] < amount:
            raise Refused(
                self, f" has too little {key}", self.veil(f": {self[key]}, and this takes {amount}"), "."
            )
        self[key] -= amount

    def gain(self, key: str, amount: int = 1) -> int:
        """Add, or with a negative amount take away, down to 0. Returns by how much the value moved."""
        before = self[key]
        self[key] = max(min(before, 0), before + amount)
        return self[key] - before

    def refill(self, *times: str) -> list[str]:
        """Returns the resources that were not full."""
        refilled = []
        for key, value in self.sheet.items():
            if isinstance(value, Resource) and value.refill in times and value.now < value.most:
                self[key] = value.most
                refilled.append(key)
        return refilled

    def veil(self, *pieces: Piece) -> Piece:
        """Words that give away this character's numbers: for a hidden NPC, only the GMs get them."""
        return Veiled(pieces) if self.hidden else pieces

    def shown(self, *keys: str) -> Piece:
        """` (hp 5/10)`, veiled."""
        values = [f"{key} {show_value(value)}" for key in keys if (value := self.get(key)) is not None]
        return self.veil(f" ({', '.join(values)})") if values else ()

    @property
    def effects(self) -> tuple[Effect, ...]:
        return EFFECTS.get(self) or ()

    def effect(self, name: str) -> Effect | None:
        return next((effect for effect in self.effects if effect.name.casefold() == name.casefold()), None)

    def affect(self, effect: Effect) -> None:
        """Begin an effect, or renew the one of that name."""
        self.end_effect(effect.name)
        if len(self.effects) >= MOST_EFFECTS:
            raise Refused(self, f" has {MOST_EFFECTS} effects already, which is the most.")
        EFFECTS.set(self, (*self.effects, effect))

    def end_effect(self, name: str) -> None:
        ended = self.effect(name)
        EFFECTS.set(self, tuple(effect for effect in self.effects if effect != ended))

    def age_effects(self) -> list[Effect]:
        """Count off a round. Returns the effects that ran out."""
        aged = [e if e.rounds is None else replace(e, rounds=e.rounds - 1) for e in self.effects]
        EFFECTS.set(self, tuple(effect for effect in aged if effect.rounds != 0))
        return [effect for effect in aged if effect.rounds == 0]

    def bonus(self, key: str) -> int:
        """What its effects add to a value."""
        return sum(effect.bonuses.get(key, 0) for effect in self.effects)

    @property
    def helpers(self) -> list[Character]:
        """Those who have agreed, by `assist`, to help its next roll, and are able to."""
        ids = (*(HELPS_ONCE.get(self) or ()), *(HELPS_ALWAYS.get(self) or ()))
        return [other for other in self.table.cast if other.id in ids and not other.unable] if ids else []

    def take_help(self) -> list[Character]:
        """The helpers, for a roll that uses up their offers."""
        helpers = self.helpers
        HELPS_ONCE.clear(self)
        return helpers

    @property
    def sealed(self) -> list[str]:
        """The commands that it has sealed in this phase. They are secret: never put them in a reply."""
        return [seal.held.command for seal in SEALED.get(self) or ()]

    @property
    def away(self) -> bool:
        return AWAY.get(self) is not None

    @property
    def retired(self) -> bool:
        return RETIRED.get(self) is not None

    @property
    def unable(self) -> str | None:
        """Why no phase waits for it and it can take no action: words that follow “is”."""
        return RETIRED.get(self) or SITTING_OUT.get(self) or self.table.rules.system.unable(self)

    def sit_out(self, why: str | None = "out of the tale") -> None:
        """Take it out until the tale ends, or with None bring it back."""
        SITTING_OUT.set(self, why)

    def retire(self, why: str | None = "retired") -> None:
        """Take it out for good, keeping its sheet, or with None bring it back."""
        RETIRED.set(self, why)
