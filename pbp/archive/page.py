"""The archive as one page to read: it loads nothing and runs nothing."""

import re
from collections import Counter
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from zlib import crc32

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from pbp.archive.saved_thread import SavedPost, SavedThread
from pbp.proofs.receipts import RECEIPT_TITLE
from pbp.render.safe_html import safe_html, web_address
from pbp_adapters.markup.words import BOX_MARK

POSTS_A_JUMP = 100  # in the list of places to jump to
# The cleaner drops the small type of the bot's receipts, and its output has a fixed shape.
_RECEIPT = re.compile(
    rf"<(em|i)>{RECEIPT_TITLE}</\1><br>\s*(?P<lines>pbp1 [^<]*(?:<br>[^<]*)*)"
    rf"|<pre><code>{BOX_MARK}{RECEIPT_TITLE}\n(?P<box>[^<]*)</code></pre>"
)


def write_page(path: Path, saved: SavedThread, *, is_whole: bool) -> None:
    """Whole or not at all."""
    posts = list(saved.versions.values())
    latest = [versions[-1] for versions in posts]
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"body": _body, "day": _day, "moment": _moment, "hue": _hue, "link": web_address}
    template = environment.from_string(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
    pieces = template.generate(
        posts=posts,
        last=saved.last,
        times=sorted(post.posted_at for post in latest if post.posted_at),
        authors=Counter(post.author for post in latest).most_common(),
        jumps=list(enumerate(latest, 1))[::POSTS_A_JUMP],
        is_whole=is_whole,
    )
    draft = path.with_name(f"{path.name}.part")
    with draft.open("w", encoding="utf-8") as file:
        file.writelines(pieces)
    draft.replace(path)


def _body(post: SavedPost) -> Markup:
    if post.html:
        html = re.sub("</?span>", "", safe_html(post.html, post.url or post.thread))
        return Markup(_RECEIPT.sub(_folded, html))
    return Markup("<br>").join(post.text.splitlines())


def _folded(receipt: re.Match[str]) -> str:
    lines = receipt["lines"] or receipt["box"].replace("\n", "<br>")
    return f'<details class="receipt"><summary>{RECEIPT_TITLE}</summary>{lines}</details>'


def _day(moment: datetime) -> str:
    moment = moment.astimezone(UTC)
    return f"{moment.day} {moment:%b %Y}"


def _moment(moment: datetime) -> str:
    return f"{_day(moment)}, {moment.astimezone(UTC):%H:%M}"


def _hue(author: str) -> int:
    return crc32(author.encode()) % 360
