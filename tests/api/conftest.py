"""Each module gives its own `site`, a running stand-in."""

import pytest

from tests.standins import connect


@pytest.fixture
def game(site):
    return site.start_thread()


@pytest.fixture
def bot(site):
    return connect(site.settings())


@pytest.fixture
def thread(bot, game):
    return bot.thread(game.url)
