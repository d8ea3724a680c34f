import pytest

from tests.desk.support import Client, world_with_desk


@pytest.fixture
def world(tmp_path):
    with world_with_desk(tmp_path) as world:
        world.morgan = Client(world.address, world.links["Morgan"])
        yield world
