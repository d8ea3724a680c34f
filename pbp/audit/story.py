"""What a chronicle tells of a game, and in which order: the play, without the business of typing it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

from pbp.audit.retelling import retold
from pbp.store.log import Filter, Log, Record
from pbp.store.tables import Flag, PostRow
from pbp_engine.commands.tags import find_tags
from pbp_engine.values.events import EventKind
from pbp_engine.values.report import Report

_UNTITLED = "An untitled tale"
_LONGEST_QUOTED = 200


@dataclass(frozen=True)
class Chapter:
    title: str
    seq: int


@dataclass(frozen=True)
class Result:
    record: Record
    report: Report

    @property
    def is_undone(self) -> bool:
        return _is_undone(self.record)


@dataclass(frozen=True)
class Passage:
    """A post, less the commands that the bot has answered."""

    post: PostRow
    commands: frozenset[str] = frozenset()  # as typed

    @property
    def text(self) -> str:
        lines = (line for line in self.post.text.splitlines() if line.strip() not in self.commands)
        return "\n".join(lines).strip()


Piece = Chapter | Result | Passage


def tales(log: Log) -> dict[int, Chapter]:
    """By the entry that begins each. Several may have one title."""
    titles: dict[int, str] = {}
    typed: set[str] = set()
    for record in log.all(Filter(kind="tale")):
        if (title := record.entry.tale) is not None and not record.body.refused:
            typed.add(title)
            titles |= {} if _is_undone(record) else {record.entry.seq: title}
    # Another verb may begin one too.
    for title in set(log.distinct("tale")) - typed:
        titles[log.tale_span(title)[0]] = title
    return {seq: Chapter(titles[seq] or _UNTITLED, seq) for seq in sorted(titles)}


def story(log: Log, starts: Mapping[int, Chapter]) -> Iterator[Piece]:
    between: Chapter | None = None  # which needs a heading only if something is told in it
    for piece in _pieces(log, starts):
        if isinstance(piece, Chapter):
            between = None if piece == starts.get(piece.seq) else piece
            yield from () if between else [piece]
        elif isinstance(piece, Result) or piece.text or _stands_without_text(piece):
            yield from filter(None, (between, piece))
            between = None


def _stands_without_text(passage: Passage) -> bool:
    """It may be all pictures or quotations, or have been deleted."""
    post = passage.post
    return not passage.commands or "<img" in post.html or post.deleted or post.forgotten


def _pieces(log: Log, starts: Mapping[int, Chapter]) -> Iterator[Piece]:
    posts = (post for post in log.posts() if not post.own)  # the bot's own say only what the ledger does
    post, in_tale = next(posts, None), False
    for _, run in groupby(log.all(), key=lambda record: record.entry.post or -record.entry.seq):
        records = list(run)
        while post and _comes_before(post, records[0]):
            yield Passage(post)
            post = next(posts, None)
        told = list(_told(records, starts))
        if post and post.id == records[0].entry.post:
            # A tale begins above the post that began it, unless that post has ended another.
            heading = next((each for each in told if isinstance(each, Chapter)), None)
            if heading and not (in_tale and isinstance(told[0], Result)):
                told.remove(heading)
                yield heading
            yield Passage(post, _answered(post, records))
            post = next(posts, None)
        yield from told
        # What the bot says for itself belongs to no tale, but a command is played in the current one.
        for record in records:
            in_tale = in_tale or record.entry.seq in starts
        last = next((r for r in reversed(records) if r.body.kind == EventKind.COMMAND), None)
        if in_tale and last and last.entry.tale is None and not _is_undone(last):
            in_tale = False
            yield Chapter("Between tales", last.entry.seq)
    yield from map(Passage, chain(filter(None, [post]), posts))


def _told(records: Iterable[Record], starts: Mapping[int, Chapter]) -> Iterator[Chapter | Result]:
    for record in records:
        if chapter := starts.get(record.entry.seq):
            yield chapter
        if report := retold(record):
            yield Result(record, report)


def _answered(post: PostRow, records: Sequence[Record]) -> frozenset[str]:
    """A vote has no answer, and an answer may cut a long command short, so those stay."""
    silent = {record.entry.seq for record in records if not (record.report or record.body.verb == "next")}
    has_mistake = any(record.body.refused or record.body.kind == EventKind.HINT for record in records)
    seen = (tag for tag in post.tags if tag["entry"] not in silent and (tag["entry"] or has_mistake))
    answered = {tag["shows"] for tag in seen}
    tags = (tag for tag in find_tags(post.text) if tag.wording in answered) if answered else ()
    return frozenset(tag.source.strip() for tag in tags if len(tag.command) <= _LONGEST_QUOTED)


def _comes_before(post: PostRow, record: Record) -> bool:
    if record.entry.post:
        return post.id < record.entry.post
    return post.posted_at <= record.entry.at and not post.tags


def _is_undone(record: Record) -> bool:
    return Flag.UNDONE in record.flags and not record.body.undoes
