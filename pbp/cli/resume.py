from pbp.cli.options import DEFAULT_CONFIG, ConfigFile, GameName, ledger_of
from pbp.games.changes import resume_game
from pbp.games.context import utc_now
from pbp.store.transaction import Transaction


def resume(game: GameName, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Go on with a game that has ended or that an admin has paused.

    Example: pbp resume keep
    """
    with ledger_of(game, config, writing=True) as ledger:
        assert isinstance(ledger.session, Transaction)
        resume_game(ledger.session, game, None, utc_now())
    print(f"Game {game} goes on from where it was. `pbp run` tells its thread.")
