"""What a house file has happen by itself: at some moment, or when a resource or clock fills or empties."""

from collections.abc import Iterator, Sequence

from pbp_engine import dice
from pbp_engine.kit import Character, Refused, Scene, Slot, Table
from pbp_engine.systems.house.attempts import Terms, attempts_at
from pbp_engine.systems.house.consequences import Aftermath
from pbp_engine.systems.house.move_format import Trigger
from pbp_engine.systems.house.sheets import HouseSheets
from pbp_engine.systems.house.steps import Roller

EDGES = Slot("house-edges", tuple[str, ...])  # such as "stress fills", for as long as it stays full
FILLED = Slot("house-filled", tuple[str, ...])  # "alarm fills", from then until its triggers are played


def fire(scene: Scene, system: HouseSheets, moment: str, characters: Sequence[Character]) -> None:
    """Play a moment's triggers for each character, or just once if they use no sheet."""
    for trigger in (each for each in system.ruleset.triggers.values() if moment in each.on):
        for character in _each_or_once(system, trigger, characters):
            _play(scene, system, trigger, character)
    watch_edges(scene, system)


def _each_or_once(
    system: HouseSheets, trigger: Trigger, characters: Sequence[Character]
) -> Sequence[Character | None]:
    return characters if system.ruleset.needs_character(trigger) else [None]


def watch_edges(scene: Scene, system: HouseSheets) -> None:
    """One trigger may set off another, but each happens to a character only once, so none loops."""
    played: set[tuple[str, Character | None]] = set()
    while system.ruleset.watched and (due := list(_due(scene.table, system))):
        for trigger, character in due:
            if (trigger.name, character) not in played:
                played.add((trigger.name, character))
                _play(scene, system, trigger, character)


def _due(table: Table, system: HouseSheets) -> Iterator[tuple[Trigger, Character | None]]:
    """In the file's order, for what has filled or emptied since the last look."""
    reached = {character: note_edges(system, character) for character in table.cast}
    filled = set(FILLED.get(table) or ())
    FILLED.clear(table)
    for trigger in system.ruleset.triggers.values():
        yield from ((trigger, character) for character, edges in reached.items() if edges & set(trigger.on))
        if filled & set(trigger.on):
            yield from ((trigger, each) for each in _each_or_once(system, trigger, table.cast))


def note_filled(table: Table, system: HouseSheets, clock: str) -> None:
    """Its triggers wait until the deed that filled it has been told."""
    if (name := clock.casefold()) in system.ruleset.clocks and (name, "fills") in system.ruleset.watched:
        FILLED.set(table, (*(FILLED.get(table) or ()), f"{name} fills"))


def note_edges(system: HouseSheets, character: Character) -> set[str]:
    """Returns those that are new."""
    before, now = EDGES.get(character) or (), tuple(_edges(system, character))
    if now != before:
        EDGES.set(character, now, secret=character.numbers_hidden)
    return set(now) - set(before)


def _edges(system: HouseSheets, character: Character) -> Iterator[str]:
    for key, edge in system.ruleset.watched:
        resource = character.resource(key) if key in system.ruleset.resources else None
        if resource and resource.now == (resource.most if edge == "fills" else 0):
            yield f"{key} {edge}"


def _play(scene: Scene, system: HouseSheets, trigger: Trigger, character: Character | None) -> None:
    """One that cannot be carried out says so, and does not hold up the game."""
    if character and character.retired:
        return
    start = len(scene.draft.blocks)
    with scene.keeping_result(), scene.one_line():
        try:
            _carry_out(scene, system, trigger, character)
        except (dice.DiceError, Refused) as error:
            why = error.pieces if isinstance(error, Refused) else error.problem
            scene.say(f"The trigger {trigger.name} stopped. ", character.veil(why) if character else why)
    # A hidden NPC is not named for what happens by itself. Dice that were drawn in the open must be shown.
    if character and character.hidden and not any(each.table or each.draw for each in trigger.consequences):
        lines = scene.draft.blocks[start:]
        scene.draft.blocks[start:] = [(character.veil(line),) for line in lines if isinstance(line, tuple)]


def _carry_out(scene: Scene, system: HouseSheets, trigger: Trigger, character: Character | None) -> None:
    [attempt] = attempts_at(scene, system.ruleset, trigger, character, Terms())
    if trigger.when and not attempt.scope.holds(trigger.when):
        return
    if character:
        system.top_up(character)
    roller = Roller(scene, attempt, attempt.title)
    attempt = attempt.worked({}, roller.throw)
    roller.tell(system.ruleset, attempt)
    Aftermath(scene, system).follow(attempt)
