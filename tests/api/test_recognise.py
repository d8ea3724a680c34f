import json

import pytest

from pbp_adapters import errors
from pbp_adapters.api.addresses import site_of
from pbp_adapters.detect import saved as saved_files
from pbp_adapters.detect.saved_json import saved_page
from tests.standins import connect
from tests.standins.discourse import DiscourseStandIn
from tests.standins.nodebb import NodeBBStandIn
from tests.standins.reddit import RedditStandIn
from tests.support import SHARED, needs_shared

FORUMS = SHARED / "forums"
REDDIT, DISCORD, SITE = "https://www.reddit.com", "https://discord.com", "https://forum.example"


@pytest.mark.parametrize(
    ("address", "kind", "url", "thread_id"),
    [
        ("https://www.reddit.com/r/pbp/comments/1abcde/the_keep/", "reddit", REDDIT, "1abcde"),
        ("old.reddit.com/r/pbp/comments/1abcde/the_keep/kx9z0a1/?context=3", "reddit", REDDIT, "1abcde"),
        (" https://reddit.com/user/gm/comments/1ABCDE.json\n", "reddit", REDDIT, "1abcde"),
        ("https://redd.it/1abcde", "reddit", REDDIT, "1abcde"),
        ("https://discord.com/channels/11/22", "discord", DISCORD, "22"),
        ("<https://ptb.discordapp.com/channels/11/22/33>", "discord", DISCORD, "22"),
        ("https://discord.com/channels/11/22/threads/33", "discord", DISCORD, "33"),
        (f"{SITE}/t/the-keep/42/17?u=morgan", "discourse", SITE, "42"),
        (f"{SITE}/t/42/17", "discourse", SITE, "42"),
        (f"{SITE}/community/t/2024-campaign/42.json", "discourse", f"{SITE}/community", "42"),
        (f"{SITE}/topic/42/the-keep/17?page=2", "nodebb", SITE, "42"),
        (f"{SITE}/forum/api/topic/42", "nodebb", f"{SITE}/forum", "42"),
    ],
)
def test_an_address_gives_the_kind_the_site_and_the_thread(address, kind, url, thread_id):
    assert site_of(address) == (kind, url)
    assert connect({"kind": kind, "url": url}).thread(address).id == thread_id


@pytest.mark.parametrize(
    "path", ["threads/vol.2-the-keep.42/page-3#post-9", "threads/42", "index.php?threads/keep.42/&s=1"]
)
def test_xenforos_addresses(path):
    assert connect({"kind": "xenforo-api", "url": f"{SITE}/c/"}).thread(f"{SITE}/c/{path}").id == "42"


@pytest.mark.parametrize(
    "address", [f"{SITE}/viewtopic.php?t=4", f"{SITE}/topic/42-invision/", "http://[", ""]
)
def test_other_addresses_are_not_claimed(address):
    assert site_of(address) is None


@pytest.mark.parametrize(
    ("kind", "url", "address", "says"),
    [
        ("reddit", REDDIT, f"{REDDIT}/r/pbp/s/AbCdEf", "share link"),
        ("reddit", REDDIT, f"{REDDIT}/r/pbp/", "should look like"),
        ("reddit", REDDIT, f"{REDDIT}/popular", "should look like"),
        ("reddit", REDDIT, "123456", "should look like"),
        ("discord", DISCORD, f"{DISCORD}/channels/@me/22", "Copy Link"),
        ("discourse", SITE, "https://other.example/t/keep/42", "on forum.example"),
        ("nodebb", "forum.example", f"{SITE}/topic/42", "needs its address"),
    ],
)
def test_a_wrong_address_says_what_is_wanted(kind, url, address, says):
    with pytest.raises(errors.BadSettings, match=says):
        connect({"kind": kind, "url": url}).thread(address)


@pytest.mark.parametrize("stand_in", [RedditStandIn, DiscourseStandIn, NodeBBStandIn])
def test_a_saved_answer_reads_as_the_live_one(stand_in):
    with stand_in() as site:
        game, bot = site.start_thread(), connect(site.settings())
        for number in range(25):
            site.post(game, "Alice", f"> [[1d4]]\n\n[[1d6+{number}]]")
        live = bot.page(bot.thread(game.url))
        kind, saved = saved_page(json.dumps(site.answer(site.requests[-1]).body))
    assert (kind, saved.next, saved.title) == (site.kind, live.next, live.title)
    assert [(post.id, post.author_id, post.text) for post in saved.posts] == [
        (post.id, post.author_id, post.text) for post in live.posts
    ]


