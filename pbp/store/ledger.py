"""One game's hash-chained ledger, and the state that it folds to."""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import Any
from urllib.parse import quote

from sqlmodel import col, select

from pbp.proofs import chain
from pbp.proofs.receipts import Marker
from pbp.store import entries
from pbp.store.body import Extras, dump_body
from pbp.store.index import Index, likeness
from pbp.store.off_record import OffRecord
from pbp.store.replies import Replies
from pbp.store.session import Session
from pbp.store.statements import Select, SelectOfScalar, Several, prepared
from pbp.store.tables import Entry, Flag, Flagged, GameRow, GameState, Listing, PostRow, StateRow, ThreadRow
from pbp_engine.game import ADDED_GMS, RulesDigest
from pbp_engine.values.events import Change, Event, EventKind, Json

_BATCH = 500
_KEY_LENGTH = 24
_NO_EXTRAS = Extras()
_SET_UP = (EventKind.OPEN, EventKind.MOVE, EventKind.TERMS, EventKind.RULES)
# A verb that is spelled like one of these kinds has a seat.
_IS_SET_UP = col(Entry.seat).is_(None) & col(Entry.kind).in_(_SET_UP)


class Ledger:
    def __init__(self, session: Session, game: GameRow) -> None:
        self.session = session
        self.game = game
        self.replies = Replies(session, game.name)
        self._index = Index(session, game)
        self._added: dict[int, Entry] = {}  # so that showing them takes no query
        self._urls: dict[int, str] = {}  # a reply is written several times over, to find what fits

    def append(
        self,
        event: Event,
        at: datetime,
        extras: Extras = _NO_EXTRAS,
        *,
        post: PostRow | None = None,
        author: entries.Author | None = None,
        edit: entries.Edit | None = None,
        with_off_record: bool = False,
    ) -> Entry:
        game = self.game
        seq = game.length + 1
        parts = entries.parts_of(event, author, edit)
        if with_off_record:
            parts["secret"] = {**parts.get("secret", {}), "off_record": game.off_record or []}
            game.off_record = None
        salted = {name: chain.salted(value) for name, value in parts.items()}
        whole = dump_body(seq, at, post.forum_id if post else None, event, extras)
        whole["digests"] = {name: chain.digest(part) for name, part in salted.items()}
        digest = chain.digest(whole)
        game.length, game.head = seq, chain.next_head(game.head, seq, event.name, digest)
        entry = Entry(
            game=game.name,
            seq=seq,
            kind=event.name,
            at=at,
            seat=event.seat,
            post=post.id if post else None,
            request=event.draw.request if event.draw else extras.announces,
            character=event.character,
            tale=event.tale,
            round=event.round,
            likeness=likeness(event),
            hidden=event.hidden,
            body=whole,
            parts=salted,
            digest=digest,
            head=game.head,
        )
        self.session.add(entry)
        self._added[seq], self._urls[seq] = entry, post.url if post else ""
        self.apply(event.changes)
        for revealed in event.reveals:
            self[revealed].hidden = False
        self._index.add(entry, event, extras, post)
        return entry

    @property
    def players_key(self) -> str:
        """From the receipt of the opening post, so that only those who can read the thread know it."""
        return self[1].head[:_KEY_LENGTH]

    @property
    def players_path(self) -> str:
        return f"/players/{self.players_key}/{quote(self.game.name, safe='')}"

    def players_page(self, desk_url: str | None) -> str:
        return desk_url + self.players_path if desk_url else ""

    @property
    def chronicle_key(self) -> str:
        """Unlike `players_key`, it is in no receipt: the chronicle also holds the main thread's posts."""
        return self[1].digest[:_KEY_LENGTH]

    @property
    def chronicle_path(self) -> str:
        return f"/chronicle/{self.chronicle_key}/{quote(self.game.name, safe='')}"

    def keep_off_record(self, message: OffRecord) -> None:
        self.game.off_record = [*(self.game.off_record or ()), message.dump()]
        self.apply(message.changes)

    def get(self, seq: int) -> Entry | None:
        return self[seq] if 1 <= seq <= self.game.length else None

    def __getitem__(self, seq: int) -> Entry:
        return self._added.get(seq) or self.session.get_one(Entry, (self.game.name, seq))

    def between(self, first: int, last: int) -> list[Entry]:
        if first in self._added and last in self._added:
            return [self._added[seq] for seq in range(first, last + 1)]
        return self.session.exec(_between(self.game.name, first, last))

    def __iter__(self) -> Iterator[Entry]:
        return self.since(1)

    def since(self, first: int) -> Iterator[Entry]:
        """A batch at a time."""
        for start in range(first, self.game.length + 1, _BATCH):
            yield from self.between(start, min(start + _BATCH - 1, self.game.length))

    def __reversed__(self) -> Iterator[Entry]:
        # Small steps: whoever looks back seldom looks far.
        for last in range(self.game.length, 0, -25):
            yield from reversed(self.between(last - 24, last))

    def leave_to_log(self, seqs: Collection[int]) -> None:
        """No reply shows the words of these entries."""
        for seq in set(seqs) - self.unshown(min(seqs), max(seqs)) if seqs else ():
            self.session.add(Flagged(game=self.game.name, flag=Flag.UNSHOWN, seq=seq))

    def unshown(self, first: int, last: int) -> set[int]:
        return set(self.session.exec(_unshown(self.game.name, first, last)))

    def is_of_a_former_game(self, marker: Marker, post: PostRow) -> bool:
        """Whether another game made this post, and one of the two had given up the thread by then."""
        thread = self.session.get_one(ThreadRow, post.thread)
        others = select(ThreadRow).filter_by(site=thread.site, forum_id=thread.forum_id)
        for other in self.session.exec(others.where(ThreadRow.id != thread.id)):
            entry = self.session.get(Entry, (other.game, marker.last))
            listings = (self.session.get(Listing, name) for name in (other.game, thread.game))
            has_ended = any(listing and listing.state == GameState.ENDED for listing in listings)
            if entry and entry.head == marker.head and (has_ended or not other.active):
                return True
        return False

    def post_of(self, entry: Entry) -> PostRow | None:
        return self.session.get(PostRow, entry.post) if entry.post else None

    def url_of(self, seq: int) -> str:
        """The address of the post that caused an entry, if one did."""
        if seq not in self._urls:
            self._urls[seq] = self.session.exec(_url_of(self.game.name, seq)).first() or ""
        return self._urls[seq]

    def first_with(self, request: str) -> Entry | None:
        wanted = select(Entry).where(Entry.game == self.game.name, Entry.request == request)
        return min(self.session.exec(wanted), key=lambda entry: entry.seq, default=None)

    def used(self, requests: Collection[str]) -> set[str | None]:
        """Those of these requests that have had their dice."""
        return set(self.session.exec(_used(self.game.name, Several(requests))))

    def last_rules(self) -> RulesDigest | None:
        """The rules as last recorded. Release 0.1.0 recorded none."""
        last = max(self._set_ups(), key=lambda entry: entry.seq, default=None)
        return entries.body_of(last).rules if last else None

    def sealed_since(self) -> int | None:
        """The entry from which every reply has a seal: 1, unless release 0.1.0 began the game."""
        return min(self.session.exec(_first_seals(self.game.name)), default=None)

    def main_threads(self) -> set[int]:
        """The game's, and those that it has moved from."""
        terms = filter(None, (entries.body_of(entry).terms for entry in self._set_ups()))
        is_main = col(ThreadRow.url).in_({self.game.home_url, *(each.threads[0] for each in terms)})
        return set(self.session.exec(select(ThreadRow.id).where(ThreadRow.game == self.game.name, is_main)))

    def _set_ups(self) -> Iterable[Entry]:
        return self.session.exec(_set_ups(self.game.name))

    def state(self) -> dict[str, Json]:
        return dict(self.session.exec(_state(self.game.name)))

    def added_gms(self) -> frozenset[int]:
        """The seats that `gm add` has made GMs, without loading the rest of the state."""
        row = self.session.get(StateRow, (self.game.name, ADDED_GMS))
        return frozenset(row.value if row else ())

    def fold(self) -> dict[str, Json]:
        """The state, worked out again from the entries alone."""
        state = {change.key: change.after for change in self._all_changes()}
        return {key: value for key, value in state.items() if value is not None}

    def _all_changes(self) -> Iterator[Change]:
        for entry in self:
            yield from (change for message in entries.off_record_of(entry) for change in message.changes)
            yield from entries.changes_of(entry)
        for stored in self.game.off_record or ():
            yield from OffRecord.load(stored).changes

    def apply(self, changes: Iterable[Change]) -> None:
        for change in changes:
            self.session.delete_by_key(StateRow, (self.game.name, change.key))
            if change.after is not None:
                self.session.add(StateRow(game=self.game.name, key=change.key, value=change.after))


