"""Getting a thread's pages, as a guest or as the bot, from where the last run stopped."""

import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

from pbp.archive.saved_thread import SavedThread
from pbp.config.addresses import CLOSED_TO_GUESTS, forum_with
from pbp.config.settings import Config
from pbp.errors import UsageError
from pbp.games.forums import known_kind, open_as_guest, open_forum, thread_id
from pbp.store.private import Memory
from pbp_adapters.detect.live import site_of
from pbp_adapters.errors import LoginRefused, TooFast, Unreachable
from pbp_adapters.pages import follow, later_pages
from pbp_adapters.posts import Page, Thread

Say = Callable[[str], object]
_TRIES = 3
_LONGEST_WAIT = timedelta(minutes=5)


class ThreadFetcher:
    """A thread, and the way to read it."""

    def __init__(self, address: str, config: Config, kind: str | None, gap: str | None, say: Say) -> None:
        self._say, self._folder = say, config.folder
        name = forum_with(address, config.forums)
        spacing = {"request_gap": gap} if gap else {}
        self._table: dict[str, Any]
        if name:
            self._table = {**config.forums[name], **spacing}
            self.forum = open_as_guest(self._table, self._folder)
            self.is_guest = True
            self._become_bot(config.memory_file(name))
        else:
            try:
                kind = kind and known_kind(kind)
            except UsageError as mistake:
                raise UsageError(f"--kind: {mistake}") from None
            site = site_of(address, kind)
            if site.kind in CLOSED_TO_GUESTS:
                raise UsageError(
                    f"Only an account can read {site.kind}. Set the bot up with `pbp init` first."
                )
            self._table, address = {"kind": site.kind, "url": site.url, **spacing}, site.thread
            self.forum, self.is_guest = open_as_guest(self._table, self._folder), True
            self._pause()
        self.thread: Thread = self.forum.thread(address)

    def is_thread(self, address: str) -> bool:
        return thread_id(self.forum, address) == self.thread.id

    def pages(self, saved: SavedThread) -> Iterator[Page]:
        """In order, to the end. Deletions move posts to earlier pages, so it first steps back."""
        start = self._page(self.thread, saved.last.page if saved.last else None)

        def back(page: Page) -> str | None:
            return None if page.posts[0].id in saved.versions else page.previous

        yield from reversed([start, *follow(self._page, self.thread, start, back)])
        yield from later_pages(self._page, self.thread, start)

    def _become_bot(self, memory_file: Path) -> None:
        try:
            # A copy, since a running bot owns the file.
            bot = open_forum(self._table, self._folder, dict(Memory(memory_file)))
        except UsageError as mistake:
            self._say(f"Reading as a guest, since {mistake}")
        else:
            self.forum, self.is_guest = bot, bot.settings == self.forum.settings

    def _page(self, thread: Thread, cursor: str | None) -> Page:
        for attempt in range(1, _TRIES):
            try:
                return self.forum.page(thread, cursor)
            except LoginRefused as error:
                if self.is_guest:
                    raise
                self._say(f"{error} Going on as a guest.")
                self.forum, self.is_guest = open_as_guest(self._table, self._folder), True
                self._pause()
            except TooFast as error:
                wait = error.wait or timedelta(seconds=30)
                if wait > _LONGEST_WAIT:
                    raise
                self._say(f"{error} Waiting.")
                time.sleep(wait.total_seconds())
            except Unreachable:
                self._pause(5 * attempt)
        return self.forum.page(thread, cursor)

    def _pause(self, gaps: int = 1) -> None:
        time.sleep(self.forum.settings.request_gap.total_seconds() * gaps)
