"""Telling how far a long check has come."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]  # the task, how much is done, and of how much


def quietly(task: str, done: int, total: int | None) -> None:
    """The progress that nobody watches."""
