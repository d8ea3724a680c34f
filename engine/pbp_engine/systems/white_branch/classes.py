"""What each class has: a Paladin's Oaths, an Enchanter's Runes and Rituals, a Commoner's Cunning Plan."""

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
    safe_words,
    verb,
)
from pbp_engine.systems.common import letters, require_able
from pbp_engine.systems.white_branch.abilities import public_words
from pbp_engine.systems.white_branch.attributes import require_class
from pbp_engine.systems.white_branch.levels import runes_at

MOST_OATHS = 3

JUST_MADE = Slot("just-made", bool, lasts="round")  # a new Paladin swears even in combat
KEPT = Slot("oaths", tuple[bool, ...])  # whether each is unbroken
_WORDING = tuple(Slot(f"oath-{number}", str, words=True) for number in range(1, MOST_OATHS + 1))


def honour_of(character: Character) -> int:
    return sum(KEPT.get(character) or ()) if character.text("class") == "paladin" else 0


def oaths_of(paladin: Character) -> list[tuple[str, bool]]:
    wordings = (public_words(slot, paladin) or "…" for slot in _WORDING)
    return list(zip(wordings, KEPT.get(paladin) or (), strict=False))


@verb("oath TEXT", "oath break N", "oath change N TEXT", "oath mend N", example="oath Never tell a lie")
def oath(scene: Scene, args: Args) -> None:
    """A Paladin swears up to three Oaths, outside combat. Each that is unbroken is a point of Honour.
    Each point adds half the Physical Keep to Physical rolls. A broken Oath may be changed, and stays broken
    until the GM mends it, after penance or a heroic deed: as NAME oath mend N.
    """
    what = args.take("break", "change", "mend")
    if what == "mend":
        scene.require_gm("mend an Oath, after penance or a heroic deed")
    paladin = require_class(scene.me, "paladin", "Oaths are")
    if what is None:
        _swear(scene, paladin, args.text("the Oath’s words"))
    else:
        number, oaths = args.number(most=MOST_OATHS), oaths_of(paladin)
        if number > len(oaths):
            raise Refused(paladin, f" has no Oath {number}.", paladin.see_sheet)
        if what == "change":
            _change(scene, paladin, number, args.text("the new Oath’s words"))
        else:
            _break_or_mend(scene, paladin, number, mending=what == "mend")
    scene.add(paladin.veil(" Honour ", Strong(str(honour_of(paladin))), "."))


def _store_wording(paladin: Character, number: int, words: str) -> None:
    if _letters_of(words) in (_letters_of(slot.get(paladin) or "") for slot in _WORDING):
        raise Refused(paladin, " has sworn that already, and each Oath must be different.")
    _WORDING[number - 1].set(paladin, safe_words(words))


def _letters_of(words: str) -> str:
    return letters(words) or words


def _swear(scene: Scene, paladin: Character, words: str) -> None:
    kept = KEPT.get(paladin) or ()
    if scene.table.in_combat and not JUST_MADE.get(paladin):
        raise Refused("No Oath can be sworn in the midst of combat. Swear it when the fight is over.")
    if len(kept) >= MOST_OATHS:
        change = Typed("oath change N TEXT")
        raise Refused(f"A Paladin has {MOST_OATHS} Oaths at most. A broken one can be changed: ", change, ".")
    _store_wording(paladin, len(kept) + 1, words)
    KEPT.set(paladin, (*kept, True))
    scene.say(paladin, f" swears Oath {len(kept) + 1}: ", quote(words), ".")
    scene.note(paladin, "swore an Oath")


def _change(scene: Scene, paladin: Character, number: int, words: str) -> None:
    if oaths_of(paladin)[number - 1][1]:
        raise Refused(f"Only a broken Oath can be changed, and Oath {number} still holds.")
    _store_wording(paladin, number, words)
    scene.say(paladin, f" changes Oath {number} to ", quote(words), ". It is broken until the GM mends it.")


def _break_or_mend(scene: Scene, paladin: Character, number: int, *, mending: bool) -> None:
    words, holds = oaths_of(paladin)[number - 1]
    if holds == mending:
        why = "is not broken" if mending else "is broken already, and costs no more Honour"
        raise Refused(f"Oath {number} {why}.")
    kept = KEPT.get(paladin) or ()
    KEPT.set(paladin, (*kept[: number - 1], mending, *kept[number:]))
    scene.say(paladin, f" {'mends' if mending else 'breaks'} Oath {number}: ", quote(words), ".")
    scene.note(paladin, f"{'mended' if mending else 'broke'} an Oath")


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
