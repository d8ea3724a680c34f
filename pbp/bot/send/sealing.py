"""Ending a post with its sealed receipt, in a link or as text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pbp.proofs.keys import Key
from pbp.proofs.links import fragment
from pbp.proofs.receipts import RECEIPT_TITLE, UNDER, Marker
from pbp.proofs.seals import Seal, check_of, sealed_message, tokens_of
from pbp_adapters.document import Block, Folded, Line, Link, Paragraph, Table
from pbp_adapters.forum import Forum
from pbp_adapters.markup.shown import plain_like

LONGEST_ADDRESS = 2_000  # that the post's words may make of it: some forums take no more


@dataclass(frozen=True)
class Draft:
    blocks: Sequence[Block]
    marker: Marker
    receipt_lines: Sequence[str] = ()  # below its marker

    def without_links(self) -> "Draft":
        return replace(self, blocks=list(map(_unlinked, self.blocks)))


@dataclass(frozen=True, kw_only=True)
class Sealer:
    forum: Forum
    key: Key
    table: str
    dialect: str
    since: int
    address: str | None  # where the link leads; None for a receipt as text
    limit: int  # of a post's length
    unlinked: bool = False  # the forum takes no link of any kind

    def fullness(self, draft: Draft) -> float:
        """Over 1 is too long. Every seal has one length, so none is made for this."""
        return length_of(self._written(draft, Seal(self.since, "0" * 64, "0" * 96))) / self.limit

    def write(self, draft: Draft) -> str:
        words = plain_like(self.forum.write).write(draft.blocks)
        check = check_of(tokens_of(words))
        signed = sealed_message(self.table, self._lines(draft), self.since, check)
        seal = Seal(self.since, check, self.key.sign(signed))
        if self.address and len(url := self._url(draft, seal, words)) <= LONGEST_ADDRESS:
            text = self._written(draft, seal, url)
            if length_of(text) <= self.limit:
                return text
        return self._written(draft, seal)

    def _lines(self, draft: Draft) -> list[str]:
        under = [f"{UNDER}{self.table} {self.dialect}"] if self.address else []
        return [str(draft.marker), *draft.receipt_lines, *under]

    def _url(self, draft: Draft, seal: Seal, words: str) -> str:
        return f"{self.address}{fragment([*self._lines(draft), str(seal)], words)}"

    def _written(self, draft: Draft, seal: Seal, url: str = "") -> str:
        receipt: Block
        if self.address:
            receipt = Paragraph(((Link(draft.marker.label, url or self._url(draft, seal, "")),),), small=True)
        else:
            receipt = Folded(RECEIPT_TITLE, (*self._lines(draft), str(seal)))
        return self.forum.write([*(draft.without_links() if self.unlinked else draft).blocks, receipt])


def length_of(text: str) -> int:
    """Forms send a line break as two characters, and some forums count both."""
    return len(text) + text.count("\n")


def _unlinked(block: Block) -> Block:
    def plain(lines: Sequence[Line]) -> tuple[Line, ...]:
        return tuple(tuple(span.text if isinstance(span, Link) else span for span in line) for line in lines)

    match block:
        case Paragraph(lines) as paragraph:
            return replace(paragraph, lines=plain(lines))
        case Table(_, rows) as table:
            return replace(table, rows=tuple(map(plain, rows)))
    return block
