"""The exact chances of a roll."""

from fractions import Fraction

from pbp_engine.kit import Args, Scene, grid, joined, percent, shared, verb
from pbp_engine.systems.catthulhu.rolls import OUTCOMES, is_cat_roll, outcome_of, read_attempt
from pbp_engine.systems.catthulhu.sheets import signed
from pbp_engine.systems.common import chances_of


@verb("odds CATTRIBUTE [adv] [dis]", "odds DICE", kind="question", example="odds grace adv")
def odds(scene: Scene, args: Args) -> None:
    """Show the exact chance of each outcome, without rolling."""
    if not is_cat_roll(scene.command.rest):
        return shared("odds").play(scene, args)
    cat = scene.me
    attempt = read_attempt(cat, args)
    title = joined((cat, f"odds of {attempt.cattribute} {signed(attempt.modifier)}", attempt.circumstances))
    chances = dict.fromkeys(OUTCOMES, Fraction())
    for kept, chance in chances_of(attempt.dice).items():
        chances[outcome_of(kept + attempt.modifier, attempt.modifier)] += chance
    rows = [(OUTCOMES[outcome], percent(chance)) for outcome, chance in chances.items()]
    if cat.hidden:
        scene.say(cat, "’s odds are for the GM alone.")
        scene.say(cat.veil(title, ": ", joined(map(" ".join, rows))))
    else:
        scene.show([title, grid(("Outcome", "Chance"), rows)])
    return None
