"""The verbs of every game."""

from pbp_engine.commands.shared import (
    acting,
    chance,
    help,
    presence,
    resources,
    rolling,
    running,
    secrecy,
    sheets,
    undoing,
)
from pbp_engine.commands.verb import Verb

SHARED_VERBS = tuple(
    value
    for module in (sheets, rolling, chance, acting, resources, presence, help, running, undoing, secrecy)
    for value in vars(module).values()
    if isinstance(value, Verb)
)


def shared(name: str) -> Verb:
    """A shared verb, for a system that extends it: `shared("roll").play(scene, args)`."""
    return {verb.name: verb for verb in SHARED_VERBS}[name]
