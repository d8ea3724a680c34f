"""Every profile, on the small pages of engines.toml."""

import json
import re
import time
import tomllib
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

from pbp.config.profiles import read_profile
from pbp_adapters import errors
from pbp_adapters.detect.live import site_of
from pbp_adapters.detect.saved import saved_page
from pbp_adapters.posts import Account, Sent
from pbp_adapters.web.profile_loading import check_profile, load_profile
from tests.support import ROOT
from tests.web.support import redirect, scraper

ENGINES = tomllib.loads(Path(__file__).with_name("engines.toml").read_text("utf-8"))
TOKEN = '<input type="hidden" name="token" value="t"><input type="submit" name="preview">'


def page_of(kind, part="posts"):
    engine = ENGINES[kind]
    html = engine["member"] + engine[part] + "</body></html>"
    return html.replace("FORGERY", engine["forgery"]).replace("TOKEN", TOKEN)


@pytest.fixture(params=ENGINES)
def engine(request, server, pauses):
    kind = request.param
    forum = scraper({"kind": kind, "url": server.url, "username": "dicebot", "cookie": "a=b"})
    thread = forum.thread(f"{server.url}/{ENGINES[kind]['thread']}")
    return SimpleNamespace(kind=kind, forum=forum, at=thread, **ENGINES[kind])


@pytest.mark.parametrize("kind", [*ENGINES, "spirit", "nodebb"])
def test_the_profile_has_no_mistake(kind):
    read_profile(ROOT / f"adapters/pbp_adapters/web/profiles/{kind}.toml")
    check_profile(load_profile(kind))


def test_posts_are_read_and_cannot_forge_the_page(engine, server):
    server.routes["GET"] = [page_of(engine.kind)]
    page = engine.forum.page(engine.at)
    assert [(post.id, post.author, post.author_id) for post in page.posts] == [
        ("11", "alice", "2"),
        ("12", "Wanderer", None),
    ]
    assert (page.posts[0].text, "9d9" in page.posts[1].text) == ("I try [[1d6]]", False)
    assert page.posts[0].posted_at == datetime(2026, 1, 2, 3, 4, tzinfo=UTC)
    assert (engine.at.id, page.next, page.previous, len(server.seen)) == ("5", None, None, 1)
    assert "abc" not in engine.at.url


def test_the_engine_is_recognised_from_a_page_and_from_an_address(engine, server):
    server.routes["GET"] = [page_of(engine.kind)]
    assert saved_page(page_of(engine.kind).encode())[0] == engine.kind
    site = site_of(f"{server.url}/board/{engine.thread}")
    assert (site.kind, site.url) == (engine.kind, f"{server.url}/board")
    assert site.as_guest().thread(site.thread).id == "5"


def test_half_a_page_is_refused(engine, server):
    server.routes["GET"] = [page_of(engine.kind).partition("Wanderer")[0]]
    with pytest.raises(errors.CutShort, match="cut short"):
        engine.forum.page(engine.at)


def test_a_login(engine, server):
    server.routes |= {"GET /home": [page_of(engine.kind)], "GET": [engine.login], "POST": [redirect("/home")]}
    forum = scraper({"kind": engine.kind, "url": server.url, "username": "dicebot", "password": "pä{ss}"})
    assert forum.account() == Account("9", "dicebot")
    assert {"dicebot", "pä{ss}"} <= set(server.posted()[0].fields.values())


def test_a_reply(engine, server):
    server.routes |= {"GET": [page_of(engine.kind, "editor")], "POST": [redirect(engine.done)]}
    assert engine.forum.reply(engine.at, "→ {7}") == Sent("13")
    fields = server.posted()[0].fields
    assert (fields[engine.text_field], fields["token"], "preview" in fields) == ("→ {7}", "t", False)


def test_a_whisper(engine, server):
    server.routes |= {"GET": [page_of(engine.kind, "editor")], "POST": [redirect(engine.whispered)]}
    assert engine.forum.whisper(Account("2", "alice"), "A secret", "a 7") == Sent()
    assert re.search("=(2|alice)$", server.seen[0].line)
    assert {"A secret", "a 7"} <= set(server.posted()[0].fields.values())


def test_a_message_is_offered_until_it_is_known_and_then_not_opened(engine, server):
    listing, message = page_of(engine.kind, "inbox"), page_of(engine.kind, "message")
    server.routes["GET"] = [listing, message, listing, message, listing]
    for _ in range(2):
        (post,) = engine.forum.inbox(())
        assert (post.id, post.author_id, post.text) == ("pm4", "2", "[[act hide]]")
        assert post.subject == ("" if engine.kind == "invision" else "My order")
    assert (engine.forum.inbox({"pm4"}), len(server.seen)) == ([], 5)


