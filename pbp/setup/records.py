"""What the database and the key file say about a config's games. Neither is made if it is missing."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from sqlmodel import col, func, select

from pbp.config.settings import Config
from pbp.errors import OperationError
from pbp.setup.findings import Finding, fail
from pbp.store.database import Database, has_database, open_database
from pbp.store.private import read_key
from pbp.store.schema import newest_revision
from pbp.store.seats import name_key
from pbp.store.tables import Delivery, GameRow, Reply, Seat


@dataclass
class Records:
    """Each is by game."""

    public_keys: dict[str, str] = field(default_factory=dict)
    names: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))  # by `name_key`
    held: Counter[str] = field(default_factory=Counter)
    delivered: Counter[str] = field(default_factory=Counter)


def read_records(config: Config) -> Records:
    records = Records()
    # Opening an empty or older database would change it.
    if not has_database(config) or Database(config.database).revision() < newest_revision():
        return records
    with open_database(config).reading() as session:
        records.public_keys = {game.name: game.public_key for game in session.exec(select(GameRow))}
        for seat in session.exec(select(Seat).where(col(Seat.account).is_not(None))):
            records.names[seat.game][seat.gm_as or name_key(seat.name)] = seat.name
        for state, counts in ((Delivery.HELD, records.held), (Delivery.DELIVERED, records.delivered)):
            replies = select(Reply.game, func.count()).where(Reply.state == state).group_by(Reply.game)
            counts.update(dict(session.exec(replies).all()))
    return records


def key_findings(config: Config, records: Records) -> Iterator[Finding]:
    restore = "Restore it from a backup, or run `pbp restart {}` to go on with new dice."
    if not config.key_file.exists():
        if game := next(iter(records.public_keys), None):
            missing = f"the key file {config.key_file} is missing, and the games were played with it."
            yield fail("Key", f"{missing} {restore.format(game)}")
        return
    try:
        key = read_key(config.key_file)
    except OperationError as failure:
        yield fail("Key", str(failure))
        return
    for game in config.games:
        if records.public_keys.get(game, key.public) != key.public:
            other = f"it was played with another key than the one in {config.key_file}."
            yield fail(f"Game {game}", f"{other} {restore.format(game)}")
