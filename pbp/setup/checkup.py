"""Trying each forum and game without posting, and saying what to do about what fails."""

import time
from collections import defaultdict
from collections.abc import Generator, Iterator
from functools import partial
from itertools import chain, islice

from pbp.config.settings import Config
from pbp.games import lockout
from pbp.games.context import ForumContext, GameContext, utc_now
from pbp.games.forum_time import clock_fault, clock_lead
from pbp.games.forums import open_as_guest
from pbp.games.systems import warnings_about
from pbp.setup.findings import Finding, fail, note, ok, wait
from pbp.setup.hosting_findings import FORUM_WIDE, hosting_findings
from pbp.setup.page_findings import page_findings
from pbp.setup.records import GameRecord, Records
from pbp.store.incidents import WHILE_UNREAD
from pbp.store.seats import account_named, bound_to, name_key
from pbp.store.tables import Delivery, GameState
from pbp_adapters import errors
from pbp_adapters.pages import later_pages
from pbp_adapters.posts import Account, Page, Thread
from pbp_engine.values.text import nearest

PAGES_SEARCHED = 10  # for a GM's name
_PASTE = "Until then, `pbp outbox GAME` shows the replies for pasting."
# No page tells an account that its posts would be held or how soon it may post, so these are by engine.
_AGAINST_HOLDING = {
    "phpbb": "to take {} out of the group “Newly registered users”",
    "nodebb": "to exempt {} from the post queue and from the limits on new users",
    "discourse": "to give {} trust level 2",
    "reddit": "to make {} an approved user",
}
_NOT_RUNNING = {
    GameState.REQUESTED: "it waits for an admin to approve it at the desk.",
    GameState.PAUSED: "an admin has paused it. `pbp resume {}` takes it up again.",
    GameState.ENDED: "it has ended, so its thread is not read. `pbp resume {}` takes it up again.",
}
_FLOOD_SECONDS = {"phpbb": 15, "mybb": 60, "smf": 5, "nodebb": 10, "discourse": 5}


class _Everything(frozenset[str]):
    """With every message known, a mailbox is listed and none is fetched again."""

    def __contains__(self, _: object) -> bool:
        return True


