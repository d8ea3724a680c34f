import pytest

from tests.bot.world import World


@pytest.fixture(params=["sqlite", "postgresql"])
def world(request, tmp_path):
    """A game with a bit of everything, on each kind of database."""
    world = World(
        tmp_path, request.getfixturevalue("postgres") if request.param == "postgresql" else "pbp.db"
    )
    world.configure(options='deadline = "48h"\nstatus_post = true')
    world.run()
    world.post("Zoë 🎲", "!join Ash hp=10/10\n!order roll 1d20 # keep \0watch")
    edited = world.post("Morgan", "!tale start The ford\n!damage Ash 1d4\n!undo\n!secret roll 1d6")
    world.run()
    world.board.edit(edited, "Never mind.")
    world.board.whisper("Zoë 🎲", "dicebot", "!sheet")
    world.wait(hours=49)
    world.run()
    return world
