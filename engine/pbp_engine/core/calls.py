"""A GM's call for a roll, and the roll that answers it."""

from dataclasses import dataclass, field
from typing import TypeVar, cast

from pbp_engine.commands.command import Command, split_label
from pbp_engine.core.slots import TableSlot

Term = bool | int | str | None
T = TypeVar("T", bound=Term)
USUAL_FAILURES = ("fail",)


@dataclass(frozen=True)
class Call:
    dice: str  # as the GM typed them
    owed: tuple[str, ...]  # by these characters
    damage: str = ""  # dice until they are rolled, once for everyone; then the number
    halves: bool = False  # a success takes half of it, and otherwise none
    own: bool = False  # `dice` is a whole command of the system's
    roll: str = ""  # the system's name for that roll, if it gives one
    terms: dict[str, Term] = field(default_factory=dict)  # the target, and whatever else the GM set
    failures: tuple[str, ...] = USUAL_FAILURES  # the outcomes that take all of the damage
    damage_type: str = ""

    @property
    def typed_damage(self) -> str:
        return f"{self.damage} {self.damage_type}".strip()

    @property
    def command(self) -> Command:
        return Command.parse(self.dice) if self.own else Command("roll", *split_label(self.dice))

    def could_be_answered_by(self, typed: Command) -> bool:
        """For a roll that its system names: whether this has the same choice and target."""
        asked, words = (set(each.unlabelled.casefold().split()) for each in (self.command, typed))
        needed = {word for word in asked - {"adv", "dis"} if "=" not in word and word[0] not in "+-"}
        return bool(self.roll) and needed <= words

    def is_answered_by(self, played: Command) -> bool:
        """For a roll that its system does not name: whether it had the same verb and first word."""
        asked, typed = ((each.verb, each.inner.verb) for each in (self.command, played))
        return self.own and not self.roll and asked == typed


CALLS = TableSlot("calls", tuple[Call, ...], lasts="tale", words=True, per_scene=True)


@dataclass
class Answer:
    """A system's roll, about to be made. If a GM has called for it, the GM's terms replace the player's."""

    roll: str
    failures: tuple[str, ...]
    call: Call | None = None
    terms: dict[str, Term] = field(default_factory=dict)  # as typed
    overruled: list[str] = field(default_factory=list)

    @property
    def called(self) -> bool:
        return self.call is not None

    def fixed(self, key: str, typed: T) -> T:
        """A term that is the GM's alone, such as the target. `typed` is None if the command has none."""
        self.terms[key] = typed
        if self.call is None or key not in self.call.terms:
            return typed
        if typed not in (None, self.call.terms[key]):
            self.overruled.append(key)
        return cast(T, self.call.terms[key])

    def given(self, key: str, typed: T) -> T:
        """A term that is the player's own unless the GM gave it, such as a bonus."""
        self.terms[key] = typed
        if not (self.call and self.call.terms.get(key)):
            return typed
        if typed and typed != self.call.terms[key]:
            self.overruled.append(key)
        return cast(T, self.call.terms[key])
