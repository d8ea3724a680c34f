"""A forum's page, parsed, with what its users wrote set apart from what the forum says."""

import codecs
import re
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from urllib.parse import urljoin

from bs4 import BeautifulSoup, Tag

from pbp_adapters.web.profile import Selectors

_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_META = re.compile(rb"<meta[^>]{0,200}charset[^>]{0,200}>", re.IGNORECASE)
# Much of a page, and none of its meaning. A comment is matched too, since it may hold half of one of these.
_BALLAST = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style|svg)\b(?:[^>]*/>|.*?(?:</\1\s*>|\Z))", re.DOTALL)
_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)


class WebPage:
    """`soup` is the page without its posts, so that no post can pass for a link, a form or an error."""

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
        self.source = _decode(content, self.charset)
        self.soup = BeautifulSoup(_lean(self.source), "lxml")
        self.posts = selectors.post.elements(self.soup)
        # Last first: a skin's unclosed tag can put a post inside the one before it.
        for post in reversed(self.posts):
            post.extract()

    @property
    def is_whole(self) -> bool:
        return bool(_END.search(self.source) or self.selectors.footer.element(self.soup))

    @cached_property
    def is_members(self) -> bool:
        return bool(self.selectors.member.element(self.soup))

    @property
    def is_guests(self) -> bool:
        """Not just the lack of a member's menu, which an error page may have no room for."""
        return not self.is_members and bool(self.selectors.guest.element(self.soup))

    @cached_property
    def message(self) -> str:
        """What the forum says went wrong, or right."""
        for box in self.selectors.message.elements(self.soup):
            if words := " ".join(box.get_text(" ").split()):
                return re.sub(r" ([.,])", r"\1", words)
        return ""

    @property
    def refresh(self) -> str | None:
        """Where the page sends a browser on to."""
        for meta in self.soup.find_all("meta", {"http-equiv": re.compile("^refresh$", re.IGNORECASE)}):
            if target := re.search(r"url\s*=\s*['\"]?([^'\"]+)", str(meta.get("content")), re.IGNORECASE):
                return self.resolve(target[1])
        return None

    @cached_property
    def base(self) -> str:
        base = (self.soup.head or self.soup).find("base", href=True)
        return urljoin(self.url, str(base["href"])) if isinstance(base, Tag) else self.url

    def resolve(self, link: str) -> str:
        return urljoin(self.base, link)


def _lean(source: str) -> str:
    # The leading comment keeps BeautifulSoup from warning that this looks like XML or a file name.
    return "<!---->" + _BALLAST.sub("", re.sub(r"^\s*<\?xml[^>]*>", "", source))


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
