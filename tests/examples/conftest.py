import pytest

from tests.setup.conftest import pauses, run, site, thread  # noqa: F401


@pytest.fixture(autouse=True)
def keep_collecting(monkeypatch):
    """Some commands switch the garbage collector off, and here they run in the tests' own process."""
    monkeypatch.setattr("gc.disable", lambda: None)
