"""Writing replies into the outbox, in the same transaction as the entries that they show."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

from pbp.bot.link_support import checks_sent, loses_links
from pbp.bot.send.fitting import drafts, has_a_count, marker_of, written
from pbp.bot.send.sealing import Draft, Sealer, length_of
from pbp.games.context import GameContext, Signer
from pbp.proofs import chain
from pbp.proofs.receipts import REPEATS, STATUS, Marker
from pbp.render.receipt import receipt_lines
from pbp.render.reply import Layout
from pbp.render.splitting import split
from pbp.store import reports
from pbp.store.entries import body_of, report_of, whispers_of
from pbp.store.ledger import Ledger
from pbp.store.seats import Seats
from pbp.store.tables import Delivery, Entry, Reply, ThreadRow
from pbp.store.threads import Threads
from pbp_adapters.document import Block
from pbp_adapters.forum import Forum
from pbp_engine.values.events import Whisper
from pbp_engine.values.report import Aside, Report

LEARNED_LIMIT = "pbp.max_length"
REPLIES_A_POST = 2
LONGEST_ANSWER = 4_000  # such as `help`, which is sent whole even where posts are very short
_SAFE_SHARE = 0.9  # of a post, since the entries before and after may join a reply
_POSTED_AGAIN: Report = ((Aside("Posted again, as my first reply was deleted."),),)
_CUT_SHORT: Report = ((Aside("The rest is too long to send. The GM’s log has it."),),)


def max_length(forum: Forum) -> int:
    """As configured, or lower if the forum has refused a post for its length."""
    stated = forum.settings.max_length or forum.traits.max_length
    return min(stated, int(forum.memory.get(LEARNED_LIMIT, stated)))


class Outbox:
    def __init__(self, signer: Signer, ledger: Ledger, game: GameContext, seats: Seats) -> None:
        self._signer, self._game = signer, game
        self._ledger, self._replies, self._forum, self._seats = ledger, ledger.replies, game.forum, seats
        self._layout = Layout(ledger, seats, game.rules, signer.desk_url)
        self._first_new = ledger.game.length + 1

    @property
    def has_news(self) -> bool:
        """Whether an entry that speaks has been added since this was made."""
        return any(map(report_of, self._ledger.between(self._first_new, self._ledger.game.length)))

    def answer(self, thread: int, under: str | None = None) -> None:
        """Show every entry that no reply covers yet. Silent ones wait for the next that speaks."""
        game = self._ledger.game
        if game.receipted == game.length:
            return
        entries = self._ledger.between(game.receipted + 1, game.length)
        if not any(map(report_of, entries)):
            return
        unsent = self._unsent_ending_at(game.receipted, thread, under)
        # A reply in several parts is worth writing again only if a new count may replace it.
        if (len(unsent) == 1 or (unsent and has_a_count(entries))) and not self._ends_in_new_terms():
            entries = self._ledger.between(unsent[0].first, unsent[0].last) + entries
            for part in unsent:
                self._replies.remove(part)
        self._show(entries, thread, under)
        game.receipted = game.length

    def _ends_in_new_terms(self) -> bool:
        """A verifier takes them to hold from the last entry of their reply, so nothing may join it."""
        last = self._ledger.game.receipted
        return last > 1 and bool(body_of(self._ledger[last]).terms)

    def announce(self, threads: Sequence[ThreadRow]) -> None:
        """Show every entry that no reply covers yet, in each of these threads."""
        game = self._ledger.game
        entries = self._ledger.between(game.receipted + 1, game.length)
        for thread in threads:
            self._show(entries, thread.id)
        game.receipted = game.length

    def _show(
        self,
        entries: Sequence[Entry],
        thread: int,
        under: str | None = None,
        top: Report = (),
        repeats: Sequence[str] = (),
    ) -> None:
        """`repeats` has the checks of posts with these entries that the thread may show without a receipt."""
        sealer = self._sealer(thread)
        unshown = self._ledger.unshown(entries[0].seq, entries[-1].seq)
        draft_of = partial(self._draft, unshown=unshown, top=top, repeats=repeats)
        for marker, text in written(entries, sealer, draft_of):
            # With `repeats` it counts as sent, so that no later entry joins it and it keeps those lines.
            self._add(marker, text, thread=thread, under=under, sends=min(len(repeats), 1))

    def count_replies(self, entries: Sequence[Entry], unshown: Collection[int], thread: int) -> int:
        """How many they would take."""
        sealer = self._sealer(thread)
        cautious = replace(sealer, limit=int(sealer.limit * _SAFE_SHARE))
        return sum(1 for _ in drafts(entries, cautious, partial(self._draft, unshown=unshown)))

    def whisper(self, entries: Sequence[Entry], thread: int, *, only: int | None = None) -> None:
        """All that these entries tell one person goes together."""
        told = [(entry, whisper) for entry in entries for whisper in whispers_of(entry)]
        for seat in dict.fromkeys(
            seat for _, whisper in told for seat in whisper.seats if only in (None, seat)
        ):
            theirs = [(entry, whisper.report) for entry, whisper in told if seat in whisper.seats]
            self._tell(
                seat, [report for _, report in theirs], marker_of([entry for entry, _ in theirs]), thread
            )

    def whisper_off_record(self, whispers: Sequence[Whisper], thread: int) -> None:
        """These belong to no entry, so their marker covers none: it lies between the last and the next."""
        game = self._ledger.game
        for seat in dict.fromkeys(seat for whisper in whispers for seat in whisper.seats):
            theirs = [whisper.report for whisper in whispers if seat in whisper.seats]
            self._tell(seat, theirs, Marker(game.length + 1, game.length, game.head), thread)

    def _tell(self, seat: int, said: Sequence[Report], marker: Marker, thread: int) -> None:
        if self._forum.traits.private_messages and (
            self._seats.account(seat) or self._seats.is_enrolled(seat)
        ):
            for blocks in self._messages(said):
                self._add(marker, self._forum.write(blocks), thread=thread, to_seat=seat)

    def repeat(self, reply: Reply) -> None:
        """Write a reply again, since the thread has lost it."""
        self._show(self._ledger.between(reply.first, reply.last), reply.thread, reply.under, _POSTED_AGAIN)

    def drop(self, replies: Sequence[Reply]) -> None:
        """Each run of posts becomes one note, whose receipt leaves no gap. They must be in order."""
        notes: dict[tuple[int, str | None], list[range]] = defaultdict(list)
        for reply in replies:
            for part in (reply, *self._replies.waiting_parts_of(reply)):
                self._replies.remove(part)
            if not (reply.to_seat or reply.status):
                before = notes[reply.thread, reply.under]
                first = before.pop().start if before and before[-1].stop >= reply.first else reply.first
                before.append(range(first, reply.last + 1))
        for (thread, under), ranges in notes.items():
            for seqs in ranges:
                entries = self._ledger.between(seqs[0], seqs[-1])
                self._ledger.leave_to_log([entry.seq for entry in entries if report_of(entry)])
                self._show(entries, thread, under)

    def status(self, thread: ThreadRow, said: Report) -> None:
        """Bring the status post up to date, or start one."""
        # One that has lost its link is edited too, to give it a receipt as text.
        form = {"unlinked": True} if loses_links(self._game) else {}
        digest = chain.digest({"report": reports.dump(said), **form})
        if digest == thread.status_digest or not said:
            return
        game = self._ledger.game
        marker = Marker(game.length, game.length, game.head, STATUS)
        sealer = self._sealer(thread.id)
        blocks = split(self._layout.blocks(said), lambda blocks: sealer.fullness(Draft(blocks, marker)))[0]
        thread.status_digest, thread.status_text = digest, sealer.write(Draft(blocks, marker))
        if not (thread.status_post or any(reply.status for reply in self._replies.undelivered(thread.id))):
            self._add(marker, thread.status_text, thread=thread.id)
            thread.status_text = ""

    def rewrite(self, reply: Reply, thread: int, under: str | None) -> None:
        """Write a reply that has not appeared whole again, for another place, limit or form of receipt."""
        parts = self._replies.waiting_parts_of(reply)
        if reply.is_off_record:
            for part in parts:
                part.thread = thread
            return
        for part in parts:
            self._replies.remove(part)
        if reply.to_seat:
            self.whisper(self._ledger.between(reply.first, reply.last), thread, only=reply.to_seat)
        elif not reply.status:
            repeats = checks_sent(parts) if loses_links(self._game) else ()
            self._show(self._ledger.between(reply.first, reply.last), thread, under, repeats=repeats)

    def _unsent_ending_at(self, last: int, thread: int, under: str | None) -> Sequence[Reply]:
        """All the parts of that reply, if none has been sent."""
        parts = self._replies.ending_at(last, thread)
        is_unsent = (
            part.state == Delivery.WAITING and not part.sends and part.under == under for part in parts
        )
        return parts if all(is_unsent) else ()

    def _sealer(self, thread: int) -> Sealer:
        row, unlinked = self._ledger.game, loses_links(self._game)
        # A game that release 0.1.0 began may have replies to take along before it says that it seals them.
        since = self._ledger.sealed_since() or row.length + 1
        as_link = (self._game.config.receipts or ("link" if since == 1 else "text")) == "link"
        address = self._signer.link_address(Threads(self._ledger.session)[thread].thread)
        return Sealer(
            forum=self._forum,
            key=self._signer.key,
            table=row.table_id,
            dialect=self._game.rules.dialect,
            since=since,
            address=address if as_link and not unlinked else None,
            limit=max_length(self._forum),
            unlinked=unlinked,
        )

    def _draft(
        self, run: Sequence[Entry], unshown: Collection[int], top: Report = (), repeats: Sequence[str] = ()
    ) -> Draft:
        blocks = [*(self._layout.blocks(top) if top else ()), *self._layout.body(run, unshown)]
        lines = [*receipt_lines(self._ledger, run, unshown), *(f"{REPEATS} {check}" for check in repeats)]
        return Draft(blocks, marker_of(run), lines)

    def _messages(self, reports: Sequence[Report]) -> list[Sequence[Block]]:
        limit = min(max_length(self._forum), self._forum.traits.max_whisper_length or max_length(self._forum))
        most, cut_short = max(REPLIES_A_POST, LONGEST_ANSWER // limit), self._layout.blocks(_CUT_SHORT)

        def fullness(blocks: Sequence[Block]) -> float:
            return length_of(self._forum.write([*blocks, *cut_short])) / limit

        parts = split([block for report in reports for block in self._layout.blocks(report)], fullness)
        return parts if len(parts) <= most else [*parts[: most - 1], [*parts[most - 1], *cut_short]]

    def _add(
        self,
        marker: Marker,
        text: str,
        *,
        thread: int,
        under: str | None = None,
        to_seat: int | None = None,
        sends: int = 0,
    ) -> None:
        self._replies.add(
            Reply(
                game=self._ledger.game.name,
                thread=thread,
                under=under,
                to_seat=to_seat,
                first=marker.first,
                last=marker.last,
                marker=str(marker),
                text=text,
                sends=sends,
                status=marker.note == STATUS,
            )
        )
