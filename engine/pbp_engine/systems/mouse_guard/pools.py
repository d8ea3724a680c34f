"""How many dice a test has: the rating, and all that adds to it or takes from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pbp_engine.kit import PUBLIC, Args, Character, Misread, Refused, Scene, Typed, listed, nearest
from pbp_engine.systems.common import added
from pbp_engine.systems.mouse_guard import equipment, traits
from pbp_engine.systems.mouse_guard.ratings import ABILITIES, could_be_skill, rated, skills, term

MOST_PERSONA = 3
MOST_BONUS = 20
MOST_DICE = 100
SOCIAL = ("resources", "circles")  # a hometown helps these, and no wound hurts them
BASES = ("health", "will")
MOUSELIKE = ("escape", "escaping", "climb", "climbing", "hide", "hiding", "forage", "foraging")
UNLESS_PASSED = ("fail", "tie")
OCCASIONS = (*UNLESS_PASSED, "always")

Parts = Sequence[tuple[int, str]]  # numbers of dice, each with its reason


@dataclass(frozen=True)
class Attempt:
    skill: str
    using: str  # the rating that is rolled: the skill itself, Nature in its place, or a beginner's base
    recovers: str = ""

    @property
    def beginners_luck(self) -> bool:
        return self.using != self.skill and self.using in BASES

    @property
    def against_nature(self) -> bool:
        return self.using == "nature" and self.skill not in ("nature", *MOUSELIKE)

    @property
    def name(self) -> str:
        if self.beginners_luck:
            return f"{self.skill.title()} by Beginner’s Luck"
        return self.skill.title() if self.using == self.skill else f"Nature for {self.skill.title()}"


@dataclass(frozen=True)
class Choices:
    """What a player brings to a test, and what they have decided beforehand."""

    gear: bool = False
    wise: str = ""
    hometown: bool = False
    persona: int = 0
    tap: bool = False
    trait: str = ""
    hinder: str = ""
    expose: str = ""
    bonus: int = 0
    fate_if: tuple[str, ...] = ()
    reroll_if: tuple[str, ...] = ()
    tiebreak: str = ""
    concede: str = ""
    contact: bool = False
    weapon: str = ""
    armour: str = ""
    deplete: int = 0  # the Resources that a failure costs

    @property
    def equipment(self) -> tuple[str, ...]:
        """Its keys on the sheet."""
        named = ((equipment.WEAPON, self.weapon), (equipment.ARMOUR, self.armour))
        return tuple(kind + name for kind, name in named if name)

    def made(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value}

    def as_typed(self) -> Iterator[str]:
        for name, value in self.made().items():
            given = ",".join(value) if isinstance(value, tuple) else value
            yield name if value is True else f"{name.replace('_', '-')}={given}"


def read_choices(args: Args) -> Choices:
    if args.flag("+1d", "+2d", "+3d", "-1d", "-2d"):
        raise Misread("Say where the dice come from: gear, wise=NAME, trait=NAME, persona=N or bonus=N.")
    if args.option("help") is not None:
        raise Misread("Each friend offers its own die: ", Typed("assist NAME"), ". A GM’s dice are bonus=N.")
    trait, rerolling = _one(args, "trait"), _one(args, "reroll")
    if rerolling and trait not in ("", rerolling):
        raise Misread("Only one trait may help a test. Give trait= or reroll=, not both.")
    choices = Choices(
        gear=args.flag("gear") or args.option("gear") is not None,
        wise=_one(args, "wise"),
        hometown=args.flag("hometown"),
        contact=args.flag("contact"),
        weapon=_one(args, "weapon"),
        armour=_one(args, "armour") or _one(args, "armor"),
        deplete=args.number_option("deplete", 0, most=ABILITIES["resources"]),
        persona=args.number_option("persona", 0) + args.flag("persona"),
        tap=args.flag("tap"),
        trait=trait or rerolling,
        hinder=_one(args, "hinder"),
        expose=_one(args, "expose"),
        bonus=args.number_option("bonus", 0, least=-MOST_BONUS, most=MOST_BONUS),
        fate_if=_occasions(args, "fate-if"),
        reroll_if=_occasions(args, "reroll-if") or UNLESS_PASSED * bool(rerolling),
        tiebreak=args.option("tiebreak", *BASES) or "health" * args.flag("tiebreak"),
        concede=_one(args, "concede"),
    )
    if choices.persona > MOST_PERSONA:
        raise Misread(f"Persona adds {MOST_PERSONA} dice to a test at most.")
    if choices.reroll_if and not choices.trait:
        raise Misread("reroll-if= needs the trait that rerolls, as in trait=bold reroll-if=fail.")
    if choices.tiebreak and choices.concede:
        raise Misread("A tie is either broken or conceded. Give tiebreak= or concede=, not both.")
    return choices


def _one(args: Args, key: str) -> str:
    given = args.options(key)
    if len(given) > 1:
        raise Misread(f"A test takes only one {key}=.")
    return term(given[0]) if given else ""


def _occasions(args: Args, key: str) -> tuple[str, ...]:
    if args.flag(key):
        return UNLESS_PASSED
    given = tuple(dict.fromkeys(occasion.casefold() for occasion in args.options(key)))
    if not set(given) <= set(OCCASIONS):
        raise Misread(f"{key}= takes fail, tie, fail,tie or always.")
    return given


def read_attempt(args: Args, typed: str, recovers: str = "") -> Attempt:
    skill, instead, base = term(typed), args.option("for"), args.option("base", *BASES)
    if not base and term(instead or skill) == skill and args.flag("nature"):
        skill, instead = "nature", skill
    if instead and (skill != "nature" or base):
        way = Typed(f"test nature for={term(instead)} …")
        raise Misread("Only Nature stands in for a skill. Type ", way, ".")
    attempt = Attempt(term(instead) if instead else skill, base or skill, recovers)
    if not could_be_skill(attempt.skill) and (instead or base or skill not in ABILITIES):
        raise Misread(f"{attempt.skill.title()} is not a skill.")
    return attempt


def check_attempt(mouse: Character, attempt: Attempt) -> None:
    skill = attempt.skill
    if attempt.beginners_luck and rated(mouse, skill):
        rule = "Beginner’s Luck is for skills that a mouse lacks, and "
        raise Refused(rule, mouse, f" has {skill.title()}. Leave out base=.")
    if rated(mouse, attempt.using):
        return
    if attempt.using in ABILITIES:
        setting = Typed(f"set {mouse.typed} {attempt.using}=N")
        raise Refused(mouse, f" has no {attempt.using.title()}. To add it, type ", setting, ".")
    meant = f"{skill}-wise" if rated(mouse, f"{skill}-wise") else skill
    near = None if mouse.numbers_hidden else nearest(meant, [*skills(mouse), *ABILITIES])
    guess = f" Did you mean {near}? If not, add" if near else " Add"
    luck = f"{guess} base=health or base=will for Beginner’s Luck, or type "
    raise Refused(mouse, f" has no {skill.title()}.", luck, Typed(f"test nature for={skill} …"), ".")


def check_choices(scene: Scene, mouse: Character, choices: Choices) -> None:
    equipment.require_carried(mouse, choices.equipment)
    price = choices.persona + choices.tap
    if mouse["persona"] < price:
        raise Refused(
            f"That takes {price} Persona", mouse.veil(", and ", mouse, f" has {mouse['persona']}"), "."
        )
    wises = [skill for skill in skills(mouse) if skill.endswith("wise")]
    shown = [wise for wise in wises if wise in mouse.seen_by(PUBLIC)]
    if choices.wise and shown and _wise_topic(choices.wise) not in map(_wise_topic, wises):
        raise Refused(mouse, " has no such wise.", mouse.veil(" Choose ", listed(shown, "or"), "."))
    if choices.tap and "nature" not in mouse:
        raise Refused(mouse, " has no Nature to tap.", mouse.see_sheet)
    if choices.trait:
        traits.check_help(mouse, choices.trait)
    if choices.reroll_if and (why := traits.why_no_reroll(mouse, choices.trait)):
        raise Refused(why)
    for trait in filter(None, (choices.hinder, choices.expose, choices.concede)):
        traits.check_hindrance(scene, mouse, trait, choices.trait)


def check_fit(attempt: Attempt, choices: Choices, *, versus: bool) -> None:
    if choices.tap and attempt.using == "nature":
        raise Misread("Tapping adds Nature to another ability or a skill, never to itself. Try persona=1.")
    if choices.hometown and attempt.using not in SOCIAL:
        raise Misread("A hometown helps only Resources and Circles.")
    if choices.contact and attempt.using != "circles":
        raise Misread("A contact helps only Circles. For Resources, a hometown does: add hometown.")
    if choices.deplete and attempt.using != "resources":
        raise Misread("deplete= is only for a test of Resources.")
    if (
        choices.wise
        and attempt.skill.endswith("wise")
        and _wise_topic(choices.wise) == _wise_topic(attempt.skill)
    ):
        raise Misread("A wise helps another skill, never itself. Leave out wise=.")
    if not versus and (choices.expose or choices.concede or choices.tiebreak):
        raise Misread(
            "expose=, concede= and tiebreak= need an opponent. Against an obstacle, use hinder=TRAIT."
        )


def _wise_topic(wise: str) -> str:
    return wise.removesuffix("wise").rstrip("-_")


def pay(scene: Scene, mouse: Character, choices: Choices) -> None:
    if price := choices.persona + choices.tap:
        mouse.spend("persona", price)
        scene.say(mouse, f" spends {price} Persona", mouse.veil(f" ({mouse['persona']} left)"), ".")
    if choices.trait and traits.gives_die(mouse, choices.trait):
        traits.use(scene, mouse, choices.trait)
    for how, trait in (("hinder", choices.hinder), ("expose", choices.expose)):
        if trait:
            traits.use_against(scene, mouse, trait, how)


@dataclass(frozen=True)
class Pool:
    dice: int
    working: str
    plain: bool  # it is the rating alone, so the working says nothing new


def pool(mouse: Character, attempt: Attempt, choices: Choices, others: Parts = ()) -> Pool:
    unhurt = attempt.recovers or attempt.using in SOCIAL
    rolled = dict.fromkeys((attempt.using, attempt.skill))
    first: Parts = [
        *((-mouse[wound], wound.title()) for wound in ("injured", "sick") if not unhurt),
        (choices.gear, "gear"),
        *equipment.amounts(mouse, choices.equipment, attempt.skill),
        (bool(choices.wise), f"{_wise_topic(choices.wise)}-wise"),
        *((1, f"from {helper.name}") for helper in mouse.helpers),
    ]
    then: Parts = [
        (choices.hometown or choices.contact, "hometown" if choices.hometown else "contact"),
        (bool(choices.trait) and traits.gives_die(mouse, choices.trait), choices.trait.title()),
        (-bool(choices.hinder), choices.hinder.title()),
        (choices.persona, "Persona"),
        (mouse["nature"] * choices.tap, "Nature"),
        (choices.bonus, "bonus"),
        *((effect.bonuses.get(key, 0), effect.name) for effect in mouse.effects for key in rolled),
        *others,
    ]
    dice = mouse[attempt.using] + sum(number for number, _ in first)
    working = f"{attempt.using.title()} {mouse[attempt.using]}{sum_of(first)}"
    if attempt.beginners_luck:
        dice, working = (dice + 1) // 2, f"half of {working}" + ", then" * bool(sum_of(then))
    dice += sum(number for number, _ in then)
    if dice > MOST_DICE:
        raise Refused(f"A test has {MOST_DICE} dice at most.", mouse.see_sheet)
    plain = not attempt.beginners_luck and not any(number for number, _ in (*first, *then))
    return Pool(max(0, dice), working + sum_of(then), plain)


def sum_of(parts: Parts) -> str:
    return "".join(added(number, why) for number, why in parts if number)
