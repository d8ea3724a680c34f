"""An entry as the log, the desk and exports show it."""

from dataclasses import dataclass
from functools import cached_property

from pbp.store.body import Body, Source
from pbp.store.entries import body_of, command_of, report_of
from pbp.store.tables import Entry, Flag
from pbp_engine.values.report import Report

_TOLD_TO_THE_THREAD = (Flag.EDITED, Flag.DELETED, Flag.ADDED, Flag.UNDONE)


@dataclass(frozen=True)
class Record:
    """An entry, with what the rest of the database knows of it."""

    entry: Entry
    player: str | None
    flags: tuple[Flag, ...]
    url: str  # of its post, if it has one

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
    def notes(self) -> list[str]:
        """What is worth knowing beside the flags."""
        notes = {
            "refused": self.body.refused,
            "desk": self.body.source == Source.DESK,
            "private": self.body.source == Source.PRIVATE,
            "revealed": self.body.hidden and not self.entry.hidden,
        }
        return [note for note, holds in notes.items() if holds]
