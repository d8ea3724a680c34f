"""A verb: how it is typed, what it does, and who may use it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from inspect import cleandoc
from typing import Literal

from pbp_engine.commands.arguments import Arguments
from pbp_engine.commands.command import Command, split_label
from pbp_engine.core.character import Character
from pbp_engine.core.scene import Scene
from pbp_engine.core.table import Table
from pbp_engine.values.text import defuse
from pbp_engine.values.wording import echo

_WORDS_IN_A_NAME = 4

# move: allowed at any time. action: counts as the character's action, and is sealed if sent in private.
# question: changes nothing, and in private is answered privately. chore: housekeeping, never a turn.
# table: moves the whole game on, so it is never secret. Only moves and actions can be queued or ordered.
Kind = Literal["move", "action", "question", "chore", "table"]
Play = Callable[[Scene, "Args"], None]
InUse = Callable[[Table, int, Command], bool]  # given the poster's seat, and what they typed


@dataclass(frozen=True)
class Verb:
    usages: tuple[str, ...]  # the first word of each is the verb's name
    about: str  # its first line stands alone, in the list of verbs
    play: Play
    _: KW_ONLY
    kind: Kind = "move"
    gm: bool = False
    example: str = ""
    in_prose: bool = False  # its tag counts only outside spoilers and struck-out text
    # Unless this holds, the word is prose in brackets, and nothing is a slip for it: `[[draw sword]]`.
    in_use: InUse | None = None

    @property
    def name(self) -> str:
        return self.usages[0].split()[0]


def verb(
    *usages: str,
    kind: Kind = "move",
    gm: bool = False,
    example: str = "",
    in_prose: bool = False,
    in_use: InUse | None = None,
) -> Callable[[Play], Verb]:
    """Make a function a verb. Its docstring is the verb's help."""
    return lambda play: Verb(
        usages,
        cleandoc(play.__doc__ or ""),
        play,
        kind=kind,
        gm=gm,
        example=example,
        in_prose=in_prose,
        in_use=in_use,
    )


class Args(Arguments):
    """A verb's arguments, among which may be the names of the table's characters."""

    def __init__(self, table: Table, verb: Verb, command: Command | str) -> None:
        """A string is what follows the verb."""
        command = Command(verb.name, *split_label(command)) if isinstance(command, str) else command
        super().__init__(command, verb.usages, verb.example)
        self.verb = verb
        self._table = table

    def has_character(self) -> bool:
        return bool(self._words_in_name() or self._table.group(self.peek()))

    def character(self) -> Character:
        count = self._words_in_name()
        if found := count and self._find([self._use(token) for token in self._plain()[:count]]):
            return found
        if self.peek()[:1].isdigit():
            raise self.misread("That needs a character’s name before ", echo(self.peek()), ".")
        return self._table.named(self.word("a character’s name"))

    def characters(self) -> list[Character]:
        """One name or more, up to the first word that is nobody's."""
        found = self.group()
        while self.has_character():
            found += self.group()
        return list(dict.fromkeys(found))

    def listed_characters(self) -> list[Character]:
        """The same, where `and` may stand between the names."""
        found = self.characters()
        while self.take("and"):
            found += self.characters()
        return list(dict.fromkeys(found))

    def group(self) -> list[Character]:
        """One character, or for `Goblin*` all whose names begin so."""
        if members := self._table.group(self.peek()):
            self.word("a name")
        return members or [self.character()]

    def _words_in_name(self) -> int:
        """The fewest, from the next on, that are a character's name: quotes may have been forgotten."""
        words = [token.text for token in self._plain()[:_WORDS_IN_A_NAME]]
        counts = range(1, len(words) + 1)
        return next((count for count in counts if self._find(words[:count])), 0)

    def _find(self, words: list[str]) -> Character | None:
        """`Goblin 2` is also Goblin2."""
        found = self._table.find(defuse(" ".join(words)))
        if not found and words[1:] and words[-1].isdecimal():
            return self._table.find(defuse(" ".join(words[:-1]) + words[-1]))
        return found
