"""Whether each of the bot's posts still shows the words that it sealed."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from pbp.proofs.keys import BATCH, Claim, false_claims
from pbp.proofs.receipts import REPEATS, STATUS, Opening, Receipt
from pbp.proofs.seals import check_of, masked_words, originals, sealed_message, tokens_of
from pbp.verify.findings import Findings, numbers
from pbp.verify.merges import MERGE_LINE, may_be_second_copy, two_copies
from pbp.verify.replies import BotPost
from pbp.verify.shown_ledger import Coverage, ShownLedger
from pbp.verify.transcripts import Place, Transcript
from pbp_adapters.markup.shown import PICTURE, RIGHT_TO_LEFT, STRUCK, UNSTRUCK
from pbp_engine.values.report import ARROW
from pbp_engine.values.text import shortened

_CHANGED = "has been changed since the bot sealed it"
_SIGNATURE = re.compile("[0-9a-f]{64}")
_LONGEST_QUOTE = 60
_SPACE_OF_TOKENS = re.compile(r" (?=[.,:;!?)'])|(?<=[(']) ")
_NAMED = str.maketrans(
    {STRUCK: "~", UNSTRUCK: "~", PICTURE: "[a picture]"}
    | dict.fromkeys(RIGHT_TO_LEFT, "[a sign that reverses text]")
)


class Seals:
    def __init__(self, ledgers: Sequence[ShownLedger], coverage: Coverage, found: Findings) -> None:
        self._ledgers, self._coverage, self._found = ledgers, coverage, found
        self._ledger_at = {reply.place: ledger for ledger in ledgers for reply in ledger.replies}
        self.masked: set[str] = set()  # the words that a word filter hides

    def check(self, threads: Mapping[Transcript, Sequence[BotPost]]) -> None:
        placed = [each for posts in threads.values() for each in self._with_ledgers(posts)]
        sealed = [(place, receipt, ledger) for place, receipt, ledger in placed if receipt.seal]
        for start in range(0, len(sealed), BATCH):
            self._check_signatures(sealed[start : start + BATCH])
        self._check_unsealed(placed)
        checks = {r.seal.check for _, r, _ in sealed if r.seal and may_be_second_copy(r)}
        checks |= {check for _, receipt, _ in sealed for check in receipt.words(REPEATS)}
        for posts in threads.values():
            is_sealing = False
            masks = []
            for at, post in enumerate(posts):
                seals = [receipt.marker for receipt in post.receipts if receipt.seal]
                # A status post may stand among posts that are much older than its last edit.
                is_sealing = is_sealing or any(marker.note != STATUS for marker in seals)
                for number, receipt in enumerate(post.receipts):
                    if masked := self._check_words(post.place, receipt, is_merged=number > 0):
                        masks.append((at, receipt, masked))
                if is_sealing or seals or _SIGNATURE.search(post.rest):
                    self._check_rest(post, checks)
            if masks:
                self._check_masks(posts, masks)

    def _with_ledgers(self, posts: Iterable[BotPost]) -> Iterator[tuple[Place, Receipt, ShownLedger]]:
        """A status post is in no ledger, and belongs with the reply before it."""
        ledger = self._ledgers[0]
        for post in posts:
            ledger = self._ledger_at.get(post.place, ledger)
            yield from ((post.place, receipt, ledger) for receipt in post.receipts)

    def _check_signatures(self, sealed: Sequence[tuple[Place, Receipt, ShownLedger]]) -> None:
        claims = [_claim(receipt, ledger.terms_at(receipt.marker.last)) for _, receipt, ledger in sealed]
        false = false_claims(claims)
        for (place, receipt, ledger), claim in zip(sealed, claims, strict=True):
            if claim not in false or self._is_taken_along(place, receipt, ledger):
                continue
            if self._may_have_other_terms(receipt, ledger):
                _tell(
                    self._found.skip, place, receipt, "may be sealed with a key that these pages do not show"
                )
            else:
                _tell(self._found.fault, place, receipt, "has a false seal: its receipt is not the bot's")

    def _is_taken_along(self, place: Place, receipt: Receipt, ledger: ShownLedger) -> bool:
        """What was unsent when a game started afresh in a new thread is sealed under that thread's terms."""
        here = (reply for reply in ledger.openings if reply.place.transcript is place.transcript)
        first = next(here, None)
        if not (first and first.receipt.opening and first.place.index > place.index):
            return False
        return not false_claims([_claim(receipt, first.receipt.opening)])

    def _may_have_other_terms(self, receipt: Receipt, ledger: ShownLedger) -> bool:
        seq = receipt.marker.last
        if self._coverage.is_whole or receipt.opening:
            return False
        has_left = bool(receipt.words("to")) and not receipt.proofs
        opened = ledger.opening_at(seq).receipt.marker.last
        return has_left or opened > seq or seq > ledger.last.receipt.marker.last + 1

    def _check_unsealed(self, placed: Sequence[tuple[Place, Receipt, ShownLedger]]) -> None:
        old = []
        since: int | None = None
        for ledger in self._ledgers:
            receipts = [(place, receipt) for place, receipt, its in placed if its is ledger]
            since = (
                0 if since is not None else min((r.seal.since for _, r in receipts if r.seal), default=None)
            )
            for place, receipt in receipts:
                if receipt.seal:
                    continue
                if since is None or receipt.marker.last < since:
                    old.append(place)
                else:
                    _tell(self._found.fault, place, receipt, "has lost its seal")
        if old:
            posts = "One post is" if len(old) == 1 else f"{len(old):,} posts are"
            text = f"{posts} in the format of release 0.1.0, with no seal: only dice were checked, not words."
            self._found.note("unsealed", text, old[0])

    def _check_words(self, place: Place, receipt: Receipt, *, is_merged: bool) -> set[str]:
        """Returns the words that are masked, if all else is as sealed."""
        if not receipt.seal:
            return set()
        body, check = receipt.body, receipt.seal.check
        masked = masked_words(body, check, receipt.written)
        if masked is None and is_merged and (line := MERGE_LINE.match(body)):
            masked = masked_words(body := body[line.end() :], check, receipt.written)
            self._found.note("unsealed", f"The line {_quoted(line[0].split())} is not the bot's.", place)
        if masked is None and (copies := two_copies(receipt)):
            self._note_lost_link(place, copies.ending)
        elif masked is None and not place.post.html:
            _tell(self._found.skip, place, receipt, "comes without its HTML, so its words cannot be compared")
        elif masked is None:
            tokens = tokens_of(body)
            original = next(originals(tokens, check, receipt.written), None)
            change = f": {_difference(tokens, original)}" if original else ""
            _tell(self._found.fault, place, receipt, _CHANGED + change)
        return masked or set()

    def _check_masks(self, posts: Sequence[BotPost], masks: Iterable[tuple[int, Receipt, set[str]]]) -> None:
        """A filter hides a word wherever it stands, though perhaps only before or after some day."""
        first: dict[str, int] = {}
        last: dict[str, int] = {}
        for at, post in enumerate(posts):
            for word in (word for receipt in post.receipts for word in tokens_of(receipt.body)):
                first.setdefault(word, at)
                last[word] = at
        for at, receipt, masked in masks:
            place, words = posts[at].place, ", ".join(f"“{word}”" for word in sorted(masked))
            if all(word in first and first[word] <= at <= last[word] for word in masked):
                change = f"it masks {words}, which the forum shows elsewhere"
                _tell(self._found.fault, place, receipt, f"{_CHANGED}: {change}")
            else:
                self.masked |= masked
                what = f"hides {words}, as a word filter would. Its other words are as sealed"
                _tell(self._found.note, place, receipt, what, "filtered")

    def _check_rest(self, post: BotPost, checks: set[str]) -> None:
        """What stands after a post's last receipt, or in a post with none."""
        rest, place = post.rest.strip(), post.place
        if not tokens_of(rest):
            return
        above, _, last_line = rest.rpartition("\n")
        if not post.receipts and ARROW not in last_line and check_of(tokens_of(above)) in checks:
            self._note_lost_link(place, last_line)
        else:
            what = "words after its seal" if post.receipts else "no seal, or one that has been changed"
            self._found.fault("seal", f"A post of the bot's has {what}: {_quoted(rest.split())}.", place)

    def _note_lost_link(self, place: Place, ending: str) -> None:
        text = f"A reply ends in {_quoted([ending])} with no receipt. The bot posted it again with one."
        self._found.note("unsealed", text, place)


