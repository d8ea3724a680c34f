"""A game, as the bot and the script runner use it: posts and time go in, events come out."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime

from pbp_engine.commands.posting import Posting, Tag
from pbp_engine.commands.posts import answers, play_post
from pbp_engine.commands.recognition import is_live
from pbp_engine.commands.shared import SHARED_VERBS
from pbp_engine.commands.tags import FORMS, find_tags
from pbp_engine.dice.budget import one_budget
from pbp_engine.rules import Rules, RulesDigest
from pbp_engine.system import System
from pbp_engine.table.characters import ROLE, id_of
from pbp_engine.table.dues import mark_shown, next_due
from pbp_engine.table.entry import report_of
from pbp_engine.table.options import BadOption
from pbp_engine.table.secrets import LATEST
from pbp_engine.table.summary import summary
from pbp_engine.table.table import Table
from pbp_engine.values.events import Event, State
from pbp_engine.values.host import Host
from pbp_engine.values.report import Report
from pbp_engine.values.state import Store, unmarked
from pbp_engine.views import SheetView, TurnView, sheet_view, turn_view

__all__ = ["BadOption", "Game", "Rules", "RulesDigest", "SheetView", "TurnView"]

SHARED_USAGES = {verb.name: verb.usages for verb in SHARED_VERBS}

# Looking at a game needs no clock.
_WHENEVER = datetime(1970, 1, 1, tzinfo=UTC)


def rules_for(system: System, options: Mapping[str, object], also_known: Collection[str] = ()) -> Rules:
    """Raises `BadOption`. Names in `also_known` are someone else's: they are suggested, and passed over."""
    return Rules(system, options, also_known)


def live_tags(text: str, forms: Collection[str] = FORMS) -> list[Tag]:
    """The tags that would get a reply in a game with the shared verbs alone."""
    return [tag for tag in find_tags(text, forms) if is_live(tag, SHARED_USAGES, lambda word: False)]


def secret_number(event: Event) -> int | None:
    """The number by which `reveal` knows the secret that this event keeps."""
    kept = (LATEST.decode(unmarked(c.after)) for c in event.changes if c.key == LATEST.folder)
    return next((secret.number for secret in kept if secret), None)


def has_character(state: State, name: str) -> bool:
    return f"{ROLE.folder}/{id_of(name)}" in state


def is_round_log(key: str) -> bool:
    """Whether this key of the state holds the few words by which a summary cites an entry."""
    return key.startswith("deeds/")


class Game:
    """A call's events must be in the host's ledger before the next. One that raises changes nothing."""

    def __init__(self, rules: Rules, state: State, host: Host) -> None:
        self.rules = rules
        self._store = Store(state)
        self._host = host

    @property
    def state(self) -> State:
        return self._store.snapshot()

    def play(self, posting: Posting, now: datetime) -> list[Event]:
        with self._changing(now) as table, one_budget():
            play_post(table, posting)
        return table.events

    @property
    def due(self) -> datetime | None:
        """When `advance` will next have something to do."""
        due = next_due(self._look())
        return due.at if due else None

    def advance(self, until: datetime, now: datetime) -> list[Event]:
        """Play what falls due at or before `until`. New deadlines run from `now`."""
        with self._changing(now) as table:
            while (due := next_due(table)) and due.at <= until:
                table.at = due.at
                due.play()
        return table.events

    def announced(self, entry: int, at: datetime) -> list[Event]:
        """The thread had been shown everything up to this ledger entry at this time."""
        with self._changing(at) as table:
            mark_shown(table, entry)
        return table.events

    def is_live(self, tag: Tag, seat: int) -> bool:
        return answers(self._look(), tag, seat)

    def status(self) -> Report:
        """The summary, for the status post. It calls on nobody, and changes only when the game does."""
        return report_of(summary(self._look()))

    def turn(self, *, hidden: bool = False) -> TurnView:
        return turn_view(self._look(), hidden=hidden)

    def sheets(self, *, hidden: bool = False) -> list[SheetView]:
        """Hidden NPCs are left out, unless asked for."""
        return [sheet_view(character) for character in self._look().cast if hidden or not character.hidden]

    @property
    def gms(self) -> frozenset[int]:
        """The seats of the GMs: those of the config, and those added in play."""
        return self._look().gms

    def _look(self) -> Table:
        return Table(self.rules, self._store, self._host, _WHENEVER)

    @contextmanager
    def _changing(self, now: datetime) -> Iterator[Table]:
        try:
            yield Table(self.rules, self._store, self._host, now.astimezone(UTC))
        except BaseException:
            self._store.roll_back(0)
            raise
        self._store.commit()
