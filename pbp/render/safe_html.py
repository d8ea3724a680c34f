"""A post's HTML, as a forum served it, made safe to show."""

import re
from functools import partial
from html import escape, unescape
from urllib.parse import urljoin, urlsplit

import nh3

_TAGS = {
    *("p", "br", "hr", "div", "span", "blockquote", "aside", "cite", "pre", "code", "details", "summary"),
    *("a", "img", "b", "strong", "i", "em", "u", "s", "del", "ins", "strike", "small", "sub", "sup"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "dl", "dt", "dd"),
    *("table", "caption", "thead", "tbody", "tr", "th", "td"),
}
_SPANS = {"colspan", "rowspan"}
_ATTRIBUTES = {"*": set(), "a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}, "td": _SPANS, "th": _SPANS}
_RELATION = "nofollow noopener noreferrer"
# Only ever used on the cleaner's own output, whose shape is fixed.
_IMAGE = re.compile(r'<img((?: \w+="[^"]*")*)>')
_ATTRIBUTE = re.compile(r' (\w+)="([^"]*)"')
_SMILEY = re.compile(r"\W.{0,15}|8-?\)")


def safe_html(html: str, base: str = "") -> str:
    """Text, formatting and links, which start from `base`. Nothing runs or loads: pictures become links."""
    cleaned = nh3.clean(
        html,
        tags=_TAGS,
        attributes=_ATTRIBUTES,
        attribute_filter=partial(_attribute, base),
        link_rel=_RELATION,
    )
    return _IMAGE.sub(_picture, cleaned)


def web_address(url: str, base: str = "") -> str | None:
    """None unless it is safe to link to."""
    try:
        whole = urljoin(base, url.strip())
        return whole if urlsplit(whole).scheme in ("http", "https") else None
    except ValueError:
        return None


def _attribute(base: str, _tag: str, name: str, value: str) -> str | None:
    return web_address(value, base) if name in ("href", "src") else value


def _picture(image: re.Match[str]) -> str:
    given = {name: escape(unescape(value)) for name, value in _ATTRIBUTE.findall(image[1])}
    alt = given.get("alt", "")
    if "src" not in given or _SMILEY.fullmatch(alt):
        return alt
    return f'<a href="{given["src"]}" rel="{_RELATION}">(picture{f": {alt}" if alt else ""})</a>'
