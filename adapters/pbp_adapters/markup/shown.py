"""All that a post shows its readers, code and quotes included: as read from its HTML, and as foreseen."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from lxml import etree

from pbp_adapters.document import Block, Link, Mention, Paragraph, Strike, Table
from pbp_adapters.markup.html import BLOCKS, SMILEY
from pbp_adapters.markup.words import BOX_MARK
from pbp_adapters.markup.writer import Writer, one_line, unbroken
from pbp_adapters.posts import Account

STRUCK, UNSTRUCK = "\ufdd8", "\ufdd9"  # around text that is struck through
PICTURE = "\ufffc"
RIGHT_TO_LEFT = "\u200f\u202b\u202e\u2067"  # unseen, but they can show 15 as 51
_ANY_SMILEY = "☺"
_NO_WORDS = re.compile("script|style|svg|template|noscript")
# What a forum adds to a post: a note of an edit, a link's preview, a count of its clicks.
_ADDITIONS = {"ipsEdited", "bbCodeBlock--unfurl", "link-preview", "onebox", "clicks"}
_FOLD_TITLE = etree.XPath("string(.//*[contains(@class, 'title')])")
_PARSER = etree.HTMLParser(remove_comments=True, remove_pis=True, encoding="utf-8")


def shown_in(html: str) -> list[str | Link]:
    """Its text, piece by piece. A link in a quote is only text, since it is somebody else's."""
    root = etree.fromstring(f"<body>{html}".encode(errors="replace"), _PARSER)
    return list(_pieces(root, frozenset()))


def _pieces(element: etree._Element, within: frozenset[str]) -> Iterator[str | Link]:
    name = str(element.tag)
    if _NO_WORDS.fullmatch(name) or _ADDITIONS.intersection(element.get("class", "").split()):
        return
    if name in ("s", "del", "strike") or "line-through" in element.get("style", ""):
        name = "s"
    inside = _inside(element, within | {name})
    match name:
        case "br":
            yield "\n"
        case "img":
            yield _image(element)
        case "button":  # "Spoiler: TITLE", in the forum's language
            yield f"{_FOLD_TITLE(element)!s}\n"
        case "a" if within.isdisjoint(("blockquote", "pre", "code", "a")):
            yield Link("".join(map(str, inside)), element.get("href", ""))
        case "s" if name not in within:
            yield from (STRUCK, *inside, UNSTRUCK)
        case "td" | "th":
            yield from (*inside, "\t")
        case _ if BLOCKS.fullmatch(name):
            yield from ("\n", *inside, "\n")
        case _:
            yield from inside


def _inside(element: etree._Element, within: frozenset[str]) -> Iterator[str | Link]:
    def text(source: str | None) -> str:
        return (source or "").replace(BOX_MARK, "") if "pre" in within else unbroken(source or "")

    yield text(element.text)
    for child in element:
        yield from _pieces(child, within)
        yield text(child.tail)


def _image(image: etree._Element) -> str:
    """A smiley's `alt` is what was typed, or else its name."""
    if not SMILEY.search(str(image.attrib)):
        return PICTURE
    typed = image.get("alt", "")
    return _ANY_SMILEY if re.fullmatch(r"[\w ]*", typed) else typed


@dataclass(frozen=True, kw_only=True)
class _Plain(Writer):
    bold: str = "{}"
    italic: str = "{}"
    heading: str = "{}"
    line_break: str = "\n"

    def _defused(self, text: str) -> str:
        return one_line(text)

    def _escape(self, text: str) -> str:
        return text

    def _code(self, text: str) -> str:
        return text

    def _link(self, text: str, url: str) -> str:
        return text

    def _table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        return "\n".join(" \t".join(cells) for cells in (header, *rows))


@lru_cache(maxsize=100)
def plain_like(write: Callable[[Sequence[Block]], str]) -> Writer:
    """Writes what readers see of what `write` writes. Only its output tells what a forum lacks."""

    def line(span: Strike | Mention) -> str:
        return write([Paragraph(((span,),))])

    row, words = (("a",), ("1",), ("2",)), (("a",),)
    return _Plain(
        strike="" if "✗" in line(Strike("1")) else f"{STRUCK}{{}}{UNSTRUCK}",
        tables=write([Table(("", "Title", "b"), (row, row))]).count("Title") == 1,
        fold="{title}\n{body}" * (write([Paragraph(words, folded=True)]) != write([Paragraph(words)])),
        mention="@{slug}" * ("Mary-Ann" in line(Mention(Account("1", "Mary Ann")))),
    )
