"""Telling words from notation. What could be notation is never taken for a label."""

import re

from pbp_engine.dice.cursor import NAME, Cursor, folded, tidy
from pbp_engine.dice.errors import MAX_LENGTH, DiceError, quoted
from pbp_engine.dice.tree import FUNCTIONS

_LEAD_IN = rf"[-+*/({{, .]|\d++(?! ?[dk]\S| d \d)|{NAME}|(?:{'|'.join(FUNCTIONS)})(?= ?\()"
_DICE_LIKE = re.compile(
    rf"(?:(?:adv|dis)\w* )?(?:x\d+ |\d+ ?[#x] ?)?(?:{_LEAD_IN})*+"
    r"(?:(?:\d+ ?|[li)])?d(?:[\d%]|f\b)|\d+ ?d \d|\d+d(?:[-+(@f]|[lio]\d)|\d+k\d)"
)
_OPENS_WITH_NOTATION = re.compile(
    r"[-+*/%^<>=@)}\]{]|!(?!!*[^\W\d]{2})|[(.,]? ?\d++(?!st\b|nd\b|rd\b|th\b)|d[\d%]"
    r"|(?:[kdpbwref]|[kdp][hl]|r[roa]|mi|ma|c[sf])[<>=]*\d+(?:[a-z!<>=]+\d*)?(?:[-+\s]|$)"
    r"|(?:min|max|k[hl]|d[hl]|x) ?\d|(?:d[hl]|uo|sa|sd|explode|exploding)$"
)
_HOLDS_NOTATION = re.compile(
    r"(?<![a-z\d])(?:\d*d[\d%]|\d+df\b|x ?\d+\b|\d+x\b|(?:adv|dis)\b|(?:vs\.?|versus|dc) ?(?:ac ?)?\d)"
    r"|[+*<>=] ?[\d@]|(?<!\w)[-/] ?[\d@]"
    r"|\b(?:plus|minus|times|keep|drop|reroll)\w* (?:the )?(?:\d|ones|highest|lowest|best|worst)"
)
_ADVANTAGE_WORD = re.compile(r"\b(?:dis)?advantage\b")
_SEPARATOR = re.compile(r"(?: ?[,:.]| -)(?: |$)| |(?=#)")
_ROLL_AND_KEEP = re.compile(r"(?<![\w@])(\d+)k(\d+)")
_TIMES = re.compile(r" ?x ?(\d+)?(?(1)(?![\dd])|(?=[\dd]))")
_KEEP_IN_WORDS = re.compile(r" (k)eep (?:the )?([hl])\w+est ?(\d*)| (d)rop (?:the )?([hl])\w+est ?(\d*)")
_AFTER_A_NUMBER = re.compile(r"(.*?d\d+)([-+]\d+) ?((?:k[hl]?|d[hl]|r[ro]?|e|!+)\d*)")
_TYPOS = str.maketrans("oli", "011")


def looks_like_dice(text: str) -> bool:
    """Whether this was meant as a roll, even if it is not a valid one."""
    return bool(_DICE_LIKE.match(folded(tidy(text[:MAX_LENGTH]))))


def end_of_label(cursor: Cursor) -> int:
    """A semicolon within words ends them only if dice follow it."""
    end = cursor.text.find(";", cursor.at)
    while end > cursor.at and cursor.text[cursor.at : end].strip():
        rest = cursor.text[end + 1 :].lstrip()
        if rest[:1] in ("", "@") or _DICE_LIKE.match(rest):
            break
        end = cursor.text.find(";", end + 1)
    return len(cursor.text) if end < 0 else end


def check_words(cursor: Cursor, end: int, *, has_d20: bool) -> int:
    """Refuses words up to `end` that could be notation. Gives the place where they begin."""
    if cursor.at == end:
        return end
    separator = _SEPARATOR.match(cursor.text, cursor.at, end)
    start = separator.end() if separator else cursor.at
    if not separator or _OPENS_WITH_NOTATION.match(cursor.text, start, end):
        raise _other_notation(cursor, start, end) or _stray(cursor, start, end)
    names_advantage = has_d20 and _ADVANTAGE_WORD.search(cursor.text, start, end)
    if names_advantage or _HOLDS_NOTATION.search(cursor.text, start, end):
        raise _other_notation(cursor, start, end) or DiceError(
            f"{quoted(cursor.typed[start:end])} {cursor.after(cursor.at)} could be a label or part of the "
            "roll. Put all of the notation first, and a # before the words.",
            _reordered(cursor, start, end),
        )
    return start


