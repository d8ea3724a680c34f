"""A game, as the bot and the script runner use it: posts and time go in, events come out."""

from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import chain
from typing import NamedTuple

from pbp_engine.commands.posting import Posting, Tag
from pbp_engine.commands.recognition import Usages, is_live
from pbp_engine.commands.tags import FORMS, find_tags
from pbp_engine.commands.typed_options import typed_options
from pbp_engine.core.character import ROLE
from pbp_engine.core.journal import Journal
from pbp_engine.core.options import BadOption
from pbp_engine.core.phases import awaited
from pbp_engine.core.round_log import is_round_log
from pbp_engine.core.rules import Rules, RulesDigest
from pbp_engine.core.secrets import secret_in
from pbp_engine.core.setup import Setup
from pbp_engine.core.sheet import id_of
from pbp_engine.core.system import System
from pbp_engine.core.table import CO_GMS, Table
from pbp_engine.dice.budget import one_budget
from pbp_engine.features import FEATURES, SHARED_VERBS
from pbp_engine.features.help import players_page_line
from pbp_engine.features.own_view import Duty, OwnCharacter, OwnView, duties, own_view
from pbp_engine.features.views import SheetView, TurnView, TypedValue, sheet_view, turn_view, typed_values
from pbp_engine.features.votes.box import current_poll, is_ballot
from pbp_engine.features.votes.history import PollView, poll_views
from pbp_engine.flow.clocks import all_clocks
from pbp_engine.flow.deadlines import mark_shown, next_due
from pbp_engine.flow.halting import halt, lift_halt
from pbp_engine.flow.macros import macro_for
from pbp_engine.flow.posts import gets_reply, play_post
from pbp_engine.flow.summary import game_lines, summary
from pbp_engine.flow.undo import can_be_undone, is_for_good
from pbp_engine.flow.wrong_clock import set_deadlines_back
from pbp_engine.values.audience import GMS_ONLY, PUBLIC
from pbp_engine.values.events import Event, EventKind, State
from pbp_engine.values.host import Host
from pbp_engine.values.report import Report
from pbp_engine.values.state import Store
from pbp_engine.values.wording import report_of

__all__ = [
    "BadOption",
    "Duty",
    "Game",
    "Outlook",
    "OwnCharacter",
    "OwnView",
    "PollView",
    "Rules",
    "RulesDigest",
    "Setup",
    "SheetView",
    "System",
    "TurnView",
    "is_ballot",
    "is_round_log",
    "players_page_line",
    "typed_options",
]

ADDED_GMS = CO_GMS.folder  # the key of the state that lists their seats
SHARED_USAGES = {name: verb.usages for name, verb in SHARED_VERBS.items()}
_ALWAYS_IN_USE = {name: verb.usages for name, verb in SHARED_VERBS.items() if not verb.in_use}
# Looking at a game needs no clock.
_WHENEVER = datetime(1970, 1, 1, tzinfo=UTC)


def rules_for(system: System, options: Mapping[str, object], also_known: Collection[str] = ()) -> Rules:
    """Raises `BadOption`. Names in `also_known` are someone else's: they are suggested, and passed over."""
    return Rules(FEATURES, system, options, also_known)


def live_tags(text: str, forms: Collection[str] = FORMS, *, private: bool = False) -> list[Tag]:
    """The tags that would get a reply in a game with the shared verbs alone.

    A private message to the bot is no prose, so there `!play Queen` counts, even if no deck is known.
    """

    def usages(tag: Tag) -> Usages:
        is_plain = private or (
            tag.form == "!" and tag.parsed.verb in SHARED_VERBS and not tag.parsed.arguments
        )
        return SHARED_USAGES if is_plain else _ALWAYS_IN_USE

    return [tag for tag in find_tags(text, forms) if is_live(tag, usages(tag), lambda word: False)]


def secret_number(event: Event) -> int | None:
    """The number by which `reveal` knows the secret that this event keeps."""
    secret = secret_in(event)
    return secret.number if secret else None


def has_character(state: State, name: str) -> bool:
    return f"{ROLE.folder}/{id_of(name)}" in state


def _leaves_no_trace(event: Event) -> bool:
    """Anything that `undo` could take back needs an entry."""
    is_unseen = all(change.privacy == "secret" and is_for_good(change) for change in event.changes)
    return is_unseen and not (event.report or event.draw)


class Outlook(NamedTuple):
    """What a game waits for. It holds until more of the state changes than the round's log."""

    premises: tuple[object, ...]  # what it depends on beside the state
    due: datetime | None
    awaits_showing: bool  # if not, `announced` has nothing to do


