from pbp.bot.assembly import assemble, install
from pbp.bot.opening import set_up
from pbp.bot.runner import forum_lock
from pbp.cli.options import DEFAULT_CONFIG, ConfigFile, GameName
from pbp.config import load_config, unknown
from pbp.errors import Failure


def restart(game: GameName, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Start a stopped game afresh, with a new table id, when its key or database cannot be restored."""
    loaded = load_config(config)
    campaigns = {campaign.name: campaign for venue in assemble(loaded) for campaign in venue.campaigns}
    with loaded.at("games"):
        if game not in campaigns:
            raise unknown("game", game, campaigns)
    installation = install(loaded, new_key=True)
    lock = forum_lock(installation, campaigns[game].forum)
    try:
        lock.acquire(blocking=False)
    except TimeoutError:
        raise Failure("The bot is running. Stop it, and run this again.") from None
    try:
        set_up(installation, campaigns[game], afresh=True)
    finally:
        lock.release()
    print(
        f"Game {game} starts afresh, with whatever sheets the database still has. `pbp run` tells its thread."
    )
