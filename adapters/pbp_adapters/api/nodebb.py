"""NodeBB, with a token or a member's password, or as a guest."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from html import unescape
from itertools import count
from typing import Any
from urllib.parse import quote

from pbp_adapters import errors
from pbp_adapters.api import addresses
from pbp_adapters.api.activity import Listed
from pbp_adapters.api.answers import Json, NumberedPage, checked_post, quoted, reading, storing
from pbp_adapters.api.base import PagedForum, account_id, locked, no_right_to_reply
from pbp_adapters.forum import Memory, Settings, Traits
from pbp_adapters.http import VERSION, Response, Session
from pbp_adapters.markup.html import Html
from pbp_adapters.markup.markdown import Markdown
from pbp_adapters.posts import Account, Post, Sent, Thread, Topic

ENGLISH = {"lang": "en-GB"}  # every refusal is a 400, and only its words tell them apart


class _Markdown(Markdown):
    def _defused(self, text: str) -> str:
        """The emoji plugin has more smilies than most, and one of them ends a list of dice: `(3, 8)`."""
        return re.sub(
            r"(?<!\S)(?:[8=](?=-?\))|[cCD()>](?=:)|<(?=3))", rf"\g<0>{self.breaker}", super()._defused(text)
        )


MARKUP = _Markdown(mention="@{slug}", boxes_small_print=True)
_RENDERED = Html(from_markdown=True, leave_out=".link-preview", smilies={"1f60e": "8)", "2764": "<3"})


@dataclass(frozen=True, kw_only=True)
class NodeBBSettings(Settings):
    token: str = field(default="", repr=False)  # made by an admin, in place of the password


class NodeBB(PagedForum):
    settings_type = NodeBBSettings
    settings: NodeBBSettings
    markup = MARKUP
    traits = Traits(
        max_length=32_767, private_messages=True, max_whisper_length=1000, edits=True, plain_names=True
    )

    def __init__(self, settings: NodeBBSettings, memory: Memory) -> None:
        super().__init__(settings, memory)
        self._is_member = bool(settings.token or settings.password)
        self._refusal: errors.LoginRefused | None = None
        if settings.token:
            self._http = Session(settings, {}, headers={"Authorization": f"Bearer {settings.token}"})
        elif settings.password:
            # NodeBB takes any agent with "bot" in its name for a search engine, which it keeps no login for.
            agent = {"User-Agent": f"pbp/{VERSION} (automated play-by-post dice roller)"}
            self._http = Session(settings, memory, headers=agent)
        else:
            self._http = Session(settings, {})

    def thread(self, address: str) -> Thread:
        match = addresses.parse(
            address, addresses.NODEBB, site=self.site, example="/topic/123/the-title", by_number="/topic/{}"
        )
        return Thread(match["id"], f"{self.site}/topic/{match['id']}")

    def _look_up(self, address: str) -> Topic:
        with self._http.staying_home():
            if post := addresses.match(address, addresses.NODEBB_POST, self.site):
                address = f"{self.site}/topic/{self._call('GET', 'api/v3/posts/' + post['id'])['tid']}"
            topic = self._call("GET", f"api/topic/{self.thread(address).id}")
        thread = self.thread(f"{self.site}/topic/{topic['tid']}")
        return Topic(thread, page_of(topic).title, account_id(topic["uid"]))

    def served_at(self) -> datetime | None:
        return self._http.served_at

    def _identify(self) -> Account:
        if not self._is_member:
            raise errors.BadSettings("To post on NodeBB, the bot needs a username and password, or a token.")
        if self._refusal:
            raise self._refusal
        if not self.settings.token:
            self._log_in()
        response = self._send("GET", "api/self")
        if response.status in (401, 403):
            raise errors.LoginRefused(f"{self.site} takes the bot for a guest. Ask an admin for a new token.")
        me = response.json()
        return Account(str(me["uid"]), unescape(me["username"]))

    def _log_in(self) -> None:
        if self.memory.get("logged in as") != self.settings.username:
            self._http.forget_cookies()
        config = self._send("GET", "api/config").json()
        self._http.headers["x-csrf-token"] = str(config["csrf_token"])
        if config["loggedIn"]:
            return
        login = {"username": self.settings.username, "password": self.settings.password}
        response = self._send("POST", "api/v3/utilities/login", json=login, stores=False)
        if response.status in (400, 401, 403):
            self._refusal = errors.LoginRefused(
                f"{self.site} refused the login: {_said(response)}. Check the username and password. "
                "If it wants a CAPTCHA or a second factor, ask an admin for a token."
            )
            raise self._refusal
        response.json()  # raises any other refusal
        self.memory["logged in as"] = self.settings.username
        self._http.headers["x-csrf-token"] = str(self._send("GET", "api/config").json()["csrf_token"])

    def _send(self, method: str, path: str, params: Mapping[str, object] = {}, **options: Any) -> Response:
        if self.settings.token:
            self._http.forget_cookies()  # with a cookie, NodeBB ignores the token and wants a CSRF header
        return self._http.request(method, path, params=ENGLISH | dict(params), **options)

    def _call(self, method: str, path: str, **options: Any) -> Json:
        if self._is_member:
            self.account()
        response = self._send(method, path, **options)
        # A lapsed session or a revoked token is not refused, but served as a guest.
        as_guest = response.status in (401, 403) or response.error_body().get("loggedIn") is False
        if self._is_member and as_guest:
            self._account = None
            self.account()
            response = self._send(method, path, **options)
        if response.status in (400, 403) and "status" in response.error_body():
            raise _refusal(response)
        answer = response.json()
        return answer["response"] if path.startswith("api/v3/") else answer

    def _numbered_page(self, thread: Thread, number: int) -> NumberedPage:
        wanted = {"page": number, "sort": "oldest_to_newest"}
        topic = self._call("GET", f"api/topic/{thread.id}", params=wanted)
        self._remember_board(thread, topic["cid"])
        return page_of(topic, self.site)

    def activity(self, threads: Collection[Thread]) -> Mapping[str, str]:
        boards = self._boards(threads)
        return self._tracker.tokens(boards, self._recent(sorted(set(boards.values()))))

    def _recent(self, categories: Sequence[str]) -> Iterator[list[Listed]]:
        """Named, a category is listed even if the account ignores it."""
        for number in count(1):
            recent = self._call("GET", "api/recent", params={"cid": categories, "page": number})
            yield [(str(topic["tid"]), topic["lastposttime"]) for topic in recent["topics"]]
            if number >= recent["pagination"]["pageCount"]:
                return

    def reply(self, thread: Thread, text: str, *, under: str | None = None) -> Sent:
        self.account()
        with storing():
            post = self._call("POST", f"api/v3/topics/{thread.id}", json={"content": self._checked(text)})
            return Sent(held=True) if post.get("queued") else Sent(str(post["pid"]))

    def check_reply(self, thread: Thread) -> None:
        me = self.account()
        topic = self._call("GET", f"api/topic/{thread.id}")
        if topic["locked"] and not topic["privileges"].get("isAdminOrMod"):
            raise locked(thread)
        if not topic["privileges"]["topics:reply"]:
            raise no_right_to_reply(me, thread)

    def edit(self, thread: Thread, post_id: str, text: str) -> None:
        if self._call("PUT", f"api/v3/posts/{post_id}", json={"content": self._checked(text)}).get("queued"):
            raise errors.NotAllowed(
                "The edit waits for a moderator. Ask the staff to exempt the bot from the post queue."
            )

    def inbox(self, known: Collection[str]) -> Sequence[Post]:
        if not self._is_member:
            return ()
        in_use = [room for room in self._rooms() if room.get("teaser")]
        stamps = {str(room["roomId"]): room["teaser"]["timestamp"] for room in in_use}
        return self._new_messages(stamps, self._messages, known)

    def _rooms(self) -> list[Json]:
        rooms = self._call("GET", "api/v3/chats", params={"perPage": 100})["rooms"]
        return [room for room in rooms if not room.get("public")]

    def _messages(self, room_id: str) -> list[Post]:
        messages = self._call("GET", f"api/v3/chats/{room_id}/messages")["messages"]
        return [_message(message) for message in messages if not message["system"] and not message["deleted"]]

    def whisper(self, to: Account, subject: str, text: str) -> Sent:
        self.account()
        path = f"api/v3/chats/{self._room_with(to)}"
        with storing():
            message = self._call("POST", path, json={"message": self._under_subject(subject, text)})
            return Sent(f"chat-{message['messageId']}")

    @reading()
    def _room_with(self, to: Account) -> str:
        """One that nobody else is in."""
        for room in self._rooms():
            if room["userCount"] == 2 and [str(user["uid"]) for user in room["users"]] == [to.id]:
                return str(room["roomId"])
        return str(self._call("POST", "api/v3/chats", json={"uids": [to.id]}, stores=False)["roomId"])


def page_of(topic: Json, site: str = "") -> NumberedPage:
    # A deleted post stays, as a placeholder that looks like a tag or, for staff, as it was.
    shown = (post for post in topic["posts"] if not post.get("deleted"))
    if topic.get("sortOptionLabel", "[[topic:oldest-to-newest]]") != "[[topic:oldest-to-newest]]":
        shown = (post for post in sorted(shown, key=lambda post: post["timestamp"]))
    return NumberedPage(
        posts=tuple(post_of(post, site) for post in shown),
        number=topic["pagination"]["currentPage"],
        count=topic["pagination"]["pageCount"],
        title=topic.get("titleRaw") or unescape(topic["title"]),
    )


def post_of(post: Json, site: str = "", *, typed: bool = False) -> Post:
    """A topic holds its posts as HTML. Asked for by itself, a post comes as it was `typed`."""
    markup = MARKUP if typed else _RENDERED
    return checked_post(
        id=str(post["pid"]),
        author=unescape(post.get("user", {}).get("username", "")) if post["uid"] else "Guest",
        author_id=account_id(post["uid"]),
        text=markup.read(post["content"]),
        url=f"{site}/post/{quote(str(post['pid']), safe='')}" if site else "",
        posted_at=post["timestamp"],
        html="" if typed else post["content"],
        marked=lambda: markup.marked(post["content"]),
    )


def _message(message: Json) -> Post:
    sender = message["fromUser"]
    return post_of({**message, "pid": f"chat-{message['messageId']}", "uid": sender["uid"], "user": sender})


def _said(response: Response) -> str:
    status = response.error_body().get("status")
    return quoted(status["message"] if status else response.decoded()[1].strip("[]"))


def _refusal(response: Response) -> errors.ForumError:
    said = f"NodeBB says {_said(response)}"
    if re.search("once every|to wait|already posting|too many messages", said):
        wait = re.search(r"(\d+) (second|minute)", said)
        return errors.TooFast(said, timedelta(**{f"{wait[2]}s": int(wait[1])}) if wait else None)
    if "Topic locked" in said:
        return errors.ThreadLocked(
            "The topic is locked. Ask the staff to open it, or move the game to a new one."
        )
    if re.search("shorter post|be longer than", said):
        return errors.TooLong(said)
    if "to post links" in said:
        return errors.LinksRefused(said)
    if "banned" in said:
        return errors.Blocked(said)
    if response.status == 403:
        return errors.NotAllowed(f"{said} Ask the staff for that right.")
    return errors.Rejected(said)
