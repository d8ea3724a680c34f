import random
import time

import pytest

from pbp_adapters.web.activity import tokens_for
from tests.web.support import scraper
from tests.web.test_engines import page_of


@pytest.mark.parametrize("seed", range(10))
def test_no_post_leaves_its_threads_token_as_it_was(seed):
    """The list has room for five threads, and leaves out the section "hidden"."""
    chance, memory, tokens = random.Random(seed), {}, {}
    sections = {str(number): "hidden" if number < 5 else "open" for number in range(30)}
    latest = {thread: int(thread) - 30 for thread in sections}
    for sweep in range(100):
        posted = chance.sample(sorted(sections), chance.choice([0, 0, 1, 2, 9]))
        latest |= {thread: sweep * 10 + place for place, thread in enumerate(posted)}
        listed = sorted((key for key in latest if sections[key] == "open"), key=latest.get, reverse=True)
        before, tokens = tokens, tokens_for(sections, [(key, str(latest[key])) for key in listed[:5]], memory)
        assert set(tokens) == set(listed)
        assert not [thread for thread in posted if thread in tokens and tokens[thread] == before.get(thread)]
        assert posted or not sweep or tokens == before


def test_a_quiet_sweep_of_200_threads_is_one_request(server):
    feed = "".join(f'<entry><link href="index.php?topic={n}.msg{n}"/></entry>' for n in range(1, 16))
    thread = '<link rel="index" href="index.php?board=1.0">' + page_of("smf")
    server.routes |= {r"GET .*\.xml": [f'<?xml version="1.0"?><feed>{feed}</feed>'], "GET": [thread]}
    forum = scraper({"kind": "smf", "url": server.url})
    threads = [forum.thread(f"{server.url}/index.php?topic={number}.0") for number in range(1, 201)]
    for each in threads:
        forum.page(each)
    tokens = forum.activity(threads)
    assert (forum.activity(threads), len(tokens), len(server.seen)) == (tokens, 200, 202)


def test_a_thread_whose_last_post_may_still_grow_is_not_vouched_for(server):
    rows = "".join(
        f'<tr class="inline_row"><td><a id="tid_{n}"></a><a href="whoposted">3</a>' for n in (1, 2)
    )
    old = page_of("mybb").replace(
        '<div id="post_12">', '<div id="post_12"><b class="post_date">1700000000</b>'
    )
    fresh = old.replace("1700000000", str(int(time.time()) - 600))
    server.routes |= {"GET /search": [f"<table>{rows}</table></html>"], "GET .*tid=1": [old], "GET": [fresh]}
    forum = scraper({"kind": "mybb", "url": server.url})
    threads = [forum.thread(f"{server.url}/showthread.php?tid={number}") for number in (1, 2)]
    for thread in threads:
        forum.page(thread)
    assert list(forum.activity(threads)) == ["1"]
