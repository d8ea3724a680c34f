"""An accepted tag is final: comparing an edited post's tags with those that were played."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from pbp_engine.commands.posting import Tag

_CANDIDATES = 100  # compared with each changed tag, so that a flood of tags costs little


@dataclass
class Slot:
    """A tag that a post has, or had."""

    played: str  # as first read
    shows: str | None  # as it reads now; None if it is gone
    entry: int | None = None  # that accepted it


@dataclass
class Difference:
    slots: list[Slot] = field(default_factory=list)  # those that the post keeps
    changed: list[Slot] = field(default_factory=list)  # accepted, and now different or gone
    added: list[Tag] = field(default_factory=list)


def compare(slots: Sequence[Slot], tags: Sequence[Tag], is_live: Callable[[Tag], bool]) -> Difference:
    difference = Difference()
    unmatched: dict[str | None, deque[Slot]] = defaultdict(deque)
    for slot in sorted(slots, key=lambda slot: slot.entry is None):
        unmatched[slot.shows and _key(slot.shows)].append(slot)
    fresh = []
    for tag in tags:
        if same := unmatched[_key(tag.wording)]:
            difference.slots.append(same.popleft())
        elif is_live(tag):
            fresh.append(tag)

    # Accepted tags claim the new ones first: else rewording one would buy new dice.
    orphans = [slot for group in unmatched.values() for slot in group if slot.entry]
    for slot in sorted(orphans, key=lambda slot: (slot.shows is None, slot.entry)):
        heir = max(fresh[:_CANDIDATES], key=lambda tag: _likeness(slot.played, tag.wording), default=None)
        if heir:
            fresh.remove(heir)
        now = Slot(slot.played, heir.wording if heir else None, slot.entry)
        difference.slots.append(now)
        if now.shows != slot.shows and _key(now.shows or "") != _key(slot.played):
            difference.changed.append(now)
    difference.added = fresh
    return difference


def _key(text: str) -> str:
    return "".join(text.casefold().removeprefix("roll ").split())


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one[:200], other[:200]).ratio()
