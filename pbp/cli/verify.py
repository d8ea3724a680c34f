import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from pbp.audit.verify_export import verify_export
from pbp.errors import Mistake


def verify(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An export in JSON Lines.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    """Check an export. Needs no config, database or secret."""
    try:
        with file.open("rb") as start:
            # Windows PowerShell saves redirected output as UTF-16.
            encoding = "utf-16" if start.read(2) in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        with file.open(encoding=encoding, errors="replace") as lines:
            found = verify_export(lines)
    except OSError as error:
        raise Mistake(f"{file} cannot be read ({error.strerror}).") from None
    if as_json:
        print(json.dumps({"ok": not found.faults, **asdict(found)}))
    elif found.faults:
        print(*found.faults, "This export does not verify.", sep="\n")
    else:
        print(f"Verified: {found.entries} entries and {found.rolls} rolls of table {found.table}.")
    if found.faults:
        raise typer.Exit(1)
