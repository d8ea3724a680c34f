"""Finding people's own words in a report, and taking them out.

They are in `Quoted` spans. But a system may put them into any string, as release 0.1.0 often did, and
then only their quotation marks show them.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from typing import Any

from pbp.store.entries import FORGOTTEN
from pbp_engine.values.report import Cite, Quoted

_IN_MARKS = re.compile("“[^”]*”")
_ERASED = f"“{FORGOTTEN}”"


def pieces_of(piece: Any) -> Iterator[Any]:
    """A report and all that is in it, down to its strings. Cites and known people's words stay whole."""
    yield piece
    if not (isinstance(piece, Cite) or _has_author(piece)):
        for inner in _contents(piece):
            yield from pieces_of(inner)


def quotations_in(report: Any) -> Iterator[Quoted]:
    for piece in pieces_of(report):
        if _has_author(piece):
            yield piece
        elif isinstance(piece, str):
            yield from map(Quoted, _IN_MARKS.findall(piece))


def without(piece: Any, is_theirs: Callable[[Quoted], bool]) -> Any:
    if _has_author(piece):
        return Quoted(_ERASED) if is_theirs(piece) else piece
    if isinstance(piece, str):
        return _IN_MARKS.sub(lambda found: _ERASED if is_theirs(Quoted(found[0])) else found[0], piece)
    contents = tuple(without(inner, is_theirs) for inner in _contents(piece))
    if isinstance(piece, tuple):
        return contents
    return type(piece)(*contents) if contents else piece


def _has_author(piece: Any) -> bool:
    return isinstance(piece, Quoted) and piece.seat is not None


def _contents(piece: Any) -> tuple[Any, ...]:
    if is_dataclass(piece):
        return tuple(getattr(piece, field.name) for field in fields(piece))
    return piece if isinstance(piece, tuple) else ()
