from pbp.bot.opening import set_up
from pbp.cli.options import DEFAULT_CONFIG, ConfigFile, GameName
from pbp.config.settings import load_config, unknown
from pbp.games.assembly import install
from pbp.games.game_list import assemble_with_listed
from pbp.games.locks import while_stopped


def restart(game: GameName, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Start a stopped game afresh when no backup can save it.

    Use it only if the key or the database is lost, and stop the bot first. The game keeps the sheets that the
    database still has, and its thread is told.

    Example: pbp restart keep
    """
    loaded = load_config(config)
    games = {each.name: each for context in assemble_with_listed(loaded) for each in context.games}
    with loaded.at("games"):
        if game not in games:
            raise unknown("game", game, games)
    with while_stopped(loaded):
        set_up(install(loaded, new_key=True), games[game], afresh=True)
    print(
        f"Game {game} starts afresh, with whatever sheets the database still has. `pbp run` tells its thread."
    )
