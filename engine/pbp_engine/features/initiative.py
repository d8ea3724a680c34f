"""Initiative in blocks: each run of players, or of NPCs, is one phase."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from pbp_engine import dice
from pbp_engine.core import Args, Character, Feature, Scene, Table, TableSlot, verb
from pbp_engine.core.character import ROLE
from pbp_engine.core.phases import GM, TURN, Rank
from pbp_engine.core.sheet import id_of
from pbp_engine.features.tales import start_combat
from pbp_engine.flow.character_turns import has_had_turn, is_untouched, start_turns
from pbp_engine.flow.rounds import begin_round, open_first_block, turn_is_over, turn_order
from pbp_engine.values.report import Aside, Does, Strong, Typed
from pbp_engine.values.sheet import BIGGEST, show_value
from pbp_engine.values.text import nearest
from pbp_engine.values.wording import Block, Misread, Refused, echo, joined, listed, named

MOST_COUNTS = 10
_USUAL = "usual"  # in place of dice: the system's own
_COUNT = re.compile(
    r"""(?<!\S)(?:"([^"]+)"|([^\W\d][^\s="]*)) ?= ?([-+]?[0-9]{1,6}|clear),?(?!\S)""", re.IGNORECASE
)
_COUNT_NAME = re.compile(r"[^\W\d_][\w '-]{0,39}")

DICE = TableSlot("initiative-dice", str, lasts="combat")
SCORE = TableSlot("initiative", int, lasts="combat")
SHOWN = TableSlot("initiative-shown", str, lasts="combat")  # in place of the score, such as a card
FIXED = TableSlot("initiative-fixed", bool, lasts="combat")
GROUP = TableSlot("initiative-group", str, lasts="combat")  # the id of the one who rolls
COUNTS = TableSlot("initiative-counts", dict[str, int], lasts="combat")  # of names that are nobody's


class _Count(Character):
    """A name that has a turn but no sheet, such as a lair."""

    @property
    def unable(self) -> None:
        return None


@verb(
    "initiative [DICE]",
    "initiative NAME=N…",
    "initiative together NAME…",
    kind="table",
    gm=True,
    example="initiative 1d20+@dex",
)
def initiative(scene: Scene, args: Args) -> None:
    """Roll initiative for everyone: 1d20+@init, unless you or the game give other dice.
    Ties go to players. Each run of players, or of NPCs, becomes one phase. Latecomers roll on joining.
    Lair=20 fixes a count, for a character or for any name, and Lair=clear takes that back.
    With together, one roll serves several. During a fight, these change only those that are named.
    """
    table = scene.table
    typed, groups, text = _read(scene, args)
    counts = {
        name: count
        for word, count in typed.items()
        for name in [each.name for each in table.group(word)] or [word]
    }
    if not _fighters(table):
        raise Refused("There is nobody to roll for.")
    is_afresh = bool(text) or not DICE.get(table) or not (counts or groups)
    number = table.round if table.in_combat else None
    if not table.in_combat:
        start_combat(scene)
    if is_afresh:
        DICE.set(table, text or _USUAL)
        scene.say("Initiative:")
    for group in groups:
        _put_together(group)
    for name, count in counts.items():
        _fix(scene, name, count)
    if not is_afresh:
        _rearrange(scene, [*counts, *(each.name for group in groups for each in group)])
        return
    if not table.rules.system.initiative_each_round:
        _place_all(scene)
    begin_round(scene, number or 1)


def _rearrange(scene: Scene, names: list[str]) -> None:
    """The round goes on, unless nothing has happened in it yet."""
    table = scene.table
    admit_latecomers(scene)
    scene.show(_order_line(table))
    if is_untouched(table):
        open_first_block(scene)
        return
    moved = [each for each in turn_order(table) or () if each.id in map(id_of, names)]
    for character in moved:
        _join_block(scene, character)
    if passed := [c for c in moved if turn_is_over(c) and not has_had_turn(c) and not c.hidden]:
        scene.say("The round has gone past ", listed(passed), ", so that counts from the next.")


def _read(scene: Scene, args: Args) -> tuple[dict[str, int | None], list[list[Character]], str]:
    """The counts to fix or to clear, those who roll together, and the dice."""
    text = args.rest(label=False)
    counts: dict[str, int | None] = {}
    for found in _COUNT.finditer(text):
        if not dice.looks_like_dice(name := found[1] or found[2]):
            if found[3].startswith("+"):
                raise Misread("A count is the whole total. For a bonus, type ", Typed("set NAME init=2"), ".")
            counts[name] = None if found[3].casefold() == "clear" else int(found[3])
            text = text.replace(found[0], "", 1)
    rest, groups = Args(scene.table, args.verb, text), []
    while rest.take("together"):
        groups.append([_here(scene, each) for each in rest.listed_characters()])
        if rest.peek().isalpha() and rest.peek() != "together":
            rest.character()
        if len(groups[-1]) < 2:
            raise args.misread("It takes two or more to roll together.")
    if (rest.has_character() or rest.peek().isalpha()) and not dice.is_roll(text):
        raise args.misread("A count is given as NAME=N.")
    return counts, groups, rest.rest(label=False)


def _here(scene: Scene, character: Character) -> Character:
    if not scene.table.has(character):
        raise Refused(character, " is in another scene.")
    return character


def _put_together(group: list[Character]) -> None:
    for character in group:
        GROUP.set(character, group[0].id)
        FIXED.clear(character)
        SCORE.clear(character)


def _fix(scene: Scene, name: str, count: int | None) -> None:
    if character := scene.table.find(name):
        SCORE.set(_here(scene, character), count)
        FIXED.set(character, count is not None or None)
        SHOWN.clear(character)
        GROUP.clear(character)
    else:
        _fix_name(scene, name, count)
    if count is not None:
        scene.say(character or Strong(name), Does(" · fixed at ", " · fixed at "), Strong(show_value(count)))
        shown = {each.name.casefold(): each.name for each in scene.table.present if not each.hidden}
        if not character and (near := nearest(name.casefold(), shown)):
            scene.add(Aside(f" · no character has that name. For {shown[near]}, type "), Typed("undo"), ".")


def _fix_name(scene: Scene, name: str, count: int | None) -> None:
    before = COUNTS.get(scene) or {}
    counts = {other: number for other, number in before.items() if id_of(other) != id_of(name)}
    if count is None and counts == before:
        raise Refused("Nothing called ", echo(name), " has a count.")
    if not _COUNT_NAME.fullmatch(name):
        raise Misread(echo(name), " will not do: a name has 40 letters at most, and no signs.")
    if len(counts) >= MOST_COUNTS:
        raise Refused(f"A fight has {MOST_COUNTS} counts at most that are no character’s.")
    COUNTS.set(scene, (counts if count is None else {**counts, name: count}) or None)


def _fighters(table: Table) -> list[Character]:
    """A player's character who is down has a place, for when it is healed. A beaten foe has none."""
    return [c for c in table.present if not c.retired and not (c.npc and c.is_out)]


