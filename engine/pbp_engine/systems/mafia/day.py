"""The day: its count, and how it ends."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from pbp_engine.kit import (
    Aside,
    Block,
    Character,
    Count,
    Option,
    Phase,
    Scene,
    Slot,
    Strong,
    Table,
    cast_ballot,
    close_poll,
    current_count,
    current_poll,
    decide_poll,
    open_phase,
    open_poll,
    post_count,
    settle_tie,
)
from pbp_engine.systems.mafia.counting import majority_of, not_voting, what_it_takes
from pbp_engine.systems.mafia.ending import die, end_if_won
from pbp_engine.systems.mafia.names import NOBODY
from pbp_engine.systems.mafia.players import living, phase_heading
from pbp_engine.systems.mafia.roles import JESTER, role_of

MAJORITY = Option("majority", True)
TIE = Option("tie", "nobody", choices=("nobody", "random"))


@dataclass(frozen=True)
class Vote:
    choice: str  # empty for an unvote
    place: tuple[int, ...]  # of its post


# The ballots say the same, but to count a long day's after each vote would be slow.
VOTE = Slot("vote", Vote, lasts="phase")


def cast(scene: Scene, voter: Character, choice: str) -> None:
    """A post that appears late does not replace a vote that was posted after it."""
    cast_ballot(scene, voter.name, *filter(None, [choice]))
    held = VOTE.get(voter) or Vote("", ())
    place = scene.prose.place if scene.prose else held.place
    if place >= held.place:
        VOTE.set(voter, Vote(choice, place))


def drop_votes(scene: Scene, gone: Character) -> None:
    """Those of a player who dies in mid-day, and those for them."""
    for voter in VOTE.holders(scene):
        if (vote := VOTE.get(voter)) and vote.choice and gone.name in (voter.name, vote.choice):
            cast(scene, voter, "")


def end_at_majority(scene: Scene) -> None:
    alive = living(scene.table)
    votes = Counter(vote.choice for vote in map(VOTE.get, alive) if vote and vote.choice)
    if MAJORITY.of(scene) and max(votes.values(), default=0) >= majority_of(len(alive)):
        _decide(scene)
        go_to_night(scene)


def go_to_night(scene: Scene) -> None:
    if scene.table.tale:
        open_phase(scene, "night")


def show_last_count(scene: Scene) -> None:
    close_poll(scene)
    post_count(scene)


def _decide(scene: Scene) -> None:
    show_last_count(scene)
    count = current_count(scene.table)
    choice = count.leader
    if count.tied and TIE.of(scene) == "random":
        choice = settle_tie(scene, count.tied).name
    if choice is None or choice == NOBODY:
        scene.say("It is a tie. " * bool(count.tied and not choice), Strong("Nobody"), " is eliminated.")
    else:
        player = scene.table.named(choice)
        die(scene, player, "eliminated")
        if role_of(player) is JESTER:
            scene.say(Strong("The Jester wins"), ", as that was all that ", player, " wanted.")
    end_if_won(scene)


def _target(table: Table) -> str:
    alive = len(living(table))
    if MAJORITY.of(table):
        return what_it_takes(alive)
    return f"With {alive} alive, the most votes at the deadline decide."


def under_the_count(table: Table, count: Count) -> Iterator[Block]:
    yield from not_voting((player.name for player in living(table)), count)
    yield (_target(table),)


def _notice(table: Table, call: bool) -> Iterator[Block]:
    yield phase_heading(table, "Day", call)
    yield (_target(table),)
    if table.round == 1:
        yield (
            Aside("To vote, post “VOTE: name” in bold or at the start of a line. “UNVOTE” takes it back."),
        )


def _open(scene: Scene) -> None:
    if current_poll(scene.table):  # a GM's own, from the night or from before the game
        decide_poll(scene)
    open_poll(scene, f"Day {scene.table.round}", method="day")


DAY = Phase("day", gm=True, timed=True, notice=_notice, opens=_open, closes=_decide)
