"""The posts on a page of a thread."""

import re
from dataclasses import replace
from datetime import tzinfo

from lxml import etree

from pbp_adapters.errors import NotAllowed, Unreadable
from pbp_adapters.posts import Page, Post
from pbp_adapters.web.dates import set_clock
from pbp_adapters.web.error_pages import diagnose, quoted
from pbp_adapters.web.profile import Addresses, Selectors
from pbp_adapters.web.selector import Element, detach, empty
from pbp_adapters.web.webpage import WebPage


class OnlyStubs(Unreadable):
    """The page has places for posts, but only notices, or what is left of deleted ones, in them."""


def read_posts(page: WebPage, *, zone: tzinfo | None = None, day_first: bool = False) -> tuple[Post, ...]:
    """Never empty: a page without posts raises the reason. Takes the posts apart, so it works once."""
    selectors = page.selectors
    time_shown = " ".join(selectors.clock.every_value(page.root))
    clock = set_clock(time_shown, page.served_at, zone, day_first=day_first)
    posts: dict[str, Post] = {}
    for element in page.posts:
        for signature in selectors.signature.every_element(element):
            empty(signature)
        post_id, body = selectors.id.value(element), selectors.body.element(element)
        if not post_id or body is None or post_id in posts:  # an advertisement, or a deleted post's stub
            continue
        # Without its body, nothing in the post is of its author's making.
        detach(body)
        if selectors.hidden.finds(element):  # the bot sees its own held post, which nobody else does
            continue
        html = _inner_html(body)
        posts[post_id] = Post(
            id=post_id,
            author=selectors.author.value(element),
            author_id=selectors.author_id.value(element) or None,
            text=page.profile.own_words(_inner_html(_emptied(body, selectors))),
            posted_at=clock.read(" ".join(selectors.time.every_value(element))),
            html=html,
        )
    if not posts:
        raise _why_empty(page)
    if not page.is_whole:
        raise Unreadable("The page is cut short, so posts may be missing from it.")
    return tuple(posts.values())


def as_page(page: WebPage, posts: tuple[Post, ...], asked: int | None = None) -> Page:
    """Place the posts in their thread. A cursor is a page's number, or its first post's offset."""
    selectors, address = page.selectors, page.profile.address
    first = address.first_cursor
    shown = selectors.position.value(page.root)
    following = page.next_link
    numbers = [int(number) for number in selectors.page_numbers.every_value(page.root) if number.isdecimal()]
    if address.by_offset:
        here = _offset(shown, address) if shown else asked or first
        after, before = _offset(following, address), _offset(selectors.previous.value(page.root), address)
        # Some engines name the page that was asked for, even when they serve their last one instead.
        if following and after <= here:
            after = here + len(posts)
    else:
        here = int(shown) if shown.isdecimal() else (asked or first) if numbers or following else first
        after, before = here + 1, here - 1
    # Some forums let an account choose to see the newest post first.
    times = [post.posted_at for post in posts if post.posted_at]
    if len(times) > 2 and times == sorted(times, reverse=True) and len(set(times)) > 2:
        raise Unreadable("The forum shows this account the newest post first. Set it to oldest first.")
    return Page(
        posts=posts,
        cursor=str(here),
        next=str(after) if following else None,
        previous=str(before) if here > first else None,
        title=selectors.title.value(page.root),
        page_count=max([*numbers, *[here] * (not address.by_offset)], default=None if following else 1),
    )


def lone_page(page: WebPage) -> Page:
    """A page that is read by itself: its `next` is no cursor, but the link that it gives."""
    return replace(as_page(page, read_posts(page)), next=page.next_link or None)


def _emptied(body: Element, selectors: Selectors) -> Element:
    """Leave an empty <code> or <blockquote> where the forum's own markup has a quote, code or the like."""
    for selector in (selectors.quote, selectors.code, selectors.ignore):
        for element in selector.every_element(body):
            empty(element)
            element.tag = "code" if element.tag in ("a", "code", "font", "span", "tt") else "blockquote"
    return body


def _inner_html(element: Element) -> str:
    html = etree.tostring(element, method="html", encoding="unicode", with_tail=False)
    return re.sub(r"""^<(?:[^>"']|"[^"]*"|'[^']*')*>|</[^<]*>\Z""", "", html).strip()


def _offset(link: str, address: Addresses) -> int:
    found = re.search(address.offset, link)
    return int(found[1]) if found else 0


def _why_empty(page: WebPage) -> Exception:
    if error := diagnose(page):
        return error
    if not page.is_whole:
        return Unreadable("The page is cut short, and holds no posts.")
    if page.is_guests and page.profile.login.form.finds(page.root) and not page.posts:
        return NotAllowed("The forum shows a guest no posts here, only a form to log in." + quoted(page))
    advice = " If it is a thread, its skin needs selectors of its own: see docs/profiles.md."
    kind = OnlyStubs if page.posts else Unreadable
    return kind(f"This {page.profile.name} page holds no posts." + (quoted(page) or advice))
