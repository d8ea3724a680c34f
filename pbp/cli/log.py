import json
import sys
from collections.abc import Iterable
from typing import Annotated, Any

import typer

from pbp.audit.filters import read_filter
from pbp.audit.log import as_json, as_text
from pbp.cli.options import DEFAULT_CONFIG, ConfigFile, GameName, ledger_of
from pbp.games.context import utc_now
from pbp.store.log import Log, Record
from pbp.store.tables import Flag


def _filter(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="Filters")


def log(
    game: GameName,
    player: Annotated[str | None, _filter("NAME", "As the forum shows it.")] = None,
    character: Annotated[str | None, _filter("NAME", "A player's or the GM's.")] = None,
    tale: Annotated[str | None, _filter("TITLE", "As given to `tale start`.")] = None,
    round: Annotated[str | None, _filter("N", "Of any tale, unless one is named.")] = None,
    kind: Annotated[str | None, _filter("VERB", "Such as roll or damage; turn for the summaries.")] = None,
    since: Annotated[
        str | None, _filter("DATE", "2027-03-01, with a time in UTC if you like, or 7d.")
    ] = None,
    until: Annotated[str | None, _filter("DATE", "That day is included.")] = None,
    flag: Annotated[str | None, _filter("WHICH", f"One of: {', '.join(Flag)}.")] = None,
    last: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=10_000, help="Only the latest N.")
    ] = None,
    in_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Show a game's audit log, secrets included."""
    typed = {"player": player, "character": character, "tale": tale, "round": round}
    typed |= {"kind": kind, "since": since, "until": until, "flag": flag}
    with ledger_of(game, config) as ledger:
        entries = Log(ledger)
        wanted = read_filter(entries, typed, utc_now())
        records = reversed(entries.latest(wanted, last)) if last else entries.all(wanted)
        (_print_json if in_json else _print_text)(entries, records)


def _print_text(entries: Log, records: Iterable[Record]) -> None:
    record = None
    for record in records:
        print(*as_text(entries, record), sep="\n")
    if not record:
        kinds = ", ".join(entries.distinct("kind"))
        print(f"No entry matches. The kinds of entry so far: {kinds}.", file=sys.stderr)


def _print_json(entries: Log, records: Iterable[Record]) -> None:
    print("[", end="")
    for number, record in enumerate(records):
        print("," * bool(number), json.dumps(as_json(entries, record)), sep="\n", end="")
    print("\n]")
