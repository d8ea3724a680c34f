"""Finding entries in a ledger of any length, for the log, the exports and the desk."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import col, func, select, union_all
from sqlmodel.sql.expression import SelectOfScalar

from pbp.store.body import Body, Source
from pbp.store.entries import FORGOTTEN, body_of, command_of, is_erased, report_of
from pbp.store.game_reader import GameReader
from pbp.store.rollers import Roller
from pbp.store.tables import Entry, Flag, Flagged, PostRow
from pbp_engine.values.report import Report

_BATCH = 500
_WORDS, _WORDS_DIGEST = col(Entry.parts)["words"], col(Entry.body)["digests", "words"]
# Where its words have been erased, a note stands in for them.
_IS_SPOKEN = col(Entry.parts)["words", "value", "report"].as_string().is_not(None) | (
    _WORDS.as_string().is_(None) & _WORDS_DIGEST.as_string().is_not(None)
)
_IS_NOTICE = col(Entry.body)["concerns"].as_string().is_not(None)  # of an edit or a deletion
# Where one event flags several entries, the one that stands for it.
_COUNTED = {
    Flag.EDITED: _IS_NOTICE,
    Flag.DELETED: _IS_NOTICE,
    Flag.UNDONE: col(Entry.body)["undoes"].as_string().is_not(None),
    Flag.SECRET: col(Entry.body)["reveals"].as_string().is_(None),
}
_TOLD_TO_THE_THREAD = (Flag.EDITED, Flag.DELETED, Flag.ADDED, Flag.UNDONE)


@dataclass(frozen=True)
class Record:
    """An entry, with what the rest of the database knows of it."""

    entry: Entry
    player: str | None
    flags: tuple[Flag, ...]
    url: str  # of its post, if it has one
    touched_by: tuple[int, ...] = ()  # the edits and the deletion that concern it

    @cached_property
    def body(self) -> Body:
        return body_of(self.entry)

    @cached_property
    def report(self) -> Report:
        return report_of(self.entry)

    @property
    def command(self) -> str:
        return command_of(self.entry)

    @property
    def public_flags(self) -> list[Flag]:
        return [flag for flag in self.flags if flag in _TOLD_TO_THE_THREAD and not self.entry.hidden]

    @property
    def links(self) -> dict[str, Sequence[int]]:
        """The entries that it has to do with, under what they are to it."""
        body = self.body
        links = {
            "set off by": [body.cause] if body.cause else [],
            "concerns": body.concerns or [],
            "post changed in": self.touched_by,
            "reveals": body.reveals,
            "undoes": [body.undoes] if body.undoes else [],
        }
        return {how: seqs for how, seqs in links.items() if seqs}

    @property
    def notes(self) -> list[str]:
        """What is worth knowing beside the flags."""
        notes = {
            "refused": self.body.refused,
            "merged": self.body.source == Source.MERGED,
            "desk": self.body.source == Source.DESK,
            "private": self.body.source == Source.PRIVATE,
            "revealed": self.body.hidden and not self.entry.hidden,
        }
        return [note for note, holds in notes.items() if holds]


@dataclass(frozen=True, kw_only=True)
class Filter:
    seats: Sequence[int] = ()
    character: str | None = None
    tale: str | None = None
    round: int | None = None
    kind: str | None = None
    since: datetime | None = None
    before: datetime | None = None
    flag: Flag | None = None
    spoken: bool = False  # only those that told the thread something, which a vote does not


EVERYTHING = Filter()


class Log(GameReader):
    def all(self, wanted: Filter = EVERYTHING) -> Iterator[Record]:
        """Oldest first, a batch at a time."""
        first, last = self._span(wanted)
        while found := self._records(self._matching(wanted, first, last).order_by(col(Entry.seq)), _BATCH):
            yield from found
            first = found[-1].entry.seq + 1

    def latest(self, wanted: Filter, most: int, *, up_to: int | None = None) -> list[Record]:
        """Newest first."""
        first, last = self._span(wanted)
        matching = self._matching(wanted, first, last if up_to is None else min(last, up_to))
        return self._records(matching.order_by(col(Entry.seq).desc()), most)

    def flag_counts(self, since: datetime) -> dict[Flag, int]:
        """How often each thing happened: an edit counts once, however many entries it has flagged."""
        first = self._first_at(since)
        counts = {flag: self._count(flag, first) for flag in sorted(Flag)}
        return {flag: count for flag, count in counts.items() if count}

    def _count(self, flag: Flag, first: int) -> int:
        flagged = select(Flagged.seq).filter_by(game=self.game.name, flag=flag).where(Flagged.seq >= first)
        theirs = Entry.game == self.game.name, col(Entry.seq).in_(flagged)
        if flag == Flag.REPEATED:
            alike = (
                select(func.count())
                .where(*theirs)
                .group_by(Entry.likeness, col(Entry.tale), col(Entry.round))
            )
            return sum(max(rolls - 1, 1) for rolls in self._session.exec(alike))
        counted = select(Entry.seq).where(*theirs, _COUNTED[flag]) if flag in _COUNTED else flagged
        return self._session.exec(select(func.count()).select_from(counted.subquery())).one()

    def distinct(self, name: str) -> list[str]:
        """Every character, tale or kind. It leaps through the index, from each value to the next."""
        column = getattr(Entry, name)
        least = select(func.min(column).label("value")).where(Entry.game == self.game.name)
        found = least.cte(recursive=True)
        following = least.where(column > found.c.value).correlate(found).scalar_subquery()
        found = found.union_all(select(following).where(found.c.value.is_not(None)))
        return [value for value in self._session.exec(select(found.c.value)) if value]

    def tale_span(self, tale: str) -> tuple[int, int]:
        def end(which: Any) -> int:
            found = select(which(Entry.seq)).where(Entry.game == self.game.name, Entry.tale == tale)
            return self._session.exec(found).one() or 0

        return end(func.min), end(func.max)

    def _span(self, wanted: Filter) -> tuple[int, int]:
        first, last = self.tale_span(wanted.tale) if wanted.tale else (1, self.game.length)
        if wanted.since:
            first = max(first, self._first_at(wanted.since))
        if wanted.before:
            last = min(last, self._first_at(wanted.before) - 1)
        return first, last

    def _first_at(self, moment: datetime) -> int:
        """Entries are in the order of time, so halving finds the first at or after a moment."""

        def time_of(seq: int) -> datetime:
            found = select(Entry.at).where(Entry.game == self.game.name, Entry.seq == seq)
            return self._session.exec(found).one()

        return bisect_left(range(self.game.length + 1), moment, lo=1, key=time_of)

    def _matching(self, wanted: Filter, first: int, last: int) -> SelectOfScalar[int]:
        exact = {name: getattr(wanted, name) for name in ("character", "tale", "round", "kind")}
        given = {name: value for name, value in exact.items() if value is not None}
        found = select(Entry.seq).filter_by(game=self.game.name, **given)
        if wanted.seats:
            found = found.where(self._is_of(wanted.seats))
        if wanted.spoken:
            found = found.where(_IS_SPOKEN)
        if not wanted.flag:
            return found.where(col(Entry.seq).between(first, last))
        flagged = select(Flagged.seq).filter_by(game=self.game.name, flag=wanted.flag)
        return found.where(col(Entry.seq).in_(flagged.where(col(Flagged.seq).between(first, last))))

    def _is_of(self, seats: Sequence[int]) -> ColumnElement[bool]:
        """What they typed, and what was rolled for them."""
        typed = col(Entry.seat).in_(seats)
        rolled = select(Roller.seq).where(Roller.game == self.game.name, col(Roller.seat).in_(seats))
        if not self._session.exec(rolled.limit(1)).first():
            return typed
        own = select(Entry.seq).where(Entry.game == self.game.name, typed).correlate(None)
        return col(Entry.seq).in_(union_all(own, rolled))

    def _records(self, matching: SelectOfScalar[int], most: int) -> list[Record]:
        seqs = self._session.exec(matching.limit(most))
        batches = (seqs[start : start + _BATCH] for start in range(0, len(seqs), _BATCH))
        return [record for batch in batches for record in self._load(batch)]

    def _load(self, seqs: Sequence[int]) -> list[Record]:
        flags = defaultdict(list)
        flagged = select(Flagged.seq, Flagged.flag).where(
            Flagged.game == self.game.name, col(Flagged.flag).in_(Flag), col(Flagged.seq).in_(seqs)
        )
        for seq, flag in self._session.exec(flagged):
            flags[seq].append(Flag(flag))
        entries = select(Entry, PostRow.url).outerjoin(PostRow).where(Entry.game == self.game.name)
        leading = select(Roller.seq, Roller.seat).filter_by(game=self.game.name, leads=True)
        leading = leading.where(
            col(Roller.seat).in_(self.names), col(Roller.seq).between(min(seqs), max(seqs))
        )
        rollers = dict(self._session.exec(leading))
        found = self._session.exec(entries.where(col(Entry.seq).in_(seqs)))
        touched = (entry for entry, _ in found if {Flag.EDITED, Flag.DELETED}.intersection(flags[entry.seq]))
        notices = self._notices({entry.post for entry in touched if entry.post})
        records = {
            entry.seq: Record(
                entry,
                self._player(entry, rollers.get(entry.seq)),
                tuple(sorted(flags[entry.seq])),
                url or "",
                notices[entry.seq],
            )
            for entry, url in found
        }
        return [records[seq] for seq in seqs]

    def _notices(self, posts: set[int]) -> defaultdict[int, tuple[int, ...]]:
        """The edits and deletions of these posts, by each entry that they concern."""
        notices = defaultdict[int, tuple[int, ...]](tuple)
        found = (
            self._session.exec(select(Entry).where(col(Entry.post).in_(posts), _IS_NOTICE)) if posts else ()
        )
        for notice in sorted(found, key=lambda entry: entry.seq):
            for seq in body_of(notice).concerns or ():
                notices[seq] += (notice.seq,)
        return notices

    def _player(self, entry: Entry, roller: int | None) -> str | None:
        if not entry.seat:
            return self.name_of(roller) if roller else None
        return FORGOTTEN if is_erased(entry, "author") else self.name_of(entry.seat)
