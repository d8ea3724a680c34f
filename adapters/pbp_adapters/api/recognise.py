"""Tell these services by a thread's address or a saved answer, without loading an HTTP client."""

import json
import re

from pbp_adapters.api import addresses
from pbp_adapters.api.answers import discourse, nodebb, reddit
from pbp_adapters.api.answers.shape import Json, Sheet, quoted, reading
from pbp_adapters.errors import Unreadable
from pbp_adapters.posts import Page


def site_of(address: str) -> tuple[str, str] | None:
    """The kind and `url` of the forum that a thread is on. For Discourse and NodeBB, only a guess."""
    scheme, host, rest = addresses.split(address)
    if re.fullmatch(addresses.REDDIT_HOSTS, host):
        return "reddit", reddit.SITE
    if re.fullmatch(addresses.DISCORD_HOSTS, host):
        return "discord", "https://discord.com"
    for kind, shape in (("discourse", addresses.DISCOURSE), ("nodebb", addresses.NODEBB)):
        if host and (match := re.fullmatch(f"(?P<folder>[^?]*?){shape}", rest)):
            return kind, f"{scheme}://{host}{match['folder']}"
    return None


def saved_page(data: bytes | str) -> tuple[str, Page] | None:
    """The kind of forum and the page in a saved answer, or None if it is not JSON."""
    try:
        answer = json.loads(data.removeprefix("\ufeff") if isinstance(data, str) else data)
    except (ValueError, RecursionError):
        return None
    with reading():
        kind, sheet = _sheet_in(answer)
    if not sheet.posts:
        raise Unreadable(f"This answer from {kind} holds no posts.")
    return kind, Page(
        posts=sheet.posts,
        cursor=str(sheet.number),
        next=str(sheet.number + 1) if sheet.number < sheet.count else None,
        previous=str(sheet.number - 1) if sheet.number > 1 else None,
        title=sheet.title,
        page_count=sheet.count,
    )


def _sheet_in(answer: Json) -> tuple[str, Sheet]:
    match answer:
        case {"status": int(), "body": body}:  # a recorded exchange
            return _sheet_in(body)
        case {"post_stream": _}:
            return "discourse", discourse.sheet_of(answer)
        case {"tid": _, "posts": _}:
            return "nodebb", nodebb.sheet_of(answer)
        case {"response": {"pid": _, "timestamp": _, "content": str(content)} as post}:
            posts = () if post.get("deleted") else (nodebb.post_of(post, typed=not content.startswith("<")),)
            return "nodebb", Sheet(posts=posts, number=1, count=1)
        case {"status": {"code": code, "message": message}} if code != "ok":
            raise Unreadable(f"This is an error, not a thread: {quoted(message)}")
        case {"errors": [message, *_]} | {"json": {"errors": [[_, message, *_], *_]}}:
            raise Unreadable(f"This is an error, not a thread: {quoted(message)}")
    if things := [thing for thing in reddit.things_in(answer) if thing["kind"] in ("t1", "t3")]:
        return "reddit", Sheet(
            posts=reddit.posts_of(things), number=1, count=1, title=reddit.title_of(things)
        )
    raise Unreadable("This JSON holds no thread of Reddit, Discourse or NodeBB.")
