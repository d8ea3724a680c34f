"""The bot's replies in a thread: whose to believe, and what each says of its entries."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import lxml.html

from pbp.proofs.receipts import STATUS, Proof, Receipt, markers_in, openings_in, receipts_in
from pbp.verify.findings import Findings
from pbp.verify.rolls import STRUCK, UNSTRUCK, ShownRoll, rolls_in
from pbp.verify.transcripts import Place, Transcript
from pbp_adapters.markup.words import visible
from pbp_adapters.posts import Post
from pbp_engine.values.report import ARROW

_ENTRY_NUMBER = re.compile(r"^#(\d{1,12})(?=\s|$)", re.MULTILINE)
_PART = re.compile(r"part (\d{1,6})/(\d{1,6})")
_STRIKING = "//s | //del | //strike | //*[contains(@style, 'line-through')]"
_STRUCK_TEXT = re.compile(f"{STRUCK}([^{UNSTRUCK}]*)")
Author = tuple[str, str | None, str]


@dataclass(frozen=True)
class Reply:
    place: Place
    receipt: Receipt
    whole: bool = True  # False if some of its parts are lacking

    def passages(self) -> Iterator["Passage"]:
        """Words that come before any entry's number are those of entry 0."""
        marker, body = self.receipt.marker, self.receipt.body
        dice = {entry: (proof, tag) for proof in self.receipt.proofs for entry, tag in proof.shown}
        seq = start = 0
        for found in _ENTRY_NUMBER.finditer(body):
            if max(seq + 1, marker.first) <= int(found[1]) <= marker.last:
                yield Passage(self, seq, body[start : found.start()], dice.pop(seq, None))
                seq, start = int(found[1]), found.end()
        yield Passage(self, seq, body[start:], dice.pop(seq, None))
        yield from (Passage(self, seq, "", dice[seq]) for seq in dice)


@dataclass(frozen=True)
class Passage:
    """What a reply says under one entry's number."""

    reply: Reply
    seq: int
    text: str
    dice: tuple[Proof, int] | None

    @property
    def rolls(self) -> list[ShownRoll]:
        return rolls_in(self.text)


def author_of(place: Place) -> Author:
    post = place.post
    return place.transcript.site, post.author_id, "" if post.author_id else post.author


def places(transcript: Transcript) -> Iterator[Place]:
    return (Place(transcript, index) for index in range(len(transcript.posts)))


def trusted_in(transcripts: Sequence[Transcript]) -> dict[Transcript, Author]:
    """The author of each thread's opening post. One who opened an earlier thread comes before any rival."""
    trusted: dict[Transcript, Author] = {}
    for transcript in transcripts:
        openers = [author_of(place) for place in places(transcript) if openings_in(place.post.text)]
        if openers:
            trusted[transcript] = next((each for each in openers if each in trusted.values()), openers[0])
    for transcript in transcripts:
        authors = set(map(author_of, places(transcript)))
        if known := next((author for author in trusted.values() if author in authors), None):
            trusted.setdefault(transcript, known)
    return trusted


def replies_in(transcript: Transcript, trusted: Author, found: Findings) -> list[Reply]:
    """In the thread's order, with each long one's parts joined."""
    replies = []
    for place in places(transcript):
        post = place.post
        if author_of(place) != trusted:
            if markers_in(post.text):
                message = (
                    f"{post.author} posted a receipt. It was ignored: only the opening post's author counts."
                )
                found.note("ignored", message, place)
            continue
        text, set_apart = _with_struck_dice(post)
        receipts, after = receipts_in(text)
        no_results = [after, *(each.body for each in receipts if each.marker.note == STATUS)]
        for roll in (roll for words in no_results for roll in rolls_in(words) if roll.is_dice):
            found.fault("unproven", f"A post shows {roll} with no proof.", place)
        if receipts and set_apart:
            message = "A reply shows a roll in a quote or in code, where no proof covers it."
            found.fault("unproven", message, place)
        replies += [Reply(place, receipt) for receipt in receipts if receipt.marker.note != STATUS]
    return list(_with_parts_joined(replies, found))


def _with_struck_dice(post: Post) -> tuple[str, bool]:
    """The post's own words, with what is struck out noted at each arrow; and if it has other arrows."""
    first, *pieces = post.text.split(ARROW)
    if not post.html or not re.search(f"{ARROW}|&[#r]|<s|<del", post.html):
        return post.text, False
    root = lxml.html.fragment_fromstring(re.sub(r"[\0-\x08\x0b-\x1f]", "", post.html), create_parent=True)
    for element in root.xpath(_STRIKING):
        element.text, element.tail = STRUCK + (element.text or ""), UNSTRUCK + (element.tail or "")
    between_arrows = visible(root.text_content()).split(ARROW)
    before, *struck = (" , ".join(_STRUCK_TEXT.findall(piece)) for piece in between_arrows)
    if len(struck) != len(pieces):
        return post.text, len(struck) > len(pieces)
    # A later part of a long roll has dice, but no arrow.
    carried = f"{STRUCK}{before}{UNSTRUCK}\n" if before else ""
    noted = (f"{STRUCK}{dice}{UNSTRUCK}{piece}" for dice, piece in zip(struck, pieces, strict=True))
    return carried + ARROW.join([first, *noted]), False


def _with_parts_joined(replies: Sequence[Reply], found: Findings) -> Iterator[Reply]:
    parts: dict[object, dict[int, Reply]] = defaultdict(dict)
    joined: list[tuple[Reply, dict[int, Reply], int]] = []
    for reply in replies:
        marker = reply.receipt.marker
        number, count = map(int, part.groups()) if (part := _PART.fullmatch(marker.note)) else (1, 1)
        group = parts[marker.first, marker.last, count] if part else {}
        if not group:
            joined.append((reply, group, count))
        known = group.setdefault(number, reply).receipt
        siblings = [each.receipt for each in group.values()]
        if known != reply.receipt or any(_small_print(each) != _small_print(known) for each in siblings):
            message = f"The parts of entry #{marker.last} contradict each other."
            found.fault("duplicate", message, reply.place, marker.last)
    for reply, group, count in joined:
        body = " ".join(group[number].receipt.body for number in sorted(group))
        yield Reply(reply.place, replace(reply.receipt, body=body), len(group) >= count)


def _small_print(receipt: Receipt) -> object:
    return receipt.marker.head, receipt.opening, receipt.proofs, receipt.notes
