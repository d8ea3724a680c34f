"""Fitting entries into as few posts as the forum's limit allows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from pbp.bot.send.sealing import Draft, Sealer, length_of
from pbp.proofs.receipts import Marker
from pbp.render.splitting import runs, split
from pbp.store.entries import report_of
from pbp.store.tables import Entry
from pbp_engine.values.report import Report, tally_in

MOST_POSTS_FOR_LINKS = 5  # that a count of votes may take, so that each name keeps its link
_FEW_ENTRIES = 8
_WIDEST_NOTE = "part 999/999"
_LEAST_SHARE = 0.1  # of a part that its words get
DraftOf = Callable[[Sequence[Entry]], Draft]


def written(entries: Sequence[Entry], sealer: Sealer, draft_of: DraftOf) -> list[tuple[Marker, str]]:
    """Nearly every reply is short, and need not be measured before it is written."""
    if len(entries) <= _FEW_ENTRIES:
        text = sealer.write(whole := draft_of(entries))
        if length_of(text) <= sealer.limit:
            return [(whole.marker, text)]
    return [(draft.marker, sealer.write(draft)) for draft in drafts(entries, sealer, draft_of)]


def drafts(entries: Sequence[Entry], sealer: Sealer, draft_of: DraftOf) -> Iterator[Draft]:
    measured: dict[Marker, tuple[Draft, float]] = {}

    def fullness(groups: Sequence[list[Entry]]) -> float:
        draft = draft_of(_joined(groups))
        measured[draft.marker] = draft, sealer.fullness(draft)
        return measured[draft.marker][1]

    for run in map(_joined, runs(_with_silent_neighbours(entries), fullness)):
        draft, full = measured[marker_of(run)]
        if 1 < full < MOST_POSTS_FOR_LINKS and has_a_count(run):
            parts = list(_parts(draft, sealer))
            if len(parts) <= MOST_POSTS_FOR_LINKS:
                yield from parts
                continue
        if full > 1:
            # Most of a long summary is its links' addresses, which are not worth further posts.
            full = sealer.fullness(draft := draft.without_links())
        yield from [draft] if full <= 1 else _parts(draft, sealer)


def _parts(whole: Draft, sealer: Sealer) -> Iterator[Draft]:
    """One entry that is too long by itself."""
    widest = replace(whole, blocks=(), marker=replace(whole.marker, note=_WIDEST_NOTE))
    # Where the receipt alone all but fills a post, cutting finer would only make more posts.
    room = max(1, sealer.fullness(widest) + _LEAST_SHARE)
    parts = split(whole.blocks, lambda blocks: sealer.fullness(replace(widest, blocks=blocks)) / room)
    for number, blocks in enumerate(parts, 1):
        yield replace(whole, blocks=blocks, marker=replace(whole.marker, note=f"part {number}/{len(parts)}"))


def _with_silent_neighbours(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Each entry that speaks, with the silent ones beside it, so that no post is only a receipt.

    Counts of one vote that follow each other go together too, since only the last of them is shown.
    """
    groups: list[list[Entry]] = [[]]
    spoken: Report = ()
    for entry in entries:
        report = report_of(entry)
        if report and spoken and not ((tally := tally_in(report)) and tally == tally_in(spoken)):
            groups.append([])
        groups[-1].append(entry)
        spoken = report or spoken
    return groups


def has_a_count(entries: Sequence[Entry]) -> bool:
    return any(tally_in(report_of(entry)) for entry in entries)


def _joined(groups: Sequence[list[Entry]]) -> list[Entry]:
    return [entry for group in groups for entry in group]


def marker_of(run: Sequence[Entry]) -> Marker:
    return Marker(run[0].seq, run[-1].seq, run[-1].head)
