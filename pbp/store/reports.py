"""Reports as JSON. The names below are stored in ledgers, so they never change."""

from dataclasses import fields
from typing import Any

from pbp_engine.values.report import Address, Aside, Cite, Dropped, Grid, Person, Strong, Title, Typed

_KINDS: dict[str, Any] = {
    "strong": Strong,
    "aside": Aside,
    "dropped": Dropped,
    "typed": Typed,
    "person": Person,
    "cite": Cite,
    "address": Address,
    "title": Title,
    "grid": Grid,
}
_SHAPES = {kind: (name, [field.name for field in fields(kind)]) for name, kind in _KINDS.items()}


def dump(piece: Any) -> Any:
    if isinstance(piece, tuple | list):
        return [dump(item) for item in piece]
    if shape := _SHAPES.get(type(piece)):
        name, attributes = shape
        return {name: [dump(getattr(piece, attribute)) for attribute in attributes]}
    return piece


def load(piece: Any) -> Any:
    if isinstance(piece, list):
        return tuple(load(item) for item in piece)
    if isinstance(piece, dict):
        [(name, values)] = piece.items()
        return _KINDS[name](*load(values))
    return piece
