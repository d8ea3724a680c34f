import gzip
import threading
from datetime import timedelta

import pytest

from pbp_adapters import errors, http
from pbp_adapters.forum import Settings
from tests.web.support import Server, redirect


def session(url, memory=None, gap=0, **options):
    settings = Settings(kind="x", url=url, username="Zoë", request_gap=timedelta(seconds=gap))
    return http.Session(settings, {} if memory is None else memory, **options)


def hang_up(handler):
    pass


def endless(handler):
    handler.send_response(200)
    handler.end_headers()
    while True:
        handler.wfile.write(b"x" * 100_000)


def test_the_bot_says_who_it_is_and_keeps_its_distance(server, pauses):
    polite = session(server.url, gap=60)
    polite.get("a"), polite.get("b")
    assert server.seen[0].headers["User-Agent"].startswith("pbp/")
    assert "account Zo%C3%AB" in server.seen[0].headers["User-Agent"]
    assert pauses == [pytest.approx(60, abs=10)]


def test_cookies_outlast_the_session_and_the_forums_replace_a_browsers(server):
    server.routes["GET"] = [(200, {"Set-Cookie": "id=new; Path=/"}, "")]
    memory = {}
    first = session(server.url, memory)
    first.adopt_cookie("id", "old")
    first.get("a")
    session(server.url, memory).get("a")
    assert [request.headers["Cookie"] for request in server.seen] == ["id=old", "id=new"]


@pytest.mark.parametrize(
    "answer",
    [
        (200, {"Content-Length": 10_000_001}, ""),
        (200, {"Content-Encoding": "gzip"}, gzip.compress(b"x" * 30_000_000, 1)),
        endless,
    ],
    ids=["declared", "compressed", "streamed"],
)
def test_a_page_past_the_limit_is_refused(server, answer):
    server.routes["GET"] = [answer]
    with pytest.raises(errors.Unreadable, match="10 MB"):
        session(server.url).get("a")


@pytest.mark.parametrize("answer", [hang_up, (502, {}, ""), (200, {"Content-Length": 99}, "half")])
def test_a_post_that_may_have_arrived_is_never_repeated(server, answer):
    server.routes["."] = [answer]
    with pytest.raises(errors.FateUnknown) as raised:
        session(server.url).post("a?key=secret")
    assert (len(server.seen), "secret" in str(raised.value)) == (1, False)
    with pytest.raises(errors.Unreachable):
        session(server.url).post("a", stores=False)
    with pytest.raises(errors.Unreachable):
        session(server.url).get("a")


def test_silence_ends_in_a_time_out(server, monkeypatch):
    monkeypatch.setattr(http, "TIMEOUT", (5, 0.1))
    server.routes["POST"] = [lambda handler: threading.Event().wait(3)]
    with pytest.raises(errors.FateUnknown):
        session(server.url).post("a")


def test_a_post_that_found_nobody_there_is_known_not_to_be_stored():
    with Server() as gone:
        pass
    with pytest.raises(errors.Unreachable, match="Cannot reach"):
        session(gone.url).post("a")


def test_a_limit_on_writing_is_obeyed_and_leaves_reading_alone(server):
    server.routes |= {"POST": [(429, {"Retry-After": "120"}, "")], "GET": ["fine"]}
    polite = session(server.url)
    for _ in range(2):
        with pytest.raises(errors.TooFast) as raised:
            polite.post("a")
        assert raised.value.wait > timedelta(seconds=60)
    assert (len(server.seen), polite.get("a").content) == (1, b"fine")


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        ((403, {"cf-mitigated": "challenge"}, ""), errors.Blocked),
        ((403, {}, ""), errors.NotAllowed),
        ((404, {}, ""), errors.NotFound),
        (redirect("/a"), errors.Unreachable),
        (redirect("http://[broken"), errors.Unreachable),
        ("<html>", errors.Unreadable),
    ],
)
def test_trouble_is_named(server, answer, error):
    server.routes["GET"] = [answer]
    with pytest.raises(error):
        session(server.url).get("a").json()


def test_secrets_go_to_no_other_host(server):
    with Server({"GET": ["elsewhere"]}) as other:
        server.routes["GET"] = [redirect(other.url, **{"Set-Cookie": "id=secret"})]
        ours = session(server.url, headers={"Api-Key": "secret"})
        assert ours.get("a").content == b"elsewhere"
        with pytest.raises(errors.BadSettings):
            ours.post(other.url, data={"password": "secret"})
    assert server.seen[0].headers["Api-Key"] == "secret"
    assert [("secret" in str(request.headers)) for request in other.seen] == [False]


def test_a_key_that_cannot_be_sent_is_not_shown(server):
    with pytest.raises(errors.BadSettings) as raised:
        session(server.url, headers={"Api-Key": "secret\n"}).get("a")
    assert "secret" not in str(raised.value)
