from itertools import chain

import typer

from pbp.cli.options import DEFAULT_CONFIG, ConfigFile
from pbp.config.settings import load_config
from pbp.games.game_list import assemble_with_listed
from pbp.setup.checkup import Checkup
from pbp.setup.records import incident_findings, key_findings, read_records


def check(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Check that the bot can log in, read and reply.

    It tries every forum and game, and says how to mend what fails. It posts nothing.

    Example: pbp check
    """
    loaded = load_config(config)
    contexts = assemble_with_listed(loaded)
    records = read_records(loaded)
    in_use = (each for each in contexts if each.games or each.lobby or each.hosting.hosting != "off")
    forums = (Checkup(loaded, context, records).findings() for context in in_use)
    failed = delayed = False
    for finding in chain(key_findings(loaded, records, contexts), *forums, incident_findings(loaded)):
        delayed |= finding.is_delay
        failed |= finding.is_failure
        print(finding, flush=True)
    if failed:
        raise typer.Exit(1)
    if delayed:
        print("The bot can run, but each line marked “wait” delays a game.")
    else:
        print("All is ready: `pbp run` starts the bot.")
