"""What a verb works with: who is acting, the dice, and the reply."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from pbp_engine import dice
from pbp_engine.commands.arguments import Arguments
from pbp_engine.commands.command import Command
from pbp_engine.core import proposing, rolling
from pbp_engine.core.calls import Answer
from pbp_engine.core.character import AWAY, MISSED, Character
from pbp_engine.core.deferred import OPEN_ROLL, WAITING, Deferred
from pbp_engine.core.draft import Draft
from pbp_engine.core.origin import Mode, Origin, Source
from pbp_engine.core.phases import GM, PLAYERS, actions_slot, current_phase
from pbp_engine.values import wording
from pbp_engine.values.audience import Audience
from pbp_engine.values.events import EventKind
from pbp_engine.values.prose import Prose
from pbp_engine.values.report import Grid, Person, Quoted, Title, Typed
from pbp_engine.values.text import defuse
from pbp_engine.values.wording import Block, Misread, Piece, Refused, without_arrows

if TYPE_CHECKING:
    from pbp_engine.core.setup import Setup
    from pbp_engine.core.table import Table
    from pbp_engine.core.verbs import Verb


@dataclass
class Progress:
    """What has come of a command so far. The commands inside it share this."""

    draft: Draft
    actor: Character | None
    innermost: Command = field(default=Command(""))  # so far: `pass`, in `as Ash pass`
    took_action: bool = False
    sealing: bool = False  # it has turned out to be an action that was sent in private
    subject: str = ""  # of the latest roll
    answer: Answer | None = None  # the system's roll, which a GM may have called for
    outcomes: dict[Character, str | None] = field(default_factory=dict)  # of open rolls, made or amended
    afterwards: list[Callable[[], None]] = field(default_factory=list)  # steps to take if it is accepted
    setup: Setup | None = None  # if it has changed the game's


@dataclass(frozen=True)
class Scene:
    """A command inside another, such as `pass` in `as Ash pass`, gets a copy with its own `command`."""

    progress: Progress
    origin: Origin = field(default=Origin())
    mode: Mode = Mode.PLAY
    command: Command = field(default=Command(""))
    args: Arguments | None = None
    depth: int = 0

    hidden = False

    @classmethod
    def begin(
        cls,
        table: Table,
        kind: EventKind,
        verb: str = "",
        *,
        seat: int | None = None,
        character: Character | None = None,
        cause: int | None = None,
    ) -> Scene:
        draft = Draft(table, kind, verb, seat=seat, character=character, cause=cause)
        return cls(Progress(draft, character), Origin(seat))

    @property
    def draft(self) -> Draft:
        return self.progress.draft

    @property
    def table(self) -> Table:
        return self.draft.table

    @property
    def path(self) -> str:
        return self.table.path

    @property
    def verbs(self) -> Mapping[str, Verb]:
        """Those that its command may mean."""
        rules = self.table.rules
        return rules.shared_verbs if self.origin.shared else rules.verbs

    # Who is acting

    @property
    def seat(self) -> int | None:
        return self.origin.seat

    @property
    def is_gm(self) -> bool:
        return self.origin.source is Source.PROPOSED or self.seat in self.table.gms

    @property
    def approved(self) -> bool:
        return self.origin.source is Source.APPROVED

    @property
    def deferred(self) -> bool:
        """Whether the command is played at another time than it was typed."""
        return self.origin.source is not Source.LIVE

    @property
    def posted_in(self) -> str | None:
        """The phase in which a waiting command was posted. For any other command, the present one."""
        return self.origin.waited_in or self.table.phase

    @property
    def post(self) -> int:
        """A number that is the same for all that one post or deadline sets off."""
        return self.table.journal.host.next_entry

    @property
    def prose(self) -> Prose | None:
        """The public post that is being played, for a system that `reads_posts` or a verb `in_prose`."""
        return self.table.journal.prose

    @property
    def character(self) -> Character | None:
        """The character that is acting, if it is clear which."""
        if self.progress.actor is None and len(own := self.table.played_by(self.seat)) == 1:
            self.progress.actor = own[0]
        self.draft.character = self.draft.character or self.progress.actor
        return self.progress.actor

    @property
    def me(self) -> Character:
        """The character that is acting. Refuses if there is none."""
        if character := self.character:
            return character
        command = defuse(self.draft.command or str(self.command)) or "COMMAND"
        if len(command) > 60:
            command = f"{command.split()[0]} …"
        if own := self.table.played_by(self.seat):
            raise Refused("Which of your characters? Type ", Typed(f"as {own[0].typed} {command}"), ".")
        if self.is_gm:
            raise Refused("For which character? Type ", Typed(f"as NAME {command}"), ".")
        raise Refused("You have no character yet. Type ", Typed(self.table.rules.system.example), ".")

    @property
    def mine(self) -> list[Character]:
        """The character named by `as`, or else all of the poster's."""
        return [self.progress.actor] if self.progress.actor else self.table.played_by(self.seat)

    @property
    def speaker(self) -> Piece:
        return self.draft.character or ("" if self.seat is None else Person(self.seat))

    def act_as(self, character: Character) -> None:
        """The command goes on in the character's scene, which is then the character's `table` too."""
        self.draft.table = self.table.scene_of(character)
        self.progress.actor = self.draft.character = Character(self.table, character.name)

    def require_gm(self, what: str = "do that") -> None:
        if not self.is_gm:
            raise Misread(f"Only a GM can {what}.")

    def require_control(self, character: Character) -> None:
        if not self.is_gm and character.seat != self.seat:
            raise Misread(character, " is not yours. Only its player or a GM can do that.")

    # The reply

    @property
    def is_public(self) -> bool:
        return self.draft.audience.public

    @property
    def in_private(self) -> bool:
        """Whether the command came by private message. After `secret`, only its reply is private."""
        return self.origin.private

    def answer_in_private(self) -> None:
        """Only its author is answered, and the thread is not told that there was a secret."""
        self.draft.hide(Audience.without_gms(self.seat), announced=False)

    @property
    def readers(self) -> Audience:
        """Those who will read the reply, less the GMs."""
        return self.table.readers(self.draft.audience)

    @property
    def label(self) -> str:
        """The player's label, from the tag or after `#`."""
        return (self.args.label if self.args is not None else "") or self.origin.label

    @property
    def pasted(self) -> str:
        """The lines under a command that has a line to itself, up to the next such command."""
        return self.origin.pasted

    def labelled(self, label: str) -> Scene:
        """The same scene, with this label unless the player gave one."""
        return replace(self, origin=replace(self.origin, label=self.origin.label or label))

    def show_label(self, label: str) -> Piece:
        typed_here = not self.deferred and (label in self.draft.command or label == self.origin.label)
        return Quoted(dice.show_label(label).text, self.seat if typed_here else None) if label else ""

    def say(self, *pieces: Piece) -> None:
        """Add a line to the reply."""
        self.draft.blocks.append(tuple(map(without_arrows, pieces)))

    def add(self, *pieces: Piece) -> None:
        """Go on with the reply's last line, such as a roll's."""
        blocks = self.draft.blocks
        begun = blocks.pop() if blocks and isinstance(blocks[-1], tuple) else ()
        assert isinstance(begun, tuple)
        blocks.append((*begun, *map(without_arrows, pieces)))

    @contextmanager
    def one_line(self) -> Iterator[None]:
        """All that is said and rolled within this is one deed, and is shown on one line."""
        draft, start = self.draft, len(self.draft.blocks)
        yield
        draft.blocks[start:] = wording.as_one_deed(draft.blocks[start:])

    def show(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            if isinstance(block, Title | Grid):
                self.draft.blocks.append(block)
            else:
                self.say(*block)

    def whisper(self, seats: Iterable[int], *pieces: Piece) -> None:
        told = Audience.without_gms(*seats)
        self.draft.tell(told.seats, (wording.line_of(map(without_arrows, pieces), self.table.readers(told)),))

    def result(self, total: int | None, outcome: str | None = None) -> None:
        """The event's total and outcome, where they are not simply the last roll's."""
        self.draft.total, self.draft.outcome = total, outcome

    @contextmanager
    def keeping_result(self) -> Iterator[None]:
        """What is rolled within this leaves the event's total and outcome as they are."""
        total, outcome = self.draft.total, self.draft.outcome
        yield
        self.result(total, outcome)

    def note(self, character: Character, text: str) -> None:
        """A few words for the round's summary, in place of the command and its result."""
        self.note_under(character.name, text)

    def note_under(self, heading: str, text: str) -> None:
        if self.is_public:
            self.draft.notes.append((heading, text))

    # The dice

    values = rolling.values
    parse = rolling.parse
    roll = rolling.roll
    roll_secretly = rolling.roll_secretly
    draw_secretly = rolling.draw_secretly
    odds = rolling.odds

    def finish_reading(self) -> None:
        """Refuse the command if it has words left unread."""
        if self.args is not None:
            self.args.done()

    def before_dice(self) -> None:
        self.finish_reading()
        self._stop_if_rehearsing()

    def _stop_if_rehearsing(self) -> None:
        if self.mode is Mode.REHEARSE or self.progress.sealing:
            raise wording.Rehearsed

    # The turn

    def use_action(self) -> None:
        """Count this as the character's action. Call it before any dice: in private, it seals the command."""
        me, origin = self.me, self.origin
        if why := me.unable:
            raise Refused(me, f" is {why}, and cannot act.")
        self.progress.took_action = True
        self.act_as(me)
        phase = current_phase(self.table)
        if phase is None and origin.private:
            self.draft.hide(Audience.without_gms(self.seat))
        if origin.paid or phase is None:
            return
        taken = actions_slot(phase).get(me) or ()
        if len(taken) >= self.table.rules.system.actions(me):
            acted = f" has acted this {'phase' if phase.own_action else 'round'}. "
            raise wording.NoActionLeft(me, acted, wording.POST_AHEAD)
        if not self.is_gm and not phase.who(me):
            whose = {PLAYERS.name: "", GM.name: ", but the GM’s"}.get(
                phase.name, f": the phase is {phase.shown}"
            )
            raise wording.NoActionLeft("It is not ", me, f"’s turn{whose}. ", wording.POST_AHEAD)
        # Opening its seal would name a hidden NPC that has done nothing.
        stays_unseen = me.hidden and self.command.verb == "pass"
        self.progress.sealing = origin.private and not self.draft.drew and not stays_unseen
        self.count_action(me)

    def count_action(self, character: Character) -> None:
        if phase := current_phase(self.table):
            slot = actions_slot(phase)
            slot.set(character, (*(slot.get(character) or ()), self.draft.number))
        self.attend(character)

    def attend(self, character: Character) -> None:
        """Its player is here after all, so any run of missed deadlines ends."""
        if self.origin.source is not Source.STAND_IN:
            MISSED.clear(character)
            if (absence := AWAY.get(character)) and not absence.chosen:
                AWAY.clear(character)

    def defer(self, command: Command | str) -> Deferred:
        """A command to be played later, with the rights that this one has."""
        return Deferred(str(command), self.seat or 0, self.origin.label, not self.is_public, self.origin.paid)

    propose = proposing.propose

    # The ledger

    def split(self, kind: str, character: Character | None = None) -> None:
        """End this ledger entry and begin another, which the log calls `kind`: one for each result, say.

        A refusal takes back only the entry in which it happens.
        """
        self.next_entry(EventKind.COMMAND, kind, character)

    def next_entry(self, kind: EventKind, verb: str = "", character: Character | None = None) -> None:
        self._stop_if_rehearsing()
        done = self.draft
        self.finish()
        cause = done.cause or (done.number if self.table.journal.next_entry > done.number else None)
        self.progress.draft = Draft(self.table, kind, verb, seat=self.seat, cause=cause, character=character)
        if not done.audience.public:
            self.draft.hide(done.audience, announced=done.announced)

    def finish(self) -> None:
        """A character's new roll closes its open roll, and drops one that was waiting."""
        draft, store = self.draft, self.table.store
        if draft.rollers:
            written = {change.key for change in store.changes_since(draft.mark)}
            for key in [slot.key(by) for by in draft.rollers for slot in (OPEN_ROLL, WAITING)]:
                if key not in written:
                    store.put(key, None)
        draft.finish()