def _tell(add: Callable[..., None], place: Place, receipt: Receipt, what: str, kind: str = "seal") -> None:
    marker = receipt.marker
    subject = "The status post" if marker.note == STATUS else f"Reply {numbers(marker.first, marker.last)}"
    add(kind, f"{subject} {what}.", place, marker.first)


def _claim(receipt: Receipt, terms: Opening) -> Claim:
    assert receipt.seal
    signed = sealed_message(terms.table, receipt.lines, receipt.seal.since, receipt.seal.check)
    return Claim(receipt.seal.signature, signed, terms.public_key)


def _difference(shown: Sequence[str], original: Sequence[str]) -> str:
    """The first."""
    changes = SequenceMatcher(None, shown, original, autojunk=False).get_opcodes()
    _, start, end, first, last = next(change for change in changes if change[0] != "equal")
    if {*shown[start:end], *original[first:last]} <= {STRUCK, UNSTRUCK}:
        return "what is struck out in it differs"
    return f"it shows {_quoted(shown[start:end])} where the bot wrote {_quoted(original[first:last])}"


def _quoted(tokens: Sequence[str]) -> str:
    text = _SPACE_OF_TOKENS.sub("", " ".join(tokens)).translate(_NAMED)
    return f"“{shortened(text, _LONGEST_QUOTE)}”" if text else "nothing"
