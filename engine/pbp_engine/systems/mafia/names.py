"""Whom a loosely typed name means."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import lru_cache
from itertools import pairwise

# Each player, with all the names that they go by.
Roster = Mapping[str, Sequence[str]]

NOBODY = "nobody"

MOST_WORDS = 8
ALIKE = 0.7  # the share of its letters that a misspelt name has right
CLEAR_LEAD = 0.1  # by which it must be nearer to one player than to any other

# They begin sentences. To be short for a name, one must stand alone and have a capital.
_COMMON_WORDS = re.compile(
    r"a|an|the|for|on|of|to|in|is|it|i|me|my|he|him|his|she|her|you|your|they|them|that|this|and|or|not?"
    r"|who|with|if|all|any|some|one|now|as|so|but|since|because|fos|mod|gm|mr|mrs|ms|dr"
)
_NOBODY = re.compile(
    r"nobody|noone|none|sleep|skip|nl|no(?:lynch|lynching|elim|elimination|eliminate|lim|kill|execution|exile)"
)
_LEAD_IN = re.compile(r"\W*(?:for|on|the)\s", re.IGNORECASE)
_ANOTHER = re.compile(r"/|&| or | and ", re.IGNORECASE)
_CLAUSE_ENDS = re.compile(r"(?<=\w)\W*?(?:[,;—–]|--|\.\.| - )")
_BETWEEN_WORDS = re.compile(r"[\s/]+")
_POSSESSIVE = re.compile(r"['’]s\W*$", re.IGNORECASE)
_SAME_PLAYER = ("slot", "spot", "replacement", "successor", "wagon")
_IN_BRACKETS = re.compile(r"\((.{1,100}?)\)")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")


class Fit(IntEnum):
    """The ways to write a name, from the surest to the least sure."""

    EXACT = auto()
    RESPACED = auto()  # mr otter, for Mr. Otter
    WITHOUT_DIGITS = auto()  # Bo, for Bo77
    SHORT = auto()  # its beginning or end, some of its words, or its initials
    INSIDE = auto()  # reckon, for deadreckoning
    MISSPELT = auto()
    GARBLED = auto()  # STW, for Stormwarden; Marino, for Romina


@dataclass(frozen=True)
class Run:
    """Some first words of a vote, and those whom they fit best."""

    fit: Fit
    players: list[str]
    words: Sequence[str]
    rest: Sequence[str]


def whom(typed: str, roster: Roster) -> list[str]:
    """Those whom these words could mean, or `NOBODY`. Only if there is just one is it safe to count."""
    first, *others = _ANOTHER.split(typed, maxsplit=1)
    if exact := [player for player, names in roster.items() if typed in names]:
        return exact
    found = _at_start(typed, roster)
    if found and others and len(first.split()) <= 2:
        found += _best(" ".join(others[0].split()[:1]), roster, Fit.SHORT)[1]
    if not found and (lead_in := _LEAD_IN.match(typed)):
        found = _at_start(typed[lead_in.end() :], roster)
    if not found and (aside := _IN_BRACKETS.search(typed)):
        found = _best(aside[1], roster, Fit.WITHOUT_DIGITS)[1]
    return list(dict.fromkeys(found))


def _at_start(typed: str, roster: Roster) -> list[str]:
    """Any words may follow a name, so it is the longest run of the first words that fits anyone."""
    clause = _CLAUSE_ENDS.split(typed.strip(), maxsplit=1)[0]
    words = _BETWEEN_WORDS.split(clause)[:MOST_WORDS]
    runs = (_run(words[:count], words[count:], roster) for count in range(len(words), 0, -1))
    if not (fits := [run for run in runs if run.players]):
        return []
    longest, surest = fits[0], min(fits, key=lambda run: run.fit)
    # In "Bo far too quiet", "Bo far" could be a misspelt Bofur.
    if longest.fit > max(Fit.SHORT, surest.fit) and not set(longest.players) <= set(surest.players):
        return [*surest.players, *longest.players]
    return [*longest.players, *_named_next(surest, roster)]


def _run(words: Sequence[str], rest: Sequence[str], roster: Roster) -> Run:
    run, last = " ".join(words), _letters(words[-1])
    worst = Fit.GARBLED
    if _is_common(run) and (rest or run.islower()):
        worst = Fit.WITHOUT_DIGITS
    elif _is_common(run) and len(run) > 2:
        worst = Fit.SHORT  # "MOD" is not for MangoDancer, though "DR" may be for deadreckoning
    fit, players = _best(run, roster, worst)
    is_next_word = len(words) > 1 and rest and _is_common(last)  # "Al is scum" is not for Alison
    if is_next_word and fit > Fit.EXACT:
        players = [p for p in players if p == NOBODY or any(last in _words(name) for name in roster[p])]
    if rest and _POSSESSIVE.search(run) and not (_is_common(rest[0]) or _letters(rest[0]) in _SAME_PLAYER):
        players = []  # "Tom's partner" is not Tom
    return Run(fit, players, words, rest)


def _named_next(run: Run, roster: Roster) -> Iterator[str]:
    """Others who are named in the same breath: "obvious scum Tom" may not be for Captain Obvious."""
    for before, word in pairwise([run.words[-1], *run.rest]):
        if _is_common(word) or not before[-1:].isalnum():
            return
        yield from _best(word, roster, Fit.WITHOUT_DIGITS)[1]


def _is_common(word: str) -> bool:
    return bool(_COMMON_WORDS.fullmatch(_letters(word)))


def _best(typed: str, roster: Roster, worst: Fit = Fit.GARBLED) -> tuple[Fit, list[str]]:
    fits = [(fit, player) for player, names in roster.items() for n in names if (fit := _fit(typed, n))]
    if _NOBODY.fullmatch(_letters(typed)):
        fits.append(((Fit.SHORT, 0), NOBODY))
    (best, top), _ = min(fits, default=((worst, 0), ""))
    close = (player for (fit, errors), player in fits if fit == best <= worst and errors < top + CLEAR_LEAD)
    return best, list(dict.fromkeys(close))


@lru_cache(maxsize=20_000)
def _fit(typed: str, name: str) -> tuple[Fit, float] | None:
    """How it fits, and what share of its letters is wrong."""
    typed = _POSSESSIVE.sub("", typed) if _letters(typed) not in _letters(name) else typed
    said, words = _letters(typed), _words(name)
    whole, bare = "".join(words), "".join(word for word in words if not word.isdigit())
    if typed.casefold() == name.casefold():
        return Fit.EXACT, 0
    if said and said == whole:
        return Fit.RESPACED, 0
    if said and said == bare:
        return Fit.WITHOUT_DIGITS, 0
    if len(said) < 2:
        return None
    is_last_word = len(said) >= 4 and bare.endswith(said)  # of a name that is written as one
    if whole.startswith(said) or is_last_word or said in _runs(words) or said in _initials(name):
        return Fit.SHORT, 0
    if len(said) >= 3 and said in whole:
        return Fit.INSIDE, 0
    if (right := _likeness(said, words)) >= ALIKE:
        return Fit.MISSPELT, 1 - right
    is_jumbled = len(said) > 4 and sorted(said) == sorted(bare)
    return (Fit.GARBLED, 0) if is_jumbled or _is_contraction(typed, words) else None


def _words(name: str) -> list[str]:
    """In lower case and without accents. A capital or a digit begins a new one."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return [word.casefold() for word in _WORD.findall(plain)]


