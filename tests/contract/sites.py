"""The forums that the contract is tried on. docs/writing-adapters.md says how to add a live one."""

import os
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial

from pbp_adapters.errors import TooFast
from tests.spirit import running
from tests.standins import connect
from tests.standins.discord import DiscordStandIn
from tests.standins.discourse import DiscourseStandIn
from tests.standins.nodebb import NodeBBStandIn
from tests.standins.practice import StaffBoard
from tests.standins.reddit import RedditStandIn
from tests.standins.xenforo import XenForoStandIn

LIVE = "PBP_LIVE_"


@dataclass
class Site:
    """Two accounts, each a `[forums.NAME]` table, and a thread that they may fill."""

    bot_table: dict
    player_table: dict
    address: str
    locked_address: str | None = None
    post_gap: float = 0
    is_live: bool = False
    private_messages: bool | None = True  # whether the forum has them, if that is known
    memory: dict = field(default_factory=dict)

    def __post_init__(self):
        self.bot = connect(self.bot_table, self.memory)
        self.player = connect(self.player_table)
        self.thread = self.bot.thread(self.address)

    def patiently(self, send, *arguments, **options):
        """Keep to the forum's flood limit."""
        time.sleep(self.post_gap)
        try:
            return send(*arguments, **options)
        except TooFast as refusal:
            time.sleep((refusal.wait or timedelta(seconds=30)).total_seconds() + 1)
            return send(*arguments, **options)

    def say(self, forum, text, **options):
        return self.patiently(forum.reply, self.thread, text, **options)


@contextmanager
def practice(folder):
    table = {"kind": "practice", "file": folder / "practice.db"}
    board = StaffBoard(table["file"])
    board.open("closed")
    board.lock("closed")
    yield Site(table, table | {"username": "Alice"}, "the-keep", "closed")


@contextmanager
def stand_in(make, folder):
    with make() as server:
        closed = server.start_thread()
        closed.locked = True
        yield Site(server.settings(), server.settings("Alice"), server.start_thread().url, closed.url)


@contextmanager
def spirit(folder):
    with running(folder) as server:
        closed = server.start_thread("Morgan", "A closed thread")
        server.lock(closed)
        bot, player = (
            server.settings(name, request_gap=timedelta(), post_gap=timedelta())
            for name in ("dicebot", "Alice")
        )
        yield Site(bot, player, server.start_thread("Morgan").url, closed.url)


@contextmanager
def live(folder):
    def table(who):
        prefix = f"{LIVE}{who}_"
        own = {
            name.removeprefix(prefix).lower(): value
            for name, value in os.environ.items()
            if name.startswith(prefix)
        }
        url = {"url": setting("URL")} if setting("URL") else {}
        gap = timedelta(seconds=float(setting("REQUEST_GAP") or 1))
        return {"kind": setting("KIND"), "request_gap": gap, **url, **own}

    post_gap = float(setting("POST_GAP") or 0)
    threads = setting("THREAD"), setting("LOCKED_THREAD")
    yield Site(table("BOT"), table("PLAYER"), *threads, post_gap, is_live=True, private_messages=None)


def setting(name):
    return os.environ.get(LIVE + name)


# Each takes an empty folder, and yields a `Site`.
LOCAL = {
    "practice": practice,
    "spirit": spirit,
    "reddit": partial(stand_in, RedditStandIn),
    "discourse": partial(stand_in, DiscourseStandIn),
    "nodebb-token": partial(stand_in, NodeBBStandIn),
    "nodebb-password": partial(stand_in, partial(NodeBBStandIn, by_password=True)),
    "xenforo-api": partial(stand_in, XenForoStandIn),
    "discord": partial(stand_in, DiscordStandIn),
}
SITES = {"live": live} if setting("KIND") else LOCAL
