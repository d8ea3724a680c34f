"""An effect on a character: what it adds, and when it ends."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

from pbp_engine.values.text import with_minus
from pbp_engine.values.wording import counted

ROUNDS_IN_AN_HOUR = 600  # at six seconds each
MOST_ROUNDS_SHOWN = 500


@dataclass(frozen=True)
class Until:
    """The start or the end of someone's turn."""

    edge: Literal["start", "end"]
    name: str
    next_turn: bool = False  # the turn that is being taken does not count

    @property
    def described(self) -> str:
        return f"until {self.name}’s {'next ' * self.next_turn}turn {self.edge}s"


@dataclass(frozen=True)
class Effect:
    name: str
    rounds: int | None = None  # those left, this one included; None: until it is ended
    bonuses: dict[str, int] = field(default_factory=dict)
    from_next_round: bool = False  # it began after the character's turn, so this round is not counted
    secret_name: str = ""  # of one that was begun in private, whose `name` says only that it is secret
    _: KW_ONLY
    dice: dict[str, str] = field(default_factory=dict)  # bonuses such as "1d4" and "-1d4"
    until: Until | None = None
    note: str = ""  # a few words that are shown with it
    data: dict[str, bool | int | str] = field(default_factory=dict)  # the system's own; never shown
    cause: str = ""  # effects of one name with different causes each end by themselves, and count once

    @property
    def true_name(self) -> str:
        return self.secret_name or self.name

    def is_same(self, other: "Effect") -> bool:
        """Whether one would renew the other."""
        return (self.true_name.casefold(), self.cause) == (other.true_name.casefold(), other.cause)

    @property
    def is_timed(self) -> bool:
        return bool(self.rounds or self.until)

    @property
    def keys(self) -> list[str]:
        """Of the values that it adds to."""
        return list({**self.bonuses, **self.dice})

    def dice_for(self, *keys: str) -> str:
        """`+1d4`, ready to follow other dice."""
        given = (self.dice[key] for key in keys if key in self.dice)
        return "".join(text if text.startswith(("+", "-")) else f"+{text}" for text in given)

    def adds(self, *keys: str) -> str:
        """`+1d4+2`, to be shown. Nothing if it leaves these values as they are."""
        number = sum(self.bonuses.get(key, 0) for key in keys)
        return with_minus(self.dice_for(*keys) + (f"{number:+}" if number else ""))

    def _length(self, rounds: int) -> str:
        if rounds > MOST_ROUNDS_SHOWN:
            return counted(round(rounds / ROUNDS_IN_AN_HOUR), "hour")
        return "last round" if rounds == 1 and not self.from_next_round else counted(rounds, "round")

    @property
    def described(self) -> str:
        notes = [f"{key} {self.adds(key) or '+0'}" for key in self.keys]
        if self.rounds and not self.secret_name:
            notes.append(self._length(self.rounds))
        if self.until and not self.secret_name:
            notes.append(self.until.described)
        if self.note and not self.secret_name:
            notes.append(self.note)
        return f"{self.name} ({', '.join(notes)})" if notes else self.name
