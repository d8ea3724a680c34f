"""Erasing people's text and identity. The chain holds only their digests, so it still verifies."""

import logging
import sqlite3
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing

from sqlmodel import col, delete, select

from pbp.proofs import chain
from pbp.proofs.links import markers_of
from pbp.proofs.receipts import STATUS
from pbp.store.calendars import Calendars
from pbp.store.desk_commands import DeskCommands
from pbp.store.entries import FORGOTTEN, part, report_of
from pbp.store.erasure.entries import NAMING_VERBS, Erasure
from pbp.store.erasure.hosting import forget_hosting
from pbp.store.erasure.quotations import pieces_of
from pbp.store.erasure.traces import Traces
from pbp.store.game_reader import GameReader
from pbp.store.ledger import Ledger
from pbp.store.replies import Replies
from pbp.store.seats import name_key
from pbp.store.session import Session
from pbp.store.sign_ins import SignIns
from pbp.store.tables import (
    FROM_ADMINS,
    Arrival,
    ArrivalKind,
    DeskToken,
    Entry,
    Incident,
    PostRow,
    Reply,
    Seat,
    ThreadRow,
)
from pbp_engine.game import has_character
from pbp_engine.values.report import Person

Rewrite = Callable[[Reply, int, str | None], None]  # writes a reply again, for a thread and under a post
_SECONDS_FOR_READERS = 10

log = logging.getLogger(__name__)


def forget_post(ledger: Ledger, post: PostRow, rewrite: Rewrite | None) -> set[int]:
    """Returns the entries that lost their words. Without `rewrite`, their unsent replies are dropped."""
    played = ledger.session.exec(select(Entry.seq).where(Entry.post == post.id))
    first = min(played, default=ledger.game.length + 1)
    # What a post sets off, such as a summary or another player's standing order, is not its author's.
    erasure = Erasure(ledger, Traces(), lambda entry: (entry.post, entry.seat) == (post.id, post.seat))
    erased = _erase(ledger, erasure, [post], first)
    _write_again(ledger, erased, rewrite)
    return erased


def forget_player(
    ledger: Ledger, seats: Collection[int], posts: Sequence[PostRow], rewrite: Rewrite | None
) -> set[int]:
    """Their seats stay, with the characters and the dice, but nothing says whose they were."""
    session, game = ledger.session, ledger.game.name
    traces = _anonymise(ledger, seats, {post.author for post in posts})
    for arrival in session.exec(select(Arrival).where(Arrival.game == game, col(Arrival.seat).in_(seats))):
        _discard(session, arrival)
    as_guest = {post.id for post in posts if not post.seat}
    erasure = Erasure(ledger, traces, lambda entry: entry.seat in seats or entry.post in as_guest, seats)
    naming = set(_unsent_that_name(ledger, seats, traces)) if rewrite else set()
    erased = _erase(ledger, erasure, posts)
    _write_again(ledger, erased | naming, rewrite)
    return erased


def forget_account(ledger: Ledger, number: int) -> None:
    """Only who it was: what they wrote is still on the forum."""
    if ledger.session.get_one(Seat, (ledger.game.name, number)).account is not None:
        _erase(ledger, Erasure(ledger, _anonymise(ledger, [number], set()), lambda _: False), [])


def _anonymise(ledger: Ledger, numbers: Collection[int], names: set[str]) -> Traces:
    session, game = ledger.session, ledger.game.name
    for entry in session.exec(select(Entry).where(Entry.game == game, col(Entry.seat).in_(numbers))):
        names.add(part(entry, "author").get("name", FORGOTTEN))
        entry.parts = {name: each for name, each in entry.parts.items() if name != "author"}
    for post in GameReader(ledger).posts():
        if post.seat in numbers:
            names.add(post.author)
            post.author = FORGOTTEN
    for number in numbers:
        seat = session.get_one(Seat, (game, number))
        names.add(seat.name)
        if seat.gm_as:
            session.exec(delete(DeskToken).where(col(DeskToken.gm) == name_key(seat.gm_as)))
            SignIns(session).end_all_of_name(seat.gm_as)
        if seat.account:
            SignIns(session).end_all_of_account(seat.site, seat.account)
            Calendars(session).end(seat)
        forget_hosting(session, seat)
        names.update(seat.proxies)
        seat.account, seat.name, seat.gm_as, seat.proxies = None, FORGOTTEN, None, []
    session.exec(delete(Reply).where(col(Reply.game) == game, col(Reply.to_seat).in_(numbers)))
    DeskCommands(session, game).remove_of(numbers)
    # A name that a character or another player also bears is theirs too, and stays.
    others = {name_key(name) for name in session.exec(select(Seat.name).where(Seat.game == game))}
    state = ledger.state()
    return Traces(
        name
        for name in names - {FORGOTTEN}
        if name_key(name) not in others and not has_character(state, name)
    )


