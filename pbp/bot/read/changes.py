"""Comparing a read of a thread with what was known: new posts, edits and deletions become arrivals."""

import re
from datetime import datetime, timedelta
from functools import cached_property
from itertools import pairwise

from pbp.games.context import GameContext
from pbp.games.forum_time import earlier_time
from pbp.proofs.chain import digest
from pbp.proofs.keys import SCHEME
from pbp.proofs.links import markers_of
from pbp.proofs.receipts import Marker
from pbp.store.prose import marked_from
from pbp.store.seats import Seats, account_named
from pbp.store.tables import Arrival, ArrivalKind, Delivery, PostRow, ThreadRow
from pbp.store.threads import Seen
from pbp.store.transaction import Transaction
from pbp_adapters.pages import PageRange
from pbp_adapters.posts import Account, Marked, Post

READS_FOR_DELETION = 2
_TIMES_ARE_ROUNDED = timedelta(minutes=1)
_COMMAND = re.compile("^[!！]", re.MULTILINE)
_QUOTE_OR_CODE = re.compile("quote|code|<pre", re.IGNORECASE)


def storable(text: str) -> str:
    """Without what no database takes: NUL, and halves of surrogate pairs."""
    return text.replace("\0", "").encode(errors="replace").decode()


def marks_for(game: GameContext, post: Post) -> Marked | None:
    return post.marked() if post.marked and (game.rules.needs_marks(post.text) or may_paste(post)) else None


def may_paste(post: Post) -> bool:
    return bool(_COMMAND.search(post.text) and (not post.html or _QUOTE_OR_CODE.search(post.html)))


def _may_differ(post: Post, seen: Seen | None) -> bool:
    if not seen:
        return False
    has_lost_author = bool(seen.seat and not post.author_id)
    return (seen.text, seen.html, seen.missed) != (post.text, post.html, 0) or has_lost_author


