"""The game system that a house file describes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pbp_engine.kit import (
    Args,
    Character,
    Phase,
    Scene,
    Table,
    Values,
    Verb,
    defuse,
    everyone,
    npcs,
    players,
    shared,
    visible,
)
from pbp_engine.systems.house import cards
from pbp_engine.systems.house.checks import CheckedRuleset
from pbp_engine.systems.house.formulas import Scope
from pbp_engine.systems.house.help import about, usage
from pbp_engine.systems.house.misplaced import misplaced_keys
from pbp_engine.systems.house.move_format import Move
from pbp_engine.systems.house.moves import play_move
from pbp_engine.systems.house.odds import say_odds
from pbp_engine.systems.house.ruleset import CARDS, JOKER, USUAL_PHASES
from pbp_engine.systems.house.sheets import HouseSheets
from pbp_engine.systems.house.triggers import fire, note_edges, note_filled, watch_edges
from pbp_engine.values.toml import BadToml, BadValue, TomlText, validate

MOST_HINTS = 4
_SHARED_HINTS = {"act": "act TEXT", "pass": "pass"}
_WHO = {"players": players, "npcs": npcs, "everyone": everyone, "gm": npcs}


class BadSystem(BadToml):
    """A mistake in a house file."""


class HouseSystem(HouseSheets):
    """Raises `BadSystem`."""

    extends_shared = False  # a move called `pass` or `pause` need not do what that verb does
    effect_dice = True

    def __init__(self, name: str, text: str) -> None:
        try:
            toml = TomlText(visible(text))
            ruleset = self.ruleset = validate(CheckedRuleset, toml.table)
        except BadToml as error:
            raise BadSystem(error.line, error.problem) from None
        except BadValue as mistake:
            raise BadSystem(toml.line_of(mistake.path), str(mistake)) from None
        self.definition, self._toml = toml.table, toml
        self.name, self.title, self.example = name, ruleset.title or defuse(name), ruleset.example
        moves = [self._verb(move) for move in ruleset.moves.values()]
        self.verbs = moves if "odds" in ruleset.moves else [*moves, self._odds_verb()]
        self.health = ruleset.health or ""
        self.without = () if self.health else ("damage", "heal")
        self.starts_with = (*ruleset.clocks.values(), *ruleset.decks.values(), *ruleset.tables.values())
        self.credit, self.npc_numbers = ruleset.credit, ruleset.npc_numbers
        self.spellings = {
            name.replace("-", " "): name for name in ruleset.moves if name.split("-")[0] not in ruleset.moves
        }
        self.initiative_each_round = ruleset.initiative == CARDS
        self._phases = [self._phase(name, whose) for name, whose in ruleset.phases.items()]

    def warnings(self) -> list[str]:
        """About lines that are allowed, but may not do what was meant."""
        return [
            f"On line {self._toml.line_of((section, key))}, {key} stands under [{section}], "
            f"so it is only a value on each sheet. To set the game’s {key}, move that line to the top, "
            "above every [section]."
            for section, key in misplaced_keys(self.ruleset, self._toml.table)
        ]

    def _verb(self, move: Move) -> Verb:
        play = partial(play_move, system=self, move=move)
        # Where a round has several actions, the move itself counts them.
        is_the_turn = move.action and self.ruleset.actions == 1
        told = (usage(self.ruleset, move),), about(self.ruleset, move)
        return Verb(*told, play, kind="action" if is_the_turn else "move", gm=move.gm)

    def _odds_verb(self) -> Verb:
        def play(scene: Scene, args: Args) -> None:
            if name := args.take(*self.ruleset.moves):
                say_odds(scene, args, self.ruleset, self.ruleset.moves[name])
            else:
                shared("odds").play(scene, args)

        rolled = [f"odds {usage(self.ruleset, move)}" for move in self.ruleset.moves.values() if move.steps]
        told = "Show the exact chances of a move, typed as you would type it, or of any dice."
        usages = ("odds MOVE…", "odds DICE")
        return replace(shared("odds"), usages=usages, about=told, play=play, example=next(iter(rolled), ""))

    def _phase(self, name: str, whose: str) -> Phase:
        moves = self.ruleset.moves
        actions = [m for m in moves.values() if m.action and not m.gm and name in (m.phases or [name])]
        usual = [hint for verb, hint in _SHARED_HINTS.items() if verb not in moves]
        hints = (*(usage(self.ruleset, move, options=False) for move in actions[:MOST_HINTS]), *usual)
        own = self.ruleset.phases != USUAL_PHASES
        return Phase(
            name, _WHO[whose], gm=whose == "gm", optional=whose == "npcs", own_action=own, hints=hints
        )

    def phases(self, table: Table) -> Sequence[Phase]:
        return self._phases

    def make_sheet(self, scene: Scene, character: Character, values: Values) -> None:
        """A resource that begins full has not just filled."""
        super().make_sheet(scene, character, values)
        note_edges(self, character)

    # Initiative

    def initiative_dice(self, character: Character) -> str:
        if not self.ruleset.initiative or self.ruleset.initiative == CARDS:
            return super().initiative_dice(character)
        scope = Scope({key: value for key, value in character.facts.items() if isinstance(value, int | str)})
        return scope.without_functions(scope.branch(self.ruleset.initiative))

    def initiative_count(self, scene: Scene, character: Character) -> tuple[int, str] | None:
        if self.ruleset.initiative != CARDS:
            return None
        place, card = cards.deal(scene, character)
        if card == cards.JOKER:
            fire(scene, self, JOKER, [character])
        return place, card

    # The moments that triggers wait for

    def _at(self, scene: Scene, moment: str, characters: Sequence[Character] | None = None) -> None:
        fire(scene, self, moment, scene.table.present if characters is None else characters)

    def after_command(self, scene: Scene) -> None:
        watch_edges(scene, self)

    def clock_filled(self, scene: Scene, name: str) -> None:
        note_filled(scene.table, self, name)

    def turn_started(self, scene: Scene, character: Character) -> None:
        self._at(scene, "turn starts", [character])

    def turn_ended(self, scene: Scene, character: Character) -> None:
        self._at(scene, "turn ends", [character])

    def round_started(self, scene: Scene) -> None:
        self._at(scene, "round starts")

    def round_ended(self, scene: Scene) -> None:
        self._at(scene, "round ends")

    def combat_started(self, scene: Scene) -> None:
        self._at(scene, "combat starts")

    def combat_ended(self, scene: Scene) -> None:
        self._at(scene, "combat ends")

    def tale_started(self, scene: Scene, args: Args) -> None:
        self._at(scene, "tale starts", scene.table.cast)

    def tale_ended(self, scene: Scene) -> None:
        self._at(scene, "tale ends", scene.table.cast)

    def session_started(self, scene: Scene) -> None:
        self._at(scene, "session starts", scene.table.cast)

    def session_ended(self, scene: Scene) -> None:
        self._at(scene, "session ends", scene.table.cast)

    def rested(self, scene: Scene, length: str) -> None:
        self._at(scene, f"{length} rest")
