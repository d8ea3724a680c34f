import time

import pytest

from tests.web.support import Server


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def pauses(monkeypatch):
    """The seconds that the code would have slept."""
    slept = []
    monkeypatch.setattr(time, "sleep", lambda seconds: slept.append(seconds) if seconds else None)
    return slept
