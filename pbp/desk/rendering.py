"""The templates, and what they may call. Whatever they print is escaped."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any
from urllib.parse import quote, urlsplit

from fastapi.responses import RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pbp.audit.log import what_changed
from pbp.desk.charts.fairness import throws_and_luck
from pbp.desk.charts.votes import chart_of, recent_polls
from pbp.desk.game_view import kept_secret
from pbp.games.importing import LARGEST_FILE
from pbp.render.blocks import Renderer, naming, printable
from pbp.render.markup import html_of
from pbp.render.safe_html import web_address
from pbp.store.entries import dice_of, told_in_private
from pbp_adapters.practice import ADDRESS
from pbp_engine.values.report import Report
from pbp_engine.values.times import show_length, show_moment
from pbp_engine.values.wording import counted


def segment(name: str) -> str:
    return quote(name, safe="")


def redirect(page: str, name: str, anchor: str = "") -> RedirectResponse:
    """To that page of a game or forum."""
    return RedirectResponse(f"/{page}/{segment(name)}{anchor}", 303)


def _from_now(moment: datetime, now: datetime) -> str:
    if abs(moment - now).total_seconds() < 120:
        return "in a moment" if moment > now else "just now"
    return f"in {show_length(moment - now)}" if moment > now else f"{show_length(now - moment)} ago"


def forum_link(url: str) -> str | None:
    """The practice forum's addresses lead nowhere, and one from the config may hold a password."""
    if url.startswith(ADDRESS) or not (address := web_address(url)):
        return None
    parts = urlsplit(address)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def _html(
    report: Report, name_of: Callable[[int], str], url_of: Callable[[int], str] = lambda _: ""
) -> Markup:
    return html_of(report, naming(name_of, lambda entry: forum_link(url_of(entry)) or ""))


def _answer_html(report: Report) -> Markup:
    """Of an answer to a request, which names no seat and spells its commands out."""
    return html_of(report, Renderer(command=printable))


_TEMPLATES = Environment(
    loader=PackageLoader("pbp.desk"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters |= {
    "segment": segment,
    "from_now": _from_now,
    "forum_link": forum_link,
    "moment": show_moment,
    "length_of_time": show_length,
    "counted": counted,
    "html": _html,
    "answer_html": _answer_html,
    "thousands": partial(str.format, "{:,}"),
}
_TEMPLATES.globals["LARGEST_FILE"] = LARGEST_FILE
_TEMPLATES.globals |= {
    each.__name__: each
    for each in (
        chart_of,
        recent_polls,
        dice_of,
        kept_secret,
        throws_and_luck,
        what_changed,
        told_in_private,
    )
}


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(values)
