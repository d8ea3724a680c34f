import json
import sys
from collections.abc import Iterable
from typing import Annotated, Any

import typer

from pbp.audit.filters import read_filter
from pbp.audit.log import as_json, as_text
from pbp.cli.flags import Json
from pbp.cli.options import DEFAULT_CONFIG, ConfigFile, GameName, ledger_of
from pbp.games.context import utc_now
from pbp.store.log import Log, Record
from pbp.store.tables import Flag


def _filter(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


def log(
    game: GameName,
    player: Annotated[
        str | None, _filter("NAME", "Only this player's entries. Give their name on the forum.")
    ] = None,
    character: Annotated[str | None, _filter("NAME", "Only this character's entries.")] = None,
    tale: Annotated[str | None, _filter("TITLE", "Only the tale with this title.")] = None,
    round: Annotated[str | None, _filter("N", "Only this round, of any tale unless you give --tale.")] = None,
    kind: Annotated[
        str | None, _filter("VERB", "Only this command, such as roll. The summaries are called turn.")
    ] = None,
    since: Annotated[
        str | None, _filter("DATE", "From this day on, such as 2027-03-01, or 7d for a week ago.")
    ] = None,
    until: Annotated[str | None, _filter("DATE", "Up to and including this day.")] = None,
    flag: Annotated[str | None, _filter("WHICH", f"Only entries with this mark: {', '.join(Flag)}.")] = None,
    last: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=10_000, help="Only the latest N entries.")
    ] = None,
    in_json: Json = False,
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Show all that has happened in a game, secrets included.

    Each option but --json and --config leaves some entries out.

    Example: pbp log keep --player Alice --since 7d
    """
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
