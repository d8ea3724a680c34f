"""A verb: how it is typed, what it does, and who may use it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from inspect import cleandoc
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from pbp_engine.commands.args import Args
    from pbp_engine.table.scene import Scene

# move: allowed at any time. action: counts as the character's action, and is sealed if sent in private.
# question: changes nothing, and in private is answered privately. chore: housekeeping, never a turn.
# table: moves the whole game on, so it is never secret. Only moves and actions can be queued or ordered.
Kind = Literal["move", "action", "question", "chore", "table"]
Play = Callable[["Scene", "Args"], None]


@dataclass(frozen=True)
class Verb:
    usages: tuple[str, ...]  # the first word of each is the verb's name
    about: str  # its first line stands alone, in the list of verbs
    play: Play
    _: KW_ONLY
    kind: Kind = "move"
    gm: bool = False
    example: str = ""

    @property
    def name(self) -> str:
        return self.usages[0].split()[0]


def verb(*usages: str, kind: Kind = "move", gm: bool = False, example: str = "") -> Callable[[Play], Verb]:
    """Make a function a verb. Its docstring is the verb's help."""
    return lambda play: Verb(usages, cleandoc(play.__doc__ or ""), play, kind=kind, gm=gm, example=example)
