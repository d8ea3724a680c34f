"""Challenges: two dice for each rank, and every double is a level of success."""

from dataclasses import dataclass, replace

from pbp_engine.kit import (
    Args,
    Character,
    Misread,
    Outcome,
    Refused,
    Scene,
    Typed,
    answer_call,
    counted,
    joined,
    quote,
    run,
    shared,
    verb,
)
from pbp_engine.systems.common import as_label, letters, one_of, require_able
from pbp_engine.systems.witch_quest import partners, skills
from pbp_engine.systems.witch_quest.skills import CAT_ATTRIBUTES, HIGHEST_RANK, WITCH_ATTRIBUTES, title

MOST_HELP = 3
MIRACULOUS = 3  # the level from which a success is marked as a critical one
LEVELS = (
    "failure",
    "success",
    "huge success",
    "miraculous success",
    "history-making success",
    "legendary success",
    "mythic success",
)
_NO_BONUS = "A challenge has no bonus and no target, and a cat’s help is typed help=2."


@dataclass(frozen=True)
class Challenge:
    skill: str
    rank: int
    help: int
    purpose: str

    @property
    def throws(self) -> int:
        return self.rank + self.help

    def __str__(self) -> str:
        return f"{title(self.skill)} {self.rank}" + (f" + {self.help} help" if self.help else "")


def level_of(doubles: int) -> int:
    return min(doubles, len(LEVELS) - 1)


def read_challenge(me: Character, args: Args) -> Challenge:
    helped = args.number_option("help", 0, most=MOST_HELP)
    name, words = skills.read_skill(me, args)
    purpose = as_label(args, words, ("help", "adv", "dis", "vs"), _NO_BONUS)
    if other := skills.find_skill(me, purpose):
        choices = one_of(f"challenge {name}", f"challenge {other}")
        raise Misread("A challenge is of one skill or one attribute. Type ", choices, ".")
    args.done()
    if partners.is_cat(me):
        if name not in CAT_ATTRIBUTES:
            raise Misread("Cats have no skills. Type ", one_of("challenge strength", "challenge beauty"), ".")
        if helped:
            raise Misread("Only a witch can be helped, by her cat. Leave out help=.")
        return Challenge(name, max(1, min(me[name] + me.bonus(name), 30)), 0, purpose)
    if not partners.is_witch(me):
        raise Misread("Only witches and cats face challenges. For plain dice, type ", Typed("roll 2d6"), ".")
    skill = name if name in WITCH_ATTRIBUTES else skills.skill_named(me, name, or_new=bool(helped))
    rank = max(0, min(me[skill] + me.bonus(skill), HIGHEST_RANK))
    if not rank and not helped:
        way = Typed(f"challenge {skill} help={MOST_HELP}")
        raise Refused(me, f" has no {title(skill)}, so she can try it only with her cat’s help: ", way, ".")
    return Challenge(skill, rank, helped, purpose)


@verb("challenge SKILL [help=N]", example="challenge sewing help=2")
def challenge(scene: Scene, args: Args) -> None:
    """Throw two dice for each rank of a skill or attribute: each double is a level of success.
    With help=1 to 3, your cat adds that many throws, for a Cat Point each, once it has typed assist.
    """
    me = scene.me
    asked = read_challenge(me, args)
    answer_call(scene, f"challenge {letters(title(asked.skill))}")
    require_able(me)
    cat = partners.ask_help(me, asked.help) if asked.help else None
    with scene.one_line():
        skill = title(asked.skill) + (f" +{asked.help} help" if asked.help else "")
        about = joined((skill, quote(asked.purpose) if asked.purpose else ""))
        faces = scene.roll(f"{2 * asked.throws}d6", about, total=False).kept
        doubles = [f"{a}-{b}" for a, b in zip(faces[::2], faces[1::2], strict=True) if a == b]
        level = level_of(len(doubles))
        scene.add(me.effects_on(asked.skill))
        fits_the_line = asked.throws + 2 * level <= 9
        scene.say(", ".join(doubles) if fits_the_line and not me.hidden else "")
        scene.say(Outcome(LEVELS[level], level > 0, critical=level >= MIRACULOUS))
        if cat:
            cat.spend("cat_points", asked.help)
            scene.say(cat.veil(counted(cat["cat_points"], "Cat Point"), " left"))
    scene.result(level, "success" if level else "fail")
    scene.note(me, f"{title(asked.skill)}, {LEVELS[level]}")


def names_a_skill(text: str) -> bool:
    """Whether this begins with an attribute or one of the book's skills, rather than with dice."""
    words = text.casefold().split()
    starts = (" ".join(words[:length]) for length in range(1, skills.MOST_WORDS + 1))
    return any(skills.book_name(start) or start in (*WITCH_ATTRIBUTES, *CAT_ATTRIBUTES) for start in starts)


def _roll(scene: Scene, args: Args) -> None:
    """People who are asked to roll Sewing type `roll sewing`."""
    me = scene.character
    is_her_own = me and partners.is_witch(me) and args.peek() in skills.own_skills(me)
    if is_her_own or names_a_skill(scene.command.rest):
        run(scene, f"challenge {args.rest()}")
    else:
        shared("roll").play(scene, args)


roll = replace(shared("roll"), usages=(*shared("roll").usages, "roll SKILL [help=N]"), play=_roll)
