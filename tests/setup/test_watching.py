"""benchmarks/watching.py, with fewer threads."""

import pytest

from tests.setup.phpbb import PhpBBStandIn
from tests.setup.sweeps import Watcher
from tests.standins.nodebb import NodeBBStandIn

THREADS = 8
MAILBOX = 1


@pytest.fixture(params=[PhpBBStandIn, NodeBBStandIn])
def watcher(request, tmp_path, pauses):
    with request.param() as site:
        yield Watcher(site, tmp_path, THREADS, posts=21)


def test_a_quiet_sweep_costs_five_requests_at_most_and_misses_no_post(watcher):
    with watcher.running():
        assert max(watcher.sweeps(40)) <= 5
        watcher.site.post(watcher.threads[0], "Alice", "[[1d20 # Sneak]]")
        watcher.sweeps(1)
    assert "Sneak" in watcher.threads[0].by("dicebot")[-1].text


def test_without_a_list_a_quiet_thread_costs_one_request(watcher):
    with watcher.running(watching=False):
        assert watcher.sweeps(3) == [THREADS + MAILBOX] * 3
