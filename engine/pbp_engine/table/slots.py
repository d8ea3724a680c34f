"""Typed places in the state."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Generic, Literal, Protocol, TypeVar

from pbp_engine.values.events import Json, Privacy

if TYPE_CHECKING:
    from pydantic import TypeAdapter

    from pbp_engine.table.characters import Character
    from pbp_engine.table.table import Table

T = TypeVar("T")
Lifetime = Literal["game", "session", "tale", "combat", "round", "phase"]


class Owner(Protocol):
    """A character, for what each has its own of; a scene or the table, for what the game has one of."""

    @property
    def table(self) -> Table: ...

    @property
    def path(self) -> str: ...

    @property
    def hidden(self) -> bool: ...


@dataclass(frozen=True)
class Holder:
    """Any other owner, such as a seat."""

    table: Table
    name: str
    hidden = False

    @property
    def path(self) -> str:
        return f"/{self.name}"


class Slot(Generic[T]):
    """Something that a system remembers: a number, a string, a frozen dataclass or a tuple of them.

    It is emptied when what it `lasts` for ends. People's own text needs `words=True`, and may be erased.
    """

    _prefix = "system."

    def __init__(self, name: str, kind: type[T], *, lasts: Lifetime = "game", words: bool = False) -> None:
        self.folder = f"{lasts}/{self._prefix}{name}"
        self._kind = kind
        self._privacy: Privacy = "words" if words else "open"

    def get(self, owner: Owner) -> T | None:
        return self.decode(owner.table.store.get(self.folder + owner.path))

    def set(self, owner: Owner, value: T | None, *, secret: bool = False) -> None:
        table = owner.table
        stored = None if value is None or value == () else self.encode(value)
        privacy = "secret" if secret or owner.hidden or table.in_secret else self._privacy
        table.store.put(self.folder + owner.path, stored, privacy)

    def is_secret(self, owner: Owner) -> bool:
        return owner.table.store.privacy(self.folder + owner.path) == "secret"

    def clear(self, owner: Owner) -> None:
        self.set(owner, None)

    def holders(self, owner: Owner) -> list[Character]:
        """The characters that have one, in the order in which they joined."""
        names = owner.table.store.names_in(self.folder)
        return [character for character in owner.table.cast if character.id in names] if names else []

    def encode(self, value: T) -> Json:
        stored: Json = self._codec.dump_python(value, mode="json", warnings="error")
        return stored

    def decode(self, stored: Json) -> T | None:
        return None if stored is None else self._codec.validate_python(stored)

    @cached_property
    def _codec(self) -> TypeAdapter[T]:
        from pydantic import TypeAdapter

        return TypeAdapter(self._kind)


class TableSlot(Slot[T]):
    """A slot of the shared rules, whose name no system's slot can take."""

    _prefix = ""


def forget(table: Table, *lifetimes: Lifetime) -> None:
    folders = tuple(f"{lifetime}/" for lifetime in lifetimes)
    for key in table.store.paths():
        if key.startswith(folders):
            table.store.put(key, None)
