"""Addresses, selectors and profiles as a GM would give them."""

import re

import pytest

from pbp.config.profiles import read_profile
from pbp.errors import UsageError
from pbp.games.forums import open_forum
from pbp_adapters.errors import BadSettings
from tests.support import ROOT
from tests.web.support import redirect, scraper
from tests.web.test_engines import page_of

HOME = "https://forum.example/board"


@pytest.mark.parametrize(
    ("kind", "pasted", "path"),
    [
        ("phpbb", "viewtopic.php?f=3&amp;t=42&amp;start=20", "viewtopic.php?t=42"),
        ("phpbb", "the-keep-t42-s15.html", "viewtopic.php?t=42"),
        ("mybb", "showthread.php?pid=7&tid=42#pid7", "showthread.php?tid=42"),
        ("smf", "index.php/topic,42.15.html", "index.php?topic=42"),
        ("xenforo", "index.php?threads/2024-the-keep.42/unread", "index.php?threads/2024-the-keep.42/"),
        ("xenforo", "threads/42", "index.php?threads/42/"),
        ("vbulletin", "showthread.php/42-The-Keep?p=7", "showthread.php?t=42"),
        ("vbulletin", "games/42-the-keep-2.html", "showthread.php?t=42"),
        ("invision", "topic/42-the-keep/?do=findComment&comment=7", "topic/42-the-keep/"),
        ("invision", "index.php?showtopic=42", "index.php?/topic/42-x/"),
        ("spirit", "topic/42/the-keep/?page=2#c21", "topic/42/the-keep/"),
    ],
)
def test_a_threads_address(kind, pasted, path):
    forum = scraper({"kind": kind, "url": f"{HOME}/index.php"})
    thread = forum.thread(f" www.Forum.example/board/{pasted}\n")
    assert (thread.id, thread.url) == ("42", f"{HOME}/{path}")
    assert forum.thread(thread.url) == thread


@pytest.mark.parametrize(
    ("address", "advice"),
    [
        (f"{HOME}/viewtopic.php?p=8#p8", "Click the thread's title"),
        ("https://other.example/viewtopic.php?t=1", "is on other.example"),
        ("ftp://forum.example/", "no web address"),
        ("https://forum.example:port/", "no web address"),
    ],
)
def test_an_address_that_is_no_threads(address, advice):
    with pytest.raises(BadSettings, match=advice):
        scraper({"kind": "phpbb", "url": HOME}).thread(address)


@pytest.mark.parametrize(
    ("keys", "advice"),
    [
        ({"url": ""}, "needs a url"),
        ({"password": "x"}, "no username"),
        ({"cookie": "abc"}, "Cookie header"),
        ({"timezone": "Europe"}, "no time zone"),
        ({"profile": 1}, "name of a file"),
        ({"kind": "custom"}, "Name a file"),
        ({"selectors": {"autor": "a"}}, "Did you mean author"),
        ({"selectors": {"body": "div["}}, r"“div\[”"),
        ({"selectors": {"body": "div =~ ("}}, "unterminated"),
        ({"selectors": {"body": 1}}, "body must be text"),
        ({"selectors": {"post": ""}}, "selectors.post is missing"),
    ],
)
def test_a_mistake_in_the_config(tmp_path, keys, advice):
    with pytest.raises(UsageError, match=advice):
        open_forum({"kind": "phpbb", "url": HOME} | keys, tmp_path, {})


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("[reply", "skin.toml, line 1: this is not valid TOML"),
        ("max_length = 'long'", "max_length must be a whole number"),
        ("[reply]\nurl = '{topic}'", "may name only"),
        ("[reply]\ndone = '('", "unterminated"),
        ("[trouble]\nlockd = 'a'", "line 2: .*Did you mean locked"),
        ("[inbox.selectors]\nbdy = 'a'", "line 2: .*Did you mean body"),
        ("[login]\nform = ['a', 'div[']", r"line 2: form: “div\[”"),
        ("[writing]\nblod = ''", "blod"),
        ("[writing]\nbold = '{text}'", "cannot be used"),
        ("[address]\npatterns = 't='", "needs a group"),
        ("[selectors]\nid = '@id =~ a{9999999999}'", "too large"),
        ("account_cookie = 'a{9999999999}'", "too large"),
    ],
)
def test_a_mistake_in_a_profile(tmp_path, text, advice):
    (tmp_path / "skin.toml").write_text(text)
    with pytest.raises(UsageError, match=advice):
        open_forum({"kind": "phpbb", "url": HOME, "profile": "skin.toml"}, tmp_path, {})


def test_a_selector_can_be_overridden_for_a_skin(server):
    server.routes["GET"] = [page_of("phpbb").replace('class="content"', 'class="words"')]
    forum = scraper({"kind": "phpbb", "url": server.url, "selectors": {"body": ".words"}})
    assert forum.page(forum.thread(f"{server.url}/viewtopic.php?t=5")).posts[0].text == "I try [[1d6]]"


def test_the_manuals_whole_profile_reads_and_replies(server, tmp_path):
    manual = (ROOT / "docs" / "profile-format.md").read_text("utf-8")
    example = re.search(r'```toml\n(name = "Tavern".*?)```', manual, re.DOTALL)[1]
    (tmp_path / "tavern.toml").write_bytes(example.replace("\n", "\r\n").encode("utf-16"))
    page = """<a href="/logout"></a><div class="post" id="post-7"><a class="user" href="/user/2">alice</a>
        <div class="text"><div class="quote">[[9d9]]</div>[[1d6]]</div></div>
        <a class="next" href="?page=2"></a><form class="reply" action="/send"></form></body>"""
    server.routes |= {"GET": [page], "POST": [redirect("/thread/5#post-8")]}
    forum = scraper(
        {
            "kind": "custom",
            "url": server.url,
            "cookie": "a=b",
            "profile": read_profile(tmp_path / "tavern.toml"),
        }
    )
    thread = forum.thread(f"{server.url}/thread/5/the-keep")
    read = forum.page(thread)
    assert (read.posts[0].id, read.posts[0].author_id, read.posts[0].text, read.next) == (
        "7",
        "2",
        "[[1d6]]",
        "2",
    )
    assert forum.reply(thread, "hello").post_id == "8"
