"""The game system that a house file describes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pbp_engine.kit import Args, Phase, Scene, Table, Verb, defuse, everyone, npcs, players, shared, visible
from pbp_engine.systems.house.checks import CheckedRuleset
from pbp_engine.systems.house.help import about, usage
from pbp_engine.systems.house.moves import play_move, say_odds
from pbp_engine.systems.house.ruleset import USUAL_PHASES, Move
from pbp_engine.systems.house.sheets import HouseSheets
from pbp_engine.values.toml import BadToml, BadValue, TomlText, validate

MOST_HINTS = 4
_SHARED_HINTS = {"act": "act TEXT", "pass": "pass"}
_WHO = {"players": players, "npcs": npcs, "everyone": everyone, "gm": npcs}


class BadSystem(BadToml):
    """A mistake in a house file."""


class HouseSystem(HouseSheets):
    """Raises `BadSystem`."""

    extends_shared = False  # a move called `pass` or `pause` need not do what that verb does

    def __init__(self, name: str, text: str) -> None:
        try:
            toml = TomlText(visible(text))
            ruleset = self.ruleset = validate(CheckedRuleset, toml.table)
        except BadToml as error:
            raise BadSystem(error.line, error.problem) from None
        except BadValue as mistake:
            raise BadSystem(toml.line_of(mistake.path), str(mistake)) from None
        self.definition = toml.table
        self.name, self.title, self.example = name, ruleset.title or defuse(name), ruleset.example
        moves = [self._verb(move) for move in ruleset.moves.values()]
        self.verbs = moves if "odds" in ruleset.moves else [*moves, self._odds_verb()]
        self.health = ruleset.health or ""
        self.without = () if self.health else ("damage", "heal")
        self._phases = [self._phase(name, whose) for name, whose in ruleset.phases.items()]

    def _verb(self, move: Move) -> Verb:
        play = partial(play_move, system=self, move=move)
        return Verb((usage(move),), about(move), play, kind="action" if move.action else "move", gm=move.gm)

    def _odds_verb(self) -> Verb:
        def play(scene: Scene, args: Args) -> None:
            if name := args.take(*self.ruleset.moves):
                say_odds(scene, args, self.ruleset.moves[name])
            else:
                shared("odds").play(scene, args)

        rolled = [f"odds {usage(move)}" for move in self.ruleset.moves.values() if move.roll]
        told = "Show the exact chances of a move, typed as you would type it, or of any dice."
        usages = ("odds MOVE…", "odds DICE")
        return replace(shared("odds"), usages=usages, about=told, play=play, example=next(iter(rolled), ""))

    def _phase(self, name: str, whose: str) -> Phase:
        moves = self.ruleset.moves
        actions = [m for m in moves.values() if m.action and not m.gm and name in (m.phases or [name])]
        usual = [hint for verb, hint in _SHARED_HINTS.items() if verb not in moves]
        hints = (*map(usage, actions[:MOST_HINTS]), *usual)
        own = self.ruleset.phases != USUAL_PHASES
        return Phase(
            name, _WHO[whose], gm=whose == "gm", optional=whose == "npcs", own_action=own, hints=hints
        )

    def phases(self, table: Table) -> Sequence[Phase]:
        return self._phases
