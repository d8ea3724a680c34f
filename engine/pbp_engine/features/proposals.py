"""Commands that a player puts to the GM."""

from collections.abc import Iterator
from dataclasses import replace

from pbp_engine.core import Args, Character, Feature, Scene, Table, verb
from pbp_engine.core.deferred import PROPOSALS, Deferred
from pbp_engine.core.origin import Source
from pbp_engine.flow.commands import rehearse, run
from pbp_engine.flow.macros import macro_for
from pbp_engine.values.audience import Audience
from pbp_engine.values.report import Typed
from pbp_engine.values.wording import Block, Refused, as_typed, listed


@verb("propose COMMAND", kind="chore", example="propose set Ash hp=16/16")
def propose(scene: Scene, args: Args) -> None:
    """Ask the GM to agree to a command, such as the changes of a new level."""
    command = args.command()
    if macro := macro_for(scene.table, scene.seat, command.verb):
        command = macro.extended(command)
    rehearse(scene, command, scene.me, Source.PROPOSED)
    # Private ones are counted apart, so that the thread cannot tell how many there are.
    prefix = "" if scene.is_public else "private-"
    topics = [each.topic.removeprefix(prefix) for each in PROPOSALS.get(scene.me) or ()]
    number = max((int(topic) for topic in topics if topic.isdecimal()), default=0) + 1
    scene.propose(f"{prefix}{number}", str(command))


@verb("approve NAME [WHICH]", kind="chore", gm=True)
def approve(scene: Scene, args: Args) -> None:
    """Agree to what a player proposed, and play it."""
    character, proposal = _answered(scene, args)
    if proposal.secret and scene.is_public:
        scene.draft.hide()
    scene.draft.audience |= Audience.without_gms(proposal.seat)
    scene.act_as(character)
    scene.say("Approved for ", character, ": ", proposal.quoted(400), ".")
    run(replace(scene, origin=replace(scene.origin, source=Source.APPROVED)), proposal.parsed)


@verb("deny NAME [WHICH]", kind="chore", gm=True)
def deny(scene: Scene, args: Args) -> None:
    """Turn down what a player proposed."""
    character, proposal = _answered(scene, args)
    scene.draft.audience |= Audience.without_gms(proposal.seat)
    scene.say("Denied for ", character, "" if proposal.secret else (": ", proposal.quoted(400)), ".")
    scene.table.rules.system.denied(scene, character, proposal.topic)


def _answered(scene: Scene, args: Args) -> tuple[Character, Deferred]:
    character = args.character()
    which = " ".join(args.words()).casefold()
    args.done()
    proposals = PROPOSALS.get(character) or ()
    if not proposals:
        raise Refused(character, " has proposed nothing.")
    found = [each for each in proposals if which in ("", each.topic.casefold())]
    shown = [each for each in proposals if not (each.secret and scene.is_public)] or proposals
    found = [each for each in found if each in shown] or found
    if len(found) != 1:
        choices = (
            (
                Typed(f"{args.verb.name} {character.typed} {as_typed(each.topic)}"),
                "" if each.secret else (" for ", each.quoted()),
            )
            for each in shown
        )
        raise Refused("Which proposal? Type ", listed(choices, "or"), ".")
    left = tuple(each for each in proposals if each is not found[0])
    PROPOSALS.set(character, left, secret=any(each.secret for each in left))
    return character, found[0]


def _waiting_for_gm(table: Table) -> Iterator[Block]:
    for character in PROPOSALS.holders_present(table):
        if not character.hidden and not all(each.secret for each in PROPOSALS.get(character) or ()):
            yield (character, "’s proposal waits for the GM: ", Typed(f"approve {character.typed}"), ".")


FEATURE = Feature([propose, approve, deny], summary=_waiting_for_gm)
