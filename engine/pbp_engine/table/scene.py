"""What a verb works with: who is acting, the dice, and the reply."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from pbp_engine import dice
from pbp_engine.dice.result import report
from pbp_engine.table.characters import AWAY, Character
from pbp_engine.table.entry import Block, Entry, Secrecy
from pbp_engine.table.held import PROPOSALS, WAITING, Held
from pbp_engine.table.phases import actions_slot, current_phase
from pbp_engine.table.slots import TableSlot
from pbp_engine.values.report import Aside, Grid, Person, Strong, Title, Typed
from pbp_engine.values.sheet import plain, show_value
from pbp_engine.values.text import defuse
from pbp_engine.values.wording import Misread, Piece, Refused, as_typed, echo, joined, line_of, without_arrows

if TYPE_CHECKING:
    from pbp_engine.commands.args import Args
    from pbp_engine.table.table import Table

MOST_PROPOSALS = 10
MISSED = TableSlot("missed", int)
# A character has one open roll, whatever its kind: these are the folders that hold them.
OPEN_ROLLS = "round/open-roll"


class Rehearsed(Exception):
    """A command that was only being tried out has got as far as its dice."""


class NoActionLeft(Refused):
    """It is not the moment for this action. If it was queued, it stays in the queue."""


class Scene:
    path = ""
    hidden = False

    def __init__(
        self,
        table: Table,
        kind: str,
        *,
        seat: int | None = None,
        character: Character | None = None,
        cause: int | None = None,
    ) -> None:
        self.table = table
        self.seat = seat
        self.entry = Entry(table, kind, seat, cause=cause, character=character)
        self.actor = character  # named by `as`, or by whatever plays the command
        self.args: Args | None = None
        self.command = ""  # the innermost, without `as` or `secret`
        self.tag_label = ""
        self.private = False
        self.approved = False
        self.proposed = False  # being tried out with a GM’s rights, to be put to one
        self.held = False  # an order, or something queued or proposed
        self.paid = False  # its action has been counted
        self.took_action = False
        self.standing_in = False  # for a player who is missing
        self.subject = ""  # of the latest roll
        self.rehearsing = False
        self.sealing = False
        self.depth = 0
        self.afterwards: list[Callable[[], None]] = []

    @property
    def is_gm(self) -> bool:
        return self.proposed or self.seat in self.table.gms

    @property
    def character(self) -> Character | None:
        """The character that is acting, if it is clear which."""
        if self.actor is None and len(own := self.table.played_by(self.seat)) == 1:
            self.actor = own[0]
        self.entry.character = self.entry.character or self.actor
        return self.actor

    @property
    def me(self) -> Character:
        """The character that is acting. Refuses if there is none."""
        if character := self.character:
            return character
        command = defuse(self.entry.command or self.command) or "COMMAND"
        if len(command) > 60:
            command = f"{command.split()[0]} …"
        if own := self.table.played_by(self.seat):
            raise Refused("Which of your characters? Type ", Typed(f"as {own[0].typed} {command}"), ".")
        if self.is_gm:
            raise Refused("For which character? Type ", Typed(f"as NAME {command}"), ".")
        raise Refused("You have no character yet. Type ", Typed(self.table.rules.system.example), ".")

    @property
    def label(self) -> str:
        """The player's label, from the tag or after `#`."""
        return (self.args.label if self.args is not None else "") or self.tag_label

    def require_gm(self, what: str = "do that") -> None:
        if not self.is_gm:
            raise Misread(f"Only a GM can {what}.")

    def require_control(self, character: Character) -> None:
        if not self.is_gm and character.seat != self.seat:
            raise Misread(character, " is not yours. Only its player or a GM can do that.")

    def say(self, *pieces: Piece) -> None:
        """Add a line to the reply."""
        self.entry.blocks.append(tuple(map(without_arrows, pieces)))

    def add(self, *pieces: Piece) -> None:
        """Go on with the reply's last line, such as a roll's."""
        blocks = self.entry.blocks
        begun = blocks.pop() if blocks and isinstance(blocks[-1], tuple) else ()
        assert isinstance(begun, tuple)
        blocks.append((*begun, *map(without_arrows, pieces)))

    def show(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            if isinstance(block, Title | Grid):
                self.entry.blocks.append(block)
            else:
                self.say(*block)

    def whisper(self, seats: Iterable[int], *pieces: Piece) -> None:
        told = set(seats)
        self.entry.tell(told, (line_of(map(without_arrows, pieces), unveil=told <= self.table.gms),))

    def result(self, total: int | None, outcome: str | None = None) -> None:
        """The event's total and outcome, where they are not simply the last roll's."""
        self.entry.total, self.entry.outcome = total, outcome

    def note(self, character: Character, text: str) -> None:
        """A few words for the round's summary, in place of the command and its result."""
        if self.entry.secrecy == "open":
            self.entry.deeds.append((character.name, text))

    def values(self, character: Character) -> Mapping[str, int | str]:
        """What `@name` means in this character's dice."""
        sheet = {key: plain(value) for key, value in character.sheet.items()}
        known = {**sheet, **self.table.rules.system.derived(character)}
        values = {key: value if isinstance(value, str) else int(value) for key, value in known.items()}
        for key in {key for effect in character.effects for key in effect.bonuses}:
            value, bonus = values.get(key, 0), character.bonus(key)
            values[key] = f"{value}{bonus:+}" if isinstance(value, str) else value + bonus
        return values

    def parse(self, text: str, by: Character | None = None) -> tuple[dice.Roll, ...]:
        """What a player typed as dice, in the game's dialect, with `@name` from the sheet."""
        if "@" not in text.partition(" #")[0]:
            return dice.parse(text, self.table.rules.dialect)
        by = by or self.me
        try:
            return dice.parse(text, self.table.rules.dialect, self.values(by))
        except dice.DiceError as error:
            if by.hidden:
                raise Misread("That is no roll for ", by, ".", by.veil(f" {error}")) from None
            hint = "" if error.suggestion else (" See ", Typed(f"sheet {by.typed}"), ".")
            raise Misread(by, f": {error}", hint) from None

    def roll(
        self, what: str | dice.Roll, about: Piece = "", *, by: Character | None = None, total: bool = True
    ) -> dice.Result:
        """Roll, and begin a line of the reply with who rolled, `about` and every die.

        A string is read in the standard dialect, whatever the game's; use `parse` for a player's dice.
        """
        roll = dice.parse_one(what) if isinstance(what, str) else what
        by = by or self.entry.character
        label = roll.label or ("" if self.entry.drew else self.label)
        head = (by or self.speaker, without_arrows(about), dice.show_label(label) if label else "")
        entry = self.drawing(by if roll.draws else None)
        result = roll.roll(entry.die)
        if roll.draws:
            entry.record(result, joined((*head, report(result, total=total))))
        else:
            self.say(*joined((*head, ("no dice, just ", Strong(show_value(result.total))))))
        if entry is not self.entry:
            entry.command = f"roll {result.expression}"
            told = (": ", Strong(str(result.total))) if total else ""
            self.say(*joined((*head, "rolls in secret")), told, Aside(f" (secret {entry.secret_number})"))
        if by:
            self.entry.rollers.append(by)
        rolled = "rolled" if by and by.hidden else result.expression
        self.subject = label or (about if isinstance(about, str) else "") or rolled
        verdict = None if result.success is None else "success" if result.success else "fail"
        self.result(result.total, verdict)
        return result

    def odds(self, text: str) -> None:
        """Add the exact chances of some dice to the reply."""
        from pbp_engine.dice.odds import odds_report

        values = self.values(self.me) if "@" in text.partition(" #")[0] else None
        self.show(odds_report(text, self.table.rules.dialect, values))

    @property
    def speaker(self) -> Piece:
        return self.entry.character or ("" if self.seat is None else Person(self.seat))

    def drawing(self, by: Character | None = None) -> Entry:
        """The entry whose dice a roll takes. Nothing is drawn for a command that has words left unread."""
        if self.args is not None:
            self.args.done()
        if self.rehearsing or self.sealing:
            raise Rehearsed
        entry = self.entry
        if not (by and by.hidden) or (entry.secrecy != "open" and entry.audience <= self.table.gms):
            return entry
        seat = self.seat if self.is_gm else None
        apart = Entry(
            self.table, "roll", seat, cause=entry.cause or entry.number, character=by, secrecy="secret"
        )
        entry.hidden_rolls.append(apart)
        return apart

    def use_action(self) -> None:
        """Count this as the character's action. Call it before any dice: in private, it seals the command."""
        me = self.me
        if why := me.unable:
            raise Refused(me, f" is {why}, and cannot act.")
        self.took_action = True
        phase = current_phase(self.table)
        if phase is None and self.private:
            self.hide("secret")
        if self.paid or phase is None:
            return
        taken = actions_slot(phase).get(me) or ()
        later = ("To post ahead, type ", Typed("queue COMMAND"), ".")
        if len(taken) >= self.table.rules.system.actions(me):
            raise NoActionLeft(me, f" has acted this {'phase' if phase.own_action else 'round'}. ", later)
        if not self.is_gm and not phase.who(me):
            raise NoActionLeft("It is not ", me, f"’s turn: the phase is {phase.name}. ", later)
        self.sealing = self.private and not self.entry.drew
        self.count_action(me)

    def count_action(self, character: Character) -> None:
        if phase := current_phase(self.table):
            slot = actions_slot(phase)
            slot.set(character, (*(slot.get(character) or ()), self.entry.number))
        self.attend(character)

    def attend(self, character: Character) -> None:
        """Its player is here after all, so any run of missed deadlines ends."""
        if not self.standing_in:
            MISSED.clear(character)
            if (absence := AWAY.get(character)) and not absence.chosen:
                AWAY.clear(character)

    def propose(self, topic: str, command: str = "") -> None:
        """Keep this command for the GM. On `approve` it is played again, with `approved` true."""
        if self.args is not None:
            self.args.done()
        me = self.me
        earlier = PROPOSALS.get(me) or ()
        others = tuple(held for held in earlier if held.topic.casefold() != topic.casefold())
        if len(others) >= MOST_PROPOSALS:
            raise Refused(me, f" has {MOST_PROPOSALS} proposals waiting for the GM already.")
        command = command or self.command
        proposals = (*others, replace(self.hold(command), topic=topic))
        PROPOSALS.set(me, proposals, secret=any(held.secret for held in others))
        which = f"{me.typed} {as_typed(topic)}" if others else me.typed
        self.entry.audience |= self.table.gms
        replaces = len(others) < len(earlier) and not any(held.secret for held in earlier)
        self.say(me, " proposes ", echo(command, 400), ", in place of the earlier one" * replaces, ".")
        self.say(self.table.the_gms(), ": ", Typed(f"approve {which}"), " or ", Typed(f"deny {which}"), ".")

    def hold(self, command: str) -> Held:
        return Held(command, self.seat or 0, self.tag_label, self.entry.secrecy != "open", self.paid)

    def split(self, kind: str, character: Character | None = None) -> None:
        """End this ledger entry and begin another: one for each result of a phase, say.

        A refusal takes back only the entry in which it happens.
        """
        if self.rehearsing or self.sealing:
            raise Rehearsed
        done = self.entry
        self.finish()
        cause = done.cause or (done.number if self.table.next_entry > done.number else None)
        self.entry = Entry(self.table, kind, self.seat, cause=cause, character=character)
        self.hide(done.secrecy, done.audience)

    def hide(self, secrecy: Secrecy, audience: Iterable[int] = ()) -> None:
        self.entry.secrecy = secrecy
        self.entry.audience |= frozenset(audience)
        self.table.in_secret = secrecy != "open"

    def finish(self) -> None:
        entry, store = self.entry, self.table.store
        if entry.rollers:
            written = {change.key for change in store.changes_since(entry.mark)}
            for key in {folder + by.path for by in entry.rollers for folder in (OPEN_ROLLS, WAITING.folder)}:
                if key not in written:
                    store.put(key, None)
        self.table.in_secret = False
        entry.finish()
