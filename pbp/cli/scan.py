"""`pbp scan`: what the bot sees on a page."""

from pathlib import Path
from typing import Annotated

import typer

from pbp.cli.flags import Json, Kind
from pbp.cli.quick_scan import print_scan


def scan(
    source: Annotated[
        str, typer.Argument(metavar="FILE_OR_URL", help="A saved page, or a thread's address.")
    ],
    kind: Kind = None,
    profile: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Try a profile of your own: see docs/profiles.md.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show what the bot sees on one page of a thread.

    It lists each post with its author and its commands. It needs no config, and posts nothing.

    Example: pbp scan "https://forum.example/viewtopic.php?t=42"
    """
    print_scan(source, kind, profile, as_json=as_json)
