"""The command line. Command NAME is the function NAME of the module NAME in this package."""

import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from keyword import iskeyword

from pbp import __version__
from pbp.errors import OperationError

COMMANDS = (
    "demo",
    "start",
    "init",
    "check",
    "run",
    "serve",
    "roll",
    "odds",
    "play",
    "systems",
    "import",
    "scan",
    "tally",
    "archive",
    "log",
    "export",
    "forget",
    "verify",
    "outbox",
    "resume",
    "restart",
    "backup",
    "restore",
)
_ABOUT = """A bot that rolls the dice, and keeps the sheets and turns, of games that are played on a forum.

To see a game, type `pbp demo`. To set up your own, type `pbp start`. For more on a command, add --help to it.
"""
# Importing Typer takes several times as long as a whole roll or scan, so their simple calls go without it.
_SHORTCUTS = {"roll": "pbp.cli.quick_roll", "scan": "pbp.cli.quick_scan"}


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal has → and −
    try:
        _dispatch(sys.argv[1:])
    except OperationError as failure:
        _leave(str(failure), failure.exit_code)
    except BrokenPipeError:
        # The reader has gone, as in `pbp log | head`; Python would complain again while flushing.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        if os.environ.get("PBP_DEBUG"):
            raise
        _leave(*_explain(error))


def _dispatch(arguments: Sequence[str]) -> None:
    shortcut = _SHORTCUTS.get(arguments[0]) if arguments else None
    if shortcut and import_module(shortcut).run_if_simple(arguments[1:]):
        return
    import typer

    # Rich's help would show programmers' types, such as <bool> after each flag.
    app = typer.Typer(
        add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    version = typer.Option(False, "--version", callback=_show_version, help="Show pbp's version.")
    app.callback(help=_ABOUT)(lambda _=version: None)
    for name in _needed_by(arguments):
        function = function_of(name)
        context = getattr(sys.modules[function.__module__], "CONTEXT", None)
        app.command(name, context_settings=context)(function)
    app(list(arguments), prog_name="pbp")


def _needed_by(arguments: Sequence[str]) -> Sequence[str]:
    """Only the command asked for is imported, which keeps the small ones quick."""
    if "--version" in arguments[:1]:
        return ()
    return arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"pbp {__version__}")
        sys.exit()


def function_of(command: str) -> Callable[..., None]:
    name = f"{command}_" if iskeyword(command) else command
    function: Callable[..., None] = getattr(import_module(f"pbp.cli.{name}"), name)
    return function


def _explain(error: Exception) -> tuple[str, int]:
    from pbp_adapters.errors import BadSettings, ForumError

    if isinstance(error, ForumError):
        return str(error), 2 if isinstance(error, BadSettings) else 1
    if isinstance(error, OSError):
        return f"{error.filename or 'The system says'}: {error.strerror or error}", 1
    return f"A fault in pbp itself ({type(error).__name__}: {error}). Set PBP_DEBUG=1 to see where.", 1


def _leave(message: str, code: int) -> None:
    print(message, file=sys.stderr)
    sys.exit(code)
