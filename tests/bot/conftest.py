import pytest

from tests.bot.world import World


@pytest.fixture
def new_world(tmp_path):
    """Before the bot's first run."""
    return World(tmp_path)


@pytest.fixture
def world(new_world):
    new_world.run()
    return new_world
