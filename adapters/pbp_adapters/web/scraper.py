"""A forum that is used as a member uses it, through its pages and forms."""

import json
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from urllib.parse import quote, urlsplit
from uuid import uuid4
from zoneinfo import ZoneInfo

from pbp_adapters.document import Block
from pbp_adapters.errors import BadSettings, Blocked, ForumError, NotAllowed, NotFound, ThreadLocked
from pbp_adapters.forum import Forum, Memory, Settings, Traits
from pbp_adapters.pages import later_pages
from pbp_adapters.posts import Account, Page, Post, Sent, Thread, Topic
from pbp_adapters.web.activity import tokens_for
from pbp_adapters.web.addresses import parse_address, path_by_id, whole_address
from pbp_adapters.web.doubts import is_known_by_address
from pbp_adapters.web.error_pages import MEANINGS, OnlyStubs, diagnose
from pbp_adapters.web.inbox import Mailbox
from pbp_adapters.web.login import Login
from pbp_adapters.web.paging import as_page
from pbp_adapters.web.posting import open_form, send
from pbp_adapters.web.profile import NOTHING, Form
from pbp_adapters.web.profile_loading import load_profile
from pbp_adapters.web.reading import read_posts
from pbp_adapters.web.settings import ScraperSettings
from pbp_adapters.web.webpage import WebPage


