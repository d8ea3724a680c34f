"""Asking a GM: at a terminal, from lines piped in, or with nobody there."""

import sys
from collections.abc import Callable
from getpass import getpass

from pbp.errors import UsageError
from pbp_adapters.errors import BadSettings

Accept = Callable[[str], str]  # gives the answer as it is to be kept, or raises why it will not do


def ask(
    question: str, given: str | None = None, *, default: str = "", secret: bool = False, accept: Accept = str
) -> str:
    """A flag's answer is `given`. An empty answer takes the default, which may be empty too: a gap."""
    if given is not None:
        return given and accept(given)
    while True:
        answer = _read(f"{question}{f' [{default}]' if default else ''}: ", secret) or default
        try:
            return answer and accept(answer)
        except (UsageError, BadSettings) as mistake:
            # Asked again, a pipe would give the next question's answer.
            if not _at_terminal():
                raise
            print(mistake)


def _at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _read(prompt: str, secret: bool) -> str:
    try:
        if _at_terminal():
            return getpass(prompt) if secret else input(prompt).strip()
        line = sys.stdin.buffer.readline().decode("utf-8-sig").rstrip("\r\n") if sys.stdin else ""
    except EOFError:
        print()
        return ""
    except UnicodeDecodeError:
        raise UsageError("The answers are not in UTF-8.") from None
    print(prompt, "" if secret else line, sep="")
    return line if secret else line.strip()
