"""What slots and options need of a character, a scene or the table, so that they can be defined first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from pbp_engine.core.journal import Journal

Member_co = TypeVar("Member_co", covariant=True)


class TableOf(Protocol[Member_co]):
    @property
    def journal(self) -> Journal: ...

    @property
    def options(self) -> Mapping[str, Any]: ...

    @property
    def cast(self) -> Sequence[Member_co]: ...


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
