"""HTML: as forums show posts, and as some take them."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from pbp_adapters.markup.html_reader import HtmlReader
from pbp_adapters.markup.writer import Writer


@dataclass(frozen=True, kw_only=True)
class Html(Writer, HtmlReader):
    bold: str = "<strong>{}</strong>"
    italic: str = "<em>{}</em>"
    strike: str = "<s>{}</s>"
    heading: str = "<h3>{}</h3>"
    line_break: str = "<br>"
    paragraph: str = "<p>{}</p>"
    tables: bool = True
    fold: str = "<details><summary>{title}</summary>{body}</details>"

    def _escape(self, text: str) -> str:
        return escape(text, quote=False)

    def _code(self, text: str) -> str:
        return f"<code>{self._escape(text)}</code>"

    def _link(self, text: str, url: str) -> str:
        return f'<a href="{escape(url)}">{text}</a>'

    def _table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        head = "".join(f"<th>{title}</th>" for title in header)
        body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
        return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
