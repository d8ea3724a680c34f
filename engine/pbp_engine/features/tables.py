"""Picking, shuffling and random tables."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pbp_engine import dice
from pbp_engine.core import Args, Feature, OtherOwner, Scene, TableSlot, verb
from pbp_engine.values.report import Strong, Typed
from pbp_engine.values.text import nearest
from pbp_engine.values.wording import Misread, Refused, as_typed, counted, echo, joined, listed, quote

MOST_TABLES = 50
_TABLE_NAME = re.compile(r"[^\W\d][\w '-]{0,39}")
_RANGE = re.compile(r"([0-9]{1,9})(?: ?- ?([0-9]{1,9}))?(?:[:.)] ?| )(.+)")


@dataclass(frozen=True)
class RandomTable:
    name: str
    rows: tuple[str, ...]
    dice: str = ""  # without them, every row is as likely
    tops: tuple[int, ...] = ()  # the highest total of each row


TABLES = TableSlot("tables", RandomTable, words=True)


@verb("pick A, B, C", example="pick left, right, straight on")
def pick(scene: Scene, args: Args) -> None:
    """Pick one of several things at random."""
    _choose(scene, dice.pick, dice.split_options(args.rest(label=False)), "picks")


@verb("shuffle A, B, C", example="shuffle Ash, Birch, Cedar")
def shuffle(scene: Scene, args: Args) -> None:
    """Put several things in a random order."""
    _choose(scene, dice.shuffle, dice.split_options(args.rest(label=False)), "shuffles")


def _choose(
    scene: Scene, way: Callable[[Sequence[str], dice.Dice], dice.Choice], options: Sequence[str], about: str
) -> None:
    scene.before_dice()
    choice = way(options, scene.draft.die)
    line = (scene.speaker, about, scene.show_label(scene.label), dice.show_choice(choice))
    scene.draft.record(choice.result, joined(line))
    scene.result(choice.result.total if len(choice.chosen) == 1 else None)


@verb("table [NAME]", "table NAME clear", "table NAME A, B, C", example="table Weather sun, rain, fog")
def table(scene: Scene, args: Args) -> None:
    """Roll on one of the GM’s random tables, or list them.
    A GM makes one by giving its rows. With dice first, each row has its totals:
    table Weather 2d6 2-4 storm, 5-9 rain, 10-12 sun.
    """
    store = scene.table.store
    keys = store.names_in(TABLES.folder)
    if scene.is_public or not scene.is_gm:
        keys = [key for key in keys if store.privacy(f"{TABLES.folder}/{key}") != "secret"]
    if not args:
        names = [found.name for key in keys if (found := TABLES.get(OtherOwner(scene.table, key)))]
        scene.say(*(("The tables are ", listed(names), ".") if names else ("There are no tables yet.",)))
        return
    name = args.word("a name")
    if not _TABLE_NAME.fullmatch(name):
        raise args.misread("A table’s name is a word, or a few in quotes.")
    owner = OtherOwner(scene.table, name.casefold())
    rows = args.rest(label=False)
    if rows and rows.lower() != "clear":
        _make_table(scene, owner, name, rows)
        return
    found = TABLES.get(owner) if scene.is_gm or owner.name in keys else None
    if not found:
        near = nearest(name.casefold(), keys)
        raise Refused(
            "There is no table ", echo(name), ". Type ", Typed(f"table {as_typed(near or '')}".strip()), "."
        )
    if rows:
        scene.require_gm("remove a table")
        TABLES.clear(owner)
        scene.say("The table ", Strong(found.name), " is gone.")
    elif found.dice:
        total = scene.roll(dice.parse_one(found.dice, scene.table.rules.dialect), found.name).total
        ranges = zip(found.rows, found.tops, strict=True)
        row = next((row for row, top in ranges if total <= top), found.rows[-1])
        scene.add(" · ", Strong(quote(row).text))
    else:
        _choose(scene, dice.pick, found.rows, found.name)


def _make_table(scene: Scene, owner: OtherOwner, name: str, text: str) -> None:
    scene.require_gm("make a table")
    if not TABLES.get(owner) and len(scene.table.store.names_in(TABLES.folder)) >= MOST_TABLES:
        raise Refused(
            f"A game has {MOST_TABLES} tables at most. Type ", Typed("table NAME clear"), " for one."
        )
    first, _, others = text.partition(" ")
    # `1d4 wolves, a bear` is two rows, and `1d4 1-3 wolves, 4 a bear` is dice and their rows.
    if dice.looks_like_dice(first) and _RANGE.match(others):
        made = _with_ranges(name, dice.parse_one(first.rstrip(":"), scene.table.rules.dialect), others)
    else:
        made = RandomTable(name, dice.split_options(text))
    TABLES.set(owner, made)
    scene.say("The table ", Strong(name), f" has {counted(len(made.rows), 'row')}. ")
    scene.add("To roll on it, type ", Typed(f"table {as_typed(name)}"), ".")


def _with_ranges(name: str, roll: dice.Roll, text: str) -> RandomTable:
    ranges = []
    for row in dice.split_options(text):
        found = _RANGE.fullmatch(row)
        if not found or int(found[1]) > int(found[2] or found[1]):
            raise Misread("The row ", quote(row), " needs its totals first, lowest to highest: 2-4 storm.")
        ranges.append((int(found[1]), int(found[2] or found[1]), found[3]))
    ranges.sort()
    for (_, top, _), (bottom, _, _) in pairwise(ranges):
        if bottom <= top:
            raise Misread(f"Two rows have the total {bottom}.")
        # Some dice, such as d66, skip numbers.
        if bottom > top + 1 and not ("d66" in roll.expression and top % 10 == 6 and bottom == top + 5):
            raise Misread(f"No row has the total {top + 1}.")
    tops = tuple(top for _, top, _ in ranges)
    return RandomTable(name, tuple(row for *_, row in ranges), roll.expression, tops)


FEATURE = Feature([pick, shuffle, table])
