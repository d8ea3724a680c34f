"""Rolling the dice: the bands, Advantage and Disadvantage, and the odds."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from pbp_engine.dice import is_roll
from pbp_engine.kit import (
    PUBLIC,
    Args,
    Aside,
    Character,
    Misread,
    Piece,
    Refused,
    Scene,
    Typed,
    answer_call,
    called_rolls,
    echo,
    grid,
    joined,
    percent,
    quote,
    shared,
    show_value,
    verb,
)
from pbp_engine.systems.catthulhu.offers import TOLD_OF_ROLLS, givers, how_ahead
from pbp_engine.systems.catthulhu.results import (
    ONE_STEP_UP,
    OUTCOMES,
    CatRoll,
    improve_roll,
    lucky_friend,
    open_roll,
    pass_lucky_treat,
)
from pbp_engine.systems.catthulhu.sheets import cattributes
from pbp_engine.systems.common import chances_of, label_in_words, one_of, read_flag, require_able, signed

_IN_FULL = {"fail": "fail", "partial": "partial success", "success": "full success", "lucky": "Lucky Cat"}
_NO_BONUS = "A roll takes no bonus: what makes it easier is adv, and harder dis."
ADVANTAGE, DISADVANTAGE = ("adv", "advantage"), ("dis", "disadvantage")
# As in `2d6+grace`, `+grace` and `grace with advantage`.
_NEEDLESS = re.compile(
    r"^(?:2d6)? ?\+ ?(?=[^\W\d_]{2})|\b(?:with|at) (?=(?:adv|advantage|dis|disadvantage)\b)", re.IGNORECASE
)


def outcome_of(total: int, modifier: int) -> str:
    # Two sixes are kept when any two dice show 6 with Advantage, or all three with Disadvantage.
    if total - modifier == 12:
        return "lucky"
    return "fail" if total <= 6 else "partial" if total <= 9 else "success"


@dataclass(frozen=True)
class Attempt:
    cattribute: str
    modifier: int
    advantage: bool
    disadvantage: bool
    injured: bool

    @property
    def net_advantage(self) -> int:
        """1 with Advantage, -1 with Disadvantage. They cancel, and neither counts twice."""
        return self.advantage - (self.disadvantage or self.injured)

    @property
    def dice(self) -> str:
        return {0: "2d6", 1: "3d6kh2", -1: "3d6kl2"}[self.net_advantage]

    @property
    def circumstances(self) -> str:
        if self.advantage and not self.net_advantage:
            return f"Advantage cancels {'Injured' if self.injured else 'Disadvantage'}"
        if self.injured:
            return "Injured"
        return {0: "", 1: "Advantage", -1: "Disadvantage"}[self.net_advantage]


def is_cat_roll(text: str) -> bool:
    """Whether this names a Cattribute, rather than dice."""
    words = [
        word for word in _NEEDLESS.sub("", text).casefold().split() if word not in (*ADVANTAGE, *DISADVANTAGE)
    ]
    if not words or words[0] == "all" or "(" in words[0]:
        return False
    return words[0][0].isalpha() and not is_roll(" ".join(words))


def _plainly(scene: Scene, args: Args) -> Args:
    return Args(scene.table, args.verb, _NEEDLESS.sub("", args.rest(label=False)))


def read_attempt(scene: Scene, args: Args) -> Attempt:
    cat = scene.me
    advantage, disadvantage = read_flag(scene, args, *ADVANTAGE), read_flag(scene, args, *DISADVANTAGE)
    key, known = args.key("a Cattribute"), cattributes(cat)
    if key not in known:
        if re.split("[+-]", key)[0] in known:
            raise Misread(_NO_BONUS)
        shown = cattributes(cat.seen_by(PUBLIC))
        choices = one_of(*(f"{args.verb.name} {each}" for each in shown))
        hint = ("Type ", choices, ".") if shown else ("Type ", Typed(f"set {cat.typed} grace=1"), " first.")
        raise Refused(cat, " has no Cattribute ", echo(key), ". ", cat.veil(*hint))
    modifier = known[key] + cat.bonus(key)
    return Attempt(key.capitalize(), modifier, advantage, disadvantage, bool(cat["injured"]))


def _as_called(scene: Scene, attempt: Attempt) -> Attempt:
    answer = answer_call(scene, attempt.cattribute.casefold())
    advantage = answer.given("adv", attempt.advantage)
    return replace(attempt, advantage=advantage, disadvantage=answer.given("dis", attempt.disadvantage))


@verb(
    "roll CATTRIBUTE [adv] [dis] [treat-if=fail|partial] [lucky=NAME]",
    "roll DICE",
    example="roll grace adv treat-if=fail",
)
def roll(scene: Scene, args: Args) -> None:
    """Roll 2d6 and a Cattribute: 6 or less fails, 7 to 9 is a partial success, and 10 or more a full one.
    Double 6 is Lucky Cat. With adv the best two of three dice count; with dis, or Injured, the worst two.
    treat-if=fail, partial or fail,partial spends a Treat at once. lucky=NAME passes on Lucky Cat’s Treat.
    """
    if not is_cat_roll(scene.command.rest):
        return _roll_plain_dice(scene, args)
    cat, args = scene.me, _plainly(scene, args)
    attempt = _as_called(scene, read_attempt(scene, args))
    treat_if = [outcome.casefold() for outcome in args.options("treat-if")]
    if not set(treat_if) <= set(ONE_STEP_UP):
        raise Misread("treat-if= takes fail, partial or fail,partial.")
    friend = lucky_friend(cat, scene.table.named(name)) if (name := args.option("lucky")) else None
    purpose = label_in_words(args, (*ADVANTAGE, *DISADVANTAGE, "treat-if"), _NO_BONUS)
    require_able(cat, "roll")

    with scene.one_line():
        outcome = _throw(scene, cat, attempt, purpose)
        if outcome in treat_if and cat["treats"]:
            improve_roll(scene, cat, cat)
        elif offered := givers(scene, cat, outcome):
            improve_roll(scene, offered[0], cat)
        elif outcome == "lucky" and friend:
            pass_lucky_treat(scene, cat, friend)
        else:
            scene.say(_what_next(scene, cat, outcome))
    return None


def _roll_plain_dice(scene: Scene, args: Args) -> None:
    """Dice that look like a Cattribute's roll get none of its rules, so the reply says so."""
    typed = "".join(scene.command.arguments.casefold().split())
    shared("roll").play(scene, args)
    cat = scene.character
    known = cattributes(cat) if cat and not cat.npc and not called_rolls(scene) else {}
    if like := next((key for key in known if typed in (f"2d6+@{key}", f"2d6{known[key]:+}")), None):
        scene.add(" · ", Aside("plain dice; a Cattribute’s roll is "), Typed(f"roll {like}"))