def _reordered(cursor: Cursor, start: int, end: int) -> str:
    """`2d6 fire + 1d6 cold` as `2d6 + 1d6 # fire cold`."""
    typed = cursor.typed[start:end].split()
    words = [word for word in typed if word.isalpha() and word.lower() not in ("adv", "dis", "vs")]
    notation = [word for word in typed if word not in words]
    if notation and not re.match(r"[-+*/]|adv|dis|vs", notation[0]):
        return ""
    return cursor.spliced(start, end, " ".join([*notation, "#", *words]))


def _other_notation(cursor: Cursor, start: int, end: int) -> DiceError | None:
    """Ways of writing dice that are met elsewhere, and are not clear enough to act on."""
    text, at = cursor.text, cursor.at
    place = f"{quoted(cursor.typed[start:end].split(' ')[0])} {cursor.after(at)}"
    if (found := _ROLL_AND_KEEP.search(text, 0, end)) and found.start(2) == at + 1:
        return DiceError(
            f"{quoted(found[0])} does not say which dice: write {found[1]}d6kh{found[2]} for six-sided ones, "
            f"or {found[1]}d10kh{found[2]} for ten-sided.",
            cursor.spliced(*found.span(), f"{found[1]}d6kh{found[2]}"),
        )
    if found := _TIMES.match(text, at):
        repeat = f"{found[1]}#{cursor.spliced(*found.span(), '')}"
        return DiceError(
            f"{place} could multiply or repeat. Write 1d6*3 to multiply, and 3#1d6 to repeat.",
            repeat if start > at and found[1] else cursor.spliced(*found.span(), f"*{found[1] or ''}"),
        )
    if found := _KEEP_IN_WORDS.match(text, at):
        short = "".join(found.groups(""))
        return DiceError(
            "Keeping and dropping are written kh, kl, dh and dl.", cursor.spliced(*found.span(), short)
        )
    if found := _AFTER_A_NUMBER.fullmatch(text, 0, end):
        return DiceError(
            f"{place} belongs straight after the dice.", cursor.spliced(0, end, found.expand(r"\1\3\2"))
        )
    if text[at] == "," and _DICE_LIKE.match(text, at + 1) and not text[:at].isdigit():
        return DiceError(
            f"Rolls are separated by a semicolon, not the comma {cursor.after(at)}.",
            cursor.spliced(at, at + 1, ";"),
        )
    return None


def _stray(cursor: Cursor, start: int, end: int) -> DiceError:
    """Explains what follows a complete expression and is neither more of it nor a label."""
    text, at = cursor.text, cursor.at
    stray = cursor.typed[start:end].split(" ")[0]
    place = f"{quoted(stray)} {cursor.after(at)}"
    if text[start] in "0123456789(@" or (start > at and _DICE_LIKE.match(text, start)):
        sign = "*" if re.match(r"\([^-+]", stray) else " # " if re.match(r"\d+[a-z]{2}", stray) else "+"
        return DiceError(
            f"A sign is missing before {place}: + or *, which some forums swallow. For a label, put # first.",
            cursor.spliced(at, start, sign),
        )
    if start > at:
        return DiceError(
            f"{place} could be notation or a label. Put notation next to its dice, and # before a label.",
            cursor.spliced(at, start, ""),
        )
    return DiceError(f"{place} is not dice notation.", _without(cursor, stray))


def _without(cursor: Cursor, stray: str) -> str:
    at, end = cursor.at, cursor.at + len(stray)
    digits = re.sub(r"(?<=[\dd])[oli]+(?![a-z])", lambda typo: typo[0].translate(_TYPOS), cursor.text[:end])
    if digits != cursor.text[:end]:
        return digits + cursor.typed[end:]
    if re.match(r"d(?!\w)", stray):
        return cursor.spliced(at, at + 1, "d6")
    return cursor.spliced(at, at + len(re.split(r"[-+*/]", stray)[0]), "")