def test_reddit_saved_from_a_browser_still_has_quotes():
    data = {
        "id": "a",
        "link_id": "t3_b",
        "created_utc": 0,
        "body": "&gt; [[1d4]]\n\n[[5d6&gt;4]]",
        "body_html": "&lt;p&gt;",
    }
    _, page = saved_page(json.dumps({"kind": "t1", "data": data}))
    assert page.posts[0].text == "[[5d6>4]]"


@pytest.mark.parametrize("data", ["{}", "[]", "7", '{"post_stream": 1}', '{"errors": ["Not found"]}'])
def test_json_without_posts_is_an_error(data):
    with pytest.raises(errors.Unreadable):
        saved_page(data)


@pytest.mark.parametrize("data", ["<html>", "", "[b]Hello[/b]"])
def test_what_is_not_json_is_left_to_others(data):
    assert saved_page(data) is None


@needs_shared
@pytest.mark.parametrize("kind", ["discourse", "reddit"])
def test_real_answers(kind):
    for name, expected in json.loads((FORUMS / "saved" / kind / "expected.json").read_text("utf-8")).items():
        found, page = saved_page((FORUMS / "saved" / kind / name).read_text("utf-8"))
        read = {post.id: (post.author, post.author_id) for post in page.posts}
        wanted = {
            post["id"].removeprefix("t1_"): (post["author"], post["author_id"]) for post in expected["posts"]
        }
        assert (found, page.next) == (kind, None)
        assert read.keys() - wanted.keys() <= {page.posts[0].id}  # Reddit's submission
        assert {who for key, who in wanted.items() if read.get(key) != who} <= {("[deleted]", None)}


@needs_shared
def test_real_nodebb_answers():
    for name in ("topic-page1-guest", "topic-page1-admin"):
        kind, page = saved_page((FORUMS / "nodebb" / f"{name}.json").read_text("utf-8"))
        words = {post.id: post.text for post in page.posts}
        assert (kind, page.next, len(words), "14" in words) == ("nodebb", "2", 19, False)
        assert words["11"] == "Mine: [roll]1d8[/roll]"
        assert "[roll]2*3+1d4*2[/roll]" in words["15"]
        assert words["16"] == "Label [roll]1d20+5[/roll](attack) and [[1d6]](damage)"
    for name in ("err-locked", "err-private-bot", "topic-missing", "topic-page-past-end", "post-get-deleted"):
        with pytest.raises(errors.Unreadable):
            saved_page((FORUMS / "nodebb" / f"{name}.json").read_text("utf-8"))


def nodebb_topic(**post):
    post = {
        "pid": 1,
        "uid": 2,
        "user": {"username": "Ash"},
        "content": "Hi",
        "timestamp": 1767225600000,
    } | post
    pagination = {"currentPage": 1, "pageCount": 1}
    return json.dumps({"tid": 1, "title": "The keep", "posts": [post], "pagination": pagination})


def test_half_an_emoji_hides_no_post():
    (post,) = saved_page(nodebb_topic(user={"username": "Ash\ud83c"}))[1].posts
    assert (post.author, post.posted_at.isoformat()) == ("Ash\ud83c", "2026-01-01T00:00:00+00:00")


def test_a_time_that_makes_no_sense_is_unreadable():
    with pytest.raises(errors.Unreadable, match="not what its API should give"):
        saved_page(nodebb_topic(timestamp="yesterday"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_answer_is_read_however_it_was_saved(encoding):
    content = nodebb_topic(content="NAME").replace("NAME", "Zoë’s turn").encode(encoding)
    assert saved_files.saved_page(content)[1].posts[0].text == "Zoë’s turn"


@pytest.mark.parametrize(
    "pagination", [{"currentPage": 1, "pageCount": "many"}, {"currentPage": None, "pageCount": 2}]
)
def test_an_answer_whose_page_numbers_are_no_numbers_is_an_error(pagination):
    post = {"pid": 1, "uid": 0, "content": "<p>Hello</p>", "timestamp": 0}
    with pytest.raises(errors.Unreadable, match="not what its API should give"):
        saved_page(json.dumps({"tid": 1, "title": "Keep", "posts": [post], "pagination": pagination}))
