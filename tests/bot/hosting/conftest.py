import pytest

from tests.bot.hosting.support import Site


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path)
    site.run()
    return site
