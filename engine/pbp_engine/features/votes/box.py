"""What a game remembers of its polls. Each ballot has a key of its own, so a vote is a small change."""

from dataclasses import dataclass, replace
from datetime import datetime

from pbp_engine.core import OtherOwner, Scene, Table, TableSlot
from pbp_engine.features.votes.ballots import Ballot, Kind, Mark
from pbp_engine.flow.clocks import POLL_CLOCK
from pbp_engine.values.report import Typed
from pbp_engine.values.wording import Refused

POLLS_KEPT = 20
BALLOT_SERIES = "ballot"


@dataclass(frozen=True)
class Poll:
    number: int  # the entry that opened it
    opened: datetime
    ballots_before: int  # how many the game had taken by then
    method: str = ""  # how the system counts it; none for a plain poll
    by: int | None = None  # the seat whose words its question is
    is_open: bool = True
    drawn: tuple[str, ...] = ()  # the ids of the choices that won a tie
    merges: tuple[tuple[str, str], ...] = ()  # a choice's id, and that of the one that it counts as
    place: tuple[int, ...] = ()  # of the post that opened it, in the forum's order


@dataclass(frozen=True)
class Question:
    title: str
    options: tuple[str, ...] = ()


POLLS = TableSlot("poll", Poll)
QUESTIONS = TableSlot("question", Question, words=True)
BALLOTS = TableSlot("ballot", Ballot, words=True)


def is_ballot(key: str) -> bool:
    return key.startswith(f"{BALLOTS.folder}/")


def main_scene(table: Table) -> Table:
    """A poll is the whole game's, even where the party has split."""
    return table.scene_of(None)


def _numbers(table: Table, folder: str) -> list[int]:
    return sorted(map(int, table.store.names_in(folder)))


def all_polls(table: Table) -> list[Poll]:
    """Oldest first."""
    return [poll for n in _numbers(table, POLLS.folder) if (poll := POLLS.get(OtherOwner(table, n)))]


def latest_poll(table: Table) -> Poll | None:
    return POLLS.get(OtherOwner(table, max(_numbers(table, POLLS.folder), default=0)))


def current_poll(table: Table) -> Poll | None:
    """The one that is open."""
    poll = latest_poll(table)
    return poll if poll and poll.is_open else None


def require_poll(table: Table) -> Poll:
    if poll := current_poll(table):
        return poll
    raise Refused("No poll is open. A GM opens one: see ", Typed("help poll"), ".")


def question_of(table: Table, poll: Poll) -> Question:
    return QUESTIONS.get(OtherOwner(table, poll.number)) or Question("")


def poll_title(table: Table, poll: Poll) -> str:
    return question_of(table, poll).title or "Poll"


def ballot_in(table: Table, poll: Poll, number: int) -> Ballot | None:
    """None if it has been undone or erased."""
    return table.store.decoded(f"{BALLOTS.folder}/{poll.number}/{number}", BALLOTS.decode)


def ballots_of(table: Table, poll: Poll) -> list[Ballot]:
    """All that were cast, in order."""
    numbers = _numbers(table, f"{BALLOTS.folder}/{poll.number}")
    return [ballot for number in numbers if (ballot := ballot_in(table, poll, number))]


def open_poll(scene: Scene, title: str, *, method: str = "", options: tuple[str, ...] = ()) -> Poll:
    """It takes the place of any that is open, and says nothing."""
    table = scene.table
    place = _place(scene)
    close_poll(scene)
    for old in all_polls(table)[: 1 - POLLS_KEPT]:
        for slot in (POLLS, QUESTIONS):
            slot.clear(OtherOwner(table, old.number))
        for key in table.store.keys_under(f"{BALLOTS.folder}/{old.number}"):
            table.store.put(key, None)
    poll = Poll(
        scene.draft.number, table.now, table.journal.count(BALLOT_SERIES), method, scene.seat, place=place
    )
    save_poll(table, poll)
    QUESTIONS.set(OtherOwner(table, poll.number), Question(title, options))
    return poll


def save_poll(table: Table, poll: Poll) -> None:
    POLLS.set(OtherOwner(table, poll.number), poll)


def close_poll(scene: Scene) -> None:
    """It says nothing."""
    if poll := current_poll(scene.table):
        save_poll(scene.table, replace(poll, is_open=False))
        POLL_CLOCK.clear(main_scene(scene.table))


def cast_ballot(scene: Scene, voter: int | str, *marks: str | Mark, kind: Kind = "vote") -> None:
    """With no mark, the voter withdraws. It says nothing."""
    table = scene.table
    poll = require_poll(table)
    if not scene.is_public:
        raise Refused("Votes are cast in the open. Post it in the thread.")
    lines = tuple(Mark(mark) if isinstance(mark, str) else mark for mark in marks)
    ballot = Ballot(voter, lines, scene.draft.number, table.journal.at, _place(scene), kind)
    BALLOTS.set(OtherOwner(table, f"{poll.number}/{table.journal.take_number(BALLOT_SERIES)}"), ballot)


def _place(scene: Scene) -> tuple[int, ...]:
    """That of the post. What is done at the desk or at a deadline comes just after the latest ballot."""
    if scene.prose:
        return scene.prose.place
    poll = latest_poll(scene.table)
    places = [poll.place, *(ballot.place for ballot in ballots_of(scene.table, poll))] if poll else [()]
    return (*max(places)[:2], scene.draft.number) if max(places) else ()
