"""Everything that one call into the game works with."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from pbp_engine.table.characters import ROLE, SEASONED, Character, Role, id_of
from pbp_engine.table.phases import TURN, awaited
from pbp_engine.table.slots import TableSlot
from pbp_engine.values.events import Event
from pbp_engine.values.host import Host, Past
from pbp_engine.values.report import Person, Typed
from pbp_engine.values.state import Store
from pbp_engine.values.text import nearest
from pbp_engine.values.wording import Piece, Refused, as_typed, echo, joined

if TYPE_CHECKING:
    from pbp_engine.rules import Rules

MOST_CHARACTERS = 100


@dataclass(frozen=True)
class Tale:
    title: str
    free: bool = False


TALE = TableSlot("tale", Tale)
COMBAT = TableSlot("combat", bool)
CO_GMS = TableSlot("gms", tuple[int, ...])


class Table:
    path = ""
    hidden = False

    def __init__(self, rules: Rules, store: Store, host: Host, now: datetime) -> None:
        self.rules = rules
        self.store = store
        self.host = host
        self.now = now  # new deadlines run from here
        self.at = now  # when the thing being played happened
        self.events: list[Event] = []
        self.in_secret = False  # whatever is remembered now is secret
        self.request: str | None = None
        self.draws = 0
        self.queues_played: int | None = None  # for the phase that this entry opened
        self.announced: int | None = None  # likewise
        self._numbers: dict[str, int] = {}

    @property
    def table(self) -> Table:
        return self

    @property
    def tale(self) -> Tale | None:
        return TALE.get(self)

    @property
    def in_combat(self) -> bool:
        return bool(COMBAT.get(self))

    @property
    def round(self) -> int | None:
        """None outside a tale, and in a free one."""
        turn = TURN.get(self)
        return turn.round if turn else None

    @property
    def phase(self) -> str | None:
        turn = TURN.get(self)
        return turn.phase if turn else None

    @property
    def waiting(self) -> list[Character]:
        """Those for whom the phase still waits."""
        return awaited(self)

    @property
    def next_entry(self) -> int:
        return self.host.next_entry + len(self.events)

    @property
    def gms(self) -> frozenset[int]:
        return self.host.gms | frozenset(CO_GMS.get(self) or ())

    def the_gms(self, *, call: bool = True) -> Piece:
        """Their names, for a reply. None has a seat before their first post."""
        return joined((Person(seat, call) for seat in sorted(self.gms)), ", ") or "The GM"

    def history(self) -> Iterator[Past]:
        first = self.host.next_entry
        for index in reversed(range(len(self.events))):
            yield Past(first + index, self.events[index])
        yield from self.host.history()

    def past(self, number: int) -> Past | None:
        index = number - self.host.next_entry
        if index < 0:
            return self.host.past(number)
        return Past(number, self.events[index]) if index < len(self.events) else None

    def count(self, series: str) -> int:
        stored = self.store.get(f"count/{series}")
        return self._numbers.get(series, stored if isinstance(stored, int) else 0)

    def take_number(self, series: str) -> int:
        """The next `event` or `secret`. It is kept apart until `keep_numbers`, where no refusal reaches."""
        self._numbers[series] = self.count(series) + 1
        return self._numbers[series]

    def keep_numbers(self) -> None:
        for series, number in self._numbers.items():
            self.store.put(f"count/{series}", number)

    @property
    def cast(self) -> list[Character]:
        """Every character, in the order in which they joined."""
        roles: list[Any] = [self.store.get(f"{ROLE.folder}/{id}") for id in self.store.names_in(ROLE.folder)]
        return [Character(self, role["name"]) for role in sorted(roles, key=lambda role: role["joined"])]

    @property
    def party(self) -> list[Character]:
        """The players' characters that are still in play."""
        return [character for character in self.cast if not character.npc and not character.retired]

    def find(self, name: str) -> Character | None:
        role: Any = self.store.get(f"{ROLE.folder}/{id_of(name)}")
        return Character(self, role["name"]) if role else None

    def named(self, name: str) -> Character:
        if character := self.find(name):
            return character
        names = {other.name.casefold(): other.name for other in self.cast if not other.hidden}
        typed = name.casefold()
        near = next((known for known in names if typed in known.split()), None) or nearest(typed, names)
        hint = f". Did you mean {as_typed(names[near])}?" if near else (". See ", Typed("status"), ".")
        raise Refused("There is no character called ", echo(name), hint)

    def played_by(self, seat: int | None) -> list[Character]:
        """A seat's characters: those still in play, if it has any."""
        own = [character for character in self.cast if seat is not None and character.seat == seat]
        return [character for character in own if not character.retired] or own

    def add(self, name: str, seat: int | None, *, hidden: bool = False) -> Character:
        if taken := self.find(name):
            raise Refused("There is already a character called ", taken, ". Choose another name.")
        roles = [role for character in self.cast if (role := ROLE.get(character))]
        if len(roles) >= MOST_CHARACTERS:
            raise Refused(f"A game holds {MOST_CHARACTERS} characters. A GM can ", Typed("remove NAME"), ".")
        character = Character(self, name)
        role = Role(name, 1 + max((role.joined for role in roles), default=0), seat, hidden)
        ROLE.set(character, role, secret=hidden)
        if TALE.get(self):
            SEASONED.set(character, True)
        return character

    def recast(self, character: Character, **changes: Any) -> None:
        """Change its seat, or whether it is hidden."""
        if role := ROLE.get(character):
            role = replace(role, **changes)
            self.store.put(
                ROLE.folder + character.path, ROLE.encode(role), "secret" if role.hidden else "open"
            )
            for key, value in character.sheet.items():
                character[key] = value

    def remove(self, character: Character) -> None:
        for key in self.store.paths():
            if character.id in key.split("/"):
                self.store.put(key, None)
