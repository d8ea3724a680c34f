"""What a receipt says of its entries, below the marker."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from pbp.proofs.receipts import ALL_TAGS, FORM_NAMES, Note, Opening, Proof, fingerprint
from pbp.store.entries import report_of
from pbp.store.ledger import Ledger
from pbp.store.tables import Entry, PostRow
from pbp_engine.values.report import Address


def small_print(ledger: Ledger, entries: Sequence[Entry]) -> Iterator[Opening | Proof | Note]:
    for entry in [entry for entry in entries if "public_key" in entry.body][-1:]:
        yield from _terms(entry)
    yield from _proofs(ledger, entries)
    posts: dict[str, list[str]] = defaultdict(list)
    facts: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        for listed, said in ((posts, _answered(ledger, entry)), (facts, _facts(entry))):
            for heading, value in said:
                listed[heading].append(f"#{entry.seq}={value}" if value else f"#{entry.seq}")
    if posts:
        yield Note("tags", tuple(word for post, words in posts.items() for word in (post, *words)))
    yield from (Note(topic, tuple(words)) for topic, words in facts.items())


def _terms(entry: Entry) -> Iterator[Opening | Note]:
    body = entry.body
    yield Opening(body["table"], body["dialect"], body["beacon_chain"], body["public_key"])
    if re.fullmatch(r"[\w-]+", body["system"]):  # not a file on the GM's disk
        yield Note("system", (body["system"],))
    if len(body["forms"]) < len(FORM_NAMES):
        yield Note("forms", tuple(FORM_NAMES[form] for form in body["forms"]))
    if len(body["threads"]) > 1:
        yield Note("threads", tuple(body["threads"]))
    spans = (span for line in report_of(entry) if isinstance(line, tuple) for span in line)
    links = (span.url for span in spans if isinstance(span, Address))
    if former := tuple(url for url in links if url not in body["threads"]):
        yield Note("from", former)


def _proofs(ledger: Ledger, entries: Sequence[Entry]) -> Iterator[Proof]:
    shown: dict[tuple[str, str, str, int | None], list[tuple[int, int]]] = defaultdict(list)
    for entry in entries:
        rolled = [] if entry.body.get("hidden") else [entry]
        rolled += [ledger[seq] for seq in entry.body.get("reveals", ())]
        for body in (each.body for each in rolled if "draws" in each.body):
            proof = body["request"], body["proof"], body["beacon"], body.get("beacon_round")
            shown[proof].append((entry.seq, body["draws"][0]["tag"]))
    return (Proof(*proof, tuple(dice)) for proof, dice in shown.items())


def _answered(ledger: Ledger, entry: Entry) -> Iterator[tuple[str, str]]:
    """The post whose tag the entry accepted or refused, if any, and the tag's fingerprint."""
    if not entry.post or entry.kind == "guest":
        return
    post = ledger.session.get_one(PostRow, entry.post)
    if entry.body.get("refused"):
        yield post.forum_id, ALL_TAGS if entry.kind == "fault" else ""
    accepted = (slot["played"] for slot in post.tags if slot["entry"] == entry.seq)
    yield from ((post.forum_id, fingerprint(wording)) for wording in accepted)


def _facts(entry: Entry) -> Iterator[tuple[str, str]]:
    body = entry.body
    if entry.kind in ("secret", "sealed"):
        yield entry.kind, ""
    facts = {
        "reveals": None if body.get("hidden") else ",".join(map(str, body.get("reveals", ()))),
        "undoes": body.get("undoes"),
        "flags": ",".join(map(str, body.get("concerns", ()))),
        "announces": body.get("announces"),
    }
    yield from ((topic, str(value)) for topic, value in facts.items() if value)