def _throw(scene: Scene, cat: Character, attempt: Attempt, purpose: str) -> str:
    dice = f"{attempt.dice}{attempt.modifier:+}[{attempt.cattribute}]"
    total = scene.roll(dice, joined((attempt.circumstances, quote(purpose) if purpose else ""))).total
    outcome = outcome_of(total, attempt.modifier)
    open_roll(scene, cat, CatRoll(attempt.cattribute, total, outcome))
    scene.add(cat.effects_on(attempt.cattribute.casefold()), " · ", OUTCOMES[outcome])
    scene.note(cat, f"{attempt.cattribute} {show_value(total)}, {OUTCOMES[outcome].text}")
    return outcome


def _what_next(scene: Scene, cat: Character, outcome: str) -> Piece:
    if not scene.is_public:
        return {"fail": "1 Progress, once revealed", "lucky": "a Treat, once revealed"}.get(outcome, "")
    friends = [other for other in scene.table.party if other != cat and not other.unable]
    if outcome == "lucky":
        if cat.npc or not friends:
            return "a Treat"
        return "a Treat, or ", Typed("lucky NAME")
    if outcome in ONE_STEP_UP and not cat.npc:
        if cat["treats"]:
            return Typed("treat"), how_ahead(cat, TOLD_OF_ROLLS, Typed(f"treat if={outcome}"))
        if any(friend["treats"] for friend in friends):
            return Typed(f"treat for {cat.typed}"), how_ahead(cat, TOLD_OF_ROLLS, f"add if={outcome}")
    return cat.veil(f"Progress {cat['progress']}") if outcome == "fail" else ""


@verb("odds CATTRIBUTE [adv] [dis]", "odds DICE", kind="question", example="odds grace adv")
def odds(scene: Scene, args: Args) -> None:
    """Show the exact chance of each outcome, without rolling."""
    if not is_cat_roll(scene.command.rest):
        return shared("odds").play(scene, args)
    cat, args = scene.me, _plainly(scene, args)
    attempt = read_attempt(scene, args)
    args.done()
    title = joined((cat, f"odds of {attempt.cattribute} {signed(attempt.modifier)}", attempt.circumstances))
    chances = dict.fromkeys(OUTCOMES, Fraction())
    for kept, chance in chances_of(attempt.dice).items():
        chances[outcome_of(kept + attempt.modifier, attempt.modifier)] += chance
    rows = [(_IN_FULL[outcome], percent(chance)) for outcome, chance in chances.items()]
    if cat.numbers_hidden:
        scene.say(cat, "’s odds are for the GM alone.")
        scene.say(cat.veil(title, ": ", joined(map(" ".join, rows))))
    else:
        scene.show([title, grid(("Outcome", "Chance"), rows)])
    return None
