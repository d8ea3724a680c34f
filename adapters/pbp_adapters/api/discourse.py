"""Discourse, with an admin's key or a user's, or as a guest."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cache, partial
from hashlib import sha256
from math import ceil
from typing import Any
from urllib.parse import quote

from markdown_it import MarkdownIt

from pbp_adapters.api import addresses
from pbp_adapters.api.answers import Json, NumberedPage, checked_post, quoted, reading, storing
from pbp_adapters.api.base import PagedForum, account_id, last_posts, locked, no_right_to_reply, with_subject
from pbp_adapters.document import Block
from pbp_adapters.errors import (
    BadSettings,
    LinksRefused,
    LoginRefused,
    NotAllowed,
    NotFound,
    Rejected,
    TooFast,
    TooLong,
)
from pbp_adapters.forum import Memory, Settings, Traits
from pbp_adapters.http import Session, Throttled
from pbp_adapters.markup.html import Html
from pbp_adapters.markup.markdown import Markdown
from pbp_adapters.posts import Account, Post, Sent, Thread, Topic

MAX_MENTIONS = 10
MAX_IN_A_ROW = 3
LIST_SIZE = 100
SEAM = "\n\n<!-- added -->\n\n---\n\n"  # between a post and a reply that had to be added to it

_LAST_REPLY = "last reply"
_REFUSALS = {"limited to|too long": TooLong, r"\blinks?\b": LinksRefused}
_REGULAR = 1  # not a moderator's note, a small action or a whisper
_RENDERER = MarkdownIt("commonmark", {"breaks": True})
_COOKED = Html(
    from_markdown=True,
    leave_out="aside.quote, aside.onebox, .lightbox-wrapper .meta, .chat-transcript",
    replaced={"±": "+-"},
)


@dataclass(frozen=True, kw_only=True)
class DiscourseSettings(Settings):
    api_key: str = field(default="", repr=False)  # made by an admin, for `username`
    user_api_key: str = field(default="", repr=False)


class Discourse(PagedForum):
    settings_type = DiscourseSettings
    markup = Markdown(
        fold='[details="{title}"]\n{body}\n[/details]', note="<small>{}</small>", mention="@{name}"
    )
    traits = Traits(
        max_length=32_000, max_whisper_length=31_900, private_messages=True, edits=True, plain_names=True
    )

    def __init__(self, settings: DiscourseSettings, memory: Memory) -> None:
        super().__init__(settings, memory)
        self._key = {"User-Api-Key": settings.user_api_key} if settings.user_api_key else {}
        if settings.api_key:
            username = settings.username.encode().decode("latin-1")
            self._key = {"Api-Key": settings.api_key, "Api-Username": username}
        self._http = Session(settings, {}, headers={"Accept": "application/json", **self._key})

    def thread(self, address: str) -> Thread:
        match = addresses.parse(
            address, addresses.DISCOURSE, site=self.site, example="/t/the-title/123", by_number="/t/{}"
        )
        return self._topic(match["id"])

    def _topic(self, topic_id: str) -> Thread:
        return Thread(topic_id, f"{self.site}/t/{topic_id}")

    def _look_up(self, address: str) -> Topic:
        with self._http.staying_home():
            if post := addresses.match(address, addresses.DISCOURSE_POST, self.site):
                address = str(self._call("GET", f"posts/{post['id']}.json")["topic_id"])
            topic = self._call("GET", f"t/{self.thread(address).id}.json")
        if topic["archetype"] == "private_message":
            raise NotFound("That is a private conversation.")
        return Topic(self._topic(str(topic["id"])), topic["title"], account_id(topic["user_id"]))

    def served_at(self) -> datetime | None:
        return self._http.served_at

    def _identify(self) -> Account:
        if not self._key:
            raise BadSettings(
                "Discourse takes no password from a bot. Ask an admin for an api_key for its account."
            )
        response = self._http.get("session/current.json")
        if response.status in (401, 403, 404):
            raise LoginRefused(
                f"{self.site} refused the key. Check it and the username, and that its scope is global."
            )
        me = response.json()["current_user"]
        return Account(str(me["id"]), me["username"])

    def _call(self, method: str, path: str, **options: Any) -> Json:
        try:
            response = self._http.request(method, path, **options)
        except Throttled as limit:
            raise _too_fast(limit) from None
        if response.status in (401, 403) and self._key:
            self._identify()
        if response.status in (400, 403, 409, 422) and (errors := response.error_body().get("errors")):
            said = f"Discourse says {quoted(' '.join(errors))}"
            if response.status == 403:
                raise NotAllowed(said)
            raise next((kind for words, kind in _REFUSALS.items() if re.search(words, said)), Rejected)(said)
        if response.status == 404:
            raise NotFound(f"{self.site} has no such topic or post, or hides it from this account.")
        return response.json()

    def _numbered_page(self, thread: Thread, number: int) -> NumberedPage:
        return page_of(self._call("GET", f"t/{thread.id}.json", params={"page": number}), self.site, number)

    def activity(self, threads: Collection[Thread]) -> Mapping[str, str]:
        """An unlisted or muted topic is not in the answer, and so is read directly."""
        ids = sorted({thread.id for thread in threads})
        tokens = {}
        for start in range(0, len(ids), LIST_SIZE):
            wanted = {"topic_ids": ",".join(ids[start : start + LIST_SIZE]), "per_page": LIST_SIZE}
            for topic in self._call("GET", "latest.json", params=wanted)["topic_list"]["topics"]:
                tokens[str(topic["id"])] = f"{topic['highest_post_number']}/{topic['last_posted_at']}"
        return {topic_id: tokens[topic_id] for topic_id in ids if topic_id in tokens}

    def write(self, blocks: Sequence[Block]) -> str:
        """A post with too many mentions is refused, so the later ones only show the name."""
        notified: set[str] = set()

        def defuse_if_too_many(mention: re.Match[str]) -> str:
            if len(notified) < MAX_MENTIONS:
                notified.add(mention[1])
            return mention[0] if mention[1] in notified else f"@{self.markup.breaker}{mention[1]}"

        return re.sub(r"(?<![\w`+])@(\w[\w.-]*\w)", defuse_if_too_many, super().write(blocks))

    def reply(self, thread: Thread, text: str, *, under: str | None = None) -> Sent:
        self.account()
        try:
            raw = self._unlike_the_last(thread, self._checked(text))
            return self._create("replies", topic_id=int(thread.id), raw=raw)
        except (NotAllowed, Rejected) as refusal:
            self.check_reply(thread)
            posts = self._last_posts(thread)
            mine = [post.author_id == self.account().id for post in posts[-MAX_IN_A_ROW:]]
            # The message may be in another language.
            if mine[-1:] == [True] and ("consecutive" in str(refusal) or sum(mine) == MAX_IN_A_ROW):
                return self._add_to(posts[-1], text)
            raise

    def _unlike_the_last(self, thread: Thread, text: str) -> str:
        """A notice goes to each of a game's threads in turn."""
        digest = sha256(text.encode()).hexdigest()
        last_digest, first_sent_to = json.loads(self.memory.get(_LAST_REPLY, '["", ""]'))
        if digest != last_digest:
            self.memory[_LAST_REPLY] = json.dumps([digest, first_sent_to := thread.id])
        return text if first_sent_to == thread.id else _made_unique(text, thread.id)

    @reading()
    def held_posts(self, thread: Thread, cursor: str | None) -> Sequence[Post]:
        me, pending = self.account(), self._call("GET", f"t/{thread.id}.json").get("pending_posts") or ()
        return [
            checked_post(
                id=f"pending-{each['id']}",
                author=me.name,
                author_id=me.id,
                text=self.markup.read(each["raw"]),
                html=_RENDERER.render(each["raw"]),
            )
            for each in pending
        ]

    @reading()
    def _last_posts(self, thread: Thread) -> list[Post]:
        return last_posts(partial(self._numbered_page, thread))

    @storing()
    def _create(self, quota: str, **post: object) -> Sent:
        answer = self._call("POST", "posts.json", json=post, quota=quota)
        if answer.get("action") == "enqueued":
            return Sent(held=True)
        if "target_recipients" in post:
            self.memory[f"conversation with {post['target_recipients']}"] = str(answer["topic_id"])
        return Sent(str(answer["id"]), held=bool(answer.get("hidden")))

    @storing()
    def _add_to(self, post: Post, text: str) -> Sent:
        """At its limit on replies in a row, Discourse says to edit the last. A silent table still plays."""
        source = self._source(post.id)
        try:
            if text.strip() not in source:
                self._replace(post.id, source + SEAM + text, stores=True)
        except (NotAllowed, Rejected, TooLong, TooFast) as refusal:
            raise TooFast(
                "Discourse allows no more replies in a row until someone else posts. Ask the staff to raise "
                f"“max consecutive replies”. The last could not be added to: {refusal}",
                only_here=True,
            ) from None
        return Sent(post.id)

    def edit(self, thread: Thread, post_id: str, text: str) -> None:
        _, seam, added = self._source(post_id).partition(SEAM)
        self._replace(post_id, text + seam + added, stores=False)

    def _source(self, post_id: str) -> str:
        return str(self._call("GET", f"posts/{post_id}.json")["raw"])

    def _replace(self, post_id: str, text: str, *, stores: bool) -> None:
        self._call("PUT", f"posts/{post_id}.json", json={"post": {"raw": self._checked(text)}}, stores=stores)

    def check_reply(self, thread: Thread) -> None:
        me = self.account()
        topic = self._call("GET", f"t/{thread.id}.json")
        if not topic["details"].get("can_create_post"):
            raise locked(thread) if topic["closed"] or topic["archived"] else no_right_to_reply(me, thread)

    def inbox(self, known: Collection[str]) -> Sequence[Post]:
        if not self._key:
            return ()
        try:
            listed = self._call("GET", f"topics/private-messages/{quote(self.account().name)}.json")
        except NotFound:
            raise NotAllowed("Discourse does not list this account's messages. Ask its staff why.") from None
        stamps = {str(topic["id"]): topic["highest_post_number"] for topic in listed["topic_list"]["topics"]}
        return self._new_messages(stamps, self._messages, known)

    def _messages(self, topic_id: str) -> list[Post]:
        read = cache(partial(self._numbered_page, self._topic(topic_id)))
        first = next((post.id for post in read(1).posts if post.url.endswith("/1")), "")
        posts = with_subject(last_posts(read), first, read(1).title)
        return [replace(post, id=f"pm-{post.id}") for post in posts]

    def whisper(self, to: Account, subject: str, text: str) -> Sent:
        """An account may start only 20 conversations a day, so each person's goes on."""
        self.account()
        text = _made_unique(self._checked(text), f"{to.id} {subject}")
        if topic_id := self._conversation_with(to):
            sent = self._create("messages", topic_id=int(topic_id), raw=self._under_subject(subject, text))
        else:
            sent = self._start_conversation(to, subject[:255], text)
        return replace(sent, post_id=sent.post_id and f"pm-{sent.post_id}")

    def _start_conversation(self, to: Account, title: str, text: str) -> Sent:
        try:
            return self._create(
                "conversations", archetype="private_message", target_recipients=to.name, title=title, raw=text
            )
        except TooFast as limit:
            raise TooFast(str(limit), limit.wait, only_here=True) from None

    @reading()
    def _conversation_with(self, to: Account) -> str | None:
        """Only while it is open, and nobody else has been invited."""
        if not (topic_id := self.memory.get(f"conversation with {to.name}")):
            return None
        try:
            topic = self._call("GET", f"t/{topic_id}.json")
        except (NotAllowed, NotFound):
            return None
        details = topic["details"]
        readers = {str(user["id"]) for user in details.get("allowed_users", [])}
        private = topic["archetype"] == "private_message" and not details.get("allowed_groups")
        is_ours = private and readers == {to.id, self.account().id}
        return topic_id if is_ours and details.get("can_create_post") else None


