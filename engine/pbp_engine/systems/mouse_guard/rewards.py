"""The end of a session: the GM's awards, and the patrol's votes."""

from collections import Counter
from collections.abc import Iterator

from pbp_engine.kit import (
    PUBLIC,
    Args,
    Block,
    Character,
    Does,
    Misread,
    Refused,
    Scene,
    Slot,
    Strong,
    Table,
    Typed,
    counted,
    joined,
    listed,
    show_value,
    verb,
)
from pbp_engine.systems.mouse_guard.ratings import MOTIVES
from pbp_engine.systems.mouse_guard.turns import REWARDS, read_mice

TITLES = {"mvp": "MVP", "workhorse": "Workhorse", "roleplay": "best roleplayer"}
VOTES = {title: Slot(f"vote-{title}", str, lasts="round") for title in TITLES}
MOST_AWARDED = 20


@verb("award NAME fate=N persona=N", gm=True, example="award Saxon fate=1 persona=1")
def award(scene: Scene, args: Args) -> None:
    """Reward a mouse with Fate, Persona or both.
    Fate is for acting on a belief or instinct, or working toward a goal.
    Persona is for reaching a goal, or for acting against a belief or instinct.
    """
    mice = read_mice(scene, args)
    given = {key: n for key in ("fate", "persona") if (n := args.number_option(key, 0, most=MOST_AWARDED))}
    if not given:
        raise args.misread("That needs some Fate or Persona.")
    told = {key: f"{number} {key.title()}" for key, number in given.items()}
    for mouse in mice:
        for key, number in given.items():
            mouse.gain(key, number)
        earned = map(Strong, told.values())
        scene.say(mouse, Does(" earns ", " earn "), listed(earned), ".")
        scene.note(mouse, "earned " + ", ".join(told.values()))


@verb("vote mvp|workhorse|roleplay NAME", example="vote mvp Kenzie")
def vote(scene: Scene, args: Args) -> None:
    """Vote on who earns a point of Persona, when it is time for rewards. A second vote replaces the first."""
    title = next(filter(args.flag, TITLES), None) or args.choice(*TITLES)
    chosen, mouse = args.character(), scene.me
    if chosen.npc or mouse.npc:
        raise Misread("Only the patrol’s mice vote, and only for one another.")
    if scene.table.phase != REWARDS.name:
        raise Refused("Votes are cast in the rewards phase, which follows the Players’ Turn.")
    VOTES[title].set(mouse, chosen.name)
    scene.say(mouse, " votes for ", chosen, f" as {TITLES[title]}.")


def count_votes(scene: Scene, mice: list[Character]) -> None:
    for title, slot in VOTES.items():
        voters = list(filter(slot.get, mice))
        votes = Counter(filter(None, (scene.table.find(slot.get(voter) or "") for voter in voters)))
        for voter in voters:
            slot.clear(voter)
        leaders = [mouse for mouse in votes if votes[mouse] == max(votes.values())]
        if len(leaders) == 1:
            [mouse] = leaders
            mouse.gain("persona")
            scene.say(mouse, " is ", Strong(TITLES[title]), f" with {counted(votes[mouse], 'vote')}")
            scene.add(f", and earns 1 Persona (now {mouse['persona']}).")
        elif leaders:
            settle = Typed("award NAME persona=1")
            scene.say(listed(leaders), f" tie for {TITLES[title]}. The GM settles it with ", settle, ".")


def summary_of_rewards(table: Table) -> Iterator[Block]:
    how = Typed("award NAME fate=1 persona=1")
    yield Strong("Rewards"), " for each Belief, Goal and Instinct: ", how, "."
    for mouse in (each.seen_by(PUBLIC) for each in table.party_present):
        if motives := [f"{key.title()} {show_value(mouse.sheet[key])}" for key in MOTIVES if key in mouse]:
            yield mouse, ": ", joined(motives)
