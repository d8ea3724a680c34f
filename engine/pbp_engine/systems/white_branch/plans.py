"""A Commoner's Cunning Plan."""

from pbp_engine.kit import (
    Args,
    Aside,
    Refused,
    Scene,
    Strong,
    quote,
    verb,
)
from pbp_engine.systems.white_branch.attributes import require_class


@verb("plan TEXT", kind="action", example="plan I lifted the guard’s keys last night")
def plan(scene: Scene, args: Args) -> None:
    """A Commoner’s Cunning Plan, once a tale: something that you did beforehand has succeeded.
    The GM judges whether it is reasonable.
    """
    commoner = require_class(scene.me, "commoner", "Cunning Plans are")
    words = quote(args.text("the plan, in words"))
    if not commoner["plans"]:
        raise Refused(commoner, " has had this tale’s Cunning Plan. The next tale brings another.")
    commoner.spend("plans")
    scene.say(commoner, " has a ", Strong("Cunning Plan"), ": ", words)
    scene.add(" · ", Aside("it has worked, if the GM finds it reasonable"))
    scene.note(commoner, f"a Cunning Plan: {words.text}")
