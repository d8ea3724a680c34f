"""A bot and a practice forum on a clock that only the test moves."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from pbp.audit.export import jsonl
from pbp.bot.worker import ForumWorker
from pbp.config.settings import load_config
from pbp.games.assembly import assemble, install
from pbp.proofs.links import receipts_shown
from pbp.store.ledger import Ledger
from pbp.store.tables import GameRow
from pbp.verify.export import verify_export
from pbp_adapters.markup.words import visible
from pbp_adapters.practice import MARKUP, RENDERER, Board
from tests.standins.practice import StaffBoard

CONFIG = """
database = "{database}"

[forums.home]
kind = "practice"
poll = "60s"
{forum}

[games.keep]
forum = "home"
thread = "{thread}"
{system}
gms = ["Morgan"]
[games.keep.options]
{options}
{more}
"""


class Crash(BaseException):
    """The process dies, so no handler of errors may catch it."""


class World:
    def __init__(self, folder, database="pbp.db"):
        self.folder, self.database = folder, database
        self.config = folder / "config.toml"
        self.now = datetime(2027, 3, 1, 12, tzinfo=UTC)
        self.board = StaffBoard(folder / "practice.db", self.clock)
        self.board.open("keep")
        self.tamper = lambda forum: None  # called with each new adapter
        self.configure()

    def clock(self):
        return self.now

    def wait(self, seconds=0, **length):
        self.now += timedelta(seconds=seconds, **length)

    def configure(self, *, thread="keep", forum="", options="", more="", system=""):
        system = system and f'system = "{system}"'
        self.config.write_text(
            CONFIG.format(
                database=self.database, thread=thread, forum=forum, options=options, more=more, system=system
            )
        )

    def post(self, author, text, thread="keep"):
        self.wait(1)
        return self.board.post(thread, author, text)

    def start(self):
        """A new process's workers."""
        config = load_config(self.config)
        self.app = install(config, clock=self.clock)
        self.contexts = assemble(config)
        for context in self.contexts:
            context.forum.board = Board(context.forum.settings.file, self.clock)
            self.tamper(context.forum)
        return [ForumWorker(self.app, context) for context in self.contexts]

    def attempt(self):
        """As `pbp run --once`. Returns the incidents."""
        self.wait(1)
        workers = self.start()
        try:
            for worker in workers:
                worker.run_once(self.wait)
            for worker in workers:
                worker.finish_run(self.wait)
        finally:
            self.app.database.close()
        return [incident for worker in workers for incident in worker.health.incidents.values()]

    def run(self, thread="keep"):
        """Run without incident. Returns the own words of the bot's new posts."""
        before = len(self.replies(thread))
        assert self.attempt() == []
        return self.replies(thread)[before:]

    def replies(self, thread="keep"):
        return [words(post.text) for post in self.board.posts(thread) if post.author == "dicebot"]

    def receipts(self, thread="keep"):
        """Those of the bot's posts, in either form."""
        posts = (post for post in self.board.posts(thread) if post.author == "dicebot")
        return [receipt for post in posts for receipt in receipts_shown(RENDERER.render(post.text))[0]]

    def export(self, game="keep"):
        with self.app.database.reading() as session:
            ledger = Ledger(session, session.get(GameRow, game))
            assert ledger.fold() == ledger.state()
            return list(jsonl(ledger))

    def entries(self, game="keep"):
        lines = self.export(game)
        assert verify_export(lines).faults == []
        return [json.loads(line) for line in lines[1:]]

    def rolls(self, game="keep"):
        return [entry for entry in self.entries(game) if "draws" in entry]

    def requests(self, game="keep"):
        return [entry["request"] for entry in self.rolls(game)]


def showing(change):
    """For `World.tamper`: the forum shows each post changed, or not at all if `change` gives None."""

    def tamper(forum):
        page = forum.page

        def changed(*arguments):
            read = page(*arguments)
            return replace(read, posts=tuple(filter(None, map(change, read.posts))))

        forum.page = changed

    return tamper


def without_private_messages(forum):
    """For `World.tamper`."""
    forum.traits = replace(forum.traits, private_messages=False)


def words(text):
    return visible(MARKUP.read(text))
