"""What all markups share in writing a reply: the layout, and keeping text from being taken for more."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from pbp_adapters import document
from pbp_adapters.markup.words import HAIR_SPACE
from pbp_adapters.posts import Account

_LINE_ENDS = re.compile(r"[\t-\r\x1c-\x1f\x85\u2028\u2029]+")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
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
    fold: str = ""  # around all the small print, with {title} and {body}
    small: str = "{}"  # around each line of it
    mention: str = ""  # with {id}, {name}, {slug} (the name with hyphens for spaces) or {text} (it, escaped)
    breaker: str = "\u200b"  # an invisible character that the forum keeps

    def write(self, blocks: Sequence[document.Block]) -> str:
        return "\n\n".join(filter(None, map(self._block, blocks)))

    @abstractmethod
    def _escape(self, text: str) -> str:
        """Make the markup's own signs stand for themselves."""

    @abstractmethod
    def _code(self, text: str) -> str: ...

    @abstractmethod
    def _link(self, text: str, url: str) -> str: ...

    @abstractmethod
    def _table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str: ...

    def _block(self, block: document.Block) -> str:
        match block:
            case document.Heading(text):
                return self.heading.format(self._text(text))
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
        # The title may sit in a quoted attribute.
        title = self._text(title.replace('"', "”").replace("]", ")").replace("[", "("))
        return self.fold.format(title=title, body=self._paragraph(lines))

    def _paragraph(self, lines: Iterable[str]) -> str:
        return self.paragraph.format(self.line_break.join(lines))

    def _line(self, line: document.Line) -> str:
        return "".join(self._span(span) for span in line if text_of(span)).strip()

    def _span(self, span: document.Span) -> str:
        match span:
            case document.Bold(text):
                return self.bold.format(self._text(text))
            case document.Italic(text):
                return self.italic.format(self._text(text))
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

    def _text(self, text: str) -> str:
        return self._escape(self._defused(text))

    def _defused(self, text: str) -> str:
        return defused(_OPENINGS.sub(rf"\g<0>{HAIR_SPACE}", one_line(text)), self.breaker)


def defused(text: str, breaker: str) -> str:
    return _TRIGGERS.sub(rf"\g<0>{breaker}", text)


def one_line(text: str) -> str:
    return _CONTROLS.sub("", _LINE_ENDS.sub(" ", text))


def text_of(span: document.Span) -> str:
    if isinstance(span, document.Mention):
        return span.account.name
    return span if isinstance(span, str) else span.text


def _row_as_line(header: Sequence[str], row: Sequence[document.Line]) -> document.Line:
    line: list[document.Span] = [document.Bold(span) if isinstance(span, str) else span for span in row[0]]
    for title, cell in zip(header[1:], row[1:], strict=False):
        if any(map(text_of, cell)):
            # A lone cell with words in it, such as "hp 8/10", speaks for itself.
            is_plain = len(row) == 2 and any(map(str.isalpha, "".join(map(text_of, cell))))
            line += [f" · {title}: " if title and not is_plain else " · ", *cell]
    return tuple(line)