def _letters(text: str) -> str:
    return "".join(_words(text))


def _runs(words: Sequence[str]) -> Iterator[str]:
    """Each word, and each run of words that stand together."""
    return ("".join(words[start:end]) for end in range(len(words) + 1) for start in range(end))


def _initials(name: str) -> set[str]:
    """Of its words however they are told apart, with its digits and without."""
    words = _words(name)
    spaced = [_letters(part) for part in re.split(r"[\s_-]+", name)]
    return {
        "".join(word if word.isdigit() else word[0] for word in words),
        "".join(word[0] for word in words if not word.isdigit()),
        "".join(word[0] for word in words if not word.isdigit() and word not in ("the", "of")),
        "".join(part[:1] for part in spaced),
        "".join(filter(str.isupper, name)).casefold(),
    }


def _likeness(said: str, words: Sequence[str]) -> float:
    """To the name, to some of its words, or to as much of its beginning or end as was typed."""
    from rapidfuzz.distance import OSA  # slow to import, and most names are spelt right

    bare = "".join(word for word in words if not word.isdigit())
    if len(said) < 4:
        return 0
    ends = (end for size in (len(said), max(4, len(said) - 1)) for end in (bare[:size], bare[-size:]))
    forms = {*_runs(words), bare, *ends}
    pairs = [(said, form) for form in forms]
    if len(plain := _roughly(said)) >= 4:
        pairs += [(plain, _roughly(form)) for form in forms]
    # A slip seldom changes the first letter: Mary is not Gary.
    return max(OSA.normalized_similarity(a, b) - CLEAR_LEAD * (a[0] != b[:1]) for a, b in pairs)


def _roughly(letters: str) -> str:
    """Without its digits, and with no letter twice running."""
    return re.sub(r"\d|(.)(?=\1)", "", letters)


def _is_contraction(typed: str, words: Sequence[str]) -> bool:
    """Whether it is some of the name's letters, in order and from the first, and no ordinary word."""
    said, letters = _letters(typed), iter("".join(words))
    is_no_word = typed.isupper() or len(said) > 4 or not re.search("[aeiou]", said)
    return is_no_word and said[0] == next(letters, "") and all(letter in letters for letter in said[1:])
