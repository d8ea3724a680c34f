"""From a config to the things that it describes."""

from dataclasses import dataclass
from urllib.parse import quote

from sqlmodel import select

from pbp.bot.context import Campaign, Clock, Installation, utc_now
from pbp.config import Arrangements, Config, GameConfig
from pbp.errors import Failure, Mistake
from pbp.forums import open_forum
from pbp.proofs.beacon import QUICKNET
from pbp.store.database import Database
from pbp.store.private import Memory, make_key, read_key
from pbp.store.tables import GameRow
from pbp.systems import load_system
from pbp_adapters.errors import BadSettings
from pbp_adapters.forum import Forum
from pbp_adapters.posts import Thread
from pbp_engine.game import BadOption, Rules


@dataclass(frozen=True)
class Venue:
    """A forum, and the games that are played on it."""

    name: str
    forum: Forum
    memory: Memory
    campaigns: list[Campaign]


def assemble(config: Config) -> list[Venue]:
    """Finds every mistake in the config, and touches neither the network nor the disk."""
    if not config.games:
        raise Mistake(f"{config.path}: it has no game. Add a [games.NAME] table, as in config.example.toml.")
    venues = {}
    for name, table in config.forums.items():
        memory = Memory(config.key_file.with_suffix(".sessions") / f"{quote(name, safe='')}.json")
        with config.at(f"forums.{name}"):
            venues[name] = Venue(name, open_forum(table, config.folder, memory), memory, [])
    readers: dict[tuple[str, str], str] = {}
    for name, game in config.games.items():
        with config.at(f"games.{name}"):
            campaign = _campaign(config, name, game, venues[game.forum].forum)
            for thread in campaign.threads.values():
                if (other := readers.setdefault((campaign.site, thread.id), name)) != name:
                    raise Mistake(
                        f"the game {other} reads {thread.url} too. A thread can belong to only one."
                    )
        venues[game.forum].campaigns.append(campaign)
    return list(venues.values())


def rules_of(config: Config, game: GameConfig) -> Rules:
    try:
        return Rules(
            load_system(game.system, config.folder), game.options, also_known=Arrangements.model_fields
        )
    except BadOption as error:
        raise Mistake(str(error)) from None


def install(config: Config, *, new_key: bool = False, clock: Clock = utc_now) -> Installation:
    """Open the database and the key. Unless asked for, a key is made only for an empty database."""
    database = Database(config.database)
    with database.lock("key"):
        if config.key_file.exists():
            return Installation(database, read_key(config.key_file), clock)
        with database.reading() as session:
            game = session.exec(select(GameRow.name)).first()
        if game and not new_key:
            raise Failure(
                f"The key file {config.key_file} is missing, and the games were played with it. "
                f"Restore it from a backup, or run `pbp restart {game}` to go on with a new key."
            )
        return Installation(database, make_key(config.key_file), clock)


def _campaign(config: Config, name: str, game: GameConfig, forum: Forum) -> Campaign:
    def thread(address: str) -> Thread:
        try:
            return forum.thread(address.strip())
        except BadSettings as error:
            raise Mistake(str(error)) from None

    home = thread(game.thread)
    reply_in = thread(game.reply_in) if game.reply_in else None
    threads = [home, *map(thread, game.also_read), *filter(None, [reply_in])]
    return Campaign(
        name=name,
        forum=forum,
        system=game.system,
        rules=rules_of(config, game),
        gms=tuple(game.gms),
        home=home,
        threads={each.id: each for each in threads},
        reply_in=reply_in,
        status_post=game.status_post,
        beacon=QUICKNET if game.beacon == "drand" else None,
        beacon_urls=tuple(game.beacon_urls),
    )
