from tests.setup.conftest import pauses, run, site, thread  # noqa: F401
