"""An event as a ledger entry, and back.

An entry's body (see `body.py`) names its parts by their salted digests, so that they can be erased:
`author`, `words` (the command and the report), `game` (changes to the state), `secret`, `edit`,
and `text0`, `text1`… for each piece of people's text in the state.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from pbp.store import reports
from pbp.store.body import Body, load_body
from pbp.store.off_record import OffRecord
from pbp.store.tables import Entry
from pbp_engine import dice
from pbp_engine.values.events import Change, Event, EventKind, Json, Whisper
from pbp_engine.values.report import Aside, Line, Report, Strong

FORGOTTEN = "(forgotten)"
Value = TypeVar("Value")


@dataclass(frozen=True)
class Author:
    id: str | None  # of the account
    name: str


@dataclass(frozen=True)
class Edit:
    """A post's whole text."""

    before: str
    after: str


def parts_of(event: Event, author: Author | None, edit: Edit | None) -> dict[str, Any]:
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
    parts = {name: kept for name, group in groups.items() if (kept := _filled(group))}
    return parts | texts | _filled({"author": author and vars(author), "edit": edit and vars(edit)})


def _cached(read: Callable[[Entry], Value]) -> Callable[[Entry], Value]:
    """The answer is kept on the entry until its `parts` are replaced, as when one is erased."""

    def remembered(entry: Entry) -> Value:
        own = vars(entry)
        if read.__name__ not in own or own[read.__name__][0] is not own["parts"]:
            own[read.__name__] = own["parts"], read(entry)
        value: Value = own[read.__name__][1]
        return value

    return remembered


@_cached
def body_of(entry: Entry) -> Body:
    return load_body(entry.body)


def part(entry: Entry, name: str) -> dict[str, Any]:
    """Empty if the entry never had it, or it has been erased."""
    return entry.parts[name]["value"] if name in entry.parts else {}


def edit_of(entry: Entry) -> Edit | None:
    return Edit(**edit) if (edit := part(entry, "edit")) else None


def command_of(entry: Entry) -> str:
    """As typed."""
    command: str = part(entry, "words").get("command", "")
    return command


@_cached
def report_of(entry: Entry) -> Report:
    if is_erased(entry, "words"):
        return _stand_in(entry)
    report: Report = reports.load(part(entry, "words").get("report", []))
    return report


def whispers_of(entry: Entry) -> tuple[Whisper, ...]:
    whispers = part(entry, "secret").get("whispers", ())
    return tuple(Whisper(tuple(seats), reports.load(report)) for seats, report in whispers)


def off_record_of(entry: Entry) -> list[OffRecord]:
    """The private messages that came since the entry before it."""
    return [OffRecord.load(stored) for stored in part(entry, "secret").get("off_record", ())]


def told_in_private(entry: Entry) -> list[Report]:
    """For the GM's log."""
    earlier = (
        ((Aside(f"Earlier, at {each.at:%Y-%m-%d %H:%M %Z}:"),), *each.answer) for each in off_record_of(entry)
    )
    return [*earlier, *(whisper.report for whisper in whispers_of(entry))]


def changes_of(entry: Entry) -> tuple[Change, ...]:
    def text(name: str | None) -> Any:
        return entry.parts[name]["value"] if name in entry.parts else None

    game, secret = part(entry, "game"), part(entry, "secret")
    return (
        *(Change(key, before, after) for key, before, after in game.get("changes", ())),
        *(Change(key, text(before), text(after), "words") for key, before, after in game.get("texts", ())),
        *(Change(key, before, after, "secret") for key, before, after in secret.get("changes", ())),
    )


def event_of(entry: Entry) -> Event:
    body = body_of(entry)
    return Event(
        kind=body.kind,
        verb=body.verb,
        seat=entry.seat,
        command=command_of(entry),
        ok=not body.refused,
        changes=changes_of(entry),
        draw=body.draw,
        report=report_of(entry),
        whispers=whispers_of(entry),
        hidden=body.hidden,
        reveals=tuple(body.reveals),
        undoes=body.undoes,
        cause=body.cause,
        character=entry.character,
        tale=entry.tale,
        round=entry.round,
        total=body.total,
        outcome=body.outcome,
    )


def is_erased(entry: Entry, part: str) -> bool:
    return part in entry.body["digests"] and part not in entry.parts


def _stand_in(entry: Entry) -> Report:
    """What an entry says once its words are erased. The dice are nobody's own, so they are still shown."""
    body = body_of(entry)
    if body.kind == EventKind.PRIVATE:
        return ()
    if body.hidden:
        return ((Aside("A secret, whose words have been erased."),),)
    who = (Strong(entry.character), " · ") if entry.character else ()
    return (*((*who, *line) for line in dice_of(entry)), (Aside("Words were erased here."),))


def dice_of(entry: Entry) -> Iterator[Line]:
    if draw := body_of(entry).draw:
        faces = iter(draw.faces)
        for roll in draw.rolls:
            yield dice.show(dice.replay(roll.expression, lambda _: next(faces), roll.dialect))


def _filled(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}
