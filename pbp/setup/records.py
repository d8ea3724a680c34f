"""What the database and the key file say about a config's games. Neither is made if it is missing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pbp.config.settings import Config
from pbp.errors import OperationError
from pbp.games.context import ForumContext, utc_now
from pbp.games.listed import listed_games
from pbp.setup.findings import Finding, fail, wait
from pbp.store.database import is_current, open_database
from pbp.store.game_reader import GameReader
from pbp.store.incidents import Cause, Scope, Subject
from pbp.store.private import read_key
from pbp.store.tables import GameState, Seat


@dataclass(frozen=True)
class GameRecord:
    public_key: str = ""
    seats: Sequence[Seat] = ()
    replies: Counter[str] = field(default_factory=Counter)  # by `Delivery`


Records = dict[str, GameRecord]
_TRIED_BY_THE_CHECK = (Cause.LOGIN, Cause.UNREACHABLE, Cause.BLOCKED, Cause.UNREADABLE)


def read_records(config: Config) -> Records:
    if not is_current(config):
        return {}
    with open_database(config).reading() as store:
        return {name: _record(GameReader(store.ledger(name))) for name in store.game_names()}


def incident_findings(config: Config) -> Iterator[Finding]:
    """What the bot has met and no check can try: a limit, a held post, a refusal of what it wrote."""
    if not is_current(config):
        return
    forums = [Subject(Scope.FORUM, name) for name in config.forums]
    with open_database(config).reading() as store:
        games = listed_games(config, store)
        incidents = store.incidents.of(*forums, *(Subject(Scope.GAME, name) for name in games))
    for incident in incidents:
        is_over = incident.until and not incident.since <= utc_now() < incident.until
        if not is_over and incident.cause not in _TRIED_BY_THE_CHECK:
            yield wait("", f"{incident.message} It began on {incident.since:%Y-%m-%d at %H:%M} UTC.")


def _record(reader: GameReader) -> GameRecord:
    seats = [seat for seat in reader.seats if seat.account]
    return GameRecord(reader.game.public_key, seats, reader.reply_counts())


def key_findings(config: Config, records: Records, contexts: Sequence[ForumContext]) -> Iterator[Finding]:
    restore = "Restore it from a backup, or run `pbp restart {}` to go on with new dice."
    if not config.key_file.exists():
        if game := next(iter(records), None):
            missing = f"the key file {config.key_file} is missing, and the games were played with it."
            yield fail("Key", f"{missing} {restore.format(game)}")
        return
    try:
        key = read_key(config.key_file)
    except OperationError as failure:
        yield fail("Key", str(failure))
        return
    going_on = (game.name for each in contexts for game in each.games if game.config.state != GameState.ENDED)
    for game in dict.fromkeys([*config.games, *going_on]):
        if game in records and records[game].public_key != key.public:
            other = f"it was played with another key than the one in {config.key_file}."
            yield fail(f"Game {game}", f"{other} {restore.format(game)}")
