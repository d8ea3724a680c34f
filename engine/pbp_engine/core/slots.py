"""Typed places in the state, and what may own one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, Protocol, TypeVar

from pbp_engine.core.journal import Journal
from pbp_engine.values.events import Json, Privacy

if TYPE_CHECKING:
    from pydantic import TypeAdapter

T = TypeVar("T")
Member = TypeVar("Member", bound="Owner[Any]")
Member_co = TypeVar("Member_co", covariant=True)
Lifetime = Literal["always", "game", "session", "tale", "combat", "round", "phase"]
OF_A_SCENE = ("combat", "round", "phase")
SIDE_SCENE = "/#"  # begins the path of any scene but the main one


class TableOf(Protocol[Member_co]):
    """As much of a table as slots and options need, so that they can be defined before it."""

    @property
    def journal(self) -> Journal: ...

    @property
    def options(self) -> Mapping[str, Any]: ...

    @property
    def cast(self) -> Sequence[Member_co]: ...
    def has(self, character: Any) -> bool: ...


class Owner(Protocol[Member_co]):
    """A character, for what each has its own of; a scene or the table, for what the game has one of."""

    @property
    def table(self) -> TableOf[Member_co]: ...

    @property
    def path(self) -> str: ...

    @property
    def hidden(self) -> bool: ...


@dataclass(frozen=True)
class OtherOwner:
    """A seat, by its number, or anything else that has a name."""

    table: TableOf[Any]
    name: str | int | None
    hidden = False

    @property
    def path(self) -> str:
        return f"/{self.name}"


class Slot(Generic[T]):
    """Something that a system remembers: a number, a string, a frozen dataclass or a tuple of them.

    It is emptied when what it `lasts` for ends. People's own text needs `words=True`, and may be erased.
    What lasts "always" is beyond `undo` too.
    Where a party has split, each scene has its own of what lasts `OF_A_SCENE`, or is `per_scene`.
    """

    _prefix = "system."

    def __init__(
        self,
        name: str,
        kind: type[T],
        *,
        lasts: Lifetime = "game",
        words: bool = False,
        per_scene: bool = False,
    ) -> None:
        self.folder = f"{lasts}/{self._prefix}{name}"
        self._kind = kind
        self._privacy: Privacy = "words" if words else "open"
        self._per_scene = per_scene or lasts in OF_A_SCENE

    def key(self, owner: Owner[Any]) -> str:
        path = owner.path
        return self.folder if path.startswith(SIDE_SCENE) and not self._per_scene else self.folder + path

    def holds(self, key: str) -> bool:
        """Whether this key of the state is the slot's, for any owner."""
        return key == self.folder or key.startswith(f"{self.folder}/")

    def get(self, owner: Owner[Any]) -> T | None:
        return self.decode(owner.table.journal.store.get(self.key(owner)))

    def set(self, owner: Owner[Any], value: T | None, *, secret: bool = False) -> None:
        journal = owner.table.journal
        stored = None if value is None or value == () else self.encode(value)
        privacy = "secret" if secret or owner.hidden or journal.in_secret else self._privacy
        journal.store.put(self.key(owner), stored, privacy)

    def is_secret(self, owner: Owner[Any]) -> bool:
        return owner.table.journal.store.privacy(self.key(owner)) == "secret"

    def clear(self, owner: Owner[Any]) -> None:
        self.set(owner, None)

    def holders(self, owner: Owner[Member]) -> list[Member]:
        """The characters that have one, in the order in which they joined."""
        store = owner.table.journal.store
        cast = owner.table.cast if store.names_in(self.folder) else ()
        return [character for character in cast if store.get(self.key(character)) is not None]

    def holders_present(self, owner: Owner[Member]) -> list[Member]:
        """Those of them who are in this scene, if the party has split."""
        return list(filter(owner.table.has, self.holders(owner)))

    def encode(self, value: T) -> Json:
        stored: Json = self._codec.dump_python(value, mode="json", warnings="error")
        return stored

    def decode(self, stored: Json) -> T | None:
        return None if stored is None else self._codec.validator.validate_python(stored)

    @cached_property
    def _codec(self) -> "TypeAdapter[T]":
        from pydantic import TypeAdapter  # slow, and not needed by those who only list the verbs

        return TypeAdapter(self._kind)


class TableSlot(Slot[T]):
    """A slot of the shared rules, whose name no system's slot can take."""

    _prefix = ""

    def get(self, owner: Owner[Any]) -> T | None:
        """The shared rules never change a value in place, so each is decoded once."""
        return owner.table.journal.store.decoded(self.key(owner), self.decode)
