"""How the ledger's entries look in a post."""

import re
from collections.abc import Iterable, Sequence

from pbp.proofs.receipts import RECEIPT_TITLE, Marker, unmarked
from pbp.render.blocks import Renderer
from pbp.render.receipt import small_print
from pbp.store.body import Source
from pbp.store.entries import body_of
from pbp.store.ledger import Ledger
from pbp.store.seats import Seats
from pbp.store.tables import Entry
from pbp_adapters.document import Block, Bold, Folded, Heading, Italic, Mention, Paragraph, Span
from pbp_engine.commands.tags import find_tags
from pbp_engine.game import Rules
from pbp_engine.values import report
from pbp_engine.values.text import defuse

_NO_BRACKETS = str.maketrans("[]［］", "()()")


def inert(text: str) -> str:
    """The rules defuse what people wrote. In case they miss some, no tag and no receipt gets past this."""
    return unmarked(text).translate(_NO_BRACKETS)


class Layout:
    def __init__(self, ledger: Ledger, seats: Seats, rules: Rules) -> None:
        self._ledger, self._seats, self._rules = ledger, seats, rules
        self._renderer = Renderer(self._person, self._command, inert, self._url_of)

    def entry(self, entry: Entry, said: report.Report) -> list[Block]:
        """What an entry says, under its number, which links the post that caused it."""
        blocks = self.blocks(said)
        number = self._renderer.span(report.Cite(f"#{entry.seq}", entry.seq))
        mark = (" ", Italic("(added by an edit)")) if body_of(entry).source == Source.ADDED else ()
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
        return self._renderer.blocks(said)

    def receipt(self, entries: Sequence[Entry], marker: Marker) -> Folded:
        return Folded(RECEIPT_TITLE, tuple(map(str, (marker, *small_print(self._ledger, entries)))))

    def _command(self, command: str) -> str:
        return self._rules.spell(inert(command) if find_tags(f". {command}") else unmarked(command))

    def _person(self, person: report.Person) -> Span:
        account, name = self._seats.account(person.seat), self._seats[person.seat].name
        # At the start of a line, a name such as "#12" would pass for an entry's number.
        safe = re.sub("^#", "♯", inert(defuse(name)))
        return Mention(account) if person.call and account and safe == name else Bold(safe)

    def _url_of(self, seq: int) -> str:
        entry = self._ledger.get(seq)
        post = self._ledger.post_of(entry) if entry else None
        return post.url if post else ""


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
