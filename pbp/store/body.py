"""The body of a ledger entry: what is nobody's own, such as numbers, seats and dice.

It is stored, hashed and exported as one flat JSON object, whose keys and their order never change.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, TypeVar

from pbp_engine.game import RulesDigest
from pbp_engine.values.events import Draw, Event, EventKind, Rolled

Group = TypeVar("Group", "Body", "Terms", "Signature")
TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"
_KINDS = {kind.value: kind for kind in EventKind}
_SEATLESS = {
    *(EventKind.PHASE, EventKind.OVERDUE, EventKind.TURN, EventKind.REMINDER, EventKind.CLOCK),
    *(EventKind.RETURN, EventKind.OPEN, EventKind.MOVE, EventKind.TERMS, EventKind.RULES),
    *(EventKind.REQUEST, EventKind.GUEST, EventKind.CHANGED),
}


class Source(StrEnum):
    """Where a command came from, if not from a post as it was first read."""

    ADDED = "added"  # by an edit
    MERGED = "merged"  # from a second post, which the forum joined to the first
    DESK = "desk"
    PRIVATE = "private"


@dataclass(frozen=True)
class Signature:
    """What a request's dice are drawn from."""

    proof: str
    beacon: str = ""
    beacon_round: int | None = None
    asked_at: str | None = None  # the time that chose the round


@dataclass(frozen=True)
class Terms:
    """How a game is set up: what a verifier has to know."""

    table: str
    public_key: str
    dialect: str
    beacon_chain: str
    system: str
    forms: Sequence[str]
    threads: Sequence[str]  # their addresses, the main one first


@dataclass(frozen=True, kw_only=True)
class Extras:
    """What the bot knows of an entry beyond its event."""

    announces: str | None = None  # the request whose dice wait for the beacon
    concerns: Sequence[int] | None = None  # of an edit or a deletion: the entries whose tags it touched
    terms: Terms | None = None
    rules: RulesDigest | None = None
    seals: bool = False  # from here on, every reply has one
    source: Source | None = None
    signature: Signature | None = None  # of every entry that has a draw


@dataclass(frozen=True, kw_only=True)
class Body(Extras):
    kind: EventKind
    verb: str  # of a `COMMAND`. Any system may use any word, so it never decides what pbp does.
    at: str
    post: str | None = None  # the forum's id for it
    refused: bool = False
    hidden: bool = False  # when it was made; `Entry.hidden` says whether it still is
    reveals: Sequence[int] = ()
    undoes: int | None = None
    cause: int | None = None
    total: int | None = None
    outcome: str | None = None
    draw: Draw | None = None


def dump_body(seq: int, at: datetime, post: str | None, event: Event, extras: Extras) -> dict[str, Any]:
    draw = event.draw
    stored = {
        "seq": seq,
        "kind": event.name,
        "at": at.strftime(TIME_FORMAT),
        "post": post,
        "seat": event.seat,
        "is_verb": event.verb in _KINDS or None,
        "refused": not event.ok or None,
        "hidden": event.hidden or None,
        "reveals": list(event.reveals) or None,
        "undoes": event.undoes,
        "cause": event.cause,
        "round": event.round,
        "total": event.total,
        "outcome": event.outcome,
        "request": draw and draw.request,
        "draws": draw and [_dump_draw(draw)],
        "announces": extras.announces,
        "concerns": extras.concerns,
        **(vars(extras.terms) if extras.terms else {}),
        "rules": extras.rules and asdict(extras.rules),
        "seals": extras.seals or None,
        "flags": extras.source and [extras.source.value],
        **(vars(extras.signature) if extras.signature else {}),
    }
    return {key: value for key, value in stored.items() if value is not None}


def load_body(stored: Mapping[str, Any]) -> Body:
    kind = _kind(stored)
    return _picked(
        Body,
        stored,
        kind=kind,
        verb=stored["kind"] if kind == EventKind.COMMAND else "",
        draw=_load_draw(stored["request"], *stored["draws"]) if "draws" in stored else None,
        terms=_picked(Terms, stored) if "public_key" in stored else None,
        rules=RulesDigest(**stored["rules"]) if "rules" in stored else None,
        source=Source(*stored["flags"]) if "flags" in stored else None,
        signature=_picked(Signature, stored) if "proof" in stored else None,
    )


def _kind(stored: Mapping[str, Any]) -> EventKind:
    """A verb may be spelled like a kind. Release 0.1.0 did not say when it was, so there the rest tells."""
    kind = _KINDS.get(stored["kind"])
    is_verb = (
        stored.get("is_verb")
        or (kind in _SEATLESS and "seat" in stored)
        or (kind in (EventKind.EDIT, EventKind.DELETE) and "concerns" not in stored)
        or (kind in (EventKind.SECRET, EventKind.PRIVATE, EventKind.SEALED) and "hidden" not in stored)
    )
    return kind if kind and not is_verb else EventKind.COMMAND


def _dump_draw(draw: Draw) -> dict[str, Any]:
    rolls = [
        {"expression": roll.expression, "dialect": roll.dialect, "total": roll.total} for roll in draw.rolls
    ]
    return {"tag": draw.tag, "sides": list(draw.sides), "faces": list(draw.faces), "rolls": rolls}


def _load_draw(request: str, draw: Mapping[str, Any]) -> Draw:
    rolls = tuple(Rolled(**roll) for roll in draw["rolls"])
    return Draw(request, draw["tag"], tuple(draw["sides"]), tuple(draw["faces"]), rolls)


def _picked(group: type[Group], stored: Mapping[str, Any], **others: Any) -> Group:
    """Each field is stored under its own name, but for the `others`."""
    own = {name: stored[name] for name in group.__dataclass_fields__ if name in stored}
    return group(**own | others)
