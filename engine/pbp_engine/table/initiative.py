"""Initiative in blocks: each run of players, or of NPCs, is one phase."""

from dataclasses import replace
from itertools import takewhile

from pbp_engine import dice
from pbp_engine.table.characters import ROLE, Character
from pbp_engine.table.phases import GM, PLAYERS, TURN, Rank, Turn
from pbp_engine.table.scene import Scene
from pbp_engine.table.slots import TableSlot
from pbp_engine.table.table import Table
from pbp_engine.values.wording import Misread

USUAL_DICE = "1d20+@init"
DICE = TableSlot("initiative-dice", str, lasts="combat")
SCORE = TableSlot("initiative", int, lasts="combat")


def fighters(table: Table) -> list[Character]:
    """A player's character who is down has a place, for when it is healed. A beaten foe has none."""
    return [c for c in table.cast if not c.retired and not (c.npc and c.unable)]


def roll_initiative(scene: Scene, characters: list[Character], text: str) -> None:
    rolls = [_roll_of(scene, character, text) for character in characters]
    for character, roll in zip(characters, rolls, strict=True):
        SCORE.set(character, scene.roll(roll, "initiative", by=character).total)


def _roll_of(scene: Scene, character: Character, text: str) -> dice.Roll:
    try:
        return dice.parse_one(text, scene.table.rules.dialect, {"init": 0, **scene.values(character)})
    except dice.DiceError as error:
        raise Misread(character, " cannot roll that.", character.veil(f" {error}")) from None


def admit_latecomers(scene: Scene) -> None:
    """Roll for whoever has come since the others rolled. Next to the present block, they join it."""
    table, text = scene.table, DICE.get(scene)
    late = [character for character in fighters(table) if SCORE.get(character) is None] if text else []
    roll_initiative(scene, late, text or "")
    for character in late:
        turn = TURN.get(table)
        if turn and turn.block is not None and turn.rank and character.npc == (turn.phase == GM.name):
            low, high = sorted((turn.rank, rank(character)))
            if all(other.npc == character.npc for other in order(table) if low <= rank(other) <= high):
                wider = replace(turn, block=(*turn.block, character.id), rank=high)
                TURN.set(table, wider, secret=character.hidden or TURN.is_secret(table))


def rank(character: Character) -> Rank:
    """Highest first, and ties to players."""
    role = ROLE.get(character)
    return -(SCORE.get(character) or 0), character.npc, role.joined if role else 0


def order(table: Table) -> list[Character]:
    return sorted((character for character in SCORE.holders(table) if not character.unable), key=rank)


def block_after(table: Table, turn: Turn | None, number: int, entry: int) -> Turn | None:
    """The round's next block, or without `turn` its first. None at the round's end."""
    able = order(table)
    if turn and turn.rank is None:
        return None
    left = [character for character in able if not (turn and turn.rank) or rank(character) > turn.rank]
    if run := list(takewhile(lambda character: character.npc == left[0].npc, left)):
        name = GM.name if run[0].npc else PLAYERS.name
        return Turn(number, name, entry, tuple(character.id for character in run), rank(run[-1]))
    # With no foe left standing, the GM still has a say in each round.
    if turn is None or (turn.phase != GM.name and not any(character.npc for character in able)):
        return Turn(number, GM.name, entry, ())
    return None
