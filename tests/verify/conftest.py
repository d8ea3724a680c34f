from tests.bot.conftest import new_world, world  # noqa: F401
