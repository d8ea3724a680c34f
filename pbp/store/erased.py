"""What an entry says once its words have been erased."""

from collections.abc import Iterator

from pbp.store.tables import Entry
from pbp_engine import dice
from pbp_engine.values.report import Aside, Line, Report, Strong

FORGOTTEN = "(forgotten)"


def is_erased(entry: Entry, part: str) -> bool:
    return part in entry.body["digests"] and part not in entry.parts


def stand_in(entry: Entry) -> Report:
    """The dice are nobody's own, so they can still be shown."""
    if entry.kind == "private":
        return ()
    if entry.body.get("hidden"):
        return ((Aside("A secret, whose words have been erased."),),)
    who = (Strong(entry.character), " · ") if entry.character else ()
    return (*((*who, *line) for line in dice_of(entry)), (Aside("Words were erased here."),))


def dice_of(entry: Entry) -> Iterator[Line]:
    for draw in entry.body.get("draws", ()):
        faces = iter(draw["faces"])
        for roll in draw["rolls"]:
            result = dice.roll_one(roll["expression"], lambda _: next(faces), roll["dialect"])  # noqa: B023
            yield dice.show(result)
