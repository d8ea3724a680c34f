import json
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from pbp.archive.saved_thread import SavedThread
from pbp_adapters.posts import Page, Post, Thread
from tests.browser import chromium, page  # noqa: F401
from tests.forums.gm import table
from tests.standins.discord import DiscordStandIn
from tests.standins.discourse import DiscourseStandIn
from tests.standins.nodebb import NodeBBStandIn
from tests.standins.reddit import RedditStandIn
from tests.standins.xenforo import XenForoStandIn

LINES, BOOK = Path("keep.jsonl"), Path("keep.html")


@pytest.fixture
def archive(run, site, thread):
    for number in range(34):
        site.post(thread, ("Alice", "Zoë")[number % 2], f"Scene {number} 🎲")
    return lambda *more: run("archive", f"{thread.url}&start=20#p9", "--out", "keep", *more)


def saved(key="id"):
    return [json.loads(line)[key] for line in LINES.read_text(encoding="utf-8").splitlines()]


def ids(thread):
    return [post.id for post in thread.posts]


def configure(site, **changes):
    Path("config.toml").write_text(f"[forums.home]\n{table(site.settings() | changes)}")


def test_a_whole_thread_from_any_of_its_pages(archive, site, thread, pauses):
    done = archive()
    assert (done.code, done.out) == (0, "Saved 35 posts in keep.jsonl and keep.html\n")
    assert "page 4 of 4" in done.err
    assert (saved(), saved("text")) == (ids(thread), [post.text for post in thread.posts])
    assert (saved("author")[:3], set(saved("title"))) == (["Morgan", "Alice", "Zoë"], {thread.title})
    assert sorted(Path().iterdir()) == [BOOK, LINES]
    assert sum(pause > 0.5 for pause in pauses) == len(site.requests) - 1


def test_the_files_are_named_for_the_thread(run, site, thread):
    assert run("archive", thread.url).code == 0
    name = f"127-0-0-1-{site.url.rpartition(':')[2]}-{thread.id}"
    assert sorted(map(str, Path().iterdir())) == [f"{name}.html", f"{name}.jsonl"]


def test_a_later_run_reads_only_the_end_and_adds_what_is_new(archive, site, thread):
    archive()
    before, asked = LINES.read_bytes(), len(site.requests)
    assert ("(0 new)" in archive().out, LINES.read_bytes(), len(site.requests) - asked) == (True, before, 2)
    for _ in range(7):
        site.post(thread, "Bob", "More")
    assert ("(7 new)" in archive().out, saved(), LINES.read_bytes().startswith(before)) == (
        True,
        ids(thread),
        True,
    )


def test_pruning_loses_neither_the_old_posts_nor_the_new(archive, site, thread):
    archive()
    for post in thread.posts[:25]:
        site.delete(post)
    for _ in range(32):
        site.post(thread, "Bob", "More")
    assert (archive().code, saved()) == (0, ids(thread))
    assert "Scene 0" in BOOK.read_text(encoding="utf-8")


def test_a_post_that_has_grown_keeps_both_versions(archive, site, thread):
    archive()
    site.edit(thread.posts[-1], "Merged in later")
    assert "35 posts" in archive().out
    assert saved("text")[-2:] == ["Scene 33 🎲", "Merged in later"]
    book = BOOK.read_text(encoding="utf-8")
    assert book.index("Merged in later") < book.index("As it stood") < book.index("Scene 33")


@pytest.mark.parametrize("tail", [b"", b"\0" * 9])
@pytest.mark.parametrize("cut", [0, 3, 100, 5000, -30, -1])
def test_a_torn_file_is_mended(archive, thread, cut, tail):
    archive()
    LINES.write_bytes(LINES.read_bytes()[:cut] + tail)
    assert (archive().code, saved()) == (0, ids(thread))


def test_after_kill_9_it_goes_on(archive, site, thread):
    answer, reached, killed = site.answer, threading.Event(), threading.Event()

    def stalling(request):
        if request.query.get("start") == "20" and not killed.is_set():
            reached.set()
            killed.wait(60)
        return answer(request)

    site.answer = stalling
    command = [sys.executable, "-m", "pbp", "archive", thread.url, "--out", "keep", "--gap", "0"]
    with subprocess.Popen(command) as process:
        reached.wait(60)
        process.kill()
    killed.set()
    assert saved() == ids(thread)[:20]
    assert ("(15 new)" in archive().out, saved()) == (True, ids(thread))


def test_a_forum_that_fails_midway_leaves_a_book_that_says_so(archive, site, thread):
    answer = site.answer

    def failing(request):
        if request.query.get("start") == "30":
            site.fail("GET", "/", status=500)
        return answer(request)

    site.answer = failing
    done = archive()
    assert (done.code, "goes on from there" in done.err, saved()) == (1, True, ids(thread)[:30])
    assert "stopped before the end" in BOOK.read_text(encoding="utf-8")
    site.answer = answer
    assert (archive().code, "stopped before" in BOOK.read_text(encoding="utf-8")) == (0, False)


