"""Which forum a thread's address belongs to, found out as a guest."""

import re
from dataclasses import replace
from importlib.metadata import entry_points
from typing import NamedTuple
from urllib.parse import urlsplit

from pbp_adapters.api import addresses as services
from pbp_adapters.detect.engines import candidates, is_surely, unknown_engine
from pbp_adapters.errors import BadSettings, ForumError
from pbp_adapters.forum import Forum, Settings
from pbp_adapters.http import Response, Session
from pbp_adapters.posts import Page
from pbp_adapters.web.addresses import parse_address, whole_address
from pbp_adapters.web.profile import OwnProfile, Profile
from pbp_adapters.web.profile_loading import is_built_in, load_profile
from pbp_adapters.web.reading import lone_page
from pbp_adapters.web.webpage import WebPage


class Site(NamedTuple):
    kind: str
    url: str  # the forum's
    thread: str  # an address that the forum's adapter will take

    def as_guest(self) -> Forum:
        (point,) = entry_points(group="pbp.adapters", name=self.kind)
        adapter: type[Forum] = point.load()
        return adapter(adapter.settings_type(kind=self.kind, url=self.url), {})


def site_of(address: str, kind: str | None = None) -> Site:
    """Reads the page unless its address alone tells. A forum that only members may read is recognised too."""
    address = whole_address(address)
    return _by_address(address, kind) or _by_page(address, _fetch(address), kind)


def live_page(address: str, kind: str | None = None, profile: OwnProfile | None = None) -> tuple[str, Page]:
    """Read the page at an address. On a scraped forum, `next` is the address of the following one."""
    address = whole_address(address)
    if not (site := _by_address(address, kind)):
        response = _fetch(address)
        likeliest = next(iter(candidates(response.decoded()[1], kind, profile)), "")
        if profile or (is_built_in(likeliest) and likeliest != "nodebb"):
            web_page = WebPage.from_response(response, load_profile(likeliest, profile))
            try:
                page = lone_page(web_page)
            except ForumError:
                if kind or profile or is_surely(likeliest, web_page.source):
                    raise
                response.check()
                raise unknown_engine(web_page.source) from None
            return likeliest, replace(page, next=page.next and web_page.resolve(page.next))
        site = _by_page(address, response, kind)
    forum = site.as_guest()
    return site.kind, forum.page(forum.thread(site.thread))


def _by_address(address: str, kind: str | None) -> Site | None:
    guess = services.site_of(address)
    return Site(*guess, address) if guess and guess[0] in (kind, "reddit", "discord") else None


def _by_page(address: str, response: Response, kind: str | None) -> Site:
    source = response.decoded()[1]
    kinds = candidates(source, kind, None)
    for candidate in kinds:
        for link in (response.url, address):
            if (guess := services.site_of(link)) and guess[0] == candidate:
                return Site(*guess, link)
        engine = candidate.removesuffix("-api")
        if is_built_in(engine) and (found := _on_page(address, response, load_profile(engine))):
            return Site(candidate, *found)
    response.check()
    if kind or any(is_surely(each, source) for each in kinds):
        raise BadSettings(
            "That is not a thread's address. Click the thread's title, and copy the address there."
        )
    raise unknown_engine(source)


def _on_page(address: str, response: Response, profile: Profile) -> tuple[str, str] | None:
    page = WebPage.from_response(response, profile)
    # A link to one post does not name its thread, but its page does.
    for link in (response.url, address, *page.own_links):
        if found := parse_address(link, profile):
            # Where addresses are rewritten into folders, only <base> says where the forum is.
            forum = page.base.rpartition("/")[0] if page.base != page.url else found.forum
            found = parse_address(link, profile, f"{forum}/") or found
            return forum, f"{forum}/{found.path}"
    return None


def _fetch(address: str) -> Response:
    session = Session(Settings(kind="", url=address), {})
    response = session.get(address)
    # Spirit's redirect to a thread's full address loses the page.
    if (page := re.search(r"\?page=\d+$", address)) and not urlsplit(response.url).query:
        return session.get(response.url + page[0])
    return response
