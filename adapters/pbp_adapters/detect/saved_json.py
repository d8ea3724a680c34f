"""Reading an answer of Reddit, Discourse or NodeBB that was saved to a file."""

import json

from pbp_adapters.api import discourse, nodebb
from pbp_adapters.api.answers import Json, NumberedPage, quoted, reading
from pbp_adapters.api.reddit_things import posts_of, things_in, title_of
from pbp_adapters.errors import Unreadable
from pbp_adapters.posts import Page


def saved_page(source: str) -> tuple[str, Page] | None:
    """The kind of forum and the page in a saved answer, or None if it is not JSON."""
    try:
        answer = json.loads(source)
    except (ValueError, RecursionError):
        return None
    with reading():
        kind, page = _page_in(answer)
    if not page.posts:
        raise Unreadable(f"This answer from {kind} holds no posts.")
    return kind, page.as_page(page.number, page.number)


def _page_in(answer: Json) -> tuple[str, NumberedPage]:
    match answer:
        case {"status": int(), "body": body}:  # a recorded exchange
            return _page_in(body)
        case {"post_stream": _}:
            return "discourse", discourse.page_of(answer)
        case {"tid": _, "posts": _}:
            return "nodebb", nodebb.page_of(answer)
        case {"response": {"pid": _, "timestamp": _, "content": str(content)} as post}:
            posts = () if post.get("deleted") else (nodebb.post_of(post, typed=not content.startswith("<")),)
            return "nodebb", NumberedPage(posts=posts)
        case {"status": {"code": code, "message": message}} if code != "ok":
            raise Unreadable(f"This is an error, not a thread: {quoted(message)}")
        case {"errors": [message, *_]} | {"json": {"errors": [[_, message, *_], *_]}}:
            raise Unreadable(f"This is an error, not a thread: {quoted(message)}")
    if things := [thing for thing in things_in(answer) if thing["kind"] in ("t1", "t3")]:
        return "reddit", NumberedPage(posts=posts_of(things), title=title_of(things))
    raise Unreadable("This JSON holds no thread of Reddit, Discourse or NodeBB.")
