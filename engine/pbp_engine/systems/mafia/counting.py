"""What a post does to its author's vote."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from pbp_engine.kit import Block, Count, counted, joined
from pbp_engine.systems.mafia.names import Roster, whom
from pbp_engine.systems.mafia.phrases import Form, Phrase

_ONESELF = ("me", "myself", "self")
MOST_VOTES = 50  # that are read of one post, since each is compared with every name
_LONGEST_UNKNOWN_NAME = 2  # in words: more, after a "vote" with no colon, are a sentence


@dataclass(frozen=True)
class Doubt:
    """A vote that is not counted, and about which its author is asked."""

    typed: str
    fits: tuple[str, ...]  # nobody, several players, or one who is dead
    unmarked: bool = False


@dataclass(frozen=True)
class Reading:
    choice: str | None = None  # a player, NOBODY, "" for an unvote, or None if the vote stays as it was
    doubt: Doubt | None = None


def read_vote(
    phrases: Iterable[Phrase],
    voter: str,
    roster: Roster,
    dead: Collection[str] = (),
    gms: Collection[str] = (),
) -> Reading:
    """Of several votes in one post, the last stands."""
    choice, doubt = None, None
    for phrase in list(phrases)[-MOST_VOTES:]:
        if phrase.form is Form.UNVOTE:
            choice, doubt = "", None
            continue
        fits, is_short = _fits(phrase, voter, roster, gms), len(phrase.name.split()) <= _LONGEST_UNKNOWN_NAME
        living = [player for player in fits if player not in dead]
        if phrase.form is Form.UNMARKED and not (choice == "" and is_short):
            if len(living) == 1 and is_short and not choice:
                doubt = Doubt(phrase.name, tuple(living), unmarked=True)
        elif len(living) == 1:
            choice, doubt = living[0], None
        elif fits or is_short or phrase.form is Form.VOTE:
            doubt = Doubt(phrase.name, tuple(living or fits))
    return Reading(choice, doubt)


def majority_of(living: int) -> int:
    return living // 2 + 1


def what_it_takes(living: int) -> str:
    return f"With {living} alive, it takes {counted(majority_of(living), 'vote')} to end the day."


def not_voting(living: Iterable[str], count: Count) -> Iterator[Block]:
    if idle := [name for name in living if name not in count.voters]:
        yield (f"Not voting ({len(idle)}): ", joined(idle, ", "))


def _fits(phrase: Phrase, voter: str, roster: Roster, gms: Collection[str]) -> list[str]:
    typed = phrase.name.casefold()
    if not any(typed == name.casefold() for names in roster.values() for name in names):
        if phrase.form is Form.VOTE and typed in _ONESELF:
            return [voter]
        # To vote for the GM is a common joke, which must not fall on a player with a like name.
        if typed in map(str.casefold, gms):
            return []
    return whom(phrase.name, roster)
