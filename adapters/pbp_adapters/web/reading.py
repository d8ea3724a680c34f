"""The posts on a page of a thread."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, tzinfo

from lxml import etree

from pbp_adapters.errors import CutShort, Unreadable
from pbp_adapters.markup.html import HtmlReader
from pbp_adapters.posts import Marked, Page, Post
from pbp_adapters.web.addresses import parse_address
from pbp_adapters.web.dates import Clock, printed_time, set_clock
from pbp_adapters.web.doubts import (
    doubts_about_authors,
    doubts_about_times,
    doubts_about_words,
    is_known_by_address,
)
from pbp_adapters.web.error_pages import why_empty
from pbp_adapters.web.paging import placed, why_incomplete
from pbp_adapters.web.printed_dates import exact_time
from pbp_adapters.web.profile import Profile, Selectors
from pbp_adapters.web.selector import Element, detach, empty, text_of
from pbp_adapters.web.webpage import WebPage

_PARSER = etree.HTMLParser(encoding="utf-8")
_SELDOM_FOUND = ("signature", "hidden", "same_author", "quote", "code", "ignore")


def read_posts(page: WebPage, *, zone: tzinfo | None = None, day_first: bool | None = None) -> Page:
    """The page, as yet without cursors. If it has no posts, this raises the reason.

    It takes the posts apart, so it works once.
    """
    narrowed = {key: getattr(page.selectors, key).narrowed_to(page.source) for key in _SELDOM_FOUND}
    selectors = replace(page.selectors, **narrowed)
    found: dict[str, Post] = {}
    times = []
    for element in page.posts:
        if (post := _post(element, selectors, page.profile)) and post.id not in found:
            if found and selectors.same_author.finds(element):
                before = next(reversed(found.values()))
                post = replace(post, author=before.author, author_id=before.author_id)
            found[post.id] = post
            times.append(printed_time(selectors.time.every_value(element)))
    if not found:
        raise why_empty(page)
    if not page.is_whole:
        raise CutShort("The page is cut short, so posts may be missing from it.")
    clock = Clock()
    if not all(map(exact_time, times)):
        clock = _clock(page, zone, day_first).fitted_to(times, (text_of(each, " ") for each in page.posts))
    posts = tuple(
        replace(
            post,
            posted_at=clock.read(text),
            time_is_assumed=clock.lacks_zone(text) or clock.lacks_order(text),
        )
        for post, text in zip(found.values(), times, strict=True)
    )
    _check_authors(posts, page)
    warnings = (
        *doubts_about_authors(posts),
        *doubts_about_words(posts),
        *(doubts_about_times(clock, times) if selectors.time else ()),
    )
    return Page(posts=posts, cursor="", warnings=warnings)


def lone_page(page: WebPage) -> Page:
    """A page that is read by itself: its `next` is no cursor, but the link that it gives."""
    read = placed(page, read_posts(page))
    warnings = tuple(filter(None, (*read.warnings, why_incomplete(page))))
    return replace(read, posts=_linked(page, read.posts), next=page.next_link or None, warnings=warnings)


def _linked(page: WebPage, posts: tuple[Post, ...]) -> tuple[Post, ...]:
    """With their addresses, if the page gives its own."""
    named = (parse_address(link, page.profile) for link in page.own_links if "://" in link)
    found = next(filter(None, named), None)
    if not found:
        return posts
    link = page.profile.address.of(found.path).post
    places = {"thread": found.thread, "path": found.path}
    return tuple(replace(post, url=f"{found.forum}/{link.format(**places, post=post.id)}") for post in posts)


def _post(element: Element, selectors: Selectors, profile: Profile) -> Post | None:
    for signature in selectors.signature.every_element(element):
        empty(signature)
    body = selectors.body.element(element)
    post_id = selectors.id.value(element)
    if not post_id or body is None:  # an advertisement, or a deleted post's stub
        return None
    # Without its body, nothing in the post is of its author's making.
    detach(body)
    if selectors.hidden.finds(element):  # the bot sees its own held post, which nobody else does
        return None
    html = _inner_html(body)
    return Post(
        id=post_id,
        author=selectors.author.name(element),
        author_id=selectors.author_id.value(element) or None,
        text=profile.own_words(_inner_html(_retagged(body, selectors, emptied=True))),
        html=html,
        marked=lambda: _marked(html, selectors, profile),
    )


def _marked(html: str, selectors: Selectors, profile: Profile) -> Marked:
    body = etree.fromstring(f"<body>{html}".encode(errors="replace"), _PARSER)[0]
    # Only a command has a use for what is quoted.
    is_unused = not re.search(r"(?:^|>)\s*[!！]", html)
    return HtmlReader(**profile.reading).marked(_inner_html(_retagged(body, selectors, emptied=is_unused)))


def _clock(page: WebPage, zone: tzinfo | None, day_first: bool | None) -> Clock:
    selector = page.selectors.clock
    shown = " ".join([*selector.every_value(page.root), *selector.every_value(page.scripts)])
    # A profile that names no clock is of a forum that prints its times in UTC.
    return set_clock(shown, page.served_at, zone or (None if selector else UTC), day_first=day_first)


def _check_authors(posts: Sequence[Post], page: WebPage) -> None:
    advice = "Its skin needs a selector for `{}`: see docs/profiles.md."
    if not any(post.author for post in posts):
        raise Unreadable(f"This {page.profile.name} page shows no authors. {advice.format('author')}")
    by_address = {(post.author_id, post.author) for post in posts if is_known_by_address(post)}
    if len(by_address) > len(dict(by_address)):
        raise Unreadable(f"This page gives several authors one account. {advice.format('author_id')}")


def _retagged(body: Element, selectors: Selectors, *, emptied: bool) -> Element:
    """Leave a <code> or <blockquote> where the forum's own markup has a quote, code or the like."""
    for selector in (selectors.quote, selectors.code, selectors.ignore):
        for element in selector.every_element(body):
            if emptied:
                empty(element)
            element.tag = "code" if element.tag in ("a", "code", "font", "span", "tt") else "blockquote"
    return body


def _inner_html(element: Element) -> str:
    html = etree.tostring(element, method="html", encoding="unicode", with_tail=False)
    return re.sub(r"""^<(?:[^>"']|"[^"]*"|'[^']*')*>|</[^<]*>\Z""", "", html).strip()
