"""Erasing people's text and identity. The chain holds only their digests, so it still verifies."""

from collections.abc import Callable

from sqlmodel import col, select

from pbp.store.entries import changes_of
from pbp.store.ledger import Ledger
from pbp.store.tables import Entry, PostRow, Seat, ThreadRow
from pbp_engine.play import Change

FORGOTTEN = "(forgotten)"


def forget_post(ledger: Ledger, post: PostRow) -> None:
    post.text = post.html = ""
    post.author, post.tags, post.playable, post.forgotten = FORGOTTEN, [], False, True
    for entry in ledger.session.exec(select(Entry).where(Entry.post == post.id)).all():
        state = ledger.state()
        typed = (change for change in changes_of(entry) if change.privacy == "words")
        ledger.apply(
            Change(c.key, c.after, None) for c in typed if c.after is not None and state.get(c.key) == c.after
        )
        _erase(entry, lambda name: name not in ("game", "secret"))


def forget_account(ledger: Ledger, number: int) -> None:
    """The seat stays, with its characters and dice, but nothing says whose it was."""
    session, game = ledger.session, ledger.game.name
    seat = session.get_one(Seat, (game, number))
    if seat.account is None:
        return
    seat.account, seat.name, seat.gm_as = None, FORGOTTEN, None
    threads = select(ThreadRow.id).where(ThreadRow.game == game)
    for post in session.exec(select(PostRow).where(col(PostRow.thread).in_(threads), PostRow.seat == number)):
        post.author = FORGOTTEN
    for entry in session.exec(select(Entry).where(Entry.game == game, Entry.seat == number)):
        _erase(entry, lambda name: name == "author")


def _erase(entry: Entry, goes: Callable[[str], bool]) -> None:
    entry.parts = {name: part for name, part in entry.parts.items() if not goes(name)}
