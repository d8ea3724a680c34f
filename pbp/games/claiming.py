"""Who may give the bot a thread. Each refusal is fit to post."""

from collections.abc import Collection

from pbp.games.context import ForumContext, site_of
from pbp.games.forums import thread_id
from pbp.store.tables import GameState
from pbp.store.transaction import Transaction
from pbp_adapters import errors
from pbp_adapters.forum import Forum
from pbp_adapters.posts import Thread, Topic
from pbp_engine.values.text import defuse
from pbp_engine.values.wording import Refused

LONGEST_ADDRESS = 1_000
# One answer for every cause, or a stranger could learn what the forum hides from them.
_NOT_YOURS = (
    "I can join only a thread of this forum that you started and that I can read. "
    "Check the address, or have whoever started the thread ask me."
)
_HIDDEN = (errors.NotFound, errors.NotAllowed, errors.Unreadable, errors.Rejected)


def own_thread(forum: Forum, address: str, *accounts: str, is_admin: bool = False) -> Topic:
    """The thread at this address, if one of the accounts started it and the bot can post there.

    It asks the forum, so never call it in a transaction. A `ForumError` means: try again later.
    """
    if "…" in address or "..." in address or len(address) > LONGEST_ADDRESS:
        raise Refused("That address is cut short or too long. Copy it from your browser’s address bar.")
    try:
        topic = forum.look_up(address)
    except errors.BadSettings as error:
        raise Refused(defuse(str(error))) from None
    except errors.CutShort:
        raise
    except _HIDDEN:
        raise Refused(_NOT_YOURS) from None
    if not is_admin and topic.starter not in accounts:
        raise Refused(_NOT_YOURS)
    try:
        forum.check_reply(topic.thread)
    except errors.CutShort:
        raise
    except errors.ThreadLocked:
        raise Refused("That thread is locked. Ask the staff to open it, or give me another.") from None
    except (*_HIDDEN, errors.Unsupported):
        raise Refused("I may not post in that thread. Ask the staff to let me, or give me another.") from None
    return topic


def check_free(context: ForumContext, thread: Thread, other_games: Collection[str]) -> None:
    """That it is not the lobby, and has no other game by `games_in`. Call it after `own_thread`."""
    if (lobby := context.lobby) and lobby.id == thread.id:
        raise Refused("That is the lobby. Start a thread for the game, and give me its address.")
    if other_games:
        raise Refused("That thread has a game already. Start another thread, and give me its address.")


def games_in(db: Transaction, context: ForumContext, thread: Thread) -> set[str]:
    """Those that have not ended. A forum may have thousands of games, so no rules are loaded."""
    site, in_file = site_of(context.forum), {game.name: game for game in context.games}
    joined = db.threads.games_in(site, thread.id)
    named = {name for name, game in in_file.items() if thread.id in game.threads}
    waiting = db.listings.yet_to_join(context.name, site)
    asked_for = {name for name, address in waiting.items() if thread_id(context.forum, address) == thread.id}

    def goes_on(name: str) -> bool:
        if not (listing := db.listings.get(name)):
            return name in in_file
        has_left_the_file = listing.from_file and listing.forum == context.name and name not in in_file
        return listing.state != GameState.ENDED and not has_left_the_file

    return set(filter(goes_on, joined | named | asked_for))
