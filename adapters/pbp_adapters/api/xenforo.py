"""XenForo 2's REST API. Without a key, the scraper's `xenforo` serves."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import count
from typing import Any

from pbp_adapters import errors
from pbp_adapters.api import addresses
from pbp_adapters.api.activity import Listed
from pbp_adapters.api.answers import Json, NumberedPage, checked_post, quoted, reading, storing
from pbp_adapters.api.base import PagedForum, account_id, last_posts, locked, no_right_to_reply, with_subject
from pbp_adapters.forum import Memory, Settings, Traits
from pbp_adapters.http import Session
from pbp_adapters.markup.bbcode import BBCode, html_of
from pbp_adapters.posts import Account, Post, Sent, Thread, Topic

MARKUP = BBCode(
    strike="[s]{}[/s]",
    tables=True,
    header_cell="[th]{}[/th]",
    fold='[spoiler="{title}"]{body}[/spoiler]',
    note="[size=3]{}[/size]",
    mention="[user={id}]{text}[/user]",
    code="[icode]{}[/icode]",
    literal="[plain]{}[/plain]",
)


@dataclass(frozen=True, kw_only=True)
class XenForoSettings(Settings):
    api_key: str = field(default="", repr=False)
    user_id: int | None = None  # the bot's, if the key is a super user's


class XenForo(PagedForum):
    settings_type = XenForoSettings
    settings: XenForoSettings
    markup = MARKUP
    traits = Traits(max_length=10_000, private_messages=True, edits=True)

    def __init__(self, settings: XenForoSettings, memory: Memory) -> None:
        super().__init__(settings, memory)
        user = {"XF-Api-User": str(settings.user_id)} if settings.user_id else {}
        self._http = Session(settings, {}, headers={"XF-Api-Key": settings.api_key, **user})

    def thread(self, address: str) -> Thread:
        match = addresses.parse(
            address,
            addresses.XENFORO,
            site=self.site,
            example="/threads/the-title.123/",
            by_number="/threads/{}/",
        )
        return Thread(match["id"], f"{self.site}/index.php?threads/{match['id']}/")

    def _look_up(self, address: str) -> Topic:
        with self._http.staying_home():
            if post := addresses.match(address, addresses.XENFORO_POST, self.site):
                address = str(self._call("GET", f"posts/{post['id']}/")["post"]["thread_id"])
            facts = self._call("GET", f"threads/{self.thread(address).id}/")["thread"]
        return Topic(self.thread(str(facts["thread_id"])), facts["title"], account_id(facts["user_id"]))

    def served_at(self) -> datetime | None:
        return self._http.served_at

    def _identify(self) -> Account:
        me = self._call("GET", "me/")["me"]
        if not me["user_id"]:
            raise errors.LoginRefused(
                "That XenForo key acts as a guest. Ask for a user key, or give the bot's user_id."
            )
        return Account(str(me["user_id"]), me["username"])

    def _call(self, method: str, path: str, **options: Any) -> Json:
        if not self.settings.api_key:
            raise errors.BadSettings(
                'XenForo’s API needs an api_key. With only a password, use kind = "xenforo".'
            )
        response = self._http.request(method, f"api/{path}", **options)
        if response.status >= 400 and (refusals := response.error_body().get("errors")):
            raise _refusal(response.status, refusals[0]["code"], refusals[0]["message"])
        return response.json()

    def _with_posts(self, thread: Thread, page: int) -> Json:
        return self._call("GET", f"threads/{thread.id}/", params={"with_posts": 1, "page": page})

    def _numbered_page(self, thread: Thread, number: int) -> NumberedPage:
        answer = self._with_posts(thread, number)
        self._remember_board(thread, answer["thread"]["node_id"])
        # Staff also see what was deleted, and anyone their own posts that wait for approval.
        shown = (post for post in answer["posts"] if post["message_state"] == "visible")
        posts = tuple(_post(post, str(post["post_id"]), post["post_date"]) for post in shown)
        pages, title = answer["pagination"]["last_page"], answer["thread"]["title"]
        return NumberedPage(posts=posts, number=number, count=pages, title=title)

    @reading()
    def held_posts(self, thread: Thread, cursor: str | None) -> Sequence[Post]:
        me, held = self.account().id, []
        for number in count(int(self.page(thread, cursor).previous or 1)):
            answer = self._with_posts(thread, number)
            posts = (post for post in answer["posts"] if post["message_state"] == "moderated")
            held += [_post(post, str(post["post_id"]), post["post_date"]) for post in posts]
            if number >= answer["pagination"]["last_page"]:
                break
        return [post for post in held if post.author_id == me]

    def activity(self, threads: Collection[Thread]) -> Mapping[str, str]:
        """Staff can keep a forum out of the list, so only those that have shown up in it get a token."""
        boards = self._boards(threads)
        listed = set(json.loads(self.memory.get("listed forums", "[]")))
        tokens = self._tracker.tokens(boards, self._latest(listed))
        self.memory["listed forums"] = json.dumps(sorted(listed))
        return {thread_id: token for thread_id, token in tokens.items() if boards[thread_id] in listed}

    def _latest(self, forums_seen: set[str]) -> Iterator[list[Listed]]:
        for number in count(1):
            newest_first = {"order": "last_post_date", "direction": "desc", "page": number}
            answer = self._call("GET", "threads/", params=newest_first)
            forums_seen.update(str(thread["node_id"]) for thread in answer["threads"])
            yield [(str(thread["thread_id"]), thread["last_post_id"]) for thread in answer["threads"]]
            if number >= answer["pagination"]["last_page"]:
                return

    def reply(self, thread: Thread, text: str, *, under: str | None = None) -> Sent:
        self.account()
        try:
            with storing():
                form = {"thread_id": thread.id, "message": self._checked(text)}
                post = self._call("POST", "posts/", data=form)["post"]
                return Sent(str(post["post_id"]), held=post["message_state"] == "moderated")
        except errors.NotAllowed:
            self.check_reply(thread)
            raise

    def check_reply(self, thread: Thread) -> None:
        me = self.account()
        state = self._call("GET", f"threads/{thread.id}/")["thread"]
        if not state["can_reply"]:
            raise no_right_to_reply(me, thread) if state["discussion_open"] else locked(thread)

    def edit(self, thread: Thread, post_id: str, text: str) -> None:
        self._call("POST", f"posts/{post_id}/", data={"message": self._checked(text)}, stores=False)

    def inbox(self, known: Collection[str]) -> Sequence[Post]:
        try:
            conversations = self._call("GET", "conversations/")["conversations"]
        except _ScopeMissing as error:  # members can write to the account all the same
            raise errors.Unreadable(str(error)) from None
        listed = {str(each["conversation_id"]): each for each in conversations}
        stamps = {key: each["last_message_id"] for key, each in listed.items()}
        return self._new_messages(stamps, lambda key: self._last_messages(listed[key]), known)

    def _last_messages(self, conversation: Json) -> list[Post]:
        messages = last_posts(partial(self._messages, str(conversation["conversation_id"])))
        return with_subject(messages, f"pm-{conversation['first_message_id']}", conversation["title"])

    def _messages(self, conversation_id: str, number: int) -> NumberedPage:
        answer = self._call("GET", f"conversations/{conversation_id}/messages", params={"page": number})
        posts = (_post(each, f"pm-{each['message_id']}", each["message_date"]) for each in answer["messages"])
        return NumberedPage(posts=tuple(posts), number=number, count=answer["pagination"]["last_page"])

    def whisper(self, to: Account, subject: str, text: str) -> Sent:
        self.account()
        form = {"recipient_ids[]": to.id, "title": subject[:100], "message": self._checked(text)}
        with storing():
            conversation = self._call("POST", "conversations/", data=form)["conversation"]
            return Sent(f"pm-{conversation['first_message_id']}")


class _ScopeMissing(errors.NotAllowed):
    """The key may not, though the account may."""


def _post(post: Json, post_id: str, time: int) -> Post:
    return checked_post(
        id=post_id,
        author=post["username"],
        author_id=account_id(post["user_id"]),
        text=MARKUP.read(post["message"]),
        url=post.get("view_url") or "",
        posted_at=time,
        html=post.get("message_parsed") or html_of(post["message"]),
        marked=lambda: MARKUP.marked(post["message"]),
    )


def _refusal(status: int, code: str, message: str) -> errors.ForumError:
    """Messages are translated, and codes are not."""
    said = f"XenForo says {quoted(message)}"
    if "scope" in code:
        return _ScopeMissing(f"{said} The key needs to read and write threads and conversations.")
    if status == 401 or "api_key" in code:
        return errors.LoginRefused(f"{said} Check the api_key.")
    if status == 404 or code == "invalid_page":
        return errors.NotFound(said)
    if re.search("must_wait|flood", code):
        return errors.TooFast(said)
    if re.search(r"no_more_than_x_characters", code):
        return errors.TooLong(said)
    return errors.NotAllowed(said) if status == 403 else errors.Rejected(said)