def _erase(ledger: Ledger, erasure: Erasure, posts: Sequence[PostRow], first: int = 1) -> set[int]:
    session, game, traces = ledger.session, ledger.game.name, erasure.traces
    erasure.run(first)
    for post in posts:
        traces.add_post(post.text)
        _blank(post)
        post.author = FORGOTTEN
    erased = sorted(erasure.erased)
    for post in GameReader(ledger).posts():
        _clean(post, traces, erased)
    ids = {post.id for post in posts}
    for arrival in session.exec(select(Arrival).where(Arrival.game == game)):
        if traces.names(arrival.text) or traces.names(arrival.before):
            arrival.marked = arrival.marked_before = None
        arrival.text, arrival.before = map(traces.without_names, (arrival.text, arrival.before))
        if arrival.post in ids:
            _discard(session, arrival)
    DeskCommands(session, game).redact(traces.without_names)
    for reply in Replies(session, game).undelivered():
        reply.text = traces.without_names(reply.text)
    for thread in session.exec(select(ThreadRow).where(ThreadRow.game == game)):
        thread.status_text = thread.status_digest = ""
    for incident in session.exec(select(Incident)):
        incident.message = traces.without_names(incident.message)
    session.after_commit.add(_empty_write_ahead_log)
    return erasure.erased


def _discard(session: Session, arrival: Arrival) -> None:
    arrival.text = arrival.before = ""
    arrival.marked = arrival.marked_before = None
    # The bot may be playing a deletion at this moment, and an admin's pause stands whoever made it.
    if arrival.kind not in (ArrivalKind.DELETION, *FROM_ADMINS):
        session.delete(arrival)


def _blank(post: PostRow) -> None:
    """The bot never reads a forgotten post again."""
    post.text = post.html = ""
    post.marked, post.playable, post.forgotten = None, False, True
    # A receipt that is written later still has to say which entries answered it.
    post.tags = [{**slot, "played": "", "shows": None} for slot in post.tags if slot["entry"]]


def _clean(post: PostRow, traces: Traces, erased: Sequence[int]) -> None:
    """`erased` is in order."""
    shows_erased = erased and any(
        marker.note == STATUS or bisect_left(erased, marker.first) < bisect_right(erased, marker.last)
        for marker in markers_of(post)
    )
    if post.own and (shows_erased or traces.names(post.text)):
        _blank(post)
        return
    lines = (
        traces.without_names(line, any_case=any(f"{verb} " in line[:8] for verb in NAMING_VERBS))
        for line in post.text.splitlines(keepends=True)
    )
    # A GM may have pasted a reply that the bot could not post.
    text = FORGOTTEN if shows_erased else "".join(lines)
    if text != post.text or traces.names(post.html) or traces.is_quoted_in(post.html, post.text):
        post.html = ""
    if text != post.text:
        post.redacted_from = post.redacted_from or chain.digest({"text": post.text})
        post.text, post.marked = text, None
        post.tags = [_without_names(slot, traces) for slot in post.tags]


def _without_names(slot: dict[str, object], traces: Traces) -> dict[str, object]:
    return {
        name: traces.without_names(value, any_case=True) if isinstance(value, str) else value
        for name, value in slot.items()
    }


def _unsent_that_name(ledger: Ledger, seats: Collection[int], traces: Traces) -> Iterator[int]:
    """The last entry of each such reply. Taking the name out of its text would break its seal."""
    for reply in ledger.replies.undelivered():
        pieces = pieces_of(tuple(map(report_of, ledger.between(reply.first, reply.last))))
        if traces.names(reply.text) or any(
            isinstance(each, Person) and each.seat in seats for each in pieces
        ):
            yield reply.last


def _write_again(ledger: Ledger, erased: set[int], rewrite: Rewrite | None) -> None:
    """A reply keeps its place in the outbox: one that may have been stored must not be sent twice."""
    replies = ledger.replies
    batches: dict[object, list[Reply]] = {}
    for reply in (each for each in replies.undelivered() if not each.is_off_record):
        if reply.to_seat or reply.status or not erased.isdisjoint(range(reply.first, reply.last + 1)):
            batches.setdefault((reply.thread, reply.first, reply.to_seat, reply.status), []).append(reply)
    for old in batches.values() if erased else ():
        reply = old[0]
        fates = {
            each.marker: {name: getattr(each, name) for name in ("state", "sends", "sent_at")} for each in old
        }
        for each in old:
            replies.remove(each)
        if rewrite and not reply.status:
            rewrite(reply, reply.thread, reply.under)
            for new in replies.waiting_parts_of(reply):
                new.sqlmodel_update(fates.get(new.marker, {}))


def _empty_write_ahead_log(session: Session) -> None:
    """SQLite overwrites what is deleted, but keeps older copies of its pages in the write-ahead log."""
    url = session.engine.url
    if url.get_backend_name() == "sqlite" and url.database:
        with closing(sqlite3.connect(url.database, timeout=_SECONDS_FOR_READERS)) as database:
            if database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                log.warning("Erased text may stay in %s-wal until every pbp has stopped.", url.database)
