"""What the GM makes of a failed test: a condition, or a twist."""

from pbp_engine.kit import Args, Aside, Scene, Strong, listed, quote, verb
from pbp_engine.systems.common import one_or_more
from pbp_engine.systems.mouse_guard.ratings import CONDITIONS


@verb("condition NAME CONDITION [clear]", gm=True, example="condition Saxon tired")
def condition(scene: Scene, args: Args) -> None:
    """Make a mouse hungry, angry, tired, injured or sick; with clear, well again.
    It takes several names and several conditions.
    """
    mice, clearing = args.characters(), args.flag("clear")
    given = one_or_more(args, lambda: args.choice(*CONDITIONS))
    for mouse in mice:
        for each in given:
            mouse[each] = not clearing
        scene.say(mouse, " is ", "no longer " * clearing, listed(Strong(each.title()) for each in given), ".")
        scene.note(mouse, "no longer " * clearing + ", ".join(each.title() for each in given))
    if not clearing and {"injured", "sick"} & set(given):
        scene.add(Aside(" Such a wound is a die less in any test but Resources, Circles and recovery."))


@verb("twist TEXT", gm=True, example="twist the cart rolls into the stream")
def twist(scene: Scene, args: Args) -> None:
    """Put on record the turn that a failed test gives the story."""
    scene.say(Strong("A twist: "), quote(args.text()))
