"""The flat state, with a list of its changes: what a command changed can be listed, or taken back."""

from collections.abc import Callable
from typing import Any, TypeVar

from pbp_engine.values.events import Change, Json, Privacy, State

T = TypeVar("T")
# A private value carries its own mark, so whatever later changes or removes it is private too.
_MARKS: dict[Privacy, str] = {"secret": "$secret", "words": "$words"}


def privacy_of(stored: Json) -> Privacy:
    if isinstance(stored, dict):
        for privacy, mark in _MARKS.items():
            if mark in stored:
                return privacy
    return "open"


def marked(value: Json, privacy: Privacy) -> Json:
    return value if value is None or privacy == "open" else {_MARKS[privacy]: value}


def unmarked(stored: Json) -> Json:
    if isinstance(stored, dict) and len(stored) == 1:
        return stored.get("$secret", stored.get("$words", stored))
    return stored


class Store:
    """Keys are paths, such as `sheet/@ash/hp`. Values are never changed in place."""

    def __init__(self, state: State) -> None:
        self._values: dict[str, Json] = {}
        self._folders: dict[str, set[str]] = {}
        self._decoded: dict[str, Any] = {}
        self._undo_list: list[tuple[str, Json]] = []
        for key, stored in state.items():
            self._write(key, stored)

    def snapshot(self) -> State:
        return dict(self._values)

    def get(self, key: str) -> Json:
        return unmarked(self._values.get(key))

    def decoded(self, key: str, decode: Callable[[Json], T]) -> T:
        """The same object until the key changes."""
        if key not in self._decoded:
            self._decoded[key] = decode(self.get(key))
        value: T = self._decoded[key]
        return value

    def privacy(self, key: str) -> Privacy:
        return privacy_of(self._values.get(key))

    def names_in(self, folder: str) -> list[str]:
        return sorted(self._folders.get(folder, ()))

    def keys_under(self, folder: str) -> list[str]:
        return sorted(key for key in self._values if key.startswith(f"{folder}/"))

    def put(self, key: str, value: Json, privacy: Privacy = "open") -> None:
        self.restore(key, marked(value, privacy))

    def remove_all(self, name: str) -> None:
        """Every key that has this name in its path."""
        for key in sorted(self._values):
            if name in key.split("/"):
                self.put(key, None)

    def restore(self, key: str, stored: Json) -> None:
        """Put back a value as a `Change` holds it."""
        self._undo_list.append((key, self._values.get(key)))
        self._write(key, stored)

    def mark(self) -> int:
        return len(self._undo_list)

    def changes_since(self, mark: int) -> tuple[Change, ...]:
        first: dict[str, Json] = {}
        for key, before in self._undo_list[mark:]:
            first.setdefault(key, before)
        changes = []
        for key, before in first.items():
            after = self._values.get(key)
            if after != before or type(after) is not type(before):
                both = (privacy_of(before), privacy_of(after))
                changes.append(Change(key, before, after, next((p for p in _MARKS if p in both), "open")))
        return tuple(changes)

    def roll_back(self, mark: int) -> None:
        while len(self._undo_list) > mark:
            self._write(*self._undo_list.pop())

    def commit(self) -> list[str]:
        """Returns the keys that were written."""
        written, self._undo_list = self._undo_list, []
        return [key for key, _ in written]

    def _write(self, key: str, stored: Json) -> None:
        self._decoded.pop(key, None)
        folder, _, name = key.rpartition("/")
        if stored is not None:
            self._values[key] = stored
            self._folders.setdefault(folder, set()).add(name)
        elif self._values.pop(key, None) is not None:
            self._folders[folder].remove(name)
            if not self._folders[folder]:
                del self._folders[folder]
