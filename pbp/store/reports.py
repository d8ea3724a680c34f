"""Reports as JSON. The names below are stored in ledgers, so they never change."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple, fields
from itertools import islice
from typing import Any

from pbp_engine.values import report
from pbp_engine.values.report import Commitment, Quoted, Refusal, Roll, Tally, Topic

_NAMES = (
    "strong aside quoted commitment outcome does roll refusal dropped typed person cite address "
    "topic tally title fold grid"
)
_KINDS: dict[str, Any] = {name: getattr(report, name.title()) for name in _NAMES.split()}
_SHAPES = {kind: (name, [field.name for field in fields(kind)]) for name, kind in _KINDS.items()}


def dump(piece: Any) -> Any:
    if isinstance(piece, tuple | list):
        return [stored for item in piece for stored in _dumped(item)]
    return piece


def _dumped(piece: Any) -> list[Any]:
    if not (shape := _SHAPES.get(type(piece))):
        return [dump(piece)]
    name, attributes = shape
    if isinstance(piece, Roll | Refusal):
        # Verifiers take a span's first value for its text, so the spans that it holds follow it.
        held = dump(piece.spans)
        return [{name: ["", len(held)]}, *held]
    if isinstance(piece, Topic):
        return [{name: ["", *astuple(piece)]}]
    return [{name: [dump(getattr(piece, attribute)) for attribute in attributes]}]


def load(stored: Iterable[Any]) -> tuple[Any, ...]:
    items = iter(stored)
    return tuple(_loaded(item, items) for item in items)


def _loaded(item: Any, following: Iterator[Any]) -> Any:
    match item:
        case str():
            return item
        case list():
            return load(item)
        case {"roll": [_, count]} | {"refusal": [_, count]}:
            return (Roll if "roll" in item else Refusal)(load(islice(following, count)))
        case {"topic": [_, name]}:
            return Topic(name)
        case {"tally": [_, name, decides]}:
            return Tally(name, decides)
        # Release 0.1.0 stored the next two as asides.
        case {"aside": [text]} if text.startswith("Commitment "):
            return Commitment(text)
        case {"aside": [text]} if text.startswith("“"):
            return Quoted(text)
        case dict():
            [(name, values)] = item.items()
            return _KINDS[name](*load(values))
    return item
