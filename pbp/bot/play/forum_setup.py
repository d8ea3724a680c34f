"""A game's set-up as the bot knows it, with the threads that it may be given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from pbp.bot.play import notices
from pbp.bot.play.look_ups import Found, LookUp, ThreadWanted
from pbp.games.assembly import with_settings
from pbp.games.claiming import check_free, games_in
from pbp.games.context import ForumContext, GameContext
from pbp.games.forums import thread_id
from pbp.games.listed_setup import ListedSetup
from pbp.store.tables import GameState
from pbp.store.transaction import Transaction
from pbp_engine.features.settings import MOST_A_POST
from pbp_engine.values.report import Address, Typed
from pbp_engine.values.settings import AddThread, MoveThread, NewOptions, RemoveThread, ThreadChange
from pbp_engine.values.wording import Block, Refused

MOST_THREADS = 10


@dataclass(frozen=True)
class ForumSetup(ListedSetup):
    """It only reads the database, since the post that changes it may yet be played again."""

    db: Transaction
    context: ForumContext
    before: GameContext  # any change
    found: Mapping[LookUp, Found]

    @property
    def game(self) -> GameContext:
        return with_settings(self.before, self.config, self.rules)

    def addresses(self) -> list[str]:
        return [thread.url for thread in self.game.threads.values()]

    def is_ooc(self, address: str) -> bool:
        return self._id(address) in self.game.ooc

    def own_address(self, address: str) -> str | None:
        thread = self.game.threads.get(self._id(address) or "")
        return thread.url if thread else None

    def with_options(self, new: NewOptions) -> Self:
        after = super().with_options(new)
        if after.config.status_post > (self.config.status_post or self.context.forum.traits.edits):
            raise Refused("I cannot edit my posts on this forum, so there can be no status post.")
        return after

    def ended(self) -> tuple[Self, Sequence[Block]]:
        after = replace(self, config=self.config.with_values(state=GameState.ENDED))
        return after, [notices.FAREWELL]

    def with_thread(self, change: ThreadChange) -> tuple[Self, Sequence[Block]]:
        after, line = self._add(change) if isinstance(change, AddThread) else self._leave(change)
        if len(after.addresses()) > max(MOST_THREADS, len(self.addresses())):
            first = Typed("thread remove URL")
            raise Refused(f"A game has {MOST_THREADS} threads at most. First type ", first, ".")
        return after, [line, *after.threads()]

    def _add(self, change: AddThread) -> tuple[Self, Block]:
        key = "ooc" if change.ooc else "also_read"
        self.require_free(key)
        address = self._claimed(change)
        is_read = address in self.addresses()
        if address == self.addresses()[0]:
            raise Refused("That is this game’s main thread. Give the address of another.")
        if is_read and self.is_ooc(address) == change.ooc:
            raise Refused("I read that thread already.")
        others = self._without(address, "ooc", "also_read")
        after = replace(
            others, config=others.config.with_values(**{key: [*getattr(others.config, key), address]})
        )
        return after, _added(address, is_new=not is_read, is_ooc=change.ooc)

    def _leave(self, change: MoveThread | RemoveThread) -> tuple[Self, Block]:
        main = self.addresses()[0]
        if isinstance(change, RemoveThread):
            if not (address := self.own_address(change.address)):
                raise Refused("That is not one of this game’s threads. ", Typed("config"), " lists them.")
            if address == main:
                instead = (Typed("thread move URL"), " or ", Typed("game end"))
                raise Refused("That is this game’s main thread. To leave it, type ", instead, ".")
            after = self._without(address, "ooc", "also_read", "reply_in")
            return after, ("I no longer read ", Address("one of this game’s threads", address), ".")
        self.require_free("thread")
        if (address := self._claimed(change)) == main:
            raise Refused("That is this game’s main thread already.")
        after = self._without(address, "ooc", "also_read")._without(main, "reply_in")
        line = notices.move_line(main, address)
        history = "" if address in self.addresses() else " Earlier posts there are not rolled."
        return replace(after, config=after.config.with_values(thread=address)), (*line, history)

    def _without(self, address: str, *keys: str) -> Self:
        config = self.config
        for key in keys:
            value = getattr(config, key)
            addresses = value if isinstance(value, list) else [value] * bool(value)
            kept = [each for each in addresses if self._id(each) != self._id(address)]
            if kept != addresses:
                self.require_free(key)
                config = config.with_values(**{key: kept if isinstance(value, list) else None})
        return replace(self, config=config)

    def _claimed(self, change: AddThread | MoveThread) -> str:
        """The thread's own address, if the game may have it."""
        if self._id(change.address) in self.before.threads.keys() & self.game.threads.keys():
            return self.game.threads[self._id(change.address) or ""].url
        game, seats = self.before, self.db.seats(self.before.name, self.before.site)
        # Not any co-GM's: `gm add` asks nobody's consent, so any poster's threads could be had.
        starters = filter(None, map(seats.account, game.gms(seats) | {change.seat}))
        is_admin = self.db.admins(self.context.name).has(
            self.context.hosting.admins, seats[change.seat].account
        )
        wanted = LookUp(change.address, frozenset(account.id for account in starters), is_admin)
        if not (found := self.found.get(wanted)):
            if len(self.found) >= MOST_A_POST:
                raise Refused(f"I look up {MOST_A_POST} threads for one post. Post this one again.")
            raise ThreadWanted(wanted)
        if isinstance(found, Refused):
            raise found
        check_free(self.context, found[0], games_in(self.db, self.context, found[0]) - {game.name})
        return self.own_address(found[0].url) or found[0].url

    def _id(self, address: str) -> str | None:
        return thread_id(self.context.forum, address)


def _added(address: str, *, is_new: bool, is_ooc: bool) -> Block:
    """It is posted in that thread too, so it must make sense there."""
    link = Address("one more thread" if is_new else "one of this game’s threads", address)
    how = " Commands work there, but a post is no turn and no vote." if is_ooc else ""
    history = " Its earlier posts are not rolled." if is_new else ""
    use = " as out of character." if is_ooc else "." if is_new else " as part of the play."
    return ("I now read ", link, use, how, history)
