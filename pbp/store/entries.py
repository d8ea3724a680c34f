"""An event as a ledger entry, and back.

The body holds only what is nobody's own: numbers, seats, dice. The rest lies in parts, which the body names
by their salted digests: `author`, `words` (the command and the report), `game` (changes to the state),
`secret`, and `text0`, `text1`… for each piece of people's text in the state.
"""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from pbp.store import reports
from pbp.store.erased import is_erased, stand_in
from pbp.store.tables import Entry
from pbp_engine.values.events import Change, Draw, Event, EventKind, Json, Rolled, Whisper
from pbp_engine.values.report import Report

_KINDS = {kind.value: kind for kind in EventKind}
_SEATLESS = {
    *(
        EventKind.PHASE,
        EventKind.OVERDUE,
        EventKind.TURN,
        EventKind.REMINDER,
        EventKind.CLOCK,
        EventKind.RETURN,
    ),
    *(EventKind.OPEN, EventKind.MOVE, EventKind.TERMS, EventKind.RULES, EventKind.REQUEST, EventKind.GUEST),
}


def body_of(event: Event) -> dict[str, Any]:
    body: dict[str, Any] = {
        "seat": event.seat,
        "is_verb": True if event.verb in _KINDS else None,
        "refused": None if event.ok else True,
        "hidden": event.hidden or None,
        "reveals": list(event.reveals) or None,
        "undoes": event.undoes,
        "cause": event.cause,
        "round": event.round,
        "total": event.total,
        "outcome": event.outcome,
    }
    if draw := event.draw:
        rolls = [asdict(roll) for roll in draw.rolls]
        body["request"] = draw.request
        body["draws"] = [
            {"tag": draw.tag, "sides": list(draw.sides), "faces": list(draw.faces), "rolls": rolls}
        ]
    return _present(body)


def parts_of(event: Event) -> dict[str, Any]:
    texts: dict[str, Json] = {}

    def set_apart(value: Json) -> str | None:
        if value is None:
            return None
        name = f"text{len(texts)}"
        texts[name] = value
        return name

    def changes(privacy: str) -> Iterator[list[Any]]:
        return ([c.key, c.before, c.after] for c in event.changes if c.privacy == privacy)

    game = {
        "character": event.character,
        "tale": event.tale,
        "changes": list(changes("open")),
        "texts": [[key, set_apart(before), set_apart(after)] for key, before, after in changes("words")],
    }
    secret = {
        "changes": list(changes("secret")),
        "whispers": [[list(whisper.seats), reports.dump(whisper.report)] for whisper in event.whispers],
    }
    words = {"command": event.command, "report": reports.dump(event.report)}
    groups = {"words": words, "game": game, "secret": secret}
    return {name: kept for name, group in groups.items() if (kept := _filled(group))} | texts


def part(entry: Entry, name: str) -> dict[str, Any]:
    """Empty if the entry never had it, or it has been erased."""
    return entry.parts[name]["value"] if name in entry.parts else {}


def report_of(entry: Entry) -> Report:
    if is_erased(entry, "words"):
        return stand_in(entry)
    report: Report = reports.load(part(entry, "words").get("report", []))
    return report


def whispers_of(entry: Entry) -> tuple[Whisper, ...]:
    whispers = part(entry, "secret").get("whispers", ())
    return tuple(Whisper(tuple(seats), reports.load(report)) for seats, report in whispers)


def changes_of(entry: Entry) -> tuple[Change, ...]:
    def text(name: str | None) -> Any:
        return entry.parts[name]["value"] if name in entry.parts else None

    game = part(entry, "game")
    return (
        *(Change(key, before, after) for key, before, after in game.get("changes", ())),
        *(Change(key, text(before), text(after), "words") for key, before, after in game.get("texts", ())),
        *(
            Change(key, before, after, "secret")
            for key, before, after in part(entry, "secret").get("changes", ())
        ),
    )


def kind_of(entry: Entry) -> EventKind:
    """A verb may be spelled like a kind. Release 0.1.0 did not say when it was, so there the body tells."""
    kind, body = _KINDS.get(entry.kind), entry.body
    is_verb = (
        body.get("is_verb")
        or (kind in _SEATLESS and "seat" in body)
        or (kind in (EventKind.EDIT, EventKind.DELETE) and "concerns" not in body)
        or (kind in (EventKind.SECRET, EventKind.PRIVATE, EventKind.SEALED) and "hidden" not in body)
    )
    return kind if kind and not is_verb else EventKind.COMMAND


def event_of(entry: Entry) -> Event:
    body, kind = entry.body, kind_of(entry)
    return Event(
        kind=kind,
        verb=entry.kind if kind == EventKind.COMMAND else "",
        seat=entry.seat,
        command=part(entry, "words").get("command", ""),
        ok=not body.get("refused"),
        changes=changes_of(entry),
        draw=_draw(body),
        report=report_of(entry),
        whispers=whispers_of(entry),
        hidden=body.get("hidden", False),
        reveals=tuple(body.get("reveals", ())),
        undoes=body.get("undoes"),
        cause=body.get("cause"),
        character=entry.character,
        tale=entry.tale,
        round=entry.round,
        total=body.get("total"),
        outcome=body.get("outcome"),
    )


def _draw(body: dict[str, Any]) -> Draw | None:
    if "draws" not in body:
        return None
    [draw] = body["draws"]
    rolls = tuple(Rolled(**roll) for roll in draw["rolls"])
    return Draw(body["request"], draw["tag"], tuple(draw["sides"]), tuple(draw["faces"]), rolls)


def _present(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _filled(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}
