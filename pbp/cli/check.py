from itertools import chain

import typer

from pbp.cli.options import DEFAULT_CONFIG, ConfigFile
from pbp.config.settings import load_config
from pbp.games.assembly import assemble
from pbp.setup.checkup import Checkup
from pbp.setup.records import key_findings, read_records


def check(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Try the config, the login, reading and the right to reply. Posts nothing."""
    loaded = load_config(config)
    contexts = assemble(loaded)
    records = read_records(loaded)
    forums = (Checkup(loaded, context, records).findings() for context in contexts if context.games)
    failed = False
    for finding in chain(key_findings(loaded, records), *forums):
        failed |= finding.is_failure
        print(finding, flush=True)
    if failed:
        raise typer.Exit(1)
    print("All is ready: `pbp run` starts the bot.")
