"""`pbp scan`: what the bot sees on a page."""

from pathlib import Path
from typing import Annotated

import typer

from pbp.cli.quick_scan import print_scan


def scan(
    source: Annotated[
        str, typer.Argument(metavar="FILE_OR_URL", help="A saved page, or a thread's address.")
    ],
    kind: Annotated[str | None, typer.Option(help="The forum's engine, if it is not recognised.")] = None,
    profile: Annotated[Path | None, typer.Option(help="A profile of your own, to try it out.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Show the posts, authors and tags that the bot sees on one page of a thread."""
    print_scan(source, kind, profile, as_json=as_json)
