import time
from pathlib import Path
from typing import Annotated

import typer

from pbp.cli.options import DEFAULT_CONFIG, ConfigFile
from pbp.config.settings import load_config
from pbp.store.backup import back_up


def backup(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="The file to write, or a folder to put it in.")
    ] = Path(),
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """Save the database and the secret key in one file.

    The bot may go on running. The config and your house files are not included, so copy them too.

    Example: pbp backup
    """
    if file.is_dir():
        file /= f"pbp-backup-{time.strftime('%Y%m%d-%H%M%S')}.zip"
    back_up(load_config(config), file)
    print(f"Saved {file}. It holds the secret key: keep it on another machine, and to yourself.")
