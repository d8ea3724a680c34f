"""What an entry says once its words have been erased."""

from collections.abc import Iterator

from pbp.store.body import load_body
from pbp.store.tables import Entry
from pbp_engine import dice
from pbp_engine.values.events import EventKind
from pbp_engine.values.report import Aside, Line, Report, Strong

FORGOTTEN = "(forgotten)"


def is_erased(entry: Entry, part: str) -> bool:
    return part in entry.body["digests"] and part not in entry.parts


def stand_in(entry: Entry) -> Report:
    """The dice are nobody's own, so they can still be shown."""
    body = load_body(entry.body)
    if body.kind == EventKind.PRIVATE:
        return ()
    if body.hidden:
        return ((Aside("A secret, whose words have been erased."),),)
    who = (Strong(entry.character), " · ") if entry.character else ()
    return (*((*who, *line) for line in dice_of(entry)), (Aside("Words were erased here."),))


def dice_of(entry: Entry) -> Iterator[Line]:
    if draw := load_body(entry.body).draw:
        faces = iter(draw.faces)
        for roll in draw.rolls:
            yield dice.show(dice.roll_one(roll.expression, lambda _: next(faces), roll.dialect))
