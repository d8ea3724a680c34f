"""Markdown. The defaults are CommonMark with tables and strike-through."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from pbp_adapters.document import Block, Bold, Folded, Italic, Line, Small, Span, Strike
from pbp_adapters.markup.html import HtmlReader
from pbp_adapters.markup.words import BOX_MARK
from pbp_adapters.markup.writer import Writer, one_line, text_of
from pbp_adapters.posts import Marked

_RENDERED = HtmlReader(from_markdown=True)
_MAY_OPEN_A_BLOCK = re.compile(r"[-+#=:$\\\d]")
_LOOSE_UNDERSCORE = r"(?<![^\W_])_|_(?![^\W_])"


@dataclass(frozen=True, kw_only=True)
class Markdown(Writer):
    bold: str = "**{}**"
    italic: str = "*{}*"
    strike: str = "~~{}~~"
    heading: str = "### {}"
    line_break: str = "  \n"
    tables: bool = True
    link: str = "[{text}]({url})"
    escaped: str = "\\`*~[]>|"  # the signs that take a backslash wherever they stand
    less_than: str = "<"  # an entity, where the breaker is not enough to stop <a@b> becoming a link
    star: str = "\\*"  # an entity, where a backslash does not work within italics
    boxes_small_print: bool = False  # a code block is the only small type that the forum has

    html: bool = False  # posts may hold HTML
    unwrap: tuple[str, ...] = ()  # patterns for the forum's own marks, of which only group 1 is read
    spoiler: str = ""  # a pattern for the forum's own spoiler, with its words in group 1

    def read(self, source: str) -> str:
        """The author's own words in `source`."""
        return _RENDERED.read(self._rendered(source, spoiler=r"\1"))

    def marked(self, source: str) -> Marked:
        return _RENDERED.marked(self._rendered(source, spoiler=""))

    def _rendered(self, source: str, *, spoiler: str) -> str:
        source = re.sub(self.spoiler, spoiler, source) if self.spoiler else source
        for pattern in self.unwrap:
            source = re.sub(pattern, r"\1", source)
        return _renderer(self.html)(source)

    def _escape(self, text: str) -> str:
        # Before a link, a last "!" would make an image of it.
        text = re.sub(f"[{re.escape(self.escaped)}]|{_LOOSE_UNDERSCORE}|!$|(?<= )#+ *$", r"\\\g<0>", text)
        return text.replace("<", self.less_than).replace("\\*", self.star)

    def _block(self, block: Block) -> str:
        if not (self.boxes_small_print and isinstance(block, Folded)):
            return super()._block(block)
        body = "\n".join(map(self._defused, filter(None, (block.title, *block.lines))))
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
        return f"{fence}text\n{BOX_MARK}{body}\n{fence}"

    def _code(self, text: str) -> str:
        text = text.strip()
        fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
        if len(fence) > 2:  # three would open a block
            return self._code(text.replace("`", "'"))
        padding = " " if "`" in text else ""
        return f"{fence}{padding}{text}{padding}{fence}" if text else ""

    def _link(self, text: str, url: str) -> str:
        return self.link.format(text=text, url=url)

    def _table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        lines = (header, [":--"] * len(header), *rows)
        escaped = ([re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in cells] for cells in lines)
        return "\n".join(f"| {' | '.join(cells)} |" for cells in escaped)

    def _line(self, line: Line) -> str:
        spans = [part for span in line for part in _spaces_outside(span) if text_of(part)]
        text = ""
        for before, span, after in zip([" ", *spans], spans, [*spans[1:], " "], strict=False):
            piece = self._touching(span, before, after)
            if text[-1:] in ("*", "~", "`") and piece[:1] in ("*", "~", "`"):
                text += self.breaker
            text += piece
        if not _MAY_OPEN_A_BLOCK.match(text := text.strip()):
            return text
        text = re.sub(r"^(\d+)([.)])(?=\s|$)", r"\1\\\2", text)
        return re.sub(r"^(?:[=:$]|\\\[)", rf"{self.breaker}\g<0>", re.sub(r"^[-+#]", r"\\\g<0>", text))

    def _touching(self, span: Span, before: Span, after: Span) -> str:
        """Stars between punctuation and a letter are no emphasis, so the breaker stands in for a letter."""
        if not isinstance(span, Bold | Italic | Strike):
            return self._span(span)
        template = {Bold: self.bold, Italic: self.italic, Strike: self.strike or "{}✗"}[type(span)]
        left = self.breaker if not span.text[0].isalnum() and _is_wordlike(before, -1) else ""
        right = self.breaker if not span.text[-1].isalnum() and _is_wordlike(after, 0) else ""
        return template.format(left + self._text(span.text) + right)


def _is_wordlike(span: Span, index: int) -> bool:
    return not isinstance(span, str) or (
        unicodedata.category(span[index])[0] != "Z" and span[index] not in "),"
    )


def _spaces_outside(span: Span) -> tuple[Span, ...]:
    if isinstance(span, Small):  # `small` may work only on a whole line
        span = Italic(span.text)
    if not isinstance(span, Bold | Italic | Strike):
        return (one_line(span) if isinstance(span, str) else span,)
    text = one_line(span.text)
    return " " * text[:1].isspace(), type(span)(text.strip()), " " * text[-1:].isspace()


@cache
def _renderer(html: bool) -> Callable[[str], str]:
    from markdown_it import MarkdownIt  # slow to load, and a scraped page is read without it

    parser = MarkdownIt("commonmark", {"breaks": True, "html": html}).enable(["table", "strikethrough"])
    # Without "reference", a line such as `[Sneak]: [[1d20]]` stays text.
    return parser.disable("reference").render
