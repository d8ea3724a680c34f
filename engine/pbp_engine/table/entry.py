"""An event in the making: its changes, its dice and its words."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import TYPE_CHECKING, Literal

from pbp_engine import dice
from pbp_engine.dice.pool import numbered
from pbp_engine.table.deeds import note_deeds
from pbp_engine.table.secrets import announce_secret, commit, keep_secret
from pbp_engine.values.events import Draw, Event, EventKind, Rolled, Whisper
from pbp_engine.values.report import Grid, Person, Report, Title
from pbp_engine.values.wording import Piece, line_of

if TYPE_CHECKING:
    from pbp_engine.table.characters import Character
    from pbp_engine.table.table import Table

Block = tuple[Piece, ...] | Title | Grid
# The thread is told that a `secret` was made. Of something `private` it hears only if dice were drawn.
Secrecy = Literal["open", "secret", "private"]


@dataclass
class Entry:
    table: Table
    kind: str
    seat: int | None = None
    tag: int | None = None
    command: str = ""
    cause: int | None = None
    character: Character | None = None
    secrecy: Secrecy = "open"
    audience: frozenset[int] = frozenset()  # of what is not open
    concealed: bool = False  # its report is public, but not its command
    ok: bool = True
    total: int | None = None
    outcome: str | None = None
    undoes: int | None = None
    reveals: tuple[int, ...] = ()
    blocks: list[Block] = field(default_factory=list)
    whispers: list[Whisper] = field(default_factory=list)
    deeds: list[tuple[str, str]] = field(default_factory=list)
    rollers: list[Character] = field(default_factory=list)
    hidden_rolls: list[Entry] = field(default_factory=list)  # hidden NPCs': each is an event of its own

    def __post_init__(self) -> None:
        self.number = self.table.next_entry
        self.mark = self.table.store.mark()
        self._kept = [(self.mark, 0, 0)]  # how far a refusal reaches: in the state, the reply and the rolls
        self._round = self.table.round
        self._secret: int | None = None
        self._source: tuple[str, int, Callable[[int], int]] | None = None
        self._drawn: list[tuple[int, int]] = []
        self._recorded = 0
        self._rolls: list[Rolled] = []
        self._roll_lines: list[Block] = []

    @property
    def drew(self) -> bool:
        return bool(self._drawn or self.hidden_rolls)

    @property
    def verdict(self) -> str:
        return ", ".join(str(part) for part in (self.total, self.outcome) if part is not None)

    @property
    def secret_number(self) -> int:
        self._secret = self._secret or self.table.take_number("secret")
        return self._secret

    def die(self, sides: int) -> int:
        self._source = self._source or self._open_request()
        face = self._source[2](sides)
        self._drawn.append((sides, face))
        return face

    def _open_request(self) -> tuple[str, int, Callable[[int], int]]:
        table = self.table
        if self.secrecy != "open":
            request, tag = f"secret:{self.secret_number}", 0
        else:
            request = table.request = table.request or f"event:{table.take_number('event')}"
            tag = table.draws
            table.draws += 1
        return request, tag, table.host.dice(request, tag)

    def record(self, result: dice.Result, line: tuple[Piece, ...]) -> None:
        """Keep and show the roll that drew the latest dice."""
        self.blocks.append(line)
        self._roll_lines.append(line)
        self._rolls.append(Rolled(result.expression, result.dialect, result.total))
        self._recorded = len(self._drawn)

    def tell(self, seats: Iterable[int], report: Report) -> None:
        self.whispers.append(Whisper(tuple(sorted(seats)), report))

    def keep(self) -> None:
        """What has been changed and said so far stays, even if the command is then refused."""
        self._kept.append((self.table.store.mark(), len(self.blocks), len(self._roll_lines)))

    def release(self) -> None:
        """Undo the latest `keep`."""
        self._kept.pop()

    def take_back(self) -> None:
        """Undo the command, all but its dice: those are drawn, and must be seen."""
        mark, said, rolled = self._kept[-1]
        self.table.store.roll_back(mark)
        self._record_strays()
        self.blocks[said:] = self._roll_lines[rolled:]
        self.total = self.outcome = self.undoes = None
        self.whispers, self.deeds, self.rollers = [], [], []

    def _record_strays(self) -> None:
        """Dice drawn by a roll that then failed, as by a division by zero."""
        strays = self._drawn[self._recorded :]
        for sides, run in groupby(strays, key=lambda drawn: drawn[0]):
            faces = [face for _, face in run]
            result = dice.roll_one(f"{len(faces)}d{numbered(sides).name}", _giving(faces))
            self.record(result, ("Drawn, but not used: ", *dice.show(result)))

    def discard(self) -> None:
        self.table.store.roll_back(self.mark)

    def finish(self) -> None:
        """Add the event to the table's, unless nothing has happened and nobody asked."""
        table = self.table
        if self._recorded < len(self._drawn):
            raise RuntimeError(f"{self.kind} drew dice that it did not show")
        report, whispers = self._told()
        if self.secrecy == "open":
            note_deeds(table, self.number, self.deeds)
        table.keep_numbers()
        changes = table.store.changes_since(self.mark)
        if changes or report or whispers or self.tag is not None:
            tale = table.tale
            special = self.kind in set(EventKind) and (
                self.tag is None or self.kind == "hint" or self.concealed
            )
            event = Event(
                kind=EventKind(self.kind) if special else EventKind.COMMAND,
                verb="" if special else self.kind,
                seat=self.seat,
                tag=self.tag,
                command=self.command,
                ok=self.ok,
                changes=changes,
                draw=self._draw(),
                report=report,
                whispers=whispers,
                hidden=self.concealed,
                reveals=self.reveals,
                undoes=self.undoes,
                cause=self.cause,
                character=self.character.name if self.character else None,
                tale=tale.title if tale else None,
                round=table.round or self._round,
                total=self.total,
                outcome=self.outcome,
            )
            if self.secrecy != "open":
                event = replace(
                    event, kind=EventKind.SECRET if self._secret else EventKind.PRIVATE, verb="", hidden=True
                )
            table.events.append(event)
        for roll in self.hidden_rolls:
            roll.number, roll.mark = table.next_entry, table.store.mark()
            roll.finish()

    def _draw(self) -> Draw | None:
        if not self._source or not self._drawn:
            return None
        sides, faces = zip(*self._drawn, strict=True)
        return Draw(self._source[0], self._source[1], sides, faces, tuple(self._rolls))

    def _told(self) -> tuple[Report, tuple[Whisper, ...]]:
        """What the thread is told, and what is whispered. A secret's first whisper is what `reveal` shows."""
        table = self.table
        veiled, whole = report_of(self.blocks), report_of(self.blocks, unveil=True)
        for_gms = tuple(full for full, cut in zip(whole, veiled, strict=True) if full != cut)
        extra = [Whisper(tuple(sorted(table.gms)), for_gms)] if for_gms else []
        veiled = tuple(block for block in veiled if block != ())
        if self.secrecy == "open":
            return veiled, (*self.whispers, *extra)
        audience = tuple(sorted(self.audience))
        if self.secrecy == "private" and not self._secret:
            if self.audience <= table.gms:
                veiled, extra = whole, []
            return (), tuple(w for w in (Whisper(audience, veiled), *self.whispers, *extra) if w.report)
        seat = self.seat or min(table.gms, default=0)
        committed = commit(table, self.number, seat, self.command)
        keep_secret(table, self.secret_number, committed)
        who = self.character if self.character and not self.character.npc else Person(seat)
        told = Whisper(tuple(sorted(self.audience | table.gms)), ((f"Secret {self._secret}:",), *veiled))
        return announce_secret(table, who, self.secret_number, committed), (told, *self.whispers, *extra)


def report_of(blocks: Iterable[Block], *, unveil: bool = False) -> Report:
    return tuple(line_of(block, unveil=unveil) if isinstance(block, tuple) else block for block in blocks)


def _giving(faces: list[int]) -> dice.Dice:
    remaining = iter(faces)
    return lambda sides: next(remaining)
