"""Typed text, freed of what phones and editors do to it, and made safe to post again."""

import re
import unicodedata
from collections.abc import Iterable

# Controls, direction marks and whatever else takes no room. Joiners are apart: some scripts need them.
INVISIBLE = (
    "\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u034f\u061c\u115f\u1160\u180e\u200b\u200e\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ud800-\udfff\ufeff\uffa0\ufff9-\ufffb"
)
JOINERS = "\u200c\u200d\ufe0e\ufe0f"
# One character for one, so that places in the text stay where they were.
FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}

_PLAIN = FULL_WIDTH | str.maketrans("“”„‟‘’‚‛−‐‑‒﹣➖", "\"\"\"\"''''------")
_UNSEEN = re.compile(f"[{INVISIBLE}]+")
_STRAY_JOINERS = re.compile(f"(?<![^\x00-\x7f])[{JOINERS}]+\u20e3?")
_ESCAPES = re.compile(r"(?<!\\)\\++(?=[!-/:-@\[-`{-~])")
_DASH_AS_MINUS = re.compile("[–—―](?=[0-9])")
_STYLED_LETTERS = re.compile("[\U0001d400-\U0001d7ff]+")
_HARMLESS = str.maketrans("[]［］", "()()")
# The arrow that marks a roll, and all that could be mistaken for it.
_ARROWS = re.compile(
    "[→↠↣↦⇀⇁⇉⇒⇛⇝⇢⇨⇾\u2794\u2799-\u27af\u27b1-\u27be\u27f4-\u27ff\u2900-\u297f⭢⮕￫\U0001f800-\U0001f8ff]"
)
_LINE_COMMAND = re.compile(rf"[\s\\＼{JOINERS}]*+[!/！／]")
_TAG_OPENING = re.compile(r"[\[［][^\w\[［]*+(?:[\[［]|roll|dice)", re.IGNORECASE)
_INNER_QUOTES = str.maketrans("“”", '""')
_FALSE_ENDING = re.compile(r'"(?=\s*[·•∙⋅]|.*›)')  # what follows it would pass for the bot's own words


def clean(text: str) -> str:
    """One line, as a plain keyboard would have typed it."""
    if not (text.isascii() and text.isprintable()):
        # Not NFKC throughout, which would turn 2d6² into 2d62.
        text = _STYLED_LETTERS.sub(lambda styled: unicodedata.normalize("NFKC", styled[0]), text)
        text = _DASH_AS_MINUS.sub("-", visible(text.translate(_PLAIN)))
    if "\\" in text:
        text = _ESCAPES.sub("", text)
    return " ".join(text.split())


def defuse(text: str) -> str:
    """Someone's text, made safe for the bot to post: one line, with no tag, part of a tag or roll in it."""
    return inert(text).translate(_HARMLESS)


def inert(text: str) -> str:
    """As `defuse`, but its square brackets stay as they are unless they could open a tag."""
    text = " ".join(_ARROWS.sub("›", visible(text)).split())
    return without_tags(f"·{text}" if _LINE_COMMAND.match(text) else text)


def without_tags(text: str) -> str:
    return text.translate(_HARMLESS) if _TAG_OPENING.search(text) else text


def harmless(text: str, longest: int) -> str:
    """Someone's words as they typed them, cut short, and with no live tag or roll in them."""
    return shortened(inert(text[: 4 * longest]), longest)


def in_quotes(text: str) -> str:
    return f"“{quotable(text)}”"


def quotable(text: str) -> str:
    """With nothing in it that could pass for the end of a quotation."""
    return _FALSE_ENDING.sub("'", text.translate(_INNER_QUOTES))


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def visible(text: str) -> str:
    """The text without the characters that cannot be seen."""
    return _STRAY_JOINERS.sub("", _UNSEEN.sub("", text))


def typing_errors(word: str, meant: str) -> int:
    """How many letters are missing, extra, wrong or swapped."""
    rows = [list(range(len(meant) + 1))]
    for i, typed in enumerate(word, 1):
        row = [i]
        for j, letter in enumerate(meant, 1):
            row.append(min(rows[-1][j] + 1, row[-1] + 1, rows[-1][j - 1] + (typed != letter)))
            if i > 1 and j > 1 and (typed, word[i - 2]) == (meant[j - 2], letter):
                row[-1] = min(row[-1], rows[-2][j - 2] + 1)
        rows.append(row)
    return rows[-1][-1]


def slips_for(word: str, known: Iterable[str]) -> set[str]:
    """The known words that this one could be a slip of the fingers for. Stricter than `nearest`."""
    most = 1 if len(word) < 7 else 2
    alike = (each for each in known if len(word) >= 3 and abs(len(each) - len(word)) <= most)
    begin_alike = (each for each in alike if each[:1] == word[0] or each[:2] == word[1::-1])
    return {each for each in begin_alike if typing_errors(word, each) <= most}


def slip_for(word: str, known: Iterable[str]) -> str | None:
    """The one that it can only be a slip for. A short word with one other letter is often another word."""
    close = slips_for(word, known)
    meant = close.pop() if len(close) == 1 else None
    is_another = meant and len(word) == len(meant) < 5 and sorted(word) != sorted(meant)
    return None if is_another else meant


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that this one is probably a slip for."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(word, list(known), n=1)), None)


def unmentioned(account: str) -> str:
    """An account's name, without the @ or u/ of a mention."""
    return re.sub("^(?:@|/?[uU]/)", "", account)


def with_minus(number: int | str) -> str:
    """A number or a sum as replies show it: with a true minus sign, and not a hyphen."""
    return str(number).replace("-", "−")
