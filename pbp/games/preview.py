"""What a command from the desk would do. Nothing is stored, and no die of the game's is drawn."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from random import Random

from pbp.render.blocks import is_commitment
from pbp.store.desk_commands import DeskCommand
from pbp.store.host import ReadOnlyHost
from pbp.store.ledger import Ledger
from pbp.store.seats import account_named
from pbp_engine.commands.posting import Posting, Tag
from pbp_engine.commands.tags import find_tags
from pbp_engine.game import Game, Setup, SheetView
from pbp_engine.values.events import Event, EventKind
from pbp_engine.values.host import Outdated
from pbp_engine.values.report import Aside, Line, Refusal, Report, Strong, Typed
from pbp_engine.values.wording import echo

_OWN_DEEDS = (EventKind.COMMAND, EventKind.SECRET, EventKind.PRIVATE)
_OF_SHEETS = ("join", "set", "import")
_NO_COMMAND = ("That is not a command of this game. ", Typed("help"), " lists them.")


@dataclass(frozen=True)
class Preview:
    refusal: Report = ()  # then none of it would be played
    said: Report = ()  # in the thread, as far as that is certain
    whispered: Report = ()  # to the same seat
    notes: Report = ()  # on all that cannot be shown
    draws: bool = False  # the command itself would draw dice or cards
    sheets: Sequence[SheetView] = ()  # of the seat's own, as the command would make them


class _TrialHost(ReadOnlyHost):
    """Its dice have nothing to do with the game's. They only let a trial go on past a roll."""

    def __init__(self, ledger: Ledger, gms: frozenset[int], can_whisper: bool) -> None:
        super().__init__(ledger, gms)
        self.can_whisper = can_whisper
        self._enrolled: dict[int, str] = {}

    def dice(self, request: str, tag: int) -> Callable[[int], int]:
        return partial(Random(0).randint, 1)

    def seat_of(self, account: str) -> int | None:
        seats = {name: seat for seat, name in (self.names() | self._enrolled).items()}
        return seats.get(account_named(account, seats) or "")

    def enrol(self, account: str) -> int:
        seat = self.seat_of(account) or -1 - len(self._enrolled)
        self._enrolled.setdefault(seat, account)
        return seat

    def name_of(self, seat: int) -> str:
        return self._enrolled.get(seat) or super().name_of(seat)


def tags_of(command: DeskCommand) -> list[Tag]:
    line = command.text.partition("\n")[0]
    return [Tag(line, line, pasted=command.pasted)] if command.button else find_tags(command.text)


class Trial:
    def __init__(
        self, ledger: Ledger, setup: Setup, gms: frozenset[int], now: datetime, *, can_whisper: bool = True
    ) -> None:
        self._host = partial(_TrialHost, ledger, gms, can_whisper)
        self._ledger, self._setup, self._now = ledger, setup, now

    def events(self, command: DeskCommand, tags: Sequence[Tag]) -> list[Event]:
        """Never show them: they hold secrets and false dice. Raises `Outdated`."""
        return self._play(self._game(), command, tags)

    def _play(self, game: Game, command: DeskCommand, tags: Sequence[Tag]) -> list[Event]:
        posting = Posting(
            seat=command.seat,
            at=command.at,
            tags=tags,
            private=command.private,
            from_desk=command.button,
            seen=command.seen,
        )
        return game.play(posting, self._now)

    def preview(self, command: DeskCommand) -> Preview:
        tags, game = tags_of(command), self._game()
        try:
            events = self._play(game, command, tags)
        except Outdated as outdated:
            return Preview(refusal=((f"{outdated} Look again first.",),))
        certain = events[: self._first_uncertain(events)]
        if refusal := tuple(_refusals(tags, events, certain)):
            return Preview(refusal=refusal)
        if command.seat in self._game().gms:
            shown = _for_a_gm(command.seat, events, certain)
        elif certain == events and all(_is_own_affair(each, command) for each in events):
            shown = Preview(said=_said(events), whispered=_whispered(command.seat, events))
        else:
            shown = Preview(notes=tuple(_outlook(events, len(certain), start=0)))
        if certain == events and all(each.verb in _OF_SHEETS for each in events):
            own = (each.sheet for each in game.own_view(command.seat).characters)
            changed = [sheet for sheet in own if any(each.character == sheet.name for each in events)]
            said = tuple(line for line in shown.said if not any(line in sheet.report for sheet in changed))
            return replace(shown, said=said, sheets=changed)
        return replace(shown, draws=any(each.tag is not None for each in events[len(certain) :][:1]))

    def _game(self) -> Game:
        return Game(self._setup, self._ledger.state(), self._host())

    def _first_uncertain(self, events: Sequence[Event]) -> int:
        """From there on, what happens depends on dice, or on actions that are sealed even from a GM."""
        first_entry = self._ledger.game.length + 1
        places = [len(events)]
        for place, event in enumerate(events):
            if event.draw or event.kind is EventKind.UNSEALED:
                # A secret draw follows the entry that used it.
                is_for_cause = event.kind is EventKind.SECRET and event.cause
                places.append(max(0, (event.cause or 0) - first_entry) if is_for_cause else place)
        return min(places)


