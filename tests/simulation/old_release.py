"""A game that release 0.1.0 left in mid-round, with a secret kept, an action sealed and a reply unsent."""

import json
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path
from zipfile import ZipFile

from pbp.store.private import read_key
from pbp_adapters.practice import Board
from tests.simulation.host import Crash
from tests.simulation.people import Tale
from tests.simulation.site import BOT, rendered

STORED = Path(__file__).parents[1] / "releases" / "0.1.0"
GAME, SITE = "keep", "practice"


def unpack(folder):
    """Its database. Returns its key."""
    with ZipFile(STORED / "backup.zip") as backup:
        backup.extractall(folder)
    return read_key(folder / "pbp.key")


def upgrade(host, folder):
    """The first try crashes before it commits."""
    host.crash_at = host.steps + 1
    with suppress(Crash):
        host.database.upgrade(folder)
    host.database.upgrade(folder)
    host.faults.struck["upgrade from 0.1.0"] += 1


def copy_thread(site, folder):
    board = Board(shutil.copy(STORED / "practice.db", folder))
    for post in board.posts(GAME):
        site.ids = count(post.id)
        site.post(GAME, post.author, posted_at=post.at, **rendered(post.text))
    for message in board.inbox(BOT):
        site.ids = count(message.id)
        site.write_to_bot(message.author, message.text)
    site.ids = count(board.newest() + 1)


class OldTale(Tale):
    system, options = "freeform", {"deadline": "48h"}
    cast = (("Alice", "Ash"), ("Bob", "Birch"))

    def set_up(self):
        self.expected.old_export = lines = (STORED / f"{GAME}.jsonl").read_text().splitlines()[1:]
        requests = (json.loads(line).get("request", "") for line in lines)
        self.expected.rolls.update(request for request in requests if request.startswith("post:"))
        self.expected.secrets["ambush"] = {"morgan"}
        yield