@prepared
def _between(game: str, first: int, last: int) -> SelectOfScalar[Entry]:
    return (
        select(Entry).where(Entry.game == game, col(Entry.seq).between(first, last)).order_by(col(Entry.seq))
    )


@prepared
def _unshown(game: str, first: int, last: int) -> SelectOfScalar[int]:
    flagged = select(Flagged.seq).filter_by(game=game, flag=Flag.UNSHOWN)
    return flagged.where(col(Flagged.seq).between(first, last))


@prepared
def _url_of(game: str, seq: int) -> SelectOfScalar[str]:
    return select(PostRow.url).join(Entry).where(Entry.game == game, Entry.seq == seq)


@prepared
def _used(game: str, requests: Several) -> SelectOfScalar[Any]:
    return select(Entry.request).where(Entry.game == game, col(Entry.request).in_(requests))


@prepared
def _set_ups(game: str) -> SelectOfScalar[Entry]:
    return select(Entry).where(Entry.game == game, _IS_SET_UP)


@prepared
def _first_seals(game: str) -> SelectOfScalar[int]:
    says_so = col(Entry.body)["seals"].as_string().is_not(None)
    return select(Entry.seq).where(Entry.game == game, _IS_SET_UP, says_so)


@prepared
def _state(game: str) -> Select[str, Json]:
    return select(StateRow.key, StateRow.value).filter_by(game=game)
