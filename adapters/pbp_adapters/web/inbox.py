"""Private messages: a list of messages or conversations, each of which is opened only while it has news."""

import json
from collections.abc import Callable, Collection, MutableMapping
from dataclasses import replace

from pbp_adapters.errors import NotFound
from pbp_adapters.posts import Post
from pbp_adapters.web.activity import rows_of
from pbp_adapters.web.member import Member
from pbp_adapters.web.profile import Profile
from pbp_adapters.web.trouble import diagnose
from pbp_adapters.web.webpage import WebPage


def read_inbox(
    member: Member,
    profile: Profile,
    memory: MutableMapping[str, str],
    known: Collection[str],
    posts_of: Callable[[WebPage], tuple[Post, ...]],
) -> list[Post]:
    inbox, me = profile.inbox, member.account()
    listing = member.visit(inbox.url)
    rows = rows_of(listing, inbox)
    if not rows and (error := diagnose(listing, profile)):
        raise error
    opened: dict[str, list[str]] = json.loads(memory.get("inbox", "{}"))
    holds: dict[str, list[str]] = {}
    messages: dict[str, Post] = {}
    for row_id, latest in rows:
        row = f"{row_id} {latest}"
        if row in opened and all(message_id in known for message_id in opened[row]):
            holds[row] = opened[row]
            continue
        url = member.session.url + inbox.message_url.format(id=row_id)
        page = member.visit(url, replace(profile.selectors, **inbox.selectors))
        for post in page.posts:  # a page with one message may not repeat its id
            post.attrs.setdefault("data-row", row_id)
        try:
            posts = [
                replace(post, id=f"pm{post.id}", url=url)
                for post in posts_of(page)
                if post.author_id != me.id
            ]
        except NotFound:  # withdrawn by its sender just now
            continue
        holds[row] = [post.id for post in posts]
        messages |= {post.id: post for post in posts if post.id not in known}
    if holds != opened:
        memory["inbox"] = json.dumps(holds)
    return sorted(messages.values(), key=lambda post: (len(post.id), post.id))
