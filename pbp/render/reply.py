"""How the ledger's entries look in a post."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from pbp.proofs.receipts import RECEIPT_TITLE as RECEIPT_TITLE
from pbp.proofs.receipts import Marker, unmarked
from pbp.render.receipt import small_print
from pbp.store.ledger import Ledger
from pbp.store.seats import Seats
from pbp.store.tables import Entry, PostRow
from pbp_adapters import document
from pbp_adapters.document import (
    Block,
    Bold,
    Code,
    Folded,
    Heading,
    Italic,
    Link,
    Mention,
    Paragraph,
    Small,
    Strike,
    Table,
)
from pbp_engine.commands.tags import defuse, find_tags
from pbp_engine.game import Rules
from pbp_engine.values import report

_NO_BRACKETS = str.maketrans("[]［］", "()()")


def plain(text: str) -> str:
    """The rules defuse what people wrote. This is the net under them: no tag and no receipt gets through."""
    return unmarked(text).translate(_NO_BRACKETS)


class Layout:
    def __init__(self, ledger: Ledger, seats: Seats, rules: Rules) -> None:
        self._ledger, self._seats, self._rules = ledger, seats, rules

    def entry(self, entry: Entry, said: report.Report) -> list[Block]:
        """What an entry says, under its number, which links the post that caused it."""
        blocks = self.blocks(said)
        number = self._cite(f"#{entry.seq}", entry)
        mark = (" ", Italic("(added by an edit)")) if "added" in entry.body.get("flags", ()) else ()
        match blocks:
            case []:
                return []
            case [Heading(text), *rest] if not mark:
                return [Heading(f"#{entry.seq} {text}"), *rest]
            case [Paragraph((first, *lines)), *rest]:
                return [Paragraph(((number, " ", *first, *mark), *lines)), *rest]
            case _:
                return [Paragraph(((number, *mark),)), *blocks]

    def blocks(self, said: report.Report) -> list[Block]:
        return list(self._blocks(said))

    def receipt(self, entries: Sequence[Entry], marker: Marker) -> Folded:
        return Folded(RECEIPT_TITLE, tuple(map(str, (marker, *small_print(self._ledger, entries)))))

    def _blocks(self, said: report.Report) -> Iterator[Block]:
        for is_line, group in groupby(said, key=lambda piece: isinstance(piece, tuple) and bool(piece)):
            pieces = list(group)
            if is_line:
                yield Paragraph(tuple(self._line(piece) for piece in pieces if isinstance(piece, tuple)))
            for piece in pieces:
                if isinstance(piece, report.Title):
                    yield Heading(plain(piece.text))
                elif isinstance(piece, report.Grid):
                    rows = tuple(tuple(map(self._line, row)) for row in piece.rows)
                    yield Table(tuple(map(plain, piece.header)), rows)

    def _line(self, line: report.Line) -> document.Line:
        if line and isinstance(line[0], report.Commitment):
            texts = (span.text for span in line if isinstance(span, report.Commitment | report.Aside))
            return (Small(plain("".join(texts))),)
        return tuple(map(self._span, report.leaves(line)))

    def _span(self, span: report.Leaf) -> document.Span:
        match span:
            case report.Strong(text):
                return Bold(plain(text))
            case report.Aside(text):
                return Italic(plain(text))
            case report.Dropped(text):
                return Strike(plain(text))
            case report.Typed(command):
                return Code(
                    self._rules.spell(plain(command) if find_tags(f". {command}") else unmarked(command))
                )
            case report.Person(seat, call):
                account = self._seats.account(seat)
                name = self._seats[seat].name
                # At the start of a line, a name such as "#12" would pass for an entry's number.
                safe = re.sub("^#", "♯", plain(defuse(name)))
                return Mention(account) if call and account and safe == name else Bold(safe)
            case report.Cite(text, seq):
                return self._cite(plain(text), self._ledger.get(seq))
            case report.Address(text, url):
                return Link(plain(text), url)
            case _:
                return plain(span if isinstance(span, str) else span.text)

    def _cite(self, text: str, entry: Entry | None) -> document.Span:
        post = self._ledger.session.get(PostRow, entry.post) if entry and entry.post else None
        return Link(text, post.url) if post and post.url else text


def run_together(passages: Iterable[tuple[Entry, list[Block]]]) -> list[Block]:
    """One post's one-line results make one paragraph."""
    blocks: list[Block] = []
    open_for = None
    for entry, passage in passages:
        match blocks[-1:], passage:
            case [Paragraph(lines)], [Paragraph((line,))] if entry.post and entry.post == open_for:
                blocks[-1] = Paragraph((*lines, line))
            case _, [Paragraph((_,))]:
                blocks += passage
                open_for = entry.post
            case _, [_, *_]:
                blocks += passage
                open_for = None
    return blocks