def test_it_waits_as_long_as_it_is_told(archive, site, thread, pauses):
    configure(site, password="")
    site.fail("GET", "/", status=429)
    assert (archive().code, saved(), 30 in pauses) == (0, ids(thread), True)


def test_a_members_only_thread_needs_the_bot(archive, site, thread):
    thread.private = True
    done = archive()
    assert (done.code, "pbp init" in done.err, list(Path().iterdir())) == (1, True, [])
    configure(site)
    assert (archive().code, saved(), site.logins()) == (0, ids(thread), 1)


def test_a_login_that_fails_does_not_stop_a_public_thread(archive, site, thread):
    configure(site, password="wrong")
    done = archive()
    assert (done.code, "as a guest" in done.err, saved(), site.logins()) == (0, True, ids(thread), 1)


@pytest.mark.parametrize(
    "stand_in", [NodeBBStandIn, DiscourseStandIn, XenForoStandIn, DiscordStandIn, RedditStandIn]
)
def test_every_api(run, stand_in):
    with stand_in() as site:
        thread = site.start_thread()
        configure(site)
        for _ in range(2):
            for number in range(110):
                site.post(thread, "Alice", f"> Quoted {len(thread.posts)}\n\nScene {number}")
            assert (run("archive", thread.url, "--out", "keep.html").code, saved()) == (0, ids(thread))
    assert "Quoted 220" in BOOK.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("path", "content", "says"),
    [
        (LINES, b'{"format": "an export"}\n', "not an archive"),
        (LINES, b"one line without an end", "not an archive"),
        (BOOK, b"<p>My own page", "would be lost"),
    ],
)
def test_another_file_is_never_overwritten(archive, path, content, says):
    path.write_bytes(content)
    done = archive()
    assert (done.code, says in done.err, path.read_bytes()) == (2, True, content)


def test_another_thread_or_a_damaged_line_is_refused(archive, run, site):
    archive()
    assert "another thread" in run("archive", site.start_thread().url, "--out", "keep").err
    LINES.write_bytes(LINES.read_bytes().replace(b"Scene 3 ", b'"'))
    assert "Line 5 " in archive().err


def test_no_session_is_saved_and_no_line_is_split(archive, site, thread):
    site.post(thread, "Bob", "", html=f'a\u2028b <a href="file.php?sid={"5e" * 16}&amp;id=7">map</a>')
    archive()
    assert saved("html")[-1] == 'a\u2028b <a href="file.php?id=7">map</a>'


@pytest.mark.parametrize(
    "receipt",
    [
        '<span style="font-size: 75%"><em>Receipt</em></span><br>\n<span>pbp1 #2 head 9f</span><br>tags 7',
        '<pre><code class="language-text">\u2063Receipt\npbp1 #2 head 9f\ntags 7</code></pre>',
    ],
)
def test_a_receipt_is_folded(archive, site, thread, receipt):
    site.post(thread, "dicebot", "", html=f"1d6 → 4<br>{receipt}<hr>More")
    archive()
    assert "</summary>pbp1 #2 head 9f<br>tags 7</details><hr>More" in BOOK.read_text(encoding="utf-8")


def test_the_book_loads_nothing_runs_nothing_and_fits_a_phone(archive, site, thread, page):  # noqa: F811
    thread.title = "</title><script>document.title = 'ran'</script>"
    hostile = (
        '<script>document.title = "ran"</script><style>body { display: none }</style>'
        f'<img src="{site.url}/map.png" onerror="document.title = `ran`"><iframe src="{site.url}/"></iframe>'
        f'<a href="javascript:alert(1)">click</a><blockquote><cite>Ash wrote:</cite>{"long" * 99}<table><td>'
    )
    site.post(thread, "<b>Mallory</b>", "", html=hostile)
    site.post(thread, "Alice", "The end")
    archive()
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(BOOK.resolve().as_uri())
    assert (asked, page.title()) == ([BOOK.resolve().as_uri()], thread.title)
    assert page.locator("main > article").count() == 37
    assert page.locator("script, img, iframe, [href^=javascript]").count() == 0
    page.get_by_text("<b>Mallory</b>").last.scroll_into_view_if_needed()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_an_archive_that_an_editor_saved_again_loses_no_post(tmp_path, line_end):
    file, thread = tmp_path / "keep.jsonl", Thread("1", "https://forum.example/t/1")
    posts = tuple(Post(id=id, author="Ann", author_id="2", text="Hello") for id in "123")
    SavedThread(file).add(thread, Page(posts=posts[:2], cursor="1"))
    file.write_bytes(line_end.join(file.read_bytes().splitlines()))
    SavedThread(file).add(thread, Page(posts=posts[2:], cursor="1"))
    assert list(SavedThread(file).versions) == ["1", "2", "3"]
