import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from pbp.cli.flags import Json, Kind
from pbp.cli.progress import progress_bar
from pbp.cli.sources import files_in, forum_kind, is_address, reading_files
from pbp.config.textfile import open_text
from pbp.errors import UsageError
from pbp.verify.comparison import verify_both
from pbp.verify.export import header_of, verify_export
from pbp.verify.findings import Findings
from pbp.verify.page import verifier_page
from pbp.verify.progress import Progress
from pbp.verify.report import report
from pbp.verify.thread import Threads
from pbp.verify.transcripts import read_address, read_files

_LONGEST_HEADER = 10_000


def verify(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE_OR_URL", help="A thread's address, its saved pages, or an export."),
    ] = None,
    kind: Kind = None,
    thread: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="Compare the export with this thread.")
    ] = None,
    as_json: Json = False,
    page: Annotated[
        bool, typer.Option("--page", help="Print a web page that checks replies. Save it with > verify.html.")
    ] = False,
) -> None:
    """Check the dice and the bot's words in a thread or an export.

    Anyone can do this: it needs no config and no account.

    Example: pbp verify "https://forum.example/viewtopic.php?t=42"
    """
    sources = [*(sources or ()), *(thread or ())]
    if page == bool(sources):
        raise UsageError("Give a thread's address, its saved pages or an export; or else --page alone.")
    if page:
        print(verifier_page(), end="")
        return
    with progress_bar() as progress:
        found, subject = _check(sources, forum_kind(kind), progress)
    if as_json:
        print(json.dumps({"ok": found.ok, **asdict(found)}))
    else:
        Console(soft_wrap=True, highlight=False).print(report(found, subject))
    if not found.ok:
        raise typer.Exit(1)


def _check(sources: Sequence[str], kind: str | None, progress: Progress) -> tuple[Findings, str]:
    addresses = [source for source in dict.fromkeys(sources) if is_address(source)]
    with reading_files():
        files = files_in(source for source in sources if source not in addresses)
        exports = [file for file in files if _is_export(file)]
        if len(exports) > 1:
            raise UsageError(f"{exports[0]} and {exports[1]} are both exports. Check one at a time.")
        pages = [file for file in files if file not in exports]
        transcripts = read_files(pages, kind, progress, wanted="an export or a page of a thread")
        for address in addresses:
            if not any(transcript.is_at(address) for transcript in transcripts):
                transcripts.append(read_address(address, kind, progress))
        if not exports:
            return Threads(transcripts, progress).verify(), "thread"
        with open_text(exports[0], errors="replace") as lines:
            if not transcripts:
                return verify_export(lines, progress=progress), "export"
            return verify_both(lines, Threads(transcripts, progress), progress=progress), "both"


def _is_export(file: Path) -> bool:
    with open_text(file, errors="replace") as text:
        first = text.read(_LONGEST_HEADER).lstrip().partition("\n")[0]
    return header_of(first) is not None
