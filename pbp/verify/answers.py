"""The players' posts against the replies: was each tag answered, as it stands, and with its own dice?"""

from collections import defaultdict
from dataclasses import dataclass, field

from pbp.proofs.receipts import ALL_TAGS, fingerprint
from pbp.proofs.seals import unmasked
from pbp.verify.findings import Findings
from pbp.verify.replies import Author, Reply, author_of, places
from pbp.verify.results import Results
from pbp.verify.shown_ledger import Coverage, ShownLedger
from pbp.verify.transcripts import Place, Transcript
from pbp.verify.vocabulary import Vocabulary
from pbp_engine.commands.posting import Tag
from pbp_engine.commands.recognition import MOST_CANDIDATES, MOST_TAGS

_NOT_SEEN_YET = "If the edit is new, the bot may not have seen it yet."


@dataclass
class Answered:
    """What the receipts say of one post's tags."""

    post: str
    place: Place | None
    reply: Reply  # the first to answer it
    tags: dict[int, str] = field(default_factory=dict)  # by entry: a fingerprint, or nothing if refused


class Answers:
    def __init__(
        self, ledger: ShownLedger, results: Results, coverage: Coverage, found: Findings, masked: set[str]
    ) -> None:
        """`masked` has the words that the forum's filter is known to hide."""
        self._masked = sorted(masked)
        self._ledger, self._results, self._coverage, self._found = ledger, results, coverage, found
        self._posts = {t: {place.post.id: place for place in places(t)} for t in coverage.transcripts}
        self._flagged = {entry for _, entry, _ in ledger.named_by("flags")}
        self._answered: dict[object, Answered] = {}
        self._spare: dict[Place, list[Tag]] = {}
        for reply in ledger.ordered:
            for note in (note for note in reply.receipt.notes if note.topic == "tags"):
                post, place = note.words[0], self._find(note.words[0], reply)
                self._answered.setdefault(place or post, Answered(post, place, reply)).tags |= note.entries

    def check(self, trusted: set[Author], *, is_current: bool) -> None:
        """Only the latest ledger's bot still watches for edits."""
        for answered in self._answered.values():
            self._check_post(answered, is_current)
        for seq, command in self._results.opened.items():
            self._check_expression(seq, command, self._results.reveals[seq])
        for transcript in self._coverage.transcripts:
            self._check_unanswered(transcript, trusted, is_current)

    def _find(self, post: str, reply: Reply) -> Place | None:
        own = reply.place.transcript
        nearby = (own, *(each for each in self._coverage.transcripts if each.site == own.site))
        return next(filter(None, (self._posts[each].get(post) for each in nearby)), None)

    def _vocabulary(self, seq: int) -> Vocabulary:
        return Vocabulary(self._ledger.opening_at(seq))

    def _check_post(self, answered: Answered, is_current: bool) -> None:
        place, first = answered.place, min(answered.tags, default=0)
        tags = self._vocabulary(first).tags_in(place.post.text) if place else []
        spare: dict[str, list[Tag]] = defaultdict(list)
        for tag in tags:
            spare[self._fingerprint(tag, answered)].append(tag)
        excused = 0
        for seq, played in sorted(answered.tags.items(), key=lambda item: item[0] in self._flagged):
            if spare[played]:
                self._check_expression(seq, spare[played].pop().command, seq)
                continue
            excused += MOST_CANDIDATES if played == ALL_TAGS else 1
            if seq in self._flagged:
                what = "changed or removed" if place else "deleted"
                text = (
                    f"The tag of entry #{seq} was {what} afterwards. The bot said so, and the result stands."
                )
                self._found.note("edited", text, place or answered.reply.place, seq)
            elif played and played != ALL_TAGS:
                self._changed(answered, seq, is_current)
        if place and len(answered.tags) <= MOST_TAGS:
            left = [
                tag for group in spare.values() for tag in group if self._vocabulary(first).needs_answer(tag)
            ]
            self._spare[place] = left[excused:]

    def _fingerprint(self, tag: Tag, answered: Answered) -> str:
        """As it was played, if a word filter has been at it since."""
        prints = [fingerprint(each) for each in (tag.wording, *unmasked(tag.wording, self._masked))]
        return next((each for each in prints if each in answered.tags.values()), prints[0])

    def _changed(self, answered: Answered, seq: int, is_current: bool) -> None:
        found, place, reply = self._found, answered.place, answered.reply
        opening = self._ledger.opening_at(seq)
        same_thread = opening.place.transcript is reply.place.transcript
        only_here = same_thread and not opening.receipt.words("threads")
        is_gone = self._coverage.is_whole or (only_here and not reply.place.transcript.breaks)
        if not place and not is_gone:
            text = f"Post {answered.post}, which entry #{seq} answers, is not in the pages that were read."
            found.skip("changed", text, reply.place, seq)
            return
        what = (
            f"The tag of entry #{seq} has been changed or removed"
            if place
            else f"Post {answered.post}, which entry #{seq} answers, has been deleted"
        )
        where = place or reply.place
        if not (is_current and self._is_watched(where.transcript)):
            found.note("changed", f"{what}, in a thread that the bot has left.", where, seq)
        elif self._may_be_elsewhere(seq):
            text = f"{what}. The bot may have said so in a reply that is not among these pages."
            found.skip("changed", text, where, seq)
        else:
            found.fault("changed", f"{what}, and no reply says so. {_NOT_SEEN_YET}", where, seq)

    def _is_watched(self, transcript: Transcript) -> bool:
        """The latest terms are posted in every thread that the bot reads."""
        latest = self._ledger.openings[-1].receipt.marker
        openings = self._ledger.openings
        told = any(r.place.transcript is transcript and r.receipt.marker == latest for r in openings)
        last = self._ledger.last
        return told and not (last.receipt.words("to") and last.receipt.marker.last > latest.last)

    def _may_be_elsewhere(self, after: int) -> bool:
        return self._ledger.lacks_between(after) or not self._coverage.reaches_end_of(self._ledger)

    def _check_expression(self, seq: int, command: str, asked_at: int) -> None:
        results, passage = self._results.replayed.get(seq), self._ledger.by_entry.get(seq)
        if (
            results
            and passage
            and self._vocabulary(asked_at).rolled_something_else(command, passage, results)
        ):
            text = f"Entry #{seq} shows {passage.rolls[0]}, but what was asked for is “{command[:80]}”."
            self._found.fault("expression", text, passage.reply.place, seq)

    def _check_unanswered(self, transcript: Transcript, trusted: set[Author], is_current: bool) -> None:
        """What lies before an opening post may be history, so each one starts the count afresh."""
        replies: dict[Place, list[Reply]] = defaultdict(list)  # a forum may merge several into one post
        for reply in self._ledger.ordered:
            replies[reply.place].append(reply)
        waiting: list[tuple[Place, Tag, int]] = []
        vocabulary, reached = None, 0
        for place in places(transcript):
            for reply in replies[place]:
                reached = reply.receipt.marker.last
                if reply.receipt.opening or reply.receipt.words("to"):
                    waiting, vocabulary = [], reply.receipt.opening and Vocabulary(reply)
            if not vocabulary or not place.post.author_id or author_of(place) in trusted:
                continue
            answered = place in self._answered
            tags = vocabulary.tags_in(place.post.text)
            due = self._spare.get(place, []) if answered else list(filter(vocabulary.needs_answer, tags))
            waiting += [(place, tag, reached) for tag in due[:1]]
            while answered and waiting:
                skipped = waiting.pop(0)
                if not self._was_prose(*skipped, min(self._answered[place].tags, default=0)):
                    self._skipped(*skipped, is_current and self._is_watched(transcript))
        for place, tag, _ in waiting if is_current and self._is_watched(transcript) else ():
            text = f"{place.post.author}’s tag {_quoted(tag)} has no answer yet in these pages."
            self._found.note("waiting", text, place)

    def _was_prose(self, place: Place, tag: Tag, after: int, before: int) -> bool:
        """By terms that took effect between these entries, though the thread was told only later."""
        openings = (reply for reply in self._ledger.openings if after < reply.receipt.marker.last < before)
        return any(
            tag not in filter(vocabulary.needs_answer, vocabulary.tags_in(place.post.text))
            for vocabulary in map(Vocabulary, openings)
        )

    def _skipped(self, place: Place, tag: Tag, after: int, is_watched: bool) -> None:
        text = f"{place.post.author}’s tag {_quoted(tag)} has no answer, though later ones have."
        if self._may_be_elsewhere(after):
            self._found.skip("unanswered", f"{text} It may be on another page.", place)
        elif is_watched or place not in self._answered:
            text += " If an edit added it, the bot may not have seen it yet."
            self._found.fault("unanswered", text, place)

    def check_requests(self) -> dict[str, Place]:
        """Returns where each request was made."""
        asked = dict(reversed(self._ledger.noted("announces").values()))
        answering = {seq: answered for answered in self._answered.values() for seq in answered.tags}
        for rolled in self._results.rolled:
            seq, request, reply = rolled.passage.seq, rolled.proof.request, rolled.passage.reply
            kind, _, post = request.partition(":")
            answered = answering.get(seq)
            if kind == "post" and (place := self._find(post, reply)):
                asked[request] = place
            if kind == "post" and answered and answered.post != post:
                text = f"Entry #{seq} answers post {answered.post} with the dice of {request}."
                self._found.fault("proof", text, reply.place, seq)
            elif kind == "post" and request not in asked and not answered:
                text = f"Entry #{seq} has the dice of post {post}, which is not in the pages that were read."
                self._found.skip("proof", text, reply.place, seq)
            elif kind == "event" and answered:
                text = f"Entry #{seq} has dice of its own ({request}), as for a tag that an edit added."
                self._found.note("added", text, answered.place or reply.place, seq)
        return asked


def _quoted(tag: Tag) -> str:
    return f"“{tag.command[:80]}”"