class ChangeRecorder:
    def __init__(
        self, db: Transaction, game: GameContext, thread: ThreadRow, bot: Account | None, now: datetime
    ):
        self._db, self._game, self._forum, self._thread = db, game, game.forum, thread
        self._bot, self._now = bot, now
        self._read_by = earlier_time(game.forum, now)
        self._posts = db.posts(thread)
        self.has_arrivals = False
        self._latest, self._last_post_found = thread.read_at, thread.posted_at
        self.markers: list[tuple[Marker, PostRow]] = []  # newly seen in the bot's own words, or a GM's
        self.unmarked: list[PostRow] = []  # the bot's own, with new words but no new marker
        self.orphans: list[PostRow] = []  # whose authors' accounts are gone
        self.in_doubt = False  # a post is missing, but not yet for certain

    def record(self, pages: PageRange, *, history: bool = False, complete: bool = True) -> None:
        posts = pages.posts
        known = self._posts.seen([post.id for post in posts])
        changed = self._posts.known([post.id for post in posts if _may_differ(post, known.get(post.id))])
        # A moderator may have brought them over from another of the game's threads.
        moved = self._posts.known_elsewhere([post.id for post in posts if post.id not in known])
        if complete:
            self._notice_missing(pages, known)
        last_known = max((index for index, post in enumerate(posts) if post.id in known), default=-1)
        position = min((row.position for row in known.values()), default=0)
        for index, post in enumerate(posts):
            if seen := known.get(post.id):
                position = seen.position
                if row := changed.get(post.id):
                    self._compare(row, post)
                continue
            if at_end := index > last_known and pages.to_end:
                position = self._end = self._end + 1
            if row := moved.get(post.id):
                row.thread, row.position, row.url = self._thread.id, position, post.url
                self._compare(row, post)
            else:
                self._add(post, position, history=history, late=not at_end)

    @cached_property
    def _seats(self) -> Seats:
        return self._db.seats(self._game.name, self._game.site)

    @cached_property
    def _end(self) -> int:
        return self._posts.last_position()

    @cached_property
    def _last_waiting(self) -> datetime | None:
        return self._db.arrivals.latest_time_in(self._thread)

    def _is_own(self, post: Post) -> bool:
        if self._bot:
            return post.author_id == self._bot.id
        return bool(post.author_id and account_named(self._forum.settings.username, [post.author]))

    def _add(self, post: Post, position: int, *, history: bool, late: bool) -> None:
        own = self._is_own(post)
        author = storable(post.author)
        seat = None
        if post.author_id and not own:
            seat = self._seats.take(Account(post.author_id, author)).number
            self._seats.bind_gms(self._game.config.gms, plain_names=self._forum.traits.plain_names)
        row = PostRow(
            thread=self._thread.id,
            forum_id=post.id,
            position=position,
            seat=seat,
            author=author,
            own=own,
            late=late,
            playable=not (own or history),
            url=post.url,
            posted_at=post.posted_at or self._now,
            text=storable(post.text),
            html=storable(post.html),
            marked=None if own or history else marks_for(self._game, post),
        )
        self._posts.add(row)
        if not own:
            self._thread.posted_at = self._now
        self._notice_markers(row, [])
        # It was not there at the last read and is now, whatever the forum's clock says.
        # One that shows no time, or none that can be placed, gets the benefit of the doubt.
        shown = None if post.time_is_assumed else post.posted_at
        self._latest = max(self._latest, min(shown or self._latest, self._read_by))
        # When either clock has gone back, that may lie before the time of a post that still waits.
        if row.playable and not late and self._latest < self._last_post_found:
            self._latest = max(self._latest, self._last_waiting or self._latest)
        self._arrive(ArrivalKind.POST, row, self._latest)

    def _compare(self, row: PostRow, post: Post) -> None:
        if row.missed:
            row.missed, row.deleted = 0, False
        if row.forgotten:
            # A forum may merge the bot's next reply into a post of its own that has been blanked here.
            self.markers += [(marker, row) for marker in markers_of(post) if row.own]
            return
        if row.seat and not post.author_id:
            self.orphans.append(row)
        before, text = row.text, storable(post.text)
        is_reworded = text != before and digest({"text": text}) != row.redacted_from
        if is_reworded or self._has_other_marks(row, post):
            old, marked_before = self._markers_of(row), row.marked
            row.text, row.html, row.redacted_from = text, storable(post.html), ""
            row.marked = marks_for(self._game, post) if row.playable else None
            self._notice_markers(row, old)
            # No forum says when an edit was made, so one during an outage gets the benefit of the doubt.
            earliest = max(self._latest, self._db.arrivals.latest_time(row) or self._latest)
            kind = ArrivalKind.MERGED_POST if self._has_merged(row, before) else ArrivalKind.EDIT
            self._arrive(kind, row, earliest, before, marked_before)

    def _has_other_marks(self, row: PostRow, post: Post) -> bool:
        """Striking out a vote changes none of the post's words."""
        if row.marked is None or row.html == storable(post.html):
            return False
        return marks_for(self._game, post) != marked_from(row.marked, row.text)

    def _has_merged(self, row: PostRow, before: str) -> bool:
        """Words have been added to what was the thread's last post, while the forum would merge into it."""
        window = self._forum.traits.merge_window
        was_open = window and self._thread.read_at <= row.posted_at + window + _TIMES_ARE_ROUNDED
        is_longer = row.text.startswith(f"{before}\n")
        return bool(was_open and is_longer and not self._posts.between(row.position, None))

    def _notice_markers(self, row: PostRow, old: list[Marker]) -> None:
        found = self._markers_of(row)
        if row.own and len(found) <= len(old):
            self.unmarked.append(row)
        self.markers += [(marker, row) for marker in found if marker not in old]

    def _markers_of(self, row: PostRow) -> list[Marker]:
        # Where the bot cannot post, a GM pastes its replies.
        may_have = row.own or (SCHEME in row.text + row.html and row.seat in self._game.gms(self._seats))
        return markers_of(row) if may_have else []

    def _notice_missing(self, pages: PageRange, seen: dict[str, Seen]) -> None:
        """Only a post that lies within the pages can be missing from them."""
        positions = [row.position for row in seen.values()]
        if not positions and not (pages.from_start and pages.to_end):
            return
        after = None if pages.from_start else min(positions)
        before = None if pages.to_end else max(positions)
        for row in self._posts.between(after, before, but=seen):
            if not self._may_be_displaced(row, pages, seen):
                self._miss(row)

    def _may_be_displaced(self, row: PostRow, pages: PageRange, seen: dict[str, Seen]) -> bool:
        """phpBB shows the bot its held posts without counting them, so others drop out between two pages."""
        ends = (
            (seen.get(one.posts[-1].id), seen.get(other.posts[0].id)) for one, other in pairwise(pages.pages)
        )
        if not any(last and last.position <= row.position <= (first or row).position for last, first in ends):
            return False
        return any(
            reply.state == Delivery.HELD
            for reply in self._db.replies(self._game.name).undelivered(row.thread)
        )

    def _miss(self, row: PostRow) -> None:
        row.missed += 1
        if row.missed < READS_FOR_DELETION:
            self.in_doubt = True
            return
        row.deleted = True
        self._arrive(ArrivalKind.DELETION, row, self._read_by)

    def _arrive(
        self, kind: ArrivalKind, row: PostRow, at: datetime, before: str = "", marked_before: object = None
    ) -> None:
        if row.playable or kind == ArrivalKind.DELETION:
            arrival = Arrival(game=self._game.name, kind=kind, at=at, post=row.id, seat=row.seat)
            arrival.text, arrival.marked = row.text, row.marked
            arrival.before, arrival.marked_before = before, marked_before
            self._db.arrivals.add(arrival)
            self.has_arrivals = True
