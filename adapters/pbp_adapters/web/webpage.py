"""A forum's page, parsed, with what its users wrote set apart from what the forum says."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Self
from urllib.parse import urljoin

from lxml import etree

from pbp_adapters.errors import Blocked, Unreadable
from pbp_adapters.web.profile import Listing, Profile
from pbp_adapters.web.selector import Element, Selector, detach, text_of

if TYPE_CHECKING:  # a saved page is read without loading an HTTP client
    from pbp_adapters.http import Response

_REFRESH = Selector(r"""meta[http-equiv=refresh i] @content =~ (?i)url\s*=\s*['"]?([^'"]+)""")
_BASE = Selector("base @href")
_END = re.compile(r"</(?:body|html|feed|rss)\s*>", re.IGNORECASE)


@dataclass
class WebPage:
    """`root` is the page without its posts, so that no post can pass for a link, a form or an error."""

    source: str
    profile: Profile
    url: str = ""
    status: int = 200
    charset: str = "utf-8"  # in which its forms are sent
    served_at: datetime | None = None

    def __post_init__(self) -> None:
        self.selectors = self.profile.selectors
        self.root = _tree(self.source)
        scripts = list(self.root.iter("script"))
        etree.strip_elements(self.root, "script", "style", "svg", with_tail=False)
        self.scripts = etree.Element("scripts")
        self.scripts.extend(scripts)
        self.posts = self.selectors.post.elements(self.root)
        # Last first: a skin's unclosed tag can put a post inside the one before it.
        for post in reversed(self.posts):
            detach(post)

    @classmethod
    def from_response(cls, response: "Response", profile: Profile) -> Self:
        charset, source = response.decoded()
        return cls(source, profile, response.url, response.status, charset, served_at=response.date)

    @property
    def is_whole(self) -> bool:
        return bool(_END.search(self.source)) or self.selectors.footer.finds(self.root)

    @cached_property
    def is_members(self) -> bool:
        return self.selectors.member.finds(self.root)

    @property
    def is_guests(self) -> bool:
        """Not just the lack of a member's menu, which an error page may have no room for."""
        return not self.is_members and self.selectors.guest.finds(self.root)

    @cached_property
    def message(self) -> str:
        """What the forum says went wrong, or right."""
        for box in self.selectors.message.elements(self.root):
            if words := text_of(box, " "):
                return re.sub(r" ([.,])", r"\1", words)
        return ""

    def check_writable(self) -> None:
        if self.selectors.read_only.finds(self.root):
            raise Blocked(
                f"pbp can read this version of {self.profile.name}, but cannot log in or post there."
            )

    @property
    def refresh(self) -> str | None:
        """Where the page sends a browser on to."""
        target = _REFRESH.value(self.root)
        return self.resolve(target) if target else None

    @property
    def next_link(self) -> str:
        link = self.selectors.next.value(self.root)
        return "" if link.startswith(("javascript:", "#")) else link

    @property
    def own_links(self) -> Iterator[str]:
        """The addresses that it gives as its own."""
        return map(self.resolve, self.selectors.own_address.every_value(self.root))

    def rows(self, listing: Listing) -> list[tuple[str, str]]:
        """For each row, an id and something that changes with each new post there."""
        rows = listing.row.elements(self.root)
        pairs = ((listing.id.value(row), " ".join(listing.latest.every_value(row))) for row in rows)
        return [(row_id, latest) for row_id, latest in pairs if row_id]

    @cached_property
    def base(self) -> str:
        return _joined(self.url, _BASE.value(self.root))

    def resolve(self, link: str) -> str:
        return _joined(self.base, link)


def _joined(base: str, link: str) -> str:
    try:
        return urljoin(base, link)
    except ValueError:
        raise Unreadable("The page holds a link that is no address.") from None


def _tree(source: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    # What comes after </html> counts too, as in a browser: some skins close it early.
    root = etree.fromstring(_END.sub("", source).encode("utf-8", "replace") + b"<br>", parser)
    if any("depth" in entry.message for entry in parser.error_log):
        raise Unreadable("The page's markup is nested too deeply to be read to its end.")
    return etree.Element("html") if root is None else root
