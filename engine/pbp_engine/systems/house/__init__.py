"""House systems: a whole game's rules in one TOML text, which runs no code."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from pbp_engine.kit import (
    Args,
    Block,
    Character,
    Phase,
    Scene,
    System,
    Table,
    Values,
    Verb,
    everyone,
    joined,
    npcs,
    players,
    shared,
    show_value,
)
from pbp_engine.systems.house import moves, sheets
from pbp_engine.systems.house.book import Move, Ruleset, Sheet
from pbp_engine.systems.house.help import about, usage
from pbp_engine.systems.house.parts import BadSystem, parts_of
from pbp_engine.systems.house.reading import read_phases, read_sheet
from pbp_engine.systems.house.reading_moves import read_move

__all__ = ["BadSystem", "HouseSystem"]

USUAL_PHASES = {"players": "players", "gm": "gm"}
MOST_HINTS = 4
_WHO = {"players": players, "npcs": npcs, "everyone": everyone, "gm": npcs}


class HouseSystem(System):
    """Raises `BadSystem`."""

    def __init__(self, name: str, text: str) -> None:
        book = self.book = _read_book(name, text)
        self.name, self.title, self.example = name, book.title, book.example
        self.verbs = [*(self._verb(move) for move in book.moves.values()), self._odds_verb()]
        self.health = book.sheet.health or ""
        self.without = () if self.health else ("damage", "heal")
        self._phases = [self._phase(name, whose) for name, whose in book.phases.items()]

    def _verb(self, move: Move) -> Verb:
        play = partial(moves.play, book=self.book, move=move)
        return Verb((usage(move),), about(move), play, kind="action" if move.action else "move", gm=move.gm)

    def _odds_verb(self) -> Verb:
        def play(scene: Scene, args: Args) -> None:
            if name := args.take(*self.book.moves):
                moves.say_odds(scene, args, self.book.moves[name])
            else:
                shared("odds").play(scene, args)

        rolled = [f"odds {usage(move)}" for move in self.book.moves.values() if move.roll]
        told = "Show the exact chances of a move, typed as you would type it, or of any dice."
        usages = ("odds MOVE…", "odds DICE")
        return replace(shared("odds"), usages=usages, about=told, play=play, example=next(iter(rolled), ""))

    def _phase(self, name: str, whose: str) -> Phase:
        actions = [
            m for m in self.book.moves.values() if m.action and not m.gm and name in (m.phases or [name])
        ]
        hints = (*map(usage, actions[:MOST_HINTS]), "act TEXT", "pass")
        own = self.book.phases != USUAL_PHASES
        return Phase(
            name, _WHO[whose], gm=whose == "gm", optional=whose == "npcs", own_action=own, hints=hints
        )

    def phases(self, table: Table) -> Sequence[Phase]:
        return self._phases

    def make_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        sheets.make(self.book.sheet, character, values)

    def change_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        sheets.change(self.book.sheet, character, values)

    def derived(self, character: Character) -> Mapping[str, bool | int | str]:
        return sheets.unwritten(self.book.sheet, character)

    def check_counter(self, verb: str, character: Character, key: str) -> None:
        sheets.check_counter(self.book.sheet, verb, character, key)

    def sheet(self, character: Character) -> Iterable[Block]:
        derived = self.derived(character)
        worked_out = joined(
            f"{key} {show_value(derived[key])}" for key in self.book.sheet.derived if key in derived
        )
        return [*super().sheet(character), *[worked_out] * bool(worked_out)]


def _read_book(name: str, text: str) -> Ruleset:
    file = parts_of(text).only(
        "title", "example", "health", "values", "derived", "resources", "phases", "moves"
    )
    title = file["title"].text(name, longest=60) or name
    sheet, sample = read_sheet(file)
    example = file["example"].text() or _example(sheet)
    if not example.startswith("join "):
        raise file["example"].must_be(f'a command that makes a character, such as "{_example(sheet)}"')
    phases = read_phases(file) or USUAL_PHASES
    read = [read_move(part, sheet, sample, phases) for part in file["moves"]]
    if not read and not sample:
        raise file.wrong("there are no rules here. Begin with [values], [resources] or [moves.NAME].")
    return Ruleset(title, example, sheet, phases, {move.name: move for move in read})


def _example(sheet: Sheet) -> str:
    numbers = [
        f"{key}={rating.start}" for key, rating in sheet.values.items() if isinstance(rating.start, int)
    ]
    return " ".join(["join Ash", *numbers[:6]])
