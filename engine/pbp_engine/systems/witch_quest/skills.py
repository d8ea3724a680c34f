"""Attributes and skills, by the names that people type for them."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from pbp_engine.kit import PUBLIC, Args, Character, Misread, Piece, Typed, echo, nearest
from pbp_engine.systems.common import letters, value_text

HIGHEST_RANK = 12
MOST_WORDS = 4  # in the name of one of the book's skills
LONGEST_NAME = 20  # words, in that of any skill
CAT_ATTRIBUTES = ("strength", "beauty")
_LISTS = {
    "normal": """cooking courtesy dance deception drawing listen manual-labor music read-books running sewing
        stubbornness wonderful-smile""",
    "witch": """fortune-telling heal-injuries-and-diseases investigate-magic mix-medicine
        mountains-forests-animals plants-and-flowers read-magical-books read-magic-writing sky-birds
        water-fish wind-reading""",
    "broom": """aerial-acrobatics aerial-balance aerial-direction-sense catfighting flying-fast flying-high
        fly-without-your-cat fly-with-a-load long-distance-flying""",
}
SKILLS = {attribute: tuple(names.split()) for attribute, names in _LISTS.items()}
WITCH_ATTRIBUTES = tuple(SKILLS)
# The book itself has more than one name for some.
_OTHER_NAMES = {
    "manual-labour": "manual-labor",
    "read-magic-books": "read-magical-books",
    "magical-writing": "read-magic-writing",
    "fly-quickly": "flying-fast",
    "long-time-flying": "long-distance-flying",
    "long-term-flying": "long-distance-flying",
}
_NOT_SKILLS = (*WITCH_ATTRIBUTES, "xp", "grown", "portent", "shadow", "age", "semi")
_RESERVED = (*_NOT_SKILLS, *CAT_ATTRIBUTES, "power", "mp", "bank", "attack", "gender", "color", "colour")
_TITLES = {"hp": "HP", "mp": "MP", "xp": "Experience", "bank": "Cat Bank"}
_NEW_SKILL = re.compile(r"[^\W\d_](?:[^\W\d_]|-){0,39}")


_BOOK = {letters(skill): skill for skills in SKILLS.values() for skill in skills}
_BOOK |= {letters(other): skill for other, skill in _OTHER_NAMES.items()}


def read_skill(me: Character, args: Args) -> tuple[str, list[str]]:
    """The longest run of words that names a skill or an attribute, or else all of them; and the rest."""
    words = [args.word("a skill or an attribute"), *args.words()]
    for length in range(min(len(words), LONGEST_NAME), 0, -1):
        name = " ".join(words[:length]).casefold()
        # A sign is no part of a name, though `letters` passes over it.
        if name[-1:].isalnum() and (name in (*WITCH_ATTRIBUTES, *CAT_ATTRIBUTES) or find_skill(me, name)):
            return name, words[length:]
    return " ".join(words).casefold(), []


def book_name(name: str) -> str | None:
    return _BOOK.get(letters(name))


def attribute_of(skill: str) -> str | None:
    """None for a skill of the table's own."""
    return next((attribute for attribute, skills in SKILLS.items() if book_name(skill) in skills), None)


def skills_of(witch: Character) -> dict[str, int]:
    """Every number on her sheet that the rules have no other use for."""
    return {
        key: value
        for key, value in witch.sheet.items()
        if type(value) is int and key not in _NOT_SKILLS and not key.startswith("power.")
    }


def find_skill(witch: Character, name: str) -> str | None:
    """Its key on her sheet, or the key that it would get."""
    wanted = book_name(name) or letters(name)
    own = (key for key in skills_of(witch) if (book_name(key) or letters(key)) == wanted)
    return next(own, None) or book_name(name)


def skill_named(witch: Character, name: str, *, or_new: bool = False) -> str:
    """With `or_new`, a name that is no slip for a known one is a skill of the table's own."""
    if skill := find_skill(witch, name):
        return skill
    known = [*_BOOK.values(), *WITCH_ATTRIBUTES, *skills_of(witch.seen_by(PUBLIC))]
    near = next((skill for skill in known if skill.startswith(name)), None) or nearest(name, known)
    key = "-".join(name.split())
    starts = ("-".join(name.split()[:length]) for length in range(1, MOST_WORDS + 1))
    slips = (
        slip for start in starts if start not in known for slip in get_close_matches(start, known, cutoff=0.8)
    )
    slip = near if near and near.startswith(key) else next(slips, None)
    near = slip or near
    if or_new and not slip and _NEW_SKILL.fullmatch(key) and key not in (*_RESERVED, *witch.sheet):
        return key
    hint = f". Did you mean {near}?" if near else (". For the list, type ", Typed("help skills"), ".")
    raise Misread("There is no skill ", echo(name), hint)


def skills_named(witch: Character, words: list[str]) -> Iterator[str]:
    """A run of names, any of which may be several words."""
    words = [part for word in words for part in word.split(",") if part]
    while words:
        lengths = range(min(len(words), MOST_WORDS), 1, -1)
        length = next((n for n in lengths if find_skill(witch, "".join(words[:n]))), 1)
        yield skill_named(witch, " ".join(words[:length]).casefold())
        words = words[length:]


def ranked_skills(witch: Character) -> list[str]:
    """A number that is too large for a rank counts something else, such as coins."""
    return [skill for skill, rank in skills_of(witch).items() if 0 < rank <= HIGHEST_RANK]


def own_skills(witch: Character) -> list[str]:
    """Those that the book does not list, and so are of no known kind."""
    return [skill for skill in ranked_skills(witch) if not attribute_of(skill)]


def room_for_skills(witch: Character) -> dict[str, int]:
    """A new witch has as many skills of each kind as her rating in its attribute. Less than 0: too many."""
    taken = [attribute_of(skill) for skill in skills_of(witch)]
    return {attribute: witch[attribute] - taken.count(attribute) for attribute in WITCH_ATTRIBUTES}


def picks_left(witch: Character) -> dict[str, int]:
    """Each skill of her own takes one of these places, whichever she leaves for it."""
    left = {attribute: count for attribute, count in room_for_skills(witch).items() if count > 0}
    return left if sum(left.values()) > len(own_skills(witch)) and not witch["grown"] else {}


def title(key: str) -> str:
    if key in _TITLES:
        return _TITLES[key]
    words = (book_name(key) or key).replace("_", "-").split("-")
    return " ".join(word if word in ("a", "and", "with") else word.capitalize() for word in words)


def standing(character: Character, *keys: str) -> Piece:
    """` (MP 4/19)`, by the book's names, for those who may see it."""
    values = (f"{title(key)} {value_text(character, key)}" for key in keys)
    return character.about(keys, f" ({', '.join(values)})")