def _group_of(character: Character) -> str:
    return GROUP.get(character) or character.table.rules.system.initiative_group(character) or character.id


def _place_all(scene: Scene) -> None:
    _place(scene, [character for character in _fighters(scene.table) if not FIXED.get(character)], {})


def _place(
    scene: Scene, characters: list[Character], placed: Mapping[str, Character], about: str = ""
) -> None:
    """One roll for each group, unless it is among those `placed` already."""
    groups: dict[str, list[Character]] = {}
    for character in characters:
        groups.setdefault(_group_of(character), []).append(character)
    rollers = {key: next((c for c in group if c.id == key), group[0]) for key, group in groups.items()}
    rolls = {key: _roll_of(scene, roller) for key, roller in rollers.items() if key not in placed}
    for key, group in groups.items():
        if first := placed.get(key):
            count, shown = SCORE.get(first) or 0, SHOWN.get(first) or ""
        else:
            given = scene.table.rules.system.initiative_count(scene, rollers[key])
            count, shown = given or (scene.roll(rolls[key], about, by=rollers[key], natural=False).total, "")
            if others := [each.name for each in group if each != rollers[key] and not each.hidden]:
                scene.add(" · with ", named(others))
        for character in group:
            SCORE.set(character, count)
            SHOWN.set(character, shown or None)


def _roll_of(scene: Scene, character: Character) -> dice.Roll:
    rules, text = scene.table.rules, DICE.get(scene) or _USUAL
    text, dialect = (
        (rules.system.initiative_dice(character), "standard") if text == _USUAL else (text, rules.dialect)
    )
    usual = {} if "init" in character.facts else {"init": 0}
    try:
        return dice.parse_one(text, dialect, {**usual, **scene.values(character)})
    except dice.DiceError as error:
        raise Misread(character, " cannot roll that.", character.veil(f" {error}")) from None


def admit_latecomers(scene: Scene) -> None:
    """Roll for whoever has come since the others rolled."""
    if not DICE.get(scene):
        return
    fighters = _fighters(scene.table)
    late = [character for character in fighters if SCORE.get(character) is None]
    placed = {_group_of(each): each for each in fighters if each not in late and not FIXED.get(each)}
    _place(scene, late, placed, "initiative")
    for character in late:
        _join_block(scene, character)


def _join_block(scene: Scene, character: Character) -> None:
    """One whose place is next to the present block joins it."""
    table = scene.table
    turn, order = TURN.get(table), _turn_order(table) or {}
    if not turn or turn.block is None or not turn.rank or character not in order:
        return
    low, high = sorted((turn.rank, order[character]))
    between = (other for other, rank in order.items() if low <= rank <= high and not other.unable)
    if character.npc == (turn.phase == GM.name) and all(other.npc == character.npc for other in between):
        wider = replace(turn, block=tuple(dict.fromkeys((*turn.block, character.id))), rank=high)
        TURN.set(table, wider, secret=character.hidden or TURN.is_secret(table))
        start_turns(scene, [character])


def _place_anew(scene: Scene) -> None:
    if DICE.get(scene) and scene.table.rules.system.initiative_each_round:
        _place_all(scene)


def _turn_order(table: Table) -> dict[Character, Rank] | None:
    """Highest first. Ties go to players, and then to whoever joined first."""
    if not DICE.get(table):
        return None
    order: dict[Character, Rank] = {
        character: (-(SCORE.get(character) or 0), character.npc, role.joined)
        for character in SCORE.holders(table)
        if table.has(character) and (role := ROLE.get(character))
    }
    for name, count in (COUNTS.get(table) or {}).items():
        order.setdefault(_Count(table, name), (-count, True, BIGGEST))
    return dict(sorted(order.items(), key=lambda place: place[1]))


def _order_line(table: Table) -> Iterator[Block]:
    order = (_turn_order(table) or {}).items()
    if shown := [(c, f" {SHOWN.get(c) or -rank[0]}") for c, rank in order if not (c.hidden or c.is_out)]:
        yield ("Initiative: ", joined(shown))


FEATURE = Feature(
    [initiative],
    summary=_order_line,
    summary_repeats=lambda table: table.rules.system.initiative_each_round,
    round_started=_place_anew,
    turn_order=_turn_order,
)
