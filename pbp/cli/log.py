from pbp.audit.log import log_lines
from pbp.cli.options import DEFAULT_CONFIG, ConfigFile, GameName, ledger_of


def log(game: GameName, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Show a game's audit log, secrets included."""
    with ledger_of(game, config) as ledger:
        for line in log_lines(ledger):
            print(line)