@pytest.mark.parametrize(
    ("declared", "encoding", "author"),
    [
        ("ISO-8859-1", "cp1252", "Zoë’s"),
        ("ISO-8859-1", "utf-8", "Zoë’s"),
        ("utf-8", "cp1252", "Zoë’s"),
        ("windows-1251", "cp1251", "Зоя"),
        ("Shift_JIS", "shift_jis", "幸運"),
        ("nonsense", "utf-16", "Zoë"),
    ],
)
def test_other_encodings(declared, encoding, author):
    html = f'<meta charset="{declared}">' + page_of("phpbb").replace("alice", author)
    assert saved_page(html.encode(encoding))[1].posts[0].author == author


@pytest.mark.parametrize(
    ("header", "encoding", "stray"),
    [
        ("text/html; charset=ISO-8859-1", "cp1252", b""),
        ("text/html", "utf-8", b""),
        ("text/html; charset=UTF-8", "utf-8", b"\xe2\x80"),  # a title that the forum cut within a character
    ],
)
def test_a_served_page_is_read_in_its_encoding(server, header, encoding, stray):
    content = (
        page_of("phpbb").replace("alice", "Zoë’s").encode(encoding).replace(b"</body>", stray + b"</body>")
    )
    assert stray in content
    server.routes["GET"] = [(200, {"Content-Type": header}, content)]
    forum = scraper({"kind": "phpbb", "url": server.url})
    assert forum.page(forum.thread("5")).posts[0].author == "Zoë’s"


def test_a_form_is_sent_in_its_pages_encoding(server):
    form = (200, {"Content-Type": "text/html; charset=ISO-8859-1"}, page_of("vbulletin", "editor"))
    server.routes |= {"GET": [form], "POST": [redirect("showthread.php?p=1")]}
    forum = scraper({"kind": "vbulletin", "url": server.url, "cookie": "a=b"})
    forum.reply(forum.thread(f"{server.url}/showthread.php?t=5"), "é→")
    assert "message=%E9%26%238594%3B" in server.posted()[0].body


@pytest.mark.parametrize(
    ("kind", "page", "error"),
    [
        ("phpbb", '<form id="postform"><p class="error">Nicht so schnell.</p></form>', errors.TooFast),
        (
            "phpbb",
            '<form id="postform"><p class="error">6001 Zeichen, erlaubt: 6000</p></form>',
            errors.TooLong,
        ),
        ("mybb", '<div class="error"><li>Bitte warte 41 Sekunden.</li></div>', errors.TooFast),
        (
            "smf",
            '<div id="fatal_error"><div class="padding" id="topic_locked">Zu.</div></div>',
            errors.ThreadLocked,
        ),
    ],
)
def test_a_refusal_in_another_language(server, pauses, kind, page, error):
    server.routes |= {
        "GET": [page_of(kind, "editor")],
        "POST": [f'<html lang="de"><body>{page}</body></html>'],
    }
    forum = scraper({"kind": kind, "url": server.url, "cookie": "a=b"})
    with pytest.raises(error):
        forum.reply(forum.thread(f"{server.url}/{ENGINES[kind]['thread']}"), "hello")


@pytest.mark.parametrize(
    ("words", "seconds"),
    [
        ("You must wait 30 seconds between posts. Try again in 12 seconds.", 13),
        ("Please wait 2 minutes.", 121),
    ],
)
def test_the_forums_own_figure_is_waited_for(server, words, seconds):
    refusal = f'<div class="blockrow error">{words}</div></body>'
    server.routes |= {"GET": [page_of("vbulletin", "editor")], "POST": [refusal]}
    forum = scraper({"kind": "vbulletin", "url": server.url, "cookie": "a=b"})
    with pytest.raises(errors.TooFast) as raised:
        forum.reply(forum.thread(f"{server.url}/showthread.php?t=5"), "hello")
    assert raised.value.wait.total_seconds() == seconds


def test_deep_nesting_in_one_post_hides_no_other():
    html = page_of("phpbb").replace("I try", "<b>" * 600 + "I try" + "</b>" * 600)
    assert [post.text for post in saved_page(html.encode())[1].posts] == ["I try [[1d6]]", "alice\nhello"]


@pytest.mark.parametrize(("seconds", "error"), [(600, errors.Blocked), (30 * 86400, errors.Unreadable)])
def test_a_blocked_login_is_tried_again_unless_its_hour_is_running(server, seconds, error):
    server.routes["GET"] = ["<html><body></body></html>"]
    forum = scraper({"kind": "phpbb", "url": server.url, "username": "dicebot", "password": "secret"})
    forum.memory["blocked"] = json.dumps([time.time() + seconds, "A CAPTCHA."])
    with pytest.raises(error):
        forum.account()
