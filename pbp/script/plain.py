"""Reports as `pbp play` prints them."""

from pbp.render.blocks import Renderer
from pbp.render.plain import PLAY_TEXT
from pbp.script.memory import MemoryGame
from pbp_engine.values.report import Person, Report


def plain_text(report: Report, game: MemoryGame) -> str:
    def name(person: Person) -> str:
        return "@" * person.call + game.accounts[person.seat - 1]

    return "\n".join(PLAY_TEXT.lines(report, Renderer(name, game.game.rules.spell, safe=str)))