def _made_unique(text: str, place: str) -> str:
    """For five minutes Discourse refuses a text that the account has sent anywhere. A comment is unseen."""
    return f"{text}\n\n<!-- {sha256(place.encode()).hexdigest()[:8]} -->"


@reading()
def _too_fast(limit: Throttled) -> TooFast:
    """Its words say which quota is spent. Older versions give the wait only in the body."""
    seconds, said = limit.body.get("extras", {}).get("wait_seconds"), limit.body.get("errors")
    wait = limit.wait or (min(timedelta(seconds=seconds), timedelta(days=1)) if seconds else None)
    return TooFast(f"Discourse says {quoted(' '.join(said))}" if said else str(limit), wait)


def page_of(topic: Json, site: str = "", number: int | None = None) -> NumberedPage:
    """`number` is the page that was asked for, if that is known."""
    stream, size = topic["post_stream"], topic.get("chunk_size") or 20
    shown, every_id = stream["posts"], stream.get("stream")
    if every_id:
        count = ceil(len(every_id) / size)
        number = number or every_id.index(shown[-1]["id"]) // size + 1
    else:  # past 10,000 posts a topic names only its last, and its own count leaves out what is hidden
        number = number or 1
        goes_on = shown and shown[-1]["id"] != stream.get("lastId", shown[-1]["id"])
        counted = ceil(topic.get("posts_count", 1) / size)
        count = max(number + 1, counted) if goes_on else number if shown else min(number - 1, counted)
    posts = tuple(_post(post, site) for post in shown if _is_public(post))
    return NumberedPage(posts=posts, number=number, count=count, title=topic.get("title", ""))


def _is_public(post: Json) -> bool:
    """Staff see whispers and deleted posts, and anyone sees the placeholder of a withdrawn or flagged one."""
    return post["post_type"] == _REGULAR and not any(map(post.get, ("hidden", "user_deleted", "deleted_at")))


def _post(post: Json, site: str) -> Post:
    return checked_post(
        id=str(post["id"]),
        author=post.get("username") or "[deleted]",
        author_id=account_id(post.get("user_id")),
        text=_COOKED.read(post["cooked"]),
        url=f"{site}/t/{post['topic_id']}/{post['post_number']}" if site else "",
        posted_at=post["created_at"],
        html=post["cooked"],
        marked=lambda: _COOKED.marked(post["cooked"]),
    )
