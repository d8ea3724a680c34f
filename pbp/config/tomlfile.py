"""A TOML file. Every mistake in it becomes one line that names the file and the place."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pbp.errors import UsageError
from pbp_engine.values.toml import BadToml, BadValue, TomlText


class BadKey(BadValue, UsageError):
    """A mistake in a table that may or may not have come from a file."""


class TomlFile(TomlText):
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        try:
            super().__init__(text)
        except BadToml as error:
            raise UsageError(f"{path}, {error}") from None

    @contextmanager
    def at(self, *table: str) -> Iterator[None]:
        """Mistakes raised within are said to be in this table of the file."""
        section = f", [{'.'.join(table)}]" if table else ""
        try:
            yield
        except BadValue as mistake:
            line = self.line_of((*table, *mistake.path))
            raise UsageError(f"{self.path}, line {line}{section}: {mistake}") from None
        except UsageError as mistake:
            raise UsageError(f"{self.path}{section}: {mistake}") from None
