"""`pbp systems`."""

from pathlib import Path
from typing import Annotated

import typer

from pbp.errors import UsageError
from pbp.games.systems import load_system, shipped_files, system_names, warnings_about
from pbp_engine.game import System


def systems(
    system: Annotated[
        str | None, typer.Argument(metavar="SYSTEM", help="The name of a system, or a house file.")
    ] = None,
    copy: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Copy a built-in house system to this file, for you to change."),
    ] = None,
) -> None:
    """List the game systems, or show or copy one.

    Given a house file, which holds rules of your own, it checks the file for mistakes.

    Example: pbp systems blades --copy mine.toml
    """
    if copy:
        _copy(system or "", copy)
    elif system:
        _describe(load_system(system, Path()))
    else:
        for name in system_names():
            note = " (a house system: --copy FILE makes it yours)" * (name in shipped_files())
            try:
                print(f"{name:14} {load_system(name, Path()).title}{note}")
            except UsageError as broken:
                print(f"{name:14} {broken}")


def _describe(system: System) -> None:
    print(f"{system.title}\n  !{system.example}")
    for verb in system.verbs:
        print(f"  !{verb.usages[0]}\n      {verb.about.splitlines()[0] if verb.about else ''}")
    for warning in warnings_about(system):
        print(warning)


def _copy(name: str, to: Path) -> None:
    if name.lower() not in (shipped := shipped_files()):
        raise UsageError(f"Name the system to copy: {', '.join(shipped)}.")
    to = to if to.suffix else to.with_name(f"{to.name}.toml")
    try:
        with to.open("xb") as file:
            file.write(shipped[name.lower()].read_bytes())
    except FileExistsError:
        raise UsageError(f"{to} is there already. Choose another name.") from None
    print(f'Wrote {to}. Edit it, check it with `pbp systems {to}`, and set system = "{to.as_posix()}".')
