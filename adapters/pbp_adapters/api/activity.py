"""Watch many threads through a list of the latest activity, which names only those that had some."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

MAX_PAGES = 4

Listed = tuple[str, int]  # a thread's id, and a number that is higher for a later post


class ActivityTracker:
    """A thread that is not listed had no post, provided that the list reaches back to the last look."""

    def __init__(self) -> None:
        self._latest: dict[str, int] = {}
        self._read_to: dict[str, int] = {}
        self._unbroken_since: dict[str, int] = {}

    def tokens(self, boards: Mapping[str, str], pages: Iterable[Sequence[Listed]]) -> dict[str, str]:
        """Give a token for each thread. `boards` has their boards; `pages` lists those, newest first."""
        if not boards:
            return {}
        watched = set(boards.values())
        goal = min((self._read_to[board] for board in watched & self._read_to.keys()), default=None)
        listed, reached = _read_back(pages, goal)
        newest = max((stamp for _, stamp in listed), default=0)
        for board in watched:
            if self._read_to.get(board, -1) < reached:
                self._unbroken_since[board] = newest
            self._read_to[board] = max(newest, self._read_to.get(board, 0))
        for thread_id, stamp in listed:
            if thread_id in boards or thread_id in self._latest:
                self._latest[thread_id] = max(stamp, self._latest.get(thread_id, 0))
        return {
            thread_id: f"{self._unbroken_since[board]}/{self._latest.setdefault(thread_id, 0)}"
            for thread_id, board in boards.items()
        }


def _read_back(pages: Iterable[Sequence[Listed]], goal: int | None) -> tuple[list[Listed], int]:
    """What is listed, and how far back that goes: to 0 if the list ended."""
    listed: list[Listed] = []
    for number, page in enumerate(islice(pages, MAX_PAGES), 1):
        listed += page
        if page and (goal is None or page[-1][1] <= goal or number == MAX_PAGES):
            return listed, page[-1][1]
    return listed, 0
