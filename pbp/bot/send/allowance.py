"""How much of the thread a post and an account may take. What is over is played, and left to the log."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime, timedelta

from pbp.bot.send.outbox import LONGEST_ANSWER, REPLIES_A_POST, Outbox, max_length
from pbp.games.context import GameContext
from pbp.render.blocks import naming
from pbp.render.plain import LOG_TEXT
from pbp.store.entries import body_of, report_of
from pbp.store.ledger import Ledger
from pbp.store.tables import Entry, Seat
from pbp_engine.values.events import EventKind
from pbp_engine.values.report import tally_in

CHARACTERS_AN_HOUR = 50_000
_HOUR = timedelta(hours=1)
_MOST_FOR_A_POST = 10_000  # so that one slip does not use up the hour
_LEAST_FOR_A_COMMENT = 500  # where each is answered with a reply of its own
_SHORT = 500


def is_over_rate(seat: Seat, at: datetime) -> bool:
    """By the time of the post, so that the backlog of an outage is no flood."""
    # Nothing is paid for two hours ahead, unless a clock was wrong.
    return _HOUR <= (seat.paid_until or at) - at < 2 * _HOUR


class Allowance:
    def __init__(self, ledger: Ledger, game: GameContext, outbox: Outbox) -> None:
        self._ledger, self._forum, self._outbox = ledger, game.forum, outbox
        self._has_crowds = game.rules.system.reads_posts

    def spend(self, seat: Seat, at: datetime, entries: Sequence[Entry], thread: int) -> None:
        """`entries` are all that one post set off. What the game says for itself is always shown."""
        sizes = {entry.seq: _size(entry) for entry in entries if entry.seat and report_of(entry)}
        if not sizes:
            return
        if is_over_rate(seat, at) and not any(map(self._decides_a_vote, entries)):
            self._ledger.leave_to_log(sizes)
            return
        shown = self._those_that_fit(entries, sizes, thread)
        self._ledger.leave_to_log(sizes.keys() - shown)
        least = _LEAST_FOR_A_COMMENT if self._forum.traits.threaded else 0
        cost = min(max(sum(sizes.values()), least), _MOST_FOR_A_POST)
        start = seat.paid_until if seat.paid_until and at < seat.paid_until < at + _HOUR else at
        seat.paid_until = start + _HOUR * cost / CHARACTERS_AN_HOUR

    def _decides_a_vote(self, entry: Entry) -> bool:
        """Its outcome concerns everyone. Where posts are read for votes, one may end a phase."""
        tally = tally_in(report_of(entry))
        return bool(tally and tally.decides) or (self._has_crowds and body_of(entry).kind == EventKind.TURN)

    def _those_that_fit(self, entries: Sequence[Entry], sizes: dict[int, int], thread: int) -> list[int]:
        size, room = sum(sizes.values()), REPLIES_A_POST * max_length(self._forum)
        # No markup makes words twenty times as long.
        is_small = size * 20 < room
        if is_small or (len(sizes) == 1 and size <= LONGEST_ANSWER and not _has_dice(entries)):
            return list(sizes)
        # One count is shown whatever its length, beside the replies that the rest may take.
        count = _main_count(entries, sizes)
        candidates = []
        for seq in sorted((seq for seq in sizes if seq not in count), key=lambda seq: sizes[seq] > _SHORT):
            if sizes[seq] <= room:
                candidates.append(seq)
                room -= sizes[seq]

        def replies(shown: int) -> int:
            return self._outbox.count_replies(entries, sizes.keys() - candidates[:shown], thread)

        if replies(len(candidates)) <= REPLIES_A_POST:
            return count + candidates
        return count + candidates[: bisect_right(range(1, len(candidates)), REPLIES_A_POST, key=replies)]


def _main_count(entries: Sequence[Entry], sizes: dict[int, int]) -> list[int]:
    """The entry of the count that decides a vote, or else of the last count, if there is one."""
    tallies = ((tally_in(report_of(entry)), entry.seq) for entry in entries if entry.seq in sizes)
    return [seq for _, seq in sorted((tally.decides, seq) for tally, seq in tallies if tally)[-1:]]


def _has_dice(entries: Sequence[Entry]) -> bool:
    return any(body_of(entry).draw for entry in entries)


def _size(entry: Entry) -> int:
    return sum(map(len, LOG_TEXT.lines(report_of(entry), naming(str))))
