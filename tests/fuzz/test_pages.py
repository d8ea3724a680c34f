"""Saved pages of each engine, and saved answers of each API."""

import json

import pytest

from pbp_adapters.detect.saved import saved_page
from pbp_adapters.errors import ForumError
from tests.fuzz.fuzzer import LONGEST_POST, words_in
from tests.standins import connect
from tests.standins.discourse import DiscourseStandIn
from tests.standins.nodebb import NodeBBStandIn
from tests.standins.reddit import RedditStandIn
from tests.web.test_engines import ENGINES, page_of


def read(text, kind=None):
    _, page = saved_page(text.encode(), kind)
    for post in page.posts:
        assert all(isinstance(each, str) for each in (post.id, post.author, post.text, post.html, post.url))
        assert not post.marked or post.marked()
    return len(page.posts)


@pytest.mark.parametrize("kind", ENGINES)
def test_pages(fuzz, kind):
    sample, posts = page_of(kind), 0
    texts = [fuzz.mangled(sample, words_in(sample)) for _ in fuzz.rounds(10)]
    for text in (*texts, *(fuzz.stretched(sample, LONGEST_POST) for _ in fuzz.rounds(1))):
        with fuzz.trying(text, ForumError):
            posts += read(text, kind)
    assert posts


@pytest.mark.parametrize("stand_in", [RedditStandIn, DiscourseStandIn, NodeBBStandIn])
def test_answers(fuzz, stand_in):
    with stand_in() as site:
        game, bot = site.start_thread(), connect(site.settings())
        site.post(game, "Alice", "> [[1d4]]\n\n**Vote: Bo** [[1d6]]")
        bot.page(bot.thread(game.url))
        answer, posts = site.answer(site.requests[-1]).body, 0
    for _ in fuzz.rounds(40):
        text = json.dumps(fuzz.altered(answer, null=True))
        with fuzz.trying(text, ForumError):
            posts += read(text)
    assert posts
