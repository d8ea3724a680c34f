"""A Discourse topic."""

from math import ceil

from pbp_adapters.api.answers.common import Json, NumberedPage, checked_post
from pbp_adapters.markup.html import Html
from pbp_adapters.posts import Post

_REGULAR = 1  # not a moderator's note, a small action or a whisper
_COOKED = Html(
    from_markdown=True,
    leave_out="aside.quote, aside.onebox, .lightbox-wrapper .meta, .chat-transcript",
    replaced={"±": "+-"},
)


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
        author_id=str(post["user_id"]) if post.get("user_id") else None,
        text=_COOKED.read(post["cooked"]),
        url=f"{site}/t/{post['topic_id']}/{post['post_number']}" if site else "",
        posted_at=post["created_at"],
        html=post["cooked"],
    )
