"""How the ledger's entries look in a post."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby

from pbp.proofs.receipts import unmarked
from pbp.render.arranging import Said, arranged
from pbp.render.blocks import Renderer, is_commitment, is_refusal
from pbp.store.body import Source
from pbp.store.entries import body_of, report_of
from pbp.store.ledger import Ledger
from pbp.store.seats import Seats
from pbp.store.tables import Entry
from pbp_adapters.document import Block, Bold, Mention, Span
from pbp_engine.commands.tags import find_tags
from pbp_engine.game import Rules, players_page_line
from pbp_engine.values import report
from pbp_engine.values.events import EventKind
from pbp_engine.values.text import defuse, inert, without_tags


def _safe(text: str) -> str:
    """The rules defuse what people wrote. In case they miss some, no tag and no receipt gets past this."""
    return without_tags(unmarked(text))


class Layout:
    def __init__(self, ledger: Ledger, seats: Seats, rules: Rules, desk_url: str | None) -> None:
        self._ledger, self._seats, self._rules, self._desk_url = ledger, seats, rules, desk_url

    def body(self, entries: Sequence[Entry], unshown: Collection[int] = ()) -> list[Block]:
        """All that a reply says of these entries, above its receipt."""
        posts = {entry.seq: entry.post for entry in entries}
        whole: report.Report = ()
        last = None
        for said in arranged(_reports(entries, unshown)):
            # One post's results make one paragraph, and all the refusals another.
            goes_on = last and (is_refusal(last.report[-1]) or _run_on(last, said, posts))
            whole += said.report if goes_on else ((), *said.report)
            last = said
        # No entry can hold this address, since it is made from the opening's own head.
        if self._desk_url and any(body_of(entry).kind == EventKind.OPEN for entry in entries):
            whole += (players_page_line(self._ledger.players_page(self._desk_url)),)
        return self.blocks(whole)

    def blocks(self, said: report.Report) -> list[Block]:
        return Renderer(self._person, self._command, _safe, self._ledger.url_of).blocks(said)

    def _command(self, command: str) -> str:
        return self._rules.spell(unmarked(defuse(command) if find_tags(f". {command}") else command))

    def _person(self, person: report.Person) -> Span:
        account, name = self._seats.account(person.seat), self._seats[person.seat].name
        safe = _safe(inert(name))
        return Mention(account) if person.call and account and safe == name else Bold(safe)


def _reports(entries: Sequence[Entry], unshown: Collection[int]) -> Iterator[Said]:
    speaking = [entry for entry in entries if report_of(entry)]
    for (is_unshown, _), run in groupby(speaking, key=lambda entry: (entry.seq in unshown, entry.seat)):
        if is_unshown:
            yield _left_to_the_log(list(run))
        else:
            yield from (Said(entry.seq, _report(entry), _deed(entry)) for entry in run)


def _left_to_the_log(entries: Sequence[Entry]) -> Said:
    first, last, body = entries[0], entries[-1], body_of(entries[0])
    if first is last:
        has_total = body.total is not None and body.draw and len(body.draw.rolls) == 1 and not body.hidden
        what = f"A roll of {body.total:,}" if has_total else "One answer"
        text = f"{what} is left out, to keep the thread short. The GM’s log has it, as #{first.seq}."
    else:
        where = f"The GM’s log has them, as #{first.seq} to #{last.seq}."
        text = f"{len(entries):,} answers are left out, to keep the thread short. {where}"
    who = (report.Person(first.seat), " · ") if first.seat else ()
    return Said(first.seq, ((*who, report.Aside(text)),))


def _report(entry: Entry) -> report.Report:
    said = tuple(block for block in report_of(entry) if not is_commitment(block))
    if not said or report.topic_of(said[0]) or body_of(entry).source != Source.ADDED:
        return said
    mark, first = report.Aside("(added later)"), said[0]
    return ((*first, " ", mark), *said[1:]) if isinstance(first, tuple) else ((mark,), *said)


def _deed(entry: Entry) -> tuple[int, str] | None:
    """What one character does in one post."""
    return (entry.post, entry.character) if entry.post and entry.character else None


def _run_on(before: Said, after: Said, posts: Mapping[int, int | None]) -> bool:
    is_plain = all(isinstance(block, tuple) and not report.topic_of(block) for block in before.report)
    return is_plain and posts[before.entry] == posts[after.entry]
