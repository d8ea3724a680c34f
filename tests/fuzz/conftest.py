import os

import pytest

from tests.fuzz.fuzzer import Fuzzer


@pytest.fixture
def fuzz(request):
    """For a longer run on other inputs: `FUZZ_SEED=2 FUZZ_TIMES=20 pytest tests/fuzz`."""
    return Fuzzer(f"{request.node.name} {os.getenv('FUZZ_SEED', '1')}", int(os.getenv("FUZZ_TIMES", "1")))
