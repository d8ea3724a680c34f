from pathlib import Path
from typing import Annotated

import typer

from pbp.cli.options import DEFAULT_CONFIG, ConfigFile
from pbp.config.settings import load_config
from pbp.games.locks import while_stopped, without_desk
from pbp.store import backup


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `pbp backup` wrote, zipped or not.")],
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Put back the database and the key from a backup.

    Stop the bot and the desk first. The files that are replaced are kept in a new folder.

    Example: pbp restore pbp-backup-20270301-120000.zip
    """
    loaded = load_config(config)
    with while_stopped(loaded), without_desk(loaded):
        games, aside = backup.restore(loaded, file)
    print(f"Restored the key and {', '.join(games) or 'an empty database'}.")
    if aside:
        print(f"What was there before is kept in {aside}.")
