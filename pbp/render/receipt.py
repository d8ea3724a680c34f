"""What a receipt says of its entries, below the marker."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from pbp.proofs.receipts import ALL_TAGS, Note, Opening, Proof, fingerprint, unmarked
from pbp.render.blocks import commitment_text, is_commitment
from pbp.store.body import Body, Signature, Terms
from pbp.store.entries import FORGOTTEN, body_of, event_of, report_of
from pbp.store.ledger import Ledger
from pbp.store.tables import Entry
from pbp_engine.commands.tags import FORM_NAMES
from pbp_engine.game import secret_number
from pbp_engine.values.events import Draw, EventKind
from pbp_engine.values.report import Address


def receipt_lines(ledger: Ledger, entries: Sequence[Entry], unshown: Collection[int] = ()) -> list[str]:
    """`unshown` has the entries whose rolls the reply leaves to the log."""
    bodies = [(entry, body_of(entry)) for entry in entries]
    counts = (
        (entry.seq, 0 if entry.seq in unshown else len(draw.rolls))
        for entry, body in bodies
        for draw, _ in _draws_shown(ledger, body)
    )
    rolls = tuple(f"#{seq}={count}" for seq, count in counts if count != 1)
    lines = (*_dice_and_facts(ledger, bodies), *[Note("rolls", rolls)] * bool(rolls), *_commitments(bodies))
    return list(map(str, lines))


def _commitments(bodies: Sequence[tuple[Entry, Body]]) -> Iterator[Note]:
    for entry in (entry for entry, body in bodies if body.hidden or body.reveals):
        for line in (line for line in report_of(entry) if isinstance(line, tuple) and is_commitment(line)):
            yield Note("commits", (f"#{entry.seq}", *unmarked(commitment_text(line)).split()))


def _dice_and_facts(ledger: Ledger, bodies: Sequence[tuple[Entry, Body]]) -> Iterator[Opening | Proof | Note]:
    for entry, terms in [(entry, body.terms) for entry, body in bodies if body.terms][-1:]:
        yield from _terms(entry, terms)
    yield from _proofs(ledger, bodies)
    posts: dict[str, list[str]] = defaultdict(list)
    facts: dict[str, list[str]] = defaultdict(list)
    for entry, body in bodies:
        for listed, said in ((posts, _answered(ledger, entry, body)), (facts, _facts(entry, body))):
            for heading, value in said:
                listed[heading].append(f"#{entry.seq}={value}" if value else f"#{entry.seq}")
    if posts:
        yield Note("tags", tuple(word for post, words in posts.items() for word in (post, *words)))
    yield from (Note(topic, tuple(words)) for topic, words in facts.items())


def _terms(entry: Entry, terms: Terms) -> Iterator[Opening | Note]:
    yield Opening(terms.table, terms.dialect, terms.beacon_chain, terms.public_key)
    if re.fullmatch(r"[\w-]+", terms.system):  # not a file on the GM's disk
        yield Note("system", (terms.system,))
    if len(terms.forms) < len(FORM_NAMES):
        yield Note("forms", tuple(FORM_NAMES[form] for form in terms.forms))
    if len(terms.threads) > 1:
        yield Note("threads", tuple(terms.threads))
    spans = (span for line in report_of(entry) if isinstance(line, tuple) for span in line)
    links = (span.url for span in spans if isinstance(span, Address))
    if former := tuple(url for url in links if url not in terms.threads):
        yield Note("from", former)


def _proofs(ledger: Ledger, bodies: Sequence[tuple[Entry, Body]]) -> Iterator[Proof]:
    shown: dict[tuple[str, str, str, int | None], list[tuple[int, int]]] = defaultdict(list)
    for entry, body in bodies:
        for draw, signed in _draws_shown(ledger, body):
            proof = draw.request, signed.proof, signed.beacon, signed.beacon_round
            shown[proof].append((entry.seq, draw.tag))
    return (Proof(*proof, tuple(dice)) for proof, dice in shown.items())


def _draws_shown(ledger: Ledger, body: Body) -> Iterator[tuple[Draw, Signature]]:
    revealed = [body_of(ledger[seq]) for seq in body.reveals]
    for each in revealed if body.hidden else (body, *revealed):
        if each.draw and each.signature:
            yield each.draw, each.signature


def _answered(ledger: Ledger, entry: Entry, body: Body) -> Iterator[tuple[str, str]]:
    """The post whose tag the entry accepted or refused, if any, and the tag's fingerprint."""
    if body.kind == EventKind.GUEST or not (post := ledger.post_of(entry)):
        return
    if body.refused:
        yield post.forum_id, ALL_TAGS if body.kind == EventKind.FAULT else ""
    for wording in (slot["played"] for slot in post.tags if slot["entry"] == entry.seq):
        is_erased = post.forgotten or (post.redacted_from and FORGOTTEN in wording)
        yield post.forum_id, "" if is_erased else fingerprint(wording)


def _facts(entry: Entry, body: Body) -> Iterator[tuple[str, str]]:
    if body.kind in (EventKind.SECRET, EventKind.SEALED):
        yield body.kind.value, str(secret_number(event_of(entry)) or "")
    facts = {
        "reveals": None if body.hidden else ",".join(map(str, body.reveals)),
        "undoes": body.undoes,
        "flags": ",".join(map(str, body.concerns or ())),
        "announces": body.announces,
    }
    yield from ((topic, str(value)) for topic, value in facts.items() if value)
