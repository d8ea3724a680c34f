"""An Enchanter's Runes and Rituals."""

from dataclasses import dataclass

from pbp_engine.kit import (
    PUBLIC,
    Args,
    Aside,
    Audience,
    Character,
    Misread,
    Option,
    Refused,
    Scene,
    Slot,
    Strong,
    Typed,
    counted,
    listed,
    quote,
    verb,
)
from pbp_engine.systems.common import require_able
from pbp_engine.systems.white_branch.attributes import require_class
from pbp_engine.systems.white_branch.levels import runes_at

MOST_RUNES_IN_A_RITUAL = 3
LONGEST_RUNE = 20
DARK_RUNES = ("Blood", "Death", "Bone", "Demon")


@dataclass(frozen=True)
class Rune:
    word: str
    taught: bool = False  # and so apart from those that levels give


def _read_banned(given: object) -> tuple[str, ...]:
    if not isinstance(given, list | tuple) or not all(isinstance(w, str) and w.isalpha() for w in given):
        raise ValueError('it is a list of single words, such as ["Plague", "Soul"].')
    return tuple(word.capitalize() for word in given)


BANNED_RUNES: Option[tuple[str, ...]] = Option("banned_runes", (), read=_read_banned)
RUNES = Slot("runes", tuple[Rune, ...])
# Runes that were learned or taught in private are sheet values, which only their player and the GMs see.
SECRET_RUNES = {False: "secret_runes", True: "secret_taught_runes"}


def _known(character: Character) -> list[Rune]:
    secret = [
        Rune(word, taught) for taught, key in SECRET_RUNES.items() for word in character.text(key).split()
    ]
    return [*(RUNES.get(character) or ()), *secret]


def runes_of(character: Character) -> list[str]:
    return [rune.word for rune in _known(character)] if character.text("class") == "enchanter" else []


def runes_to_learn(enchanter: Character) -> int:
    return runes_at(enchanter["level"]) - sum(not rune.taught for rune in _known(enchanter))


def is_banned(character: Character, word: str) -> bool:
    return any(word in (banned, f"{banned}s") for banned in (*DARK_RUNES, *BANNED_RUNES.of(character)))


def _read_rune(args: Args) -> str:
    word = args.word("a Rune")
    if args or not word.isalpha() or len(word) > LONGEST_RUNE:
        raise args.misread(f"A Rune is a single word, of {LONGEST_RUNE} letters at most.")
    return word.capitalize()


def _learn(scene: Scene, enchanter: Character, new: Rune) -> None:
    if new.word in runes_of(enchanter):
        raise Refused(enchanter, f" knows {new.word} already.")
    if scene.is_public:
        RUNES.set(enchanter, (*(RUNES.get(enchanter) or ()), new))
    else:
        key = SECRET_RUNES[new.taught]
        enchanter.put(key, f"{enchanter.text(key)} {new.word}".strip(), Audience.of(enchanter.seat))


@verb("rune WORD", example="rune Stone")
def rune(scene: Scene, args: Args) -> None:
    """An Enchanter learns a Rune: one at level 1, and one more at each odd level.
    Blood, Death, Bone, Demon and their like are banned, and can only be taught.
    """
    enchanter, word = require_class(scene.me, "enchanter", "Runes are"), _read_rune(args)
    if is_banned(enchanter, word):
        raise Refused(f"{word} is a banned Rune: no level gives it, and only a teacher can. Choose another.")
    _learn(scene, enchanter, Rune(word))
    if runes_to_learn(enchanter) < 0:
        level = enchanter["level"]
        sums = enchanter.veil(f": level {level} gives {counted(runes_at(level), 'Rune')}")
        raise Refused(enchanter, " can learn no more", sums, ". The next comes with the next odd level.")
    scene.say(enchanter, " learns the Rune ", Strong(word), ". To work it, type ")
    scene.add(Typed(f"ritual {word} # your intent"), ".")


@verb("teach NAME RUNE", gm=True, example="teach Mab Bone")
def teach(scene: Scene, args: Args) -> None:
    """Give an Enchanter a Rune beyond those of their level, even a banned one."""
    enchanter, word = require_class(args.character(), "enchanter", "Runes are"), _read_rune(args)
    _learn(scene, enchanter, Rune(word, taught=True))
    scene.say(enchanter, " is taught the Rune ", Strong(word), ".")
    scene.add(" It is banned: to know it is heresy." if is_banned(enchanter, word) else "")


@verb("ritual RUNE… # intent", example="ritual Make Stone # a bridge over the river")
def ritual(scene: Scene, args: Args) -> None:
    """An Enchanter combines up to three Runes. The GM judges the preparation and the effect.
    Another Enchanter lends a Rune by first typing assist with your name.
    """
    enchanter = require_class(scene.me, "enchanter", "Rituals are")
    words = [word.capitalize() for word in (args.word("a Rune"), *args.words())]
    if len(words) > MOST_RUNES_IN_A_RITUAL or len(set(words)) < len(words):
        raise Misread(
            f"A Ritual combines up to {MOST_RUNES_IN_A_RITUAL} different Runes. Its intent goes after #."
        )
    if not scene.label:
        raise args.misread("A Ritual needs its intent, after #.")
    require_able(enchanter, "work a Ritual")
    lenders = {word: _lender(enchanter, word) for word in words}
    if any(lender != enchanter for lender in lenders.values()):
        enchanter.take_help()
    runes = ((Strong(word), "" if by == enchanter else f" (from {by.name})") for word, by in lenders.items())
    with scene.one_line():
        scene.say(enchanter, " begins a Ritual of ", listed(runes), ": ", quote(scene.label))
        scene.say(scene.table.the_gms(), " to judge")
        scene.say(Aside("it takes hours, so this fight will be over first") if scene.table.in_combat else "")
    scene.note(enchanter, f"a Ritual of {', '.join(words)}")


def _lender(enchanter: Character, word: str) -> Character:
    """Another's secret Rune is never lent, or naming it would find it out."""
    if word in runes_of(enchanter):
        return enchanter
    able = (other for other in enchanter.table.cast if not other.unable)
    knowers = [other for other in able if word in runes_of(other.seen_by(PUBLIC))]
    if lender := next((helper for helper in enchanter.helpers if helper in knowers), None):
        return lender
    who = listed((knower for knower in knowers if not knower.npc), "or") or "An Enchanter who does"
    once, always = Typed(f"assist {enchanter.typed}"), Typed(f"assist {enchanter.typed} always")
    lend = (who, " must first type ", once, ", or for every Ritual ", always, ".")
    raise Refused(enchanter, " does not know the Rune ", quote(word), ". ", lend)