class Game:
    """A call's events must be in the host's ledger before the next. One that raises changes nothing."""

    def __init__(self, rules: Rules | Setup, state: State, host: Host, outlook: Outlook | None = None):
        """`outlook` saves working it out, if it is known for this very state."""
        self.setup = rules if isinstance(rules, Setup) else Setup(rules)
        self._store = Store(state)
        self._host = host
        self._outlook = outlook

    @property
    def rules(self) -> Rules:
        return self.setup.rules

    @property
    def state(self) -> State:
        return self._store.snapshot()

    def play(self, posting: Posting, now: datetime) -> list[Event]:
        with self._changing(now) as table, one_budget():
            self.setup = play_post(table, posting)
        return table.journal.events

    def is_off_record(self, events: Sequence[Event]) -> bool:
        """Whether a private message that gave these events is to get no entry of its own."""
        return self.rules.system.hides_messages and all(map(_leaves_no_trace, events))

    @property
    def outlook(self) -> Outlook:
        table = self._table()
        premises = self.rules, self._host.gms, self.rules.system.alarm(table)
        if not (self._outlook and self._outlook.premises == premises):
            due, is_shown = next_due(table), all(clock.shown for _, _, clock in all_clocks(table))
            self._outlook = Outlook(premises, due.at if due else None, not is_shown)
        return self._outlook

    @property
    def due(self) -> datetime | None:
        """When `advance` will next have something to do."""
        return self.outlook.due

    def advance(self, until: datetime, now: datetime) -> list[Event]:
        """Play what falls due at or before `until`. New deadlines run from `now`."""
        if not (due_at := self.due) or due_at > until:
            return []
        with self._changing(now) as table:
            while (due := next_due(table)) and due.at <= until:
                table.journal.at = due.at
                due.play()
        self._outlook = None
        return table.journal.events

    def announced(self, entry: int, at: datetime, unseen: Container[int] = ()) -> list[Event]:
        """Everything up to this ledger entry had been shown at this time, but for what is `unseen`."""
        with self._changing(at) as table:
            mark_shown(table, entry, unseen)
        return table.journal.events

    def clock_set_back(self, now: datetime) -> list[Event]:
        """The clock was fast, and has been put right."""
        with self._changing(now) as table:
            set_deadlines_back(table)
        return table.journal.events

    def halt(self, kind: EventKind, seat: int | None, notice: Report, now: datetime) -> list[Event]:
        """Stop all play and every clock. The kind is `HALTED` or `ENDED`."""
        with self._changing(now) as table:
            halt(table, kind, seat, notice)
        return table.journal.events

    def lift_halt(self, seat: int | None, notice: Report, now: datetime) -> list[Event]:
        with self._changing(now) as table:
            lift_halt(table, seat, notice)
        return table.journal.events

    def is_live(self, tag: Tag, seat: int) -> bool:
        return gets_reply(self._table(), tag, seat)

    def can_undo(self, entry: int) -> bool:
        return can_be_undone(self._table(), entry)

    def has_own_meaning(self, tag: Tag, seat: int) -> bool:
        """Whether its verb is one of the system's, or a macro of this seat's."""
        verb = self.rules.respelled(tag.parsed).verb
        is_move = self.rules.verbs.get(verb) in self.rules.system.verbs
        return is_move or bool(macro_for(self._table(), seat, verb))

    def status(self) -> Report:
        """Each scene's summary, for the status post. It calls on nobody, and changes only with the game."""
        return report_of(chain.from_iterable(map(summary, self._table().scenes)))

    def overview(self, *, hidden: bool = False) -> Report:
        """What the main scene's summary says of the game as a whole: its clocks, decks and the like."""
        return report_of(game_lines(self._table(), secret=hidden))

    def side_overview(self, scene: str) -> Report:
        """What a side scene's summary says beside that."""
        main, *sides = self._table().scenes
        usual = report_of(game_lines(main, secret=False))
        own = (game_lines(side, secret=False) for side in sides if side.scene_name == scene)
        return tuple(block for block in report_of(chain.from_iterable(own)) if block not in usual)

    def facts(self) -> dict[str, object]:
        """For scripts, so secrets are among them."""
        table = self._table()
        sources = (*(feature.facts for feature in self.rules.features), self.rules.system.facts)
        return {name: value for facts in sources for name, value in facts(table).items()}

    def turn(self, *, hidden: bool = False) -> TurnView:
        """Of the main scene."""
        return turn_view(self._table(), hidden=hidden)

    def side_turns(self, *, hidden: bool = False) -> list[TurnView]:
        """Of each side scene."""
        return [turn_view(side, hidden=hidden) for side in self._table().scenes[1:]]

    def sheets(self, *, hidden: bool = False) -> list[SheetView]:
        """Hidden NPCs, and values that not everyone may see, are left out unless asked for."""
        shown = (character for character in self._table().cast if hidden or not character.hidden)
        return [sheet_view(character, GMS_ONLY if hidden else PUBLIC) for character in shown]

    def typed_values(self, name: str) -> list[TypedValue]:
        """For a GM, so secrets are among them."""
        return list(typed_values(self._table().named(name)))

    def own_view(self, seat: int) -> OwnView:
        return own_view(self._table(), seat)

    def duties(self, seat: int) -> list[Duty]:
        return list(duties(self._table(), seat))

    @property
    def poll_opened(self) -> int | None:
        """The entry that opened the poll, while one is open."""
        poll = current_poll(self._table())
        return poll.number if poll else None

    def polls(self) -> Iterator[PollView]:
        """Newest first. Each is counted only when it is reached."""
        return poll_views(self._table())

    @property
    def gms(self) -> frozenset[int]:
        """The seats of the GMs: those of the config, and those added in play."""
        return self._table().gms

    @property
    def awaited_seats(self) -> frozenset[int]:
        """Those whom some scene's phase is waiting for."""
        characters = chain.from_iterable(map(awaited, self._table().scenes))
        return frozenset(character.seat for character in characters if character.seat)

    def _table(self, now: datetime = _WHENEVER) -> Table:
        return Table(self.setup, Journal(self._store, self._host, now))

    @contextmanager
    def _changing(self, now: datetime) -> Iterator[Table]:
        try:
            yield self._table(now.astimezone(UTC))
        except BaseException:
            self._store.roll_back(0)
            raise
        if not all(map(is_round_log, self._store.commit())):
            self._outlook = None
