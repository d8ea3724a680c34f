"""The seal on a post's words. docs/proof-format.md describes its bytes for other verifiers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from hashlib import sha256
from itertools import islice, product

from pbp_adapters.markup.shown import RIGHT_TO_LEFT, STRUCK, UNSTRUCK

_PURPOSE = "pbp1 seal"  # the first line of a request for dice is `pbp1`, so no seal can be a proof
# A pattern looks behind only after its first character, so that the search can skip to that character.
_UNSEEN = re.compile(
    "[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200a-\u200f\u202a-\u202e\u2060-\u206f\ufe0e\ufe0f\ufeff]"
    f"(?<![{RIGHT_TO_LEFT}])"
)
_MENTION_SIGN = re.compile("@|u(?<![A-Za-z0-9]u)/")
_EMOJI = (
    "\xa9\xae\u203c\u2049\u2122\u2139\u2194-\u2199\u21a9\u21aa\u24c2\u25aa\u25ab\u25b6"
    "\u25c0\u25fb-\u25fe\u2934\u2935\u3030\u303d\u3297\u3299\u2b00-\u2bff\U0001f000-\U0001faff"
    "\u231a-\u23ff\u2600-\u2604\u2607-\u266e\u2670-\u2712\u2714-\u2716\u2718-\u27bf"
)
_SMILIES = re.compile(f"(?:[{_EMOJI}][\U000e0020-\U000e007f]*|:[a-z][a-z0-9_+-]*:(?:t[2-6]:)?)+")
_TYPOGRAPHY = str.maketrans(
    dict(zip("“”„«»‘’‚−–—…±→←", [*'"""""\'\'\'-', "--", "---", "...", "+-", "->", "<-"], strict=True))
)
_STAMMER = re.compile(r"[,.?!](?:(?<=,,)|(?<=\.{3}|\?{3}|!{3}))")
_MASK = "*#■█"
_WORD = re.compile(f"[A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u1fff{_MASK}]+")
_TOKEN = re.compile(f"[0-9]+|{_WORD.pattern}|[^\t-\r \xa0\u2000-\u2009\u2028\u2029\u202f\u205f\u3000]")
_OTHER_MASKS = re.compile(r"[\[<(]censored[\]>)]|(?<![#@$%&*!])[#@$%&*!]{2,}[#@$%&*]", re.IGNORECASE)
_MOST_GUESSES = 100
_SUM_BYTES = 12
_SUM_LIMIT = 1 << 8 * _SUM_BYTES


@dataclass(frozen=True, slots=True)
class Seal:
    since: int  # the game's replies are sealed from this entry on
    check: str  # see `check_of`
    signature: str

    def __str__(self) -> str:
        return f"seal {self.since} {self.check} {self.signature}"


def tokens_of(text: str) -> list[str]:
    """The words, numbers and signs of a text, whatever a forum has done to its spaces and typography."""
    text = unicodedata.normalize("NFC", _UNSEEN.sub("", text))
    text = _SMILIES.sub("☺", _MENTION_SIGN.sub("", text)).translate(_TYPOGRAPHY)
    return _TOKEN.findall(_STAMMER.sub("", text))


def check_of(tokens: Sequence[str]) -> str:
    """A digest of the tokens, one of what is struck out, and a sum that can give back one lost word."""
    return _digest(_unstruck(tokens))[:32] + _digest(tokens)[:8] + f"{_sum(tokens):024x}"


def sealed_message(table: str, lines: Iterable[str], since: int, check: str) -> bytes:
    """`lines` are those of the receipt, above its seal."""
    receipt = " ".join(tokens_of("\n".join(lines)))
    return "\n".join((_PURPOSE, table, receipt, str(since), check)).encode(errors="replace")


def masked_words(shown: str, check: str, written: str = "") -> set[str] | None:
    """None if that is not the sealed text. Else the words of it that a word filter hides, if any."""
    if check_of(tokens_of(shown)) == check:
        return set()
    tokens = tokens_of(_with_plain_masks(shown))
    for original in originals(tokens, check, written):
        differing = [(a, b) for a, b in zip(tokens, original, strict=False) if a != b]
        if len(tokens) == len(original) and all(_is_mask_of(*pair) for pair in differing):
            return {word for _, word in differing}
    return None


def originals(tokens: Sequence[str], check: str, written: str) -> Iterator[list[str]]:
    """The sealed tokens, if they can be had: from the words in a link, or else by putting back one word."""
    return (each for each in _guesses(tokens, check, written) if check_of(each) == check)


def unmasked(text: str, words: Sequence[str]) -> Iterator[str]:
    """What the text may have been before a word filter hid some of these words."""
    text = _with_plain_masks(text)
    masks = [word for word in _WORD.finditer(text) if len(word[0]) > 1 and has_mask(word[0])]
    for guess in islice(product(words, repeat=len(masks)), _MOST_GUESSES):
        restored = text
        for mask, word in reversed(list(zip(masks, guess, strict=True))):
            restored = restored[: mask.start()] + word + restored[mask.end() :]
        yield restored


def has_mask(text: str) -> bool:
    return any(sign in text for sign in _MASK)


def _with_plain_masks(text: str) -> str:
    return _OTHER_MASKS.sub(lambda mask: mask[0] if _WORD.fullmatch(mask[0]) else "***", text)


def _is_mask_of(shown: str, word: str) -> bool:
    """The letters that a mask leaves must be the word's own, or `Success*` would pass for `failure`."""
    pattern = re.sub(f"[{_MASK}]+", "?*", shown.lower())
    return has_mask(shown) and bool(_WORD.fullmatch(word)) and fnmatchcase(word.lower(), pattern)


def _guesses(tokens: Sequence[str], check: str, written: str) -> Iterator[list[str]]:
    yield tokens_of(written)
    lacking = int(check[40:], 16) - _sum(tokens)
    for mask, count in Counter(filter(has_mask, tokens)).most_common(10):
        for carried in range(min(count, _MOST_GUESSES)):
            value, rest = divmod((lacking + count * _value(mask)) % _SUM_LIMIT + carried * _SUM_LIMIT, count)
            if not rest:
                word = value.to_bytes(_SUM_BYTES).lstrip(b"\0").decode(errors="replace")
                yield [word if token == mask else token for token in tokens]


def _unstruck(tokens: Sequence[str]) -> list[str]:
    return [token for token in tokens if token not in (STRUCK, UNSTRUCK)]


def _digest(tokens: Sequence[str]) -> str:
    return sha256(" ".join(tokens).encode(errors="replace")).hexdigest()


def _value(token: str) -> int:
    return int.from_bytes(token.encode(errors="replace")[:_SUM_BYTES])


def _sum(tokens: Sequence[str]) -> int:
    return sum(map(_value, _unstruck(tokens))) % _SUM_LIMIT
