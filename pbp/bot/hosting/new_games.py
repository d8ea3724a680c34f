"""`host URL [system=…] [name=…] [option=…]`: a game in the sender's thread, with the sender as its GM."""

from pbp.bot.hosting.names import chosen_name, name_from
from pbp.config.settings import THREAD_KEYS
from pbp.errors import UsageError
from pbp.games.changes import resume_game
from pbp.games.claiming import check_free, games_in, own_thread
from pbp.games.context import App, ForumContext, site_of
from pbp.games.listed import ListedGame
from pbp.games.listed_setup import ListedSetup
from pbp.games.signing_in import why_no_login
from pbp.store.requests import HOST, LONGEST_REQUEST, Request, Via
from pbp.store.tables import GameState, Listing
from pbp.store.transaction import Transaction
from pbp_engine.game import typed_options
from pbp_engine.values.report import Address, Line, Report, Span, Strong, Typed
from pbp_engine.values.settings import NewOptions
from pbp_engine.values.text import defuse, harmless
from pbp_engine.values.wording import Piece, Refused, counted

HOST_EXAMPLE = "host ADDRESS system=dnd5e"
_EXAMPLE = Typed(HOST_EXAMPLE)
_LONGEST_TITLE = 100
_ASKED_AGAIN: dict[str, Piece] = {
    GameState.REQUESTED: "Your game there is still waiting for an admin. I will tell you their answer.",
    GameState.PAUSED: "An admin has paused your game there. Ask one to resume it.",
    GameState.RUNNING: (
        "That thread has a game already, and you are its GM. To change it, post ",
        Typed("!config OPTION=VALUE"),
        " there.",
    ),
}


