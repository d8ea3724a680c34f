"""Errors that end a command with one line, never a traceback."""


class OperationError(Exception):
    """A failed check, or something that could not be reached."""

    exit_code = 1


class UsageError(OperationError):
    """A mistake in the call, the config or the expression."""

    exit_code = 2
