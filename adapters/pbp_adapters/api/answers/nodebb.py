"""A NodeBB topic, and its chats."""

import re
from html import unescape
from urllib.parse import quote

from pbp_adapters.api.answers.common import Json, NumberedPage, checked_post
from pbp_adapters.markup.html import Html
from pbp_adapters.markup.markdown import Markdown
from pbp_adapters.posts import Post


class _Markdown(Markdown):
    def _defused(self, text: str) -> str:
        """The emoji plugin has more smilies than most, and one of them ends a list of dice: `(3, 8)`."""
        return re.sub(
            r"(?<!\S)(?:[8=](?=-?\))|[cCD()>](?=:)|<(?=3))", rf"\g<0>{self.breaker}", super()._defused(text)
        )


MARKUP = _Markdown(mention="@{slug}", boxes_small_print=True)

_RENDERED = Html(from_markdown=True, leave_out=".link-preview", smilies={"1f60e": "8)", "2764": "<3"})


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
    return checked_post(
        id=str(post["pid"]),
        author=unescape(post.get("user", {}).get("username", "")) if post["uid"] else "Guest",
        author_id=str(post["uid"]) if post["uid"] else None,
        text=(MARKUP if typed else _RENDERED).read(post["content"]),
        url=f"{site}/post/{quote(str(post['pid']), safe='')}" if site else "",
        posted_at=post["timestamp"],
        html="" if typed else post["content"],
    )


def message_of(message: Json) -> Post:
    sender = message["fromUser"]
    return post_of({**message, "pid": f"chat-{message['messageId']}", "uid": sender["uid"], "user": sender})