class Checkup:
    """Of one forum and its games."""

    def __init__(
        self, config: Config, context: ForumContext, records: Records, *, has_just_logged_in: bool = False
    ) -> None:
        self._config, self._context, self._records = config, context, defaultdict(GameRecord, records)
        self._subject = f"Forum {context.name}"
        # A saved login would hide a wrong password. The adapter gets a copy, so that the bot keeps its own.
        self._memory = dict(context.memory)
        settings = context.forum.settings
        if settings.password and not getattr(settings, "cookie", "") and not has_just_logged_in:
            for key in ("cookies", "account", "blocked"):
                self._memory.pop(key, None)
        self._forum = type(context.forum)(settings, self._memory)

    def findings(self) -> Iterator[Finding]:
        try:
            bot = yield from self._log_in()
            for game in self._context.games:
                if game.config.state == GameState.RUNNING:
                    yield from self._game(game, bot)
                elif game.config.state != GameState.ENDED or game.config.from_file:
                    yield note(f"Game {game.name}", _NOT_RUNNING[game.config.state].format(game.name))
            if bot:
                yield from hosting_findings(self._config, self._context, self._forum)
            now = utc_now()
            if wrong_clock := clock_fault(self._forum, now, clock_lead(self._forum, now)):
                yield note(self._subject, wrong_clock)
            if bot:
                yield from self._limits(bot)
        except errors.ForumError as error:
            yield fail(self._subject, str(error))

    def _log_in(self) -> Generator[Finding, None, Account | None]:
        try:
            bot = self._forum.account()
        except (errors.Blocked, errors.Unsupported) as error:
            yield fail(self._subject, f"{error} {_PASTE}")
            return None
        mail = self._mail()
        self._keep_login()
        yield ok(self._subject, f"logged in as {bot.name}.")
        yield mail
        return bot

    def _keep_login(self) -> None:
        saved = self._context.memory
        changed = dict(self._memory.items() - saved.items())
        saved.reload()  # a running bot may have written to it meanwhile
        saved.pop("blocked", None)
        saved.update(changed)
        lockout.forget_refusal(self._context.forum)

    def _mail(self) -> Finding:
        without = "Without them there are no sealed actions, and the GM reads secret rolls in `pbp log`."
        if not self._forum.traits.private_messages:
            return note(self._subject, f"pbp has no private messages here. {without}")
        try:
            if self._forum.settings.read_direct_messages:
                self._forum.inbox(_Everything())
            self._forum.check_whisper()
        except errors.LoginRefused:
            raise
        except (errors.TooFast, errors.Unreachable, errors.Unreadable) as error:
            return wait(self._subject, f"private messages do not work. {error} {WHILE_UNREAD}")
        except errors.ForumError as error:
            return note(self._subject, f"private messages do not work. {error} {without}")
        if not self._forum.settings.read_direct_messages:
            return ok(self._subject, "sends private messages, and reads none: there are no sealed actions.")
        return ok(self._subject, "can use private messages.")

    def _game(self, game: GameContext, bot: Account | None) -> Iterator[Finding]:
        subject = f"Game {game.name}"
        pages = {}
        for thread in game.threads.values():
            try:
                pages[thread] = page = self._forum.page(thread)
                title = f"“{page.title}”" if page.title else thread.url
                yield ok(subject, f"can read {title}.")
                yield from page_findings(subject, self._forum, page)
                if bot:
                    self._forum.check_reply(thread)
                    yield ok(subject, "can reply there.")
            except FORUM_WIDE:
                raise
            except errors.ForumError as error:
                action = "reply there." if thread in pages else f"read <{thread.url}>."
                yield fail(subject, f"cannot {action} {error}")
        if bot and game.reply_thread in pages and not self._guests_can_read(game.reply_thread):
            yield note(
                subject,
                "guests cannot read the thread, so `pbp verify` cannot either. Players can check the dice "
                f"in what `pbp export {game.name}` gives them.",
            )
        if game.config.status_post and bot and not self._forum.traits.edits:
            yield note(subject, "the bot cannot edit its posts on this forum, so it keeps no status post.")
        yield from (note(subject, warning) for warning in warnings_about(game.rules.system))
        if held := self._records[game.name].replies[Delivery.HELD]:
            advice = "Ask a moderator to approve them."
            yield note(subject, f"the forum holds {held} of the bot's posts. {advice}")
        if pages:
            yield from self._gms(subject, game, pages, bot)

    def _guests_can_read(self, thread: Thread) -> bool:
        guest = open_as_guest(self._config.forums[self._context.name], self._config.folder)
        time.sleep(guest.settings.request_gap.total_seconds())
        try:
            guest.page(guest.thread(thread.url))
        except (errors.TooFast, errors.Unreachable):
            raise
        except errors.ForumError:
            return False
        return True

    def _gms(
        self, subject: str, game: GameContext, pages: dict[Thread, Page], bot: Account | None
    ) -> Iterator[Finding]:
        if game.config.from_file and not game.config.gms:
            yield note(subject, "`gms` is empty, so nobody can give a GM's commands.")
        elif not (game.config.from_file or game.config.owner):
            yield note(
                subject, "whoever began it has been forgotten, so it has only the GMs that they added."
            )
        seats = self._records[game.name].seats
        names = [seat.name for seat in seats]
        named = partial(account_named, plain_names=self._forum.traits.plain_names)

        def account(gm: str) -> str | None:
            return seat.name if (seat := bound_to(gm, seats)) else named(gm, names)

        is_whole = True
        for thread, first in pages.items():
            walk = chain([first], later_pages(self._forum.page, thread, first))
            for page in islice(walk, PAGES_SEARCHED):
                names += [post.author for post in page.posts if post.author_id]
                if all(map(account, game.config.gms)):
                    break
            is_whole &= page.next is None
        where = "the thread" if is_whole else f"the thread's first {PAGES_SEARCHED} pages"
        for gm in game.config.gms:
            if bot and named(gm, [bot.name]):
                text = f"the bot never plays its own posts, so the GM needs another account than {gm}."
                yield note(subject, text, "gms")
            elif name := account(gm):
                yield ok(subject, f"{name} is a GM.")
            else:
                by_key = {name_key(name): name for name in names}
                near = nearest(name_key(gm), by_key)
                advice = f"Did you mean “{by_key[near]}”?" if near else "Check the spelling."
                yield note(subject, f"the GM “{gm}” has not posted in {where}. {advice}", "gms")

    def _limits(self, bot: Account) -> Iterator[Finding]:
        settings = self._forum.settings
        if settings.kind in ("practice", "discord"):
            return
        if not any(self._records[game.name].replies[Delivery.DELIVERED] for game in self._context.games):
            remedy = _AGAINST_HOLDING.get(settings.kind, "to exempt {} from approval").format(bot.name)
            yield note(
                self._subject,
                f"a new member's posts may be held for a moderator, which only a post can show. "
                f"Ask the staff {remedy}.",
            )
        usual, gap = _FLOOD_SECONDS.get(settings.kind, 30), settings.post_gap.total_seconds()
        if gap < usual:
            yield note(
                self._subject,
                f"such forums often want {usual} seconds between posts. The bot waits when told to; "
                f"for quicker replies, ask the staff to exempt {bot.name} from the flood limit.",
            )