def answer_to(seat: int, events: Sequence[Event]) -> Report:
    """What this seat is told of its own commands, without all that they set off."""
    own = [event for event in events if event.tag is not None or event.kind in _OWN_DEEDS]
    return tuple(block for each in own for block in (*_said([each]), *_whispered(seat, [each])))


def _refusals(tags: Sequence[Tag], events: Sequence[Event], certain: Sequence[Event]) -> Iterator[Line]:
    answered = {event.tag for event in events if event.tag is not None}
    refused = {event.tag: event for event in certain if not event.ok}
    for index, tag in enumerate(tags):
        which = (echo(tag.command, 60), " · ") if tags[1:] else ()
        if event := refused.get(index):
            told = (*event.report, *(block for whisper in event.whispers[:1] for block in whisper.report))
            lines = [line for line in told if isinstance(line, tuple)]
            reasons = [span.spans for line in lines for span in line if isinstance(span, Refusal)]
            yield from ((*which, *reason) for reason in reasons or lines)
        elif index not in answered and tag.form == "!":
            yield (*which, *_NO_COMMAND)
    if not answered and all(tag.form != "!" for tag in tags):
        yield _NO_COMMAND


def _is_own_affair(event: Event, command: DeskCommand) -> bool:
    """A player may see all of it beforehand: it writes their own sheet, or only answers them in private."""
    return event.tag is not None and (event.verb in _OF_SHEETS or (command.private and not event.changes))


def _for_a_gm(seat: int, events: Sequence[Event], certain: Sequence[Event]) -> Preview:
    notes = list(_outlook(events, len(certain), start=len(certain)))
    if rest := events[len(certain) :]:
        if rest[0].kind is EventKind.UNSEALED:
            notes.insert(0, ("Then the sealed actions are opened. What they do cannot be shown.",))
        elif rest[0].tag is None:
            notes.insert(0, ("Then dice are rolled, and the rest depends on them.",))
    return Preview(said=_said(certain), whispered=_whispered(seat, certain), notes=tuple(notes))


def _outlook(events: Sequence[Event], certain: int, *, start: int) -> Iterator[Line]:
    """A player gets no more than this, since any result may give away a hidden number or another's secret."""
    for place, event in list(enumerate(events))[start:]:
        if event.tag is None:
            continue
        if place < certain:
            what: Line = ("would be sealed." if event.kind is EventKind.SEALED else "would be played.",)
        elif place > certain:
            what = ("would be played next, if what comes before it allows.",)
        elif event.draw and event.first_roller not in (None, event.character):
            # The dice of a monster that saves would show its numbers, at no cost.
            what = ("would have dice rolled. ", Aside("No die is drawn yet."))
        elif event.draw and event.draw.rolls:
            what = (
                "would roll ",
                Strong(event.draw.rolls[0].expression),
                ". ",
                Aside("No die is drawn yet."),
            )
        else:
            what = ("would draw at random. ", Aside("Nothing is drawn yet."))
        yield (echo(event.command, 60), " ", *what)


def _said(events: Sequence[Event]) -> Report:
    blocks = (block for event in events for block in event.report)
    return tuple(block for block in blocks if not is_commitment(block))


def _whispered(seat: int, events: Sequence[Event]) -> Report:
    whispers = (whisper for event in events for whisper in event.whispers if seat in whisper.seats)
    return tuple(block for whisper in whispers for block in whisper.report)
