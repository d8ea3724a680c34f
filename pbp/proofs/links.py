"""A receipt that rides in a link's address, and the receipts of a post in either form."""

import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from pbp.proofs.keys import SCHEME
from pbp.proofs.receipts import Marker, Opening, Receipt, markers_in, openings_in, receipts_in
from pbp.proofs.seals import tokens_of
from pbp_adapters.document import Link
from pbp_adapters.markup.shown import shown_in
from pbp_adapters.markup.writer import text_of

LINK_START = f"#{SCHEME}."
MOST_BYTES = 200_000  # of an unpacked receipt
_HEX = re.compile(r"\b((?:[0-9a-f]{32}){2,6})\b", re.ASCII)
# A link that the forum shows as it was written. Only the last words count, since players' words come before.
_UNRENDERED = (
    re.compile(r'\[url="?(?P<url>[^\]\s"]+)"?\](?P<text>✓[^\[]*)\[/url\](?:\[/\w+\]|\s)*\Z', re.IGNORECASE),
    re.compile(r"\[(?P<text>✓[^\]]*)\]\((?P<url>[^\s)]+)\)\s*\Z"),
)
_GAP = "\0"  # where a field of its own belongs


class Shown(Protocol):
    """A post, as read or as stored."""

    @property
    def text(self) -> str: ...
    @property
    def html(self) -> str: ...


def fragment(lines: Sequence[str], words: str = "") -> str:
    """The end of an address, from its `#`: the receipt's lines and, for a page to show, the post's words."""
    pieces = _HEX.split("\n".join(lines).replace(_GAP, ""))
    packed = zlib.compress(f"{_GAP.join(pieces[::2])}\n\n{words}".encode(errors="replace"), 9, wbits=-15)
    fields = (packed, *map(bytes.fromhex, pieces[1::2]))
    return LINK_START + ".".join(urlsafe_b64encode(field).decode().rstrip("=") for field in fields)


def receipt_at(url: str) -> Receipt | None:
    _, is_ours, fields = url.partition(LINK_START)
    if not is_ours:
        return None
    try:
        packed, *hashes = (urlsafe_b64decode(f"{field}==") for field in fields.split("."))
        text = zlib.decompressobj(wbits=-15).decompress(packed, MOST_BYTES).decode()
        lines, _, words = text.partition("\n\n")
        pieces = zip(lines.split(_GAP), (*hashes, b""), strict=True)
        [receipt], _ = receipts_in("".join(piece + field.hex() for piece, field in pieces))
    except (ValueError, zlib.error):
        return None
    return replace(receipt, written=words) if receipt.seal else None


def receipts_shown(html: str) -> tuple[list[Receipt], str]:
    """A post's receipts, each with all that is shown above it, and whatever follows the last."""
    receipts: list[Receipt] = []
    above: list[str] = []
    for piece in _pieces(html):
        if receipt := _receipt_in(piece):
            as_text, receipt.body = receipts_in("".join(above))
            receipts += (*as_text, receipt)
            above = []
        else:
            above.append(text_of(piece))
    as_text, rest = receipts_in("".join(above))
    return receipts + as_text, rest


def markers_of(post: Shown) -> list[Marker]:
    """Those in the post's own words, in either form."""
    return markers_in(post.text) + [receipt.marker for receipt in _linked(post)]


def openings_of(post: Shown) -> list[Opening]:
    return openings_in(post.text) + [receipt.opening for receipt in _linked(post) if receipt.opening]


def is_in(marker: Marker, words: str) -> bool:
    """Whether they hold it as text, or the words of its link."""
    label, tokens = (f" {' '.join(tokens_of(text))} " for text in (marker.label, words))
    return label in tokens or marker in markers_in(words)


def is_clickable(post: Shown) -> bool:
    """Whether it has a receipt that the forum shows as a link."""
    return any(map(_receipt_in, shown_in(post.html)))


def _pieces(html: str) -> list[str | Link]:
    pieces = shown_in(html)
    text = "".join(map(text_of, pieces))
    unrendered = (pattern.search(text) for pattern in _UNRENDERED if LINK_START in text)
    last = next(filter(None, unrendered), None)
    return [text[: last.start()], Link(last["text"], last["url"])] if last else pieces


def _linked(post: Shown) -> Iterator[Receipt]:
    pieces = _pieces(post.html) if LINK_START in post.html else ()
    # Only an adapter knows its forum's quotes, and it leaves them out of the post's own words.
    return (each for each in map(_receipt_in, pieces) if each and is_in(each.marker, post.text))


def _receipt_in(piece: str | Link) -> Receipt | None:
    if isinstance(piece, Link) and (receipt := receipt_at(piece.url)):
        return receipt if tokens_of(piece.text) == tokens_of(receipt.marker.label) else None
    return None
