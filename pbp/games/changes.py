"""What the desk may ask to have done to a game. The bot records it, and tells the thread.

Each raises `UsageError`. Whether the asker has the right is for the caller to check.
"""

from datetime import datetime

from pbp.errors import UsageError
from pbp.store.tables import Arrival, ArrivalKind, GameState, Listing
from pbp.store.transaction import Transaction
from pbp_adapters.posts import Account


def pause_game(db: Transaction, name: str, by: Account | None, now: datetime) -> None:
    """`by` is the admin, or None for whoever runs the bot."""
    _require_state(db, name, GameState.RUNNING)
    _change_state(db, name, GameState.PAUSED, ArrivalKind.PAUSE, by, now)


def resume_game(db: Transaction, name: str, by: Account | None, now: datetime) -> None:
    """A game that has ended is taken up again."""
    listing = _require_state(db, name, GameState.PAUSED, GameState.ENDED)
    if listing.state == GameState.ENDED:
        _require_free_threads(db, name, listing.forum)
    _change_state(db, name, GameState.RUNNING, ArrivalKind.RESUME, by, now)


def end_game(db: Transaction, name: str, by: Account | None, now: datetime) -> None:
    _require_state(db, name, GameState.RUNNING, GameState.PAUSED)
    _change_state(db, name, GameState.ENDED, ArrivalKind.END, by, now)


def _require_state(db: Transaction, name: str, *states: GameState) -> Listing:
    if db.game(name):
        db.ledger(name, lock=True)  # so that the bot is not in the middle of playing it
    if not (listing := db.listings.get(name)):
        raise UsageError(f"The bot has not yet seen a game called {name}.")
    if listing.state not in states:
        said = {GameState.REQUESTED: "is waiting for approval", GameState.ENDED: "has ended"}
        raise UsageError(
            f"Game {name} {said.get(listing.state, f'is {listing.state}')}, so nothing was done."
        )
    return listing


def _require_free_threads(db: Transaction, name: str, forum: str) -> None:
    for thread in db.threads.active(name):
        for other in db.threads.games_in(thread.site, thread.forum_id) - {name}:
            if (listing := db.listings.get(other)) and listing.state != GameState.ENDED:
                raise UsageError(f"Another game is now played in {thread.url}. That one must end first.")
        if thread.url in db.listings.yet_to_join(forum, thread.site).values():
            raise UsageError(f"A new game has been asked for in {thread.url}. Refuse or end that one first.")


def _change_state(
    db: Transaction, name: str, state: GameState, kind: ArrivalKind, by: Account | None, now: datetime
) -> None:
    db.listings.change(name, state=state)
    if threads := db.threads.active(name):  # else it has not begun, and there is nobody to tell
        seat = db.seats(name, threads[0].site).for_admin(by).number if by else None
        db.arrivals.add(Arrival(game=name, kind=kind, at=now, seat=seat))