class NewGame:
    """Making one checks all that needs no transaction, and asks the forum. Both steps raise `Refused`."""

    def __init__(self, app: App, context: ForumContext, request: Request, *, is_admin: bool) -> None:
        self._app, self._context, self._via = app, context, request.via
        self._needs_approval = context.hosting.hosting == "approved" and not is_admin
        if context.hosting.hosting == "off":
            raise Refused("On this forum I begin no games on request. Ask whoever runs the bot to add yours.")
        address, typed = _read(request.text)
        self._is_bare, self._name = not typed, typed.pop("name", None)
        plain = ListedGame(forum=context.name, thread="", from_file=False)
        setup = ListedSetup(plain.rules(context.folder), plain).with_options(NewOptions(typed))
        self._topic = own_thread(context.forum, address, request.account, is_admin=is_admin)
        self._game = setup.config.with_values(thread=self._topic.thread.url)

    def begin(self, db: Transaction, request: Request) -> Report:
        there = games_in(db, self._context, self._topic.thread)
        self._check_not_theirs(db, request.account, there)
        check_free(self._context, self._topic.thread, there)
        self._check_quota(db, request.account)
        if self._is_bare and (ended := self._ended_there(db, request.account)):
            return self._take_up(db, request, ended)
        request.game = name = self._list(db, request.account)
        # The lobby's readers may have no right to see the thread, so they learn nothing of it.
        facts = () if self._via == Via.LOBBY else (self._facts(name),)
        if self._needs_approval:
            self._tell_admins(db, request, name)
            waits = Strong("Your game waits for an admin.")
            return ((waits, " If one approves it, I will join ", self._where, "."), *facts)
        ready = (Strong("Your game is ready."), " I am joining ", self._where, ", and you are its GM.")
        return (ready, *facts, self._next_steps())

    def _check_not_theirs(self, db: Transaction, account: str, there: set[str]) -> None:
        """People ask again when they are unsure, or want other options."""
        for listing in db.listings.owned_by(self._context.name, account):
            if listing.game in there:
                raise Refused(_ASKED_AGAIN[listing.state])

    def _check_quota(self, db: Transaction, account: str) -> None:
        quotas = db.quotas(self._context.name)
        if not (most := quotas.of(account, self._context.hosting.quota)):
            raise Refused("Your account may host no games here. Ask an admin to raise its quota.")
        if quotas.used(account) >= most:
            raise Refused(
                f"Your account may host {counted(most, 'game')} at a time. Post ",
                Typed("!game end"),
                " in one that is over, or ask an admin to raise your quota.",
            )

    def _list(self, db: Transaction, owner: str) -> str:
        taken = {name.lower() for name in (*self._context.names_in_file, *db.listings.names_in_use())}
        name = chosen_name(self._name, taken) if self._name else name_from(self._topic.title, taken)
        state = GameState.REQUESTED if self._needs_approval else GameState.RUNNING
        values = {"forum": self._context.name, "state": state, "owner": owner, **self._game.for_listing()}
        if db.listings.get(name):
            db.listings.change(name, **values)
        else:
            db.listings.add(Listing(game=name, from_file=False, **values))
        return name

    def _ended_there(self, db: Transaction, account: str) -> str | None:
        """The last of the account's games that was played in this thread."""
        there = db.threads.games_in(site_of(self._context.forum), self._topic.thread.id)
        owned = db.listings.owned_by(self._context.name, account)
        theirs = [db.ledger(each.game) for each in owned if each.game in there]
        latest = max(theirs, key=lambda ledger: ledger[ledger.game.length].at, default=None)
        return latest.game.name if latest else None

    def _take_up(self, db: Transaction, request: Request, name: str) -> Report:
        anew = ("For a new game, add a system, as in ", _EXAMPLE, ".")
        if self._needs_approval:
            raise Refused("A game of yours has ended there. Ask an admin to resume it. ", anew)
        try:
            resume_game(db, name, request.sender, self._app.clock())
        except UsageError:
            raise Refused(
                "Your last game there cannot go on, as one of its threads is taken. ", anew
            ) from None
        request.game = name
        return ((Strong("Your game goes on."), " I am taking it up in ", self._where, ", where it ended."),)

    def _tell_admins(self, db: Transaction, request: Request, name: str) -> None:
        asks = (Strong(defuse(request.name)), " asks to host a game in ", self._link, ".")
        steps = ("Approve or refuse it at the desk. For a link, answer with ", Typed("login"), ".")
        for admin in db.admins(self._context.name).accounts(self._context.hosting.admins):
            db.notices.queue(request, admin, (asks, self._facts(name), steps))

    @property
    def _link(self) -> Address:
        title = harmless(self._topic.title, _LONGEST_TITLE)
        return Address(title or "the thread", self._topic.thread.url)

    @property
    def _where(self) -> Span:
        return "your thread" if self._via == Via.LOBBY else self._link

    def _facts(self, name: str) -> Line:
        return ("Game: ", Strong(name), " · System: ", Strong(self._game.system))

    def _next_steps(self) -> Line:
        steps = ("There, ", Typed("!help"), " lists the commands and ", Typed("!config"), " the options.")
        if self._via == Via.DESK or why_no_login(self._app, self._context.forum):
            return steps
        return (*steps, " For a link to the desk, write ", Typed("login"), " here.")


def _read(text: str) -> tuple[str, dict[str, str]]:
    """The address, and the options."""
    if len(text) > LONGEST_REQUEST:
        raise Refused(f"A request has {LONGEST_REQUEST:,} characters at most. Type ", _EXAMPLE, ".")
    address, _, options = text.removeprefix(HOST).strip().partition(" ")
    if not address or "=" in address.partition("?")[0]:
        raise Refused("Start a thread for the game, and copy its address. Then type ", _EXAMPLE, ".")
    typed = typed_options(options, HOST_EXAMPLE)
    if named := sorted(typed.keys() & {*THREAD_KEYS, "beacon_urls"}):
        later = ("Once the game has begun, ", Typed("!thread add ADDRESS"), " gives it more threads.")
        raise Refused(f"Leave out {named[0]}: a request names only one address. ", later)
    if "gms" in typed:
        later = ("Once the game has begun, ", Typed("!gm add ACCOUNT"), " adds another.")
        raise Refused("Leave out gms: you are the GM. ", later)
    return address, typed
