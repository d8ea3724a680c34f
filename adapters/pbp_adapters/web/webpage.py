"""A forum's page, parsed, with what its users wrote set apart from what the forum says."""

import codecs
import re
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Self
from urllib.parse import urljoin

from lxml import etree

from pbp_adapters.errors import Unreadable
from pbp_adapters.web.profile import Selectors
from pbp_adapters.web.selector import Element, Selector, detach, text_of

if TYPE_CHECKING:  # a saved page is read without loading an HTTP client
    from pbp_adapters.http import Response

_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_META = re.compile(rb"<meta[^>]{0,200}charset[^>]{0,200}>", re.IGNORECASE)
_REFRESH = Selector(r"""meta[http-equiv=refresh i] @content =~ (?i)url\s*=\s*['"]?([^'"]+)""")
_BASE = Selector("base @href")
_END = re.compile(r"</(?:body|html|feed|rss)\s*>", re.IGNORECASE)


class WebPage:
    """`root` is the page without its posts, so that no post can pass for a link, a form or an error."""

    def __init__(
        self,
        content: bytes,
        selectors: Selectors,
        *,
        url: str = "",
        status: int = 200,
        content_type: str = "",
        served_at: datetime | None = None,
    ) -> None:
        self.selectors = selectors
        self.url = url
        self.status = status
        self.served_at = served_at
        self.charset = _declared_charset(content, content_type)
        source = _decode(content, self.charset)
        self._is_closed = bool(_END.search(source))
        self.root = _tree(source)
        self.posts = selectors.post.elements(self.root)
        # Last first: a skin's unclosed tag can put a post inside the one before it.
        for post in reversed(self.posts):
            detach(post)

    @classmethod
    def from_response(cls, response: "Response", selectors: Selectors) -> Self:
        content_type = response.headers.get("Content-Type", "")
        return cls(
            response.content,
            selectors,
            url=response.url,
            status=response.status,
            content_type=content_type,
            served_at=response.date,
        )

    @property
    def is_whole(self) -> bool:
        return self._is_closed or self.selectors.footer.finds(self.root)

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

    @property
    def refresh(self) -> str | None:
        """Where the page sends a browser on to."""
        target = _REFRESH.value(self.root)
        return self.resolve(target) if target else None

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
    if root is None:
        return etree.Element("html")
    etree.strip_elements(root, "script", "style", "svg", with_tail=False)
    return root


def _declared_charset(content: bytes, content_type: str) -> str:
    meta = _META.search(content)
    for declaration in (content_type, meta[0].decode("latin-1") if meta else ""):
        if name := _CHARSET.search(declaration):
            with suppress(LookupError):
                "".encode(name[1])  # refuses codecs that are not for text
                codec = codecs.lookup(name[1]).name
                return "cp1252" if codec in ("iso8859-1", "ascii") else codec  # as browsers do
    return "utf-8"


def _decode(content: bytes, charset: str) -> str:
    """Text that is valid UTF-8 is UTF-8, whatever its page declares."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace")
    text = content.decode("utf-8-sig", "replace")
    faults = text.count("\ufffd") - content.count("\ufffd".encode())
    if not faults:
        return text
    if charset.startswith("utf"):
        sound = len(text) - len(text.encode("ascii", "ignore")) - faults
        return text if sound else content.decode("cp1252", "replace")
    return content.decode(charset, "replace")
