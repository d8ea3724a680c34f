"""What all markups share in writing a reply: the layout, and keeping text from being taken for more."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from urllib.parse import quote

from pbp_adapters import document
from pbp_adapters.markup.words import HAIR_SPACE
from pbp_adapters.posts import Account

_LINE_ENDS = re.compile(r"[\t-\r\x1c-\x1f\x85\u2028\u2029]+")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_TRIGGERS = re.compile(
    r"""
      \[ | \](?=[(\[])                  # a tag or a link
    | @(?!\s) | \b[ur](?=/\w)           # a mention
    | \#(?=[^\W\d])                     # a hashtag
    | :(?=//) | (?<=\w)\.(?=[^\W\d]{2}) # an address
    | (?<![^\W_])[:;](?=\S) | :(?=[a-z][\w+-]*:) | \((?=(?:[cr]|tm)\))  # a smiley
    | <(?![\s\d=]) | &(?=\#?\w+;)       # HTML
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Tags are read without regard to most invisible characters, but a space, however thin, stops one.
_OPENINGS = re.compile(
    r"[\[［](?=[^\w\[［]*+(?:[\[［]|roll|dice|$))|^[^\w\[［]{0,9}?[!/！／](?=[^\w\s]*+[^\W\d])", re.IGNORECASE
)

_TEXTS_KEPT = 512

# Each has a contrast of at least 3.6 with both white and a dark skin's #222222.
COLOURS = {"good": "#2a8c4a", "bad": "#d9453d", "best": "#ad7400"}


@dataclass(frozen=True, kw_only=True)
class Writer(ABC):
    """In a template, `{}` stands for the text. An empty template means that the forum has no such thing."""

    bold: str
    italic: str
    strike: str
    heading: str
    line_break: str
    paragraph: str = "{}"
    tables: bool = False
    fold: str = ""  # around all the small print, or a long answer, with {title} and {body}
    small: str = "{}"  # around each line of small print
    note: str = ""  # around a line in small type that people are meant to read
    colour: str = ""  # with {text}, and {colour} or {tone}
    mention: str = ""  # with {id}, {name}, {slug} (the name with hyphens for spaces) or {text} (it, escaped)
    breaker: str = "\u200b"  # an invisible character that the forum keeps

    def write(self, blocks: Sequence[document.Block]) -> str:
        return "\n\n".join(filter(None, map(self._section, _sections(blocks))))

    @cached_property
    def _text(self) -> Callable[[str], str]:
        """Names, dice and the signs between them recur in every post."""
        return lru_cache(maxsize=_TEXTS_KEPT)(lambda text: self._escape(self._defused(text)))

    @abstractmethod
    def _escape(self, text: str) -> str:
        """Make the markup's own signs stand for themselves."""

    @abstractmethod
    def _code(self, text: str) -> str: ...

    @abstractmethod
    def _link(self, text: str, url: str) -> str: ...

    @abstractmethod
    def _table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str: ...

    def _section(self, blocks: Sequence[document.Block]) -> str:
        first = blocks[0]
        if not (self.fold and _is_folded(first)):
            return "\n\n".join(filter(None, map(self._block, blocks)))
        title, rest = (first.text, blocks[1:]) if isinstance(first, document.Heading) else ("", blocks)
        return self._in_fold(title or "More", "\n\n".join(map(self._block, rest)))

    def _block(self, block: document.Block) -> str:
        match block:
            case document.Heading(text):
                return text and self.heading.format(self._text(text))
            case document.Paragraph(lines, small=True):
                return self._paragraph(map(self._small_line, lines))
            case document.Paragraph(lines):
                return self._paragraph(map(self._line, lines))
            case document.Table(header, rows) if self.tables:
                cells = [[self._line(cell) for cell in row] for row in rows]
                return self._table([self._line((title,)) for title in header], cells)
            case document.Table(header, rows):
                return self._paragraph(self._line(_row_as_line(header, row)) for row in rows)
            case document.Folded(title, lines):
                return self._folded(title, [self.small.format(self._line((line,))) for line in lines if line])

    def _folded(self, title: str, lines: Sequence[str]) -> str:
        if not self.fold:
            return self._paragraph([self.small.format(self._line((document.Italic(title),))), *lines])
        return self._in_fold(title, self._paragraph(lines))

    def _in_fold(self, title: str, body: str) -> str:
        # The title may sit in a quoted attribute.
        title = self._text(title.replace('"', "”").replace("]", ")").replace("[", "("))
        return self.fold.format(title=title, body=body)

    def _paragraph(self, lines: Iterable[str]) -> str:
        return self.paragraph.format(self.line_break.join(lines))

    def _line(self, line: document.Line) -> str:
        return "".join(self._span(span) for span in line if text_of(span)).strip()

    def _small_line(self, line: document.Line) -> str:
        return self.note.format(self._line(line)) if self.note else self._line(_in_italics(line))

    def _coloured(self, text: str, tone: document.Tone) -> str:
        return (
            self.colour.format(colour=COLOURS[tone], tone=tone, text=text) if tone and self.colour else text
        )

    def _span(self, span: document.Span) -> str:
        match span:
            case document.Bold(text, tone):
                return self._coloured(self.bold.format(self._text(text)), tone)
            case document.Italic(text, tone):
                return self._coloured(self.italic.format(self._text(text)), tone)
            case document.Small(text):
                return (self.italic if self.small == "{}" else self.small).format(self._text(text))
            case document.Strike(text):
                return (self.strike or "{}✗").format(self._text(text))
            case document.Code(text):
                return self._code(one_line(text))
            case document.Link(text, url) if re.match("https?://", url):
                return self._link(self._text(text), quote(url, safe="%/:?#&=;+,@!$-._~"))
            case document.Mention(account):
                return self._mention(account)
            case _:
                return self._text(text_of(span))

    def _mention(self, account: Account) -> str:
        fields = {"id": account.id, "name": account.name, "slug": account.name.replace(" ", "-")}
        used = (value for key, value in fields.items() if f"{{{key}}}" in self.mention)
        if self.mention and all(re.fullmatch(r"[^\W_]+(?:[-._]+[^\W_]+)*[-_]?", value) for value in used):
            return self.mention.format(text=self._text(account.name), **fields)
        return self.bold.format(self._text(account.name.strip()))

    def _defused(self, text: str) -> str:
        return defused(_OPENINGS.sub(rf"\g<0>{HAIR_SPACE}", one_line(text)), self.breaker)


def defused(text: str, breaker: str) -> str:
    return _TRIGGERS.sub(rf"\g<0>{breaker}", text)


def one_line(text: str) -> str:
    return _CONTROLS.sub("", unbroken(text))


def unbroken(text: str) -> str:
    return _LINE_ENDS.sub(" ", text)


def text_of(span: document.Span) -> str:
    if isinstance(span, document.Mention):
        return span.account.name
    return span if isinstance(span, str) else span.text


def _is_folded(block: document.Block) -> bool:
    return not isinstance(block, document.Folded) and block.folded


def _sections(blocks: Sequence[document.Block]) -> Iterator[list[document.Block]]:
    """Each run of blocks that is folded as one, and each other block by itself."""
    for are_folded, run in groupby(blocks, key=_is_folded):
        section: list[document.Block] = []
        for block in run:
            if section and (not are_folded or isinstance(block, document.Heading)):
                yield section
                section = []
            section.append(block)
        yield section


def _in_italics(line: document.Line) -> document.Line:
    spans: list[document.Span] = []
    for are_words, run in groupby(
        line, key=lambda span: isinstance(span, str | document.Bold | document.Italic)
    ):
        if are_words:
            spans.append(document.Italic("".join(map(text_of, run))))
        else:
            spans += run
    return tuple(spans)


def _row_as_line(header: Sequence[str], row: Sequence[document.Line]) -> document.Line:
    line: list[document.Span] = [document.Bold(span) if isinstance(span, str) else span for span in row[0]]
    for title, cell in zip(header[1:], row[1:], strict=False):
        if any(map(text_of, cell)):
            # A lone cell with words in it, such as "hp 8/10", speaks for itself.
            is_plain = len(row) == 2 and any(map(str.isalpha, "".join(map(text_of, cell))))
            line += [f" · {title}: " if title and not is_plain else " · ", *cell]
    return tuple(line)
