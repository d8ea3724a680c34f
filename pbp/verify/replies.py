"""The bot's replies in a thread: whose to believe, and what each says of its entries."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import islice

from pbp.proofs.links import markers_of, openings_of, receipts_shown
from pbp.proofs.receipts import STATUS, Proof, Receipt, receipts_in
from pbp.verify.findings import Findings
from pbp.verify.merges import two_copies
from pbp.verify.rolls import ShownRoll, noting_struck_dice, rolls_in
from pbp.verify.transcripts import Place, Transcript
from pbp.verify.unsealed import numbered_texts, with_struck_dice

_PART = re.compile(r"part (\d{1,6})/(\d{1,6})")
Author = tuple[str, str | None, str]


@dataclass(frozen=True)
class BotPost:
    place: Place
    receipts: list[Receipt]  # several, if the forum has merged posts
    rest: str  # what follows the last


@dataclass(frozen=True)
class Reply:
    place: Place
    receipt: Receipt
    whole: bool = True  # False if some of its parts are lacking

    def passages(self) -> Iterator["Passage"]:
        """Rolls that belong to no entry are those of entry 0."""
        dice = {entry: (proof, tag) for proof in self.receipt.proofs for entry, tag in proof.shown}
        if self.receipt.seal:
            yield from self._counted_passages(dice)
            return
        for seq, text in numbered_texts(self.receipt):
            yield Passage(self, seq, text, rolls_in(text), dice.pop(seq, None))
        yield from (Passage(self, seq, "", [], dice[seq]) for seq in dice)

    def _counted_passages(self, dice: dict[int, tuple[Proof, int]]) -> Iterator["Passage"]:
        """A sealed reply may have any layout, but it shows its rolls in the order of their entries."""
        receipt = self.receipt
        rolls = (roll for roll in rolls_in(receipt.body) if roll.is_dice)
        counts, commitments = receipt.roll_counts, receipt.commitments
        for seq in sorted({*dice, *commitments}):
            own = list(islice(rolls, counts.get(seq, 1) if seq in dice else 0))
            yield Passage(self, seq, commitments.get(seq, ""), own, dice.get(seq))
        yield Passage(self, 0, "", list(rolls), None)


@dataclass(frozen=True)
class Passage:
    """What a reply shows of one entry."""

    reply: Reply
    seq: int
    text: str  # of a sealed reply, only the entry's commitment
    rolls: list[ShownRoll]
    dice: tuple[Proof, int] | None


def author_of(place: Place) -> Author:
    post = place.post
    return place.transcript.site, post.author_id, "" if post.author_id else post.author


def places(transcript: Transcript) -> Iterator[Place]:
    return (Place(transcript, index) for index in range(len(transcript.posts)))


def trusted_in(transcripts: Sequence[Transcript]) -> dict[Transcript, Author]:
    """The author of each thread's opening post. One who opened an earlier thread comes before any rival."""
    trusted: dict[Transcript, Author] = {}
    for transcript in transcripts:
        openers = [author_of(place) for place in places(transcript) if openings_of(place.post)]
        if openers:
            trusted[transcript] = next((each for each in openers if each in trusted.values()), openers[0])
    for transcript in transcripts:
        authors = set(map(author_of, places(transcript)))
        if known := next((author for author in trusted.values() if author in authors), None):
            trusted.setdefault(transcript, known)
    return trusted


def posts_of(transcript: Transcript, trusted: Author, found: Findings) -> list[BotPost]:
    posts = []
    for place in places(transcript):
        post = place.post
        if author_of(place) == trusted:
            html = post.html or escape(post.text).replace("\n", "<br>")
            posts.append(BotPost(place, *receipts_shown(html)))
        elif markers_of(post):
            message = (
                f"{post.author} posted a receipt. It was ignored: only the opening post's author counts."
            )
            found.note("ignored", message, place)
    return posts


def replies_in(posts: Sequence[BotPost], found: Findings) -> list[Reply]:
    """In the thread's order, with each long one's parts joined."""
    replies = []
    is_sealing = False
    for post in posts:
        place = post.place
        if is_sealed := any(receipt.seal for receipt in post.receipts):
            noted = noting_struck_dice if place.post.html else str
            receipts = [replace(receipt, body=noted(_words_once(receipt))) for receipt in post.receipts]
            rest = ""
        else:
            text, set_apart = with_struck_dice(place.post)
            receipts, rest = receipts_in(text)
            if receipts and set_apart:
                message = "A reply shows a roll in a quote or in code, where no proof covers it."
                found.fault("unproven", message, place)
        is_sealing = is_sealing or is_sealed
        # Once posts are sealed, words without a seal are a fault of their own.
        no_results = [
            "" if is_sealing else rest,
            *(each.body for each in receipts if each.marker.note == STATUS),
        ]
        for roll in (roll for words in no_results for roll in rolls_in(words) if roll.is_dice):
            found.fault("unproven", f"A post shows {roll} with no proof.", place)
        replies += [Reply(place, receipt) for receipt in receipts if receipt.marker.note != STATUS]
    return list(_with_parts_joined(replies, found))


def _words_once(receipt: Receipt) -> str:
    copies = two_copies(receipt)
    return copies.words if copies else receipt.body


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
        if known != reply.receipt or any(_in_every_part(each) != _in_every_part(known) for each in siblings):
            message = f"The parts of entry #{marker.last} contradict each other."
            found.fault("duplicate", message, reply.place, marker.last)
    for reply, group, count in joined:
        body = " ".join(group[number].receipt.body for number in sorted(group))
        yield Reply(reply.place, replace(reply.receipt, body=body), len(group) >= count)


def _in_every_part(receipt: Receipt) -> object:
    return receipt.marker.head, receipt.opening, receipt.proofs, receipt.notes
