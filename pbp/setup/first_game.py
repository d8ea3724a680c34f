"""The first game of `pbp start`. Its answers are tried, and nothing is written until they pass."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from pbp.config.addresses import implied_url
from pbp.config.settings import unsaved_config
from pbp.errors import OperationError, UsageError
from pbp.games import names
from pbp.games.assembly import assemble
from pbp.games.context import Clock, ForumContext, utc_now
from pbp.games.forums import open_as_guest, open_forum, secrets_of, without_secrets
from pbp.games.systems import load_rules
from pbp.setup import drafting
from pbp.setup.checkup import Checkup
from pbp.setup.findings import Finding, fail
from pbp.setup.logins import QUESTIONS, Login, login_of
from pbp.setup.records import key_findings, read_records
from pbp.setup.writing import Tables, add_to_config, text_to_add
from pbp.store.private import Memory
from pbp.store.seats import name_key
from pbp_adapters.detect.live import Site, site_of
from pbp_adapters.errors import BadSettings, Blocked, ForumError, LoginRefused
from pbp_adapters.forum import Forum
from pbp_adapters.web.addresses import whole_address
from pbp_engine.values.times import show_length

QUICK_TRIES = 2  # of a login. After three, phpBB, MyBB and SMF ask for a CAPTCHA or shut the account out.
BETWEEN_TRIES = timedelta(minutes=5)


@dataclass(frozen=True)
class FoundThread:
    table: Mapping[str, Any]  # of its forum, without the login
    url: str
    login: Login
    takes_cookie: bool
    needs_lobby: bool  # since strangers cannot write to the bot
    title: str
    starter: str
    unread: str  # why guests cannot read it. Then it has no title or starter.


@dataclass(frozen=True, kw_only=True)
class Answers:
    login: Mapping[str, str]  # a secret that is empty is the one that was last typed
    name: str
    system: str
    deadline: str
    timezone: str
    hosting: str
    lobby: str


@dataclass(frozen=True)
class Written:
    forum: str
    game: str
    title: str  # of its thread
    host: str
    findings: list[Finding]


class FirstGame:
    def __init__(self, path: Path, given: Mapping[str, str], clock: Clock = utc_now) -> None:
        """`given` are further keys for the forum's table."""
        self.path, self._given, self._clock = path, given, clock
        self.thread: FoundThread | None = None
        self.secrets: dict[str, str] = {}  # only ever for the forum that they were typed for
        self.written: Written | None = None
        self._login: tuple[Mapping[str, Any], Forum, Memory] | None = None
        self._refusals: dict[tuple[str, str], list[datetime]] = {}
        self._never_shown: set[str] = set()
        self._doubted_name = ""

    def find(self, address: str, kind: str = "") -> None:
        site = self._site(whole_address(address), self._given.get("kind", kind))
        table, folder = {"kind": site.kind, "url": site.url, **self._given}, self.path.parent
        url = drafting.thread_url(table, folder, site.thread)
        try:
            page, unread = drafting.guests_page(table, folder, url), ""
        except ForumError as error:  # it may be for members, and the checks will tell
            page, unread = None, str(error)
        if self.thread and self.thread.table != table:
            self.secrets = {}
        guest = open_as_guest(table, folder)
        self.thread = FoundThread(
            table=table,
            url=url,
            login=login_of(site.kind, table),
            takes_cookie=hasattr(guest.settings, "cookie"),
            needs_lobby=guest.traits.opens_messages,
            title=drafting.without_controls(page.title) if page else "",
            starter=drafting.starter_of(page),
            unread=unread,
        )

    def _site(self, address: str, kind: str) -> Site:
        url = kind and (self._given.get("url") or implied_url(kind, address))
        return Site(kind, url, address) if url else site_of(address, kind or None)

    def try_out(self, answers: Answers) -> list[Finding]:
        """If none of the findings is a failure, the config has been written."""
        assert self.thread
        table = {**self.thread.table, **self._with_secrets(answers.login)}
        if mistakes := list(self._mistakes(table, answers)):
            return mistakes
        try:
            forum, memory = self._log_in(table)
        except (ForumError, OperationError) as error:
            return [fail("", without_secrets(str(error), self._never_shown), "login")]
        try:
            return self._check_and_write(table, answers, forum, memory)
        except (ForumError, OperationError) as error:
            return [fail("", without_secrets(str(error), self._never_shown))]
        except OSError as error:
            return [fail("", f"pbp cannot write {error.filename or self.path}: {error.strerror}.")]

    def _with_secrets(self, typed: Mapping[str, str]) -> dict[str, str]:
        given = {key: value if key == "password" else value.strip() for key, value in typed.items() if value}
        self.secrets |= {key: value for key, value in given.items() if key != "username"}
        return given | self.secrets

    def _mistakes(self, table: Mapping[str, Any], answers: Answers) -> Iterator[Finding]:
        for key in login_of(table["kind"], [key for key in table if table[key]]).keys:
            yield fail("", f"“{QUESTIONS[key]}” is empty.", key)
        if not answers.name:
            yield fail("", "Give your own name on the forum.", "gms")
        elif name_key(answers.name) == name_key(table.get("username", "")):
            yield fail(
                "", "The bot never plays its own posts, so it needs another account than yours.", "gms"
            )
        if answers.lobby and (mistake_in_lobby := self._lobby_mistake(table, answers.lobby)):
            yield fail("", mistake_in_lobby, "lobby")
        for key, value in {"deadline": answers.deadline, "timezone": answers.timezone}.items():
            try:
                load_rules(answers.system, self.path.parent, {key: value})
            except UsageError as mistake:
                yield fail("", str(mistake), key)

    def _lobby_mistake(self, table: Mapping[str, Any], address: str) -> str:
        assert self.thread
        try:
            is_games = drafting.thread_url(table, self.path.parent, address) == self.thread.url
        except BadSettings as mistake:
            return f"The lobby: {mistake}"
        return "The lobby must be another thread than the game's." if is_games else ""

    def _log_in(self, table: Mapping[str, Any]) -> tuple[Forum, Memory]:
        """A login that has worked is used again, and one that was refused is tried seldom."""
        if self._login and self._login[0] == table:
            return self._login[1:]
        refusals = self._refusals.setdefault((table["url"], name_key(table.get("username", ""))), [])
        left = refusals[-1] + BETWEEN_TRIES - self._clock() if refusals[QUICK_TRIES - 1 :] else timedelta()
        if left > timedelta() and "cookie" not in table:  # with a cookie, no password is sent
            raise OperationError(
                f"The forum has refused this login {len(refusals)} times, and might lock the account, so it "
                f"was not tried. Try again in {show_length(left)}. Meanwhile, log in as the bot in your "
                "browser, to make sure of the password."
            )
        memory = Memory(None)
        forum = open_forum(table, self.path.parent, memory)
        self._never_shown = secrets_of(forum)
        try:
            forum.account()
        except (LoginRefused, Blocked):
            refusals.append(self._clock())
            self.secrets = {}
            raise
        refusals.clear()
        self._login = table, forum, memory
        return forum, memory

    def _check_and_write(
        self, table: Mapping[str, Any], answers: Answers, forum: Forum, memory: Memory
    ) -> list[Finding]:
        title = self._title(forum)
        forum_name, game = drafting.forum_name(table), names.game_name(title)
        tables = self._tables(forum_name, game, table, answers)
        config = unsaved_config(self.path, text_to_add(tables))
        [context] = assemble(config, [ForumContext(forum_name, config.forums[forum_name], forum, memory)])
        records = read_records(config)
        checkup = Checkup(config, context, records, has_just_logged_in=True)
        findings = [*key_findings(config, records, [context]), *checkup.findings()]
        findings = [each._replace(text=without_secrets(each.text, self._never_shown)) for each in findings]
        findings = [self._doubt(each, answers.name) if each.key == "gms" else each for each in findings]
        if any(finding.is_failure for finding in findings):
            return findings
        if self.path.exists():
            raise OperationError(f"{self.path} was made meanwhile. Stop `pbp start`, and start it again.")
        Memory(config.memory_file(forum_name)).update(memory)
        add_to_config(self.path, tables)
        self.written = Written(forum_name, game, title, answers.name, findings)
        return findings

    def _title(self, forum: Forum) -> str:
        assert self.thread
        with suppress(ForumError):  # the checks will tell
            return self.thread.title or drafting.without_controls(
                forum.page(forum.thread(self.thread.url)).title
            )
        return ""

    def _tables(self, forum: str, game: str, table: Mapping[str, Any], answers: Answers) -> Tables:
        assert self.thread
        host, options = [answers.name], {"deadline": answers.deadline, "timezone": answers.timezone}
        hosting: dict[str, Any] = {"hosting": answers.hosting, "admins": host}
        if answers.lobby:
            hosting["lobby"] = drafting.thread_url(table, self.path.parent, answers.lobby)
        forums: Tables = {("forums", forum): {**table, **hosting}}
        return forums | drafting.game_tables(
            game, forum=forum, thread=self.thread.url, system=answers.system, gms=host, options=options
        )

    def _doubt(self, finding: Finding, name: str) -> Finding:
        """A misspelt name would make an admin of whoever registers it, so it passes only the second time."""
        if name == self._doubted_name:
            return finding
        self._doubted_name = name
        advice = "Whoever has that name becomes the GM and admin. If it is right, press Start again."
        return fail(finding.subject, f"{finding.text} {advice}", finding.key)
