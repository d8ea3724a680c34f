"""Finding the votes in a post."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice

from pbp_engine.kit import ProseLine

_TAGS = re.compile(r"\[(v|vote|uv|unv|unvote)\](.{0,200}?)(?:\[/\1\]|$)", re.IGNORECASE)
_KEYWORD = re.compile(
    r"(?P<hashes>(?<!#)#++ ?)?(?<![a-z0-9])"
    r"(?:(?P<unvote>un[- ]?vote|unovte|unvtoe)|(?:re-?|random)?vote)(?![a-z'’])(?P<colon> ?[:：])?",
    re.IGNORECASE,
)
# What may stand between the start of a clause and a vote that has no colon.
_CLAUSE_BEGINS = re.compile(
    r"(?:^|[,;.!?:/(&>-])\W*(?:(?:i|and|so|now|then|confirm|random|hammer)\W+)*$", re.IGNORECASE
)
_NOT_MEANT = re.compile(
    r"(?:\b(?:would|will|might|may|could|should|not|never|if|to|his|her|their|your|fake|pseudo|pre)"
    r"|n['’]t|['’](?:d|ll))\W+(?:\w+ )?$",
    re.IGNORECASE,
)
_ABOUT_VOTES = re.compile(r"(?:counts?|counter|tally|totals?|history|analysis)\b", re.IGNORECASE)
_SENTENCE = re.compile(
    r"[ ,]+(?:if|unless|or|is|was|when|before|me|him|her|them|please|everyone|tags?)\b", re.IGNORECASE
)
_COMMAND_OPENING = re.compile(r"(?:^!|\[\[ ?)$")  # the verb `vote` takes those


class Form(Enum):
    VOTE = auto()
    UNVOTE = auto()
    LIKELY = auto()  # in bold or capitals, with no colon: unless it names a player, it may be a sentence
    UNMARKED = auto()  # a plain `vote Bo`, or `vote: Bo` in mid-line: it counts only after an unvote


@dataclass(frozen=True)
class Phrase:
    form: Form
    name: str = ""  # as typed, with any words that follow it


def find_phrases(lines: Iterable[ProseLine]) -> list[Phrase]:
    """Each vote and unvote, in the order written."""
    return [phrase for line in lines for _, phrase in sorted(_in_line(line), key=lambda found: found[0])]


def after_commands(lines: Sequence[ProseLine]) -> list[Phrase]:
    """Those below the last `!vote` or `!unvote`. None, if there is no such command."""
    rows = [row for row, line in enumerate(lines) if any(map(_is_command, _KEYWORD.finditer(line.text)))]
    return find_phrases(lines[rows[-1] + 1 :]) if rows else []


def _is_command(keyword: re.Match[str]) -> bool:
    return bool(
        _COMMAND_OPENING.search(keyword.string, max(0, keyword.start() - len("[[ ")), keyword.start())
    )


def phrases_of_command(verb: str, rest: str) -> list[Phrase]:
    """Of `!vote` or `!unvote`. The second may go on to vote."""
    if verb == "vote":
        return [Phrase(Form.UNVOTE) if _is_unvote(rest) else Phrase(Form.VOTE, rest)]
    votes = (Phrase(Form.VOTE, _name(rest[k.end() :])) for k in _KEYWORD.finditer(rest) if not k["unvote"])
    return [Phrase(Form.UNVOTE), *islice(votes, 1)]


def _is_unvote(name: str) -> bool:
    """Where votes have a tag and unvotes have none, people vote for "unvote"."""
    return _name(name).casefold() == "unvote"


def _in_line(line: ProseLine) -> Iterator[tuple[int, Phrase]]:
    for tag in _TAGS.finditer(line.text):
        is_unvote = tag[1].lower().startswith("u") or _is_unvote(tag[2])
        yield tag.start(), Phrase(Form.UNVOTE) if is_unvote else Phrase(Form.VOTE, _name(tag[2]))
    text = _TAGS.sub(lambda tag: "." * len(tag[0]), line.text)
    keywords: list[tuple[re.Match[str], Form]] = []
    for keyword in _KEYWORD.finditer(text):
        follows_unvote = bool(keywords) and keywords[-1][1] is Form.UNVOTE
        if form := _form(keyword, _bold_around(line, keyword), follows_unvote):
            keywords.append((keyword, form))
    ends = [*(keyword.start() for keyword, _ in keywords[1:]), len(text)]
    for (keyword, form), end in zip(keywords, ends, strict=False):
        bold = _bold_around(line, keyword)
        in_bold = _name(text[keyword.end() : min(end, bold[1])]) if bold else ""
        name = "" if form is Form.UNVOTE else in_bold or _name(text[keyword.end() : end])
        form = Form.UNVOTE if form is Form.VOTE and _is_unvote(name) else form
        if name or form is Form.UNVOTE or (form is Form.VOTE and end == len(text)):
            yield keyword.start(), Phrase(form, name)


def _bold_around(line: ProseLine, keyword: re.Match[str]) -> tuple[int, int] | None:
    middle = (keyword.start() + keyword.end()) // 2
    begun = bisect_right(line.bold, middle, key=lambda stretch: stretch[0])
    return line.bold[begun - 1] if begun and middle < line.bold[begun - 1][1] else None


def _form(keyword: re.Match[str], bold: tuple[int, int] | None, follows_unvote: bool) -> Form | None:
    """What the word "vote" or "unvote" is here. None if it is only part of a sentence."""
    start = bold[0] if bold else 0
    before, after = keyword.string[start : keyword.start()][-80:], keyword.string[keyword.end() :]
    opens = not any(map(str.isalnum, before)) and not before.endswith(('"', "“"))
    is_marked = keyword["colon"] or keyword["hashes"]
    if _is_command(keyword):
        return None
    if _NOT_MEANT.search(before) or _ABOUT_VOTES.match(after.lstrip()):
        return None
    if not (opens or follows_unvote or keyword["hashes"] or bold):
        is_misplaced = is_marked and not keyword["unvote"] and _CLAUSE_BEGINS.search(before)
        return Form.UNMARKED if is_misplaced and not before.endswith(('"', "“")) else None
    if is_marked:
        return Form.UNVOTE if keyword["unvote"] else Form.VOTE
    if bold and not (follows_unvote or _CLAUSE_BEGINS.search(before)):
        return None
    if keyword["unvote"]:
        own = after[: bold[1] - keyword.end()] if bold else after
        return None if _SENTENCE.match(own) and not keyword[0].isupper() else Form.UNVOTE
    return Form.LIKELY if bold or follows_unvote or keyword[0].isupper() else Form.UNMARKED


def _name(text: str) -> str:
    name = text.strip(" :：;,.=_")
    return name if any(map(str.isalnum, name)) else ""
