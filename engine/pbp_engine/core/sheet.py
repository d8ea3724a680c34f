"""A character's sheet: its values, and who may see each."""

from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any, Self
from unicodedata import normalize

from pbp_engine.values.audience import GMS_ONLY, PUBLIC, Audience
from pbp_engine.values.events import Json, Privacy
from pbp_engine.values.report import Typed
from pbp_engine.values.sheet import BIGGEST, Resource, SheetValue, Words, plain, show_value
from pbp_engine.values.state import Store
from pbp_engine.values.text import nearest
from pbp_engine.values.wording import Named, Piece, Refused, as_typed, echo, joined, only_for

MOST_VALUES = 200
_FOLDER = "sheet"


def id_of(name: str) -> str:
    return "@" + normalize("NFC", name.casefold())


def is_sheet_value(key: str) -> bool:
    return key.startswith(f"{_FOLDER}/")


class Sheet(Named):
    """`character["hp"]` is a number, 0 if the sheet lacks it. A resource is kept within its bounds."""

    def __init__(self, store: Store, name: str) -> None:
        self.name = name
        self.id = id_of(name)
        self.folder = f"{_FOLDER}/{self.id}"
        self._store = store
        self._readers = GMS_ONLY

    @property
    def hidden(self) -> bool:
        """Whether all its numbers are for the GMs alone."""
        return False

    @property
    def numbers_hidden(self) -> bool:
        """Whether its numbers are for the GMs alone, even if everyone knows that it is there."""
        return self.hidden

    @property
    def typed(self) -> str:
        """The name as it must stand in a command."""
        return as_typed(self.name)

    @property
    def see_sheet(self) -> Piece:
        """A sentence to end a refusal with."""
        return " See ", Typed(f"sheet {self.typed}"), "."

    @property
    def sheet(self) -> dict[str, SheetValue]:
        """Every value, in the order in which they were first set."""
        stored = {key: found for key in self._store.names_in(self.folder) if (found := self._stored(key))}
        return {key: _from_json(stored[key]) for key in sorted(stored, key=lambda key: stored[key]["place"])}

    def get(self, key: str) -> SheetValue | None:
        stored = self._stored(key)
        return None if stored is None else _from_json(stored)

    def __contains__(self, key: str) -> bool:
        return self._stored(key) is not None

    def __getitem__(self, key: str) -> int:
        value = plain(self.get(key) or 0)
        if not isinstance(value, int):
            raise Refused(self, f"’s {key} is not a number. Type ", Typed(f"set {self.typed} {key}=N"), ".")
        return int(value)

    def __setitem__(self, key: str, value: SheetValue) -> None:
        """It keeps the audience that it had."""
        self.put(key, value, _audience_of(self._stored(key)))

    def __delitem__(self, key: str) -> None:
        self._store.put(f"{self.folder}/{key}", None)

    def put(self, key: str, value: SheetValue, audience: Audience) -> None:
        """Set a value, and who may see it."""
        if type(value) is int:
            resource = self.resource(key)
            value = resource.at(value) if resource else max(-BIGGEST, min(value, BIGGEST))
        before = self._stored(key)
        stored = {"place": before["place"] if before else self._next_place(), **_to_json(value)}
        if not audience.public:
            stored["seen_by"] = sorted(audience.seats)
        secret = self.numbers_hidden or not audience.public
        privacy: Privacy = "secret" if secret else "words" if _has_words(value) else "open"
        self._store.put(f"{self.folder}/{key}", stored, privacy)

    def text(self, key: str) -> str:
        value = self.get(key)
        return "" if value is None else str(plain(value))

    def resource(self, key: str) -> Resource | None:
        value = self.get(key)
        return value if isinstance(value, Resource) else None

    def is_low(self, key: str) -> bool:
        """Whether it is a resource that is not full."""
        resource = self.resource(key)
        return resource is not None and resource.now < resource.most

    def require(self, key: str) -> None:
        """Refuse, with the nearest key, unless the sheet has this one."""
        if key not in self:
            near = None if self.numbers_hidden else nearest(key, self.seen_by(PUBLIC).sheet)
            hint = f" Did you mean {near}?" if near else self.see_sheet
            raise Refused(self, " has no ", echo(key), ".", hint)

    def spend(self, key: str, amount: int = 1) -> None:
        if self[key] < amount:
            numbers = only_for(self.audience(key), f": {self[key]}, and this takes {amount}")
            raise Refused(self, f" has too little {self.value_name(key)}", numbers, ".")
        self[key] -= amount

    def gain(self, key: str, amount: int = 1) -> int:
        """Add, or with a negative amount take away, down to 0. Returns by how much the value moved."""
        before = self[key]
        self[key] = max(min(before, 0), before + amount)
        return self[key] - before

    def refill(self, *times: str) -> list[str]:
        """Returns the resources that were not full."""
        refilled = []
        for key, value in self.sheet.items():
            if isinstance(value, Resource) and value.refill in times and value.now < value.most:
                self[key] = value.most
                refilled.append(key)
        return refilled

    def audience(self, key: str) -> Audience:
        return GMS_ONLY if self.numbers_hidden else _audience_of(self._stored(key))

    def seen_by(self, readers: Audience) -> Self:
        """The same character, to be read only, without the values that have been kept from these readers."""
        view = copy(self)
        view._readers = readers
        return view

    def veil(self, *pieces: Piece) -> Piece:
        """Words that give away this character's numbers: where they are hidden, only the GMs get them."""
        return only_for(GMS_ONLY if self.numbers_hidden else PUBLIC, *pieces)

    def shown(self, *keys: str) -> Piece:
        """` (hp 5/10)`, for those who may see it."""
        return self.about(keys, " (", joined(self.described(keys), ", "), ")")

    def now(self, key: str) -> Piece:
        """` (5/10)`, where the key has just been named."""
        return self.about([key], f" ({show_value(self.get(key) or 0)})")

    def value_name(self, key: str) -> str:
        """What replies call a value."""
        return key

    def amount_before(self, key: str, amount: int) -> str:
        """`2 ` before "wounds", but `1 in `: a GM chose that name, so its singular would be a guess."""
        name = self.value_name(key)
        is_plural = name.endswith("s") and not name.endswith(("ss", "is", "os", "us"))
        return "1 in " if amount == 1 and is_plural else f"{amount} "

    def described(self, keys: Iterable[str]) -> list[str]:
        values = ((key, self.get(key)) for key in keys)
        return [f"{self.value_name(key)} {show_value(value)}" for key, value in values if value is not None]

    def about(self, keys: Iterable[str], *pieces: Piece) -> Piece:
        """Words about some values, for those who may see all of them. Nothing if the sheet has none."""
        audiences = {self.audience(key) for key in keys if key in self}
        piece: Piece = pieces if audiences else ()
        for audience in audiences:
            piece = only_for(audience, piece)
        return piece

    def _stored(self, key: str) -> Any:
        stored = self._store.get(f"{self.folder}/{key}")
        return stored if _audience_of(stored).includes(self._readers) else None

    def _next_place(self) -> int:
        keys = self._store.names_in(self.folder)
        if len(keys) >= MOST_VALUES:
            raise Refused(f"A sheet holds {MOST_VALUES} values at most. Set one to nothing to remove it.")
        return 1 + max((int(self._stored(key)["place"]) for key in keys), default=0)


def _audience_of(stored: Any) -> Audience:
    return Audience.of(*stored["seen_by"]) if stored and "seen_by" in stored else PUBLIC


def _has_words(value: SheetValue) -> bool:
    parts = value.values() if isinstance(value, Mapping) else value if isinstance(value, tuple) else ()
    return isinstance(value, Words) or any(map(_has_words, parts))


def _to_json(value: SheetValue) -> dict[str, Json]:
    if isinstance(value, Resource):
        return {"value": value.now, "most": value.most, "refill": value.refill}
    if isinstance(value, tuple):
        return {"items": list(map(_to_json, value))}
    if isinstance(value, Mapping):
        return {"fields": [[key, _to_json(part)] for key, part in value.items()]}
    return {"value": str(value), "words": True} if isinstance(value, Words) else {"value": value}


def _from_json(stored: Any) -> SheetValue:
    if "most" in stored:
        return Resource(stored["value"], stored["most"], stored["refill"])
    if "items" in stored:
        return tuple(map(_from_json, stored["items"]))
    if "fields" in stored:
        return {key: _from_json(part) for key, part in stored["fields"]}
    value: SheetValue = Words(stored["value"]) if "words" in stored else stored["value"]
    return value
