"""Secrets, and revealing them."""

from itertools import islice

from pbp_engine.commands.args import Args
from pbp_engine.commands.perform import run
from pbp_engine.commands.shared.acting import command_in
from pbp_engine.commands.verb import verb
from pbp_engine.table.scene import Scene
from pbp_engine.table.secrets import Secret, is_revealed, mark_revealed, secrets
from pbp_engine.values.report import Cite, Strong
from pbp_engine.values.wording import Refused

MOST_AT_ONCE = 20


@verb("secret COMMAND", example="secret roll 1d20+3 # Perception")
def secret(scene: Scene, args: Args) -> None:
    """Play a command whose result goes only to the GMs. The thread sees that one was made."""
    command = command_in(args)
    scene.hide("secret", scene.table.gms)
    run(scene, command)


@verb("reveal [N]", "reveal all", "reveal NAME", kind="table", gm=True)
def reveal(scene: Scene, args: Args) -> None:
    """Show secret N to everyone, with its proof: by default, the latest.
    With a hidden NPC’s name, stop hiding its numbers.
    """
    table = scene.table
    kept = (each for each in secrets(table) if not is_revealed(table, each.number))
    if args.take("all"):
        chosen = list(islice(kept, MOST_AT_ONCE))[::-1]
    elif args.has_number():
        number = args.number()
        if number > table.count("secret"):
            raise Refused(f"There is no secret {number}: so far there have been {table.count('secret')}.")
        if is_revealed(table, number):
            raise Refused(f"Secret {number} has been revealed already.")
        chosen = list(islice((each for each in kept if each.number == number), 1))
    elif args:
        _unhide(scene, args)
        return
    else:
        chosen = list(islice(kept, 1))
    args.done()
    if not chosen:
        raise Refused("There is no secret left to reveal.")
    for index, each in enumerate(chosen):
        if index:
            scene.split("reveal")
        _reveal(scene, each)
    if len(chosen) == MOST_AT_ONCE:
        scene.say(f"That is {MOST_AT_ONCE}, the most at a time. Type it again for any older ones.")


def _reveal(scene: Scene, revealed: Secret) -> None:
    committed = revealed.committed
    mark_revealed(scene.table, revealed.number)
    scene.entry.reveals = (committed.entry,)
    scene.say(
        Strong(f"Secret {revealed.number}"),
        ", from ",
        Cite(f"entry {committed.entry}", committed.entry),
        ", is revealed.",
    )
    if past := scene.table.past(committed.entry):
        # As it was whispered, less its heading: these are the dice that the proof now shows.
        scene.entry.blocks += [block for whisper in past.event.whispers[:1] for block in whisper.report[1:]]
        scene.result(past.event.total, past.event.outcome)
    scene.say(committed.opening())


def _unhide(scene: Scene, args: Args) -> None:
    character = args.character()
    if not character.hidden:
        raise Refused(character, " is not hidden.")
    scene.table.recast(character, hidden=False)
    scene.say(character, " is hidden no longer.")
    scene.show(scene.table.rules.system.sheet(character))
