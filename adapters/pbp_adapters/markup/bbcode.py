"""BBCode. The defaults are the few tags that every engine has."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

from pbp_adapters.markup.marks import BBCODE_MARKS, ITEM, LIST, QUOTED, finish_marked
from pbp_adapters.markup.words import BLOCK_HOLE, CODE_MARK, EDGE, HOLE, finish, typed
from pbp_adapters.markup.writer import Writer, defused
from pbp_adapters.posts import Marked

_TAG = re.compile(
    r"""(?!(?<=\[)(?<!\[\[)\[[^\[\]\n]{0,500}+\]\])"""  # the inside of [[table Loot]] is no BBCode
    r"""\[(/?)(\*|[a-z]+\d?)(?:=https?://[^\[\]\s]++|[= ](?>(?:"[^"\n]{0,300}"|[^\[\]\n]){0,500}))?\]""",
    re.IGNORECASE,
)
_RAW = {
    **dict.fromkeys(("code", "php", "html"), BLOCK_HOLE),
    **dict.fromkeys(("icode", "c", "tt", "img", "attach", "media", "video"), HOLE),
}
_MARKED_CODE = re.compile(rf"\[b\]{CODE_MARK}.{{0,2000}}?\[/b\]", re.IGNORECASE)
_LITERAL = ("plain", "noparse", "nobbc")
_BLOCKS = re.compile(r"\*|li|list|center|left|right|justify|indent|heading|hr|spoiler|table|tr")
_ELEMENTS = {"b": "b", "i": "i", "s": "s", "quote": "blockquote", "code": "pre", "icode": "code", "url": "a"}
_ELEMENTS |= {"spoiler": "details", "table": "table", "tr": "tr", "td": "td", "th": "th"}
_MARKS = {**BBCODE_MARKS, "list": LIST, **dict.fromkeys(("*", "li"), (ITEM.around("-"), ""))}
_INLINE = re.compile("[bius]|strike|su[bp]|color|size|font|highlight|url|email|user|member|ispoiler")


@dataclass(frozen=True, kw_only=True)
class BBCode(Writer):
    bold: str = "[b]{}[/b]"
    italic: str = "[i]{}[/i]"
    strike: str = ""
    heading: str = "[b]{}[/b]"
    line_break: str = "\n"
    colour: str = "[color={colour}]{text}[/color]"
    link: str = "[url={url}]{text}[/url]"
    header_cell: str = "[td][b]{}[/b][/td]"
    cell: str = "[td]{}[/td]"
    code: str = ""  # inline code, within which the forum parses nothing
    code_look: str = "{}"  # around the bold text that stands in for it
    literal: str = ""  # stops tags, smilies and links, as [nobbc] does

    def read(self, source: str) -> str:
        """The author's own words in `source`. A quote or code that is never closed runs to the end."""
        return finish("".join(_pieces(typed(source), marking=False)))

    def marked(self, source: str) -> Marked:
        # A pasted table keeps its tabs.
        return finish_marked("".join(_pieces("\t".join(map(typed, source.split("\t"))), marking=True)))

    def _escape(self, text: str) -> str:
        # No text can close the wrapper: every "[" is followed by the breaker.
        if self.literal and re.search(r"[\[:;=]\S|[8yn]\)|\^-\^|o_o|o\.o|\?\?\?", text, re.IGNORECASE):
            return self.literal.format(text)
        return text

    def _code(self, text: str) -> str:
        if self.code:
            closer = re.escape(self.code.partition("{}")[2][1:])
            return self.code.format(re.sub(rf"(?i)\[(?={closer})", f"[{self.breaker}", text))
        # Tags are read without regard to the mark, so as a breaker it leaves the command fit to be copied.
        text = self._escape(defused(text, CODE_MARK))
        return self.code_look.format(f"[b]{CODE_MARK}{text}[/b]")

    def _link(self, text: str, url: str) -> str:
        return self.link.format(text=text, url=url)

    def _table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        lines = [map(self.header_cell.format, header), *(map(self.cell.format, row) for row in rows)]
        return "[table]" + "\n".join(f"[tr]{''.join(cells)}[/tr]" for cells in lines) + "[/table]"


def html_of(source: str) -> str:
    """Enough of it to show a post's words and links, where a forum serves only the source."""
    pieces: list[str] = []
    position = 0
    while tag := _TAG.search(source, position):
        pieces += (escape(source[position : tag.start()]), _element(tag))
        name, position = tag[2].lower(), tag.end()
        if not tag[1] and (name in _RAW or name in _LITERAL):
            closer = _closer(name, source, position)
            pieces.append(escape(source[position : closer.start()]))
            position = closer.start()
    return "".join([*pieces, escape(source[position:])]).replace("\n", "<br>")


def _closer(name: str, source: str, position: int) -> re.Match[str]:
    """A tag that is never closed runs to the end."""
    closer = re.compile(rf"\[/{name}\]|\Z", re.IGNORECASE).search(source, position)
    assert closer
    return closer


def _element(tag: re.Match[str]) -> str:
    closing, name = tag[1], tag[2].lower()
    value = escape(tag[0][tag.end(2) - tag.start() + 1 : -1].strip("\"'"))
    if name in _LITERAL or (name not in _ELEMENTS and _INLINE.fullmatch(name)):
        return ""
    if name not in _ELEMENTS:
        return "<br>" if _BLOCKS.fullmatch(name) else escape(tag[0])
    openings = {"url": f'<a href="{value}">', "spoiler": f"<details><summary>{value}</summary>"}
    return f"</{_ELEMENTS[name]}>" if closing else openings.get(name, f"<{_ELEMENTS[name]}>")


def _pieces(source: str, *, marking: bool) -> Iterator[str]:
    source = _MARKED_CODE.sub(HOLE, re.sub(r"\r\n?", "\n", source))
    position = depth = quote_start = 0
    while tag := _TAG.search(source, position):
        closing, name = bool(tag[1]), tag[2].lower()
        text, position, piece = source[position : tag.start()], tag.end(), _replacement(tag)
        if marking and (mark := _MARKS.get(name)):
            piece = EDGE * (piece == EDGE) + mark[closing]
        if not closing and (name in _RAW or name in _LITERAL):
            closer = _closer(name, source, position)
            raw, position = source[position : closer.start()], closer.end()
            piece = _RAW.get(name, raw)
            piece += QUOTED.around(raw) * (marking and piece == BLOCK_HOLE)
        if not depth:
            yield text + piece
        if name == "quote":
            if marking and closing and depth == 1:
                yield QUOTED.around(_TAG.sub(_as_quoted, source[quote_start : tag.start()]))
            quote_start = quote_start if depth else position
            depth = max(0, depth + (-1 if closing else 1))
    if not depth:
        yield source[position:]


def _as_quoted(tag: re.Match[str]) -> str:
    piece = _replacement(tag)
    return "\n" if piece in (EDGE, BLOCK_HOLE) else piece


def _replacement(tag: re.Match[str]) -> str:
    closing, name = bool(tag[1]), tag[2].lower()
    if name == "quote" and not closing:
        return BLOCK_HOLE
    if name in ("td", "th"):
        return "" if closing or tag.string[tag.start() - 4 : tag.start()].lower() == "[tr]" else " | "
    if _BLOCKS.fullmatch(name):
        return EDGE
    return "" if _INLINE.fullmatch(name) else tag[0]