class Scraper(Forum):
    settings_type = ScraperSettings

    def __init__(self, settings: Settings, memory: Memory) -> None:
        super().__init__(settings, memory)
        own = settings if isinstance(settings, ScraperSettings) else ScraperSettings(**vars(settings))
        self._profile = profile = load_profile(own.kind, own.profile, own.selectors)
        self._login = Login(own, profile, memory)
        self._zone, self._day_first = ZoneInfo(own.timezone) if own.timezone else None, own.day_first
        self.traits = Traits(
            max_length=own.max_length or profile.max_length,
            private_messages=self._login.has_login and bool(profile.whisper.url),
            edits=self._login.has_login and bool(profile.edit.url),
            merge_window=timedelta(minutes=profile.merge_minutes),
            stores_accepted=True,
        )

    def thread(self, address: str) -> Thread:
        home, address = self._login.session.url, address.strip()
        if address.isdecimal():
            address = home + self._profile.address.path.format(thread=address)
        address = whole_address(address)
        host, home_host = (urlsplit(url).netloc.lower().removeprefix("www.") for url in (address, home))
        if host != home_host:
            raise BadSettings(f"That thread is on {host}, but its forum's url is on {home_host}.")
        found = parse_address(address, self._profile, home)
        if not found:
            example = home + self._profile.address.path.format(thread=42)
            raise BadSettings(
                f"That is not the address of a thread on {self._profile.name}. "
                f"Click the thread's title, and copy an address like {example}"
            )
        return Thread(found.thread, home + found.path)

    def look_up(self, address: str) -> Topic:
        session = self._login.session
        path = path_by_id(address, self._profile, session.url)
        with session.staying_home():
            # A thread that was merged or moved leads to another, and that one is judged.
            shown = self._login.visit_or_guest(path)
            links = (shown.url, *shown.own_links)
            named = (parse_address(link, self._profile, session.url) for link in links)
            if not (found := next(filter(None, named), None)):
                raise diagnose(shown) or NotFound("That address leads to no thread.")
            thread = Thread(found.thread, session.url + found.path)
            first = self.page(thread)
        return Topic(thread, first.title, first.posts[0].author_id)

    def account(self) -> Account:
        return self._login.account()

    def page(self, thread: Thread, cursor: str | None = None) -> Page:
        first = self._profile.address.first_cursor
        asked = int(cursor) if cursor and cursor.isdecimal() else first
        try:
            page = self._read(thread, asked)
        except NotFound:
            if asked == first:
                raise
            page = self._read(thread, first)
        # Past the end, some engines serve the first page.
        if page.next and page.page_count and int(page.cursor) < asked and not self._profile.address.by_offset:
            return self._read(thread, min(asked, page.page_count))
        return page

    def write(self, blocks: Sequence[Block]) -> str:
        return self._profile.writer.write(blocks)

    def reply(self, thread: Thread, text: str, *, under: str | None = None) -> Sent:
        try:
            return self._send(self._profile.reply, text, self._places(thread))
        except (NotAllowed, NotFound) as error:
            raise self._perhaps_locked(thread, error) from None

    def check_reply(self, thread: Thread) -> None:
        self._login.forget_block()
        try:
            open_form(self._login, self._profile.reply, self._places(thread))
        except (NotAllowed, NotFound) as error:
            raise self._perhaps_locked(thread, error) from None

    def served_at(self) -> datetime | None:
        return self._login.session.served_at

    def held_posts(self, thread: Thread, cursor: str | None) -> Sequence[Post]:
        if not (self._login.has_login and self._profile.selectors.hidden):
            return ()
        me, page = self.account(), self.page(thread, cursor)
        later = (each.cursor for each in later_pages(self.page, thread, page))
        served = (self._visit(thread, int(each)) for each in (page.previous, page.cursor, *later) if each)
        return [post for each in served for post in self._hidden_posts(each) if post.author_id == me.id]

    def activity(self, threads: Collection[Thread]) -> Mapping[str, str]:
        listing = self._profile.activity
        if not listing.url or len(threads) < 2:
            return {}
        try:
            page = self._login.visit_or_guest(listing.url)
            if page.refresh and not page.rows(listing):
                page = self._login.visit_or_guest(page.refresh)
        except Blocked:
            return {}
        if not (page.is_whole and (rows := page.rows(listing))):
            return {}
        notes = {thread.id: self._notes(thread) for thread in threads}
        tokens = tokens_for({key: note.get("section", "") for key, note in notes.items()}, rows, self.memory)
        # A post that is merged into the one before it shows in no list.
        window = self._profile.merge_minutes * 60
        return {
            key: token
            for key, token in tokens.items()
            if not window or float(notes[key].get("last_post_at", "inf")) + window + 300 < time.time()
        }

    def inbox(self, known: Collection[str]) -> Sequence[Post]:
        if not (self._login.has_login and self._profile.inbox.url):
            return ()
        return Mailbox(self._login, lambda page: self._posts(page).posts).unread(known)

    def account_named(self, name: str) -> Account | None:
        members = self._profile.members
        if not members.url:
            return None
        page = self._login.visit_or_guest(members.url.format(name=quote(name, safe="")))
        found = (
            Account(members.id.value(row), members.name.name(row)) for row in members.row.elements(page.root)
        )
        return next((each for each in found if each.id and each.name.casefold() == name.casefold()), None)

    def whisper(self, to: Account, subject: str, text: str) -> Sent:
        values = {"to_id": to.id, "to_name": to.name, "subject": " ".join(subject.split())[:50]}
        values["unique"] = uuid4().hex
        return replace(self._send(self._profile.whisper, text, values), post_id=None)

    def check_whisper(self) -> None:
        me = self.account()
        open_form(self._login, self._profile.whisper, {"to_id": me.id, "to_name": me.name})

    def edit(self, thread: Thread, post_id: str, text: str) -> None:
        self._send(self._profile.edit, text, self._places(thread, post=post_id))

    def _fetch(self, thread: Thread, cursor: int) -> WebPage:
        web_page = self._visit(thread, cursor)
        found = parse_address(web_page.url, self._profile, self._login.session.url)
        # The forum's own name for the thread saves a redirect, on which some engines lose the page number.
        if found and found.thread == thread.id and found.path != self._places(thread)["path"]:
            self._note(thread, path=found.path)
            if cursor != self._profile.address.first_cursor:
                web_page = self._visit(thread, cursor)
        return web_page

    def _read(self, thread: Thread, cursor: int, *, steps_back: int = 3) -> Page:
        web_page = self._fetch(thread, cursor)
        try:
            read = self._posts(web_page)
        except OnlyStubs:
            # A page is never empty, so the one before stands in for it.
            stubs = as_page(web_page, Page(posts=(), cursor=""), cursor)
            if not (stubs.previous and steps_back):
                raise
            before = self._read(thread, int(stubs.previous), steps_back=steps_back - 1)
            return replace(stubs, posts=before.posts, previous=before.previous)
        places = self._places(thread)
        link = self._login.session.url + self._profile.address.of(places["path"]).post
        posts = tuple(replace(post, url=link.format(**places, post=post.id)) for post in read.posts)
        page = as_page(web_page, replace(read, posts=posts), cursor)
        self._note(thread, section=" ".join(self._profile.selectors.section.every_value(web_page.root)))
        if self._profile.merge_minutes and not page.next:
            when = posts[-1].posted_at
            self._note(thread, last_post_at=str(when.timestamp()) if when else "inf")
        return page

    def _posts(self, page: WebPage) -> Page:
        read = read_posts(page, zone=self._zone, day_first=self._day_first)
        if not (page.is_members and any(map(is_known_by_address, read.posts))):
            return read
        # The bot knows its own id, and must know its own posts by it.
        me = self.account()
        posts = (
            replace(post, author_id=me.id) if post.author_id and post.author == me.name else post
            for post in read.posts
        )
        return replace(read, posts=tuple(posts))

    def _hidden_posts(self, page: WebPage) -> list[Post]:
        selectors = page.selectors
        if not (ids := {selectors.id.value(post) for post in page.posts if selectors.hidden.finds(post)}):
            return []
        showing_all = replace(page.profile, selectors=replace(selectors, hidden=NOTHING))
        return [post for post in self._posts(replace(page, profile=showing_all)).posts if post.id in ids]

    def _visit(self, thread: Thread, cursor: int) -> WebPage:
        address = self._profile.address.of(self._places(thread)["path"])
        template = address.first_page if cursor == address.first_cursor else address.page
        return self._login.visit_or_guest(template.format(**self._places(thread), page=cursor))

    def _places(self, thread: Thread, **more: str) -> dict[str, str]:
        found = parse_address(thread.url, self._profile, self._login.session.url)
        path = found.path if found else self._profile.address.path.format(thread=thread.id)
        return {"thread": thread.id, "path": self._notes(thread).get("path", path), **more}

    def _notes(self, thread: Thread) -> dict[str, str]:
        return dict(json.loads(self.memory.get(f"thread {thread.id}", "{}")))

    def _note(self, thread: Thread, **facts: str) -> None:
        self.memory[f"thread {thread.id}"] = json.dumps(self._notes(thread) | facts)

    def _send(self, recipe: Form, text: str, values: Mapping[str, str]) -> Sent:
        return send(self._login, recipe, {**values, "text": self._checked(text)})

    def _perhaps_locked(self, thread: Thread, error: ForumError) -> ForumError:
        """A refusal in another language, or a bare 404, may be a lock, which the thread's page would show."""
        selector = self._profile.selectors.locked
        if selector and not isinstance(error, ThreadLocked):
            page = self._visit(thread, self._profile.address.first_cursor)
            if page.posts and selector.finds(page.root):
                return ThreadLocked(MEANINGS["locked"][1])
        return error
