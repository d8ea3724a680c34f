"""desk.js in Chromium, on pages that each test serves itself."""

from importlib.resources import files

import pytest

pytestmark = pytest.mark.usefixtures("chromium")
SCRIPT = files("pbp.desk").joinpath("static/desk.js").read_text("utf-8")


class Site:
    def __init__(self, page, body):
        self.body, self.status, self.posts = body, 200, []
        page.route("**/*", self._answer)
        page.goto("http://localhost/")

    def _answer(self, route):
        if route.request.method == "POST":
            self.posts.append(route.request.post_data)
            route.fulfill(status=204)
        elif self.status:
            html = f"<!doctype html><meta charset=utf-8><body>{self.body}<script>{SCRIPT}</script>"
            route.fulfill(status=self.status, content_type="text/html", body=html)
        else:
            route.abort()


def table(turn, entries, names):
    sheets = "\n".join(
        f"""<article><h3>{name} {turn}</h3><form><input type=hidden name=turn value={turn}>
        <input aria-label={name} value={turn}><textarea></textarea><input type=file><input type=checkbox>
        <select><option>a<option>b<option {"selected" * (turn > 1)}>c</select></form></article>"""
        for name in names
    )
    items = "\n".join(
        f"<li id=e{n} style='height: 200px'><p>Roll {n}</p><details><summary>Turn {turn}</summary>x</details>"
        for n in entries
    )
    notice = "<p>Waiting</p>\n" * (turn > 1)
    return f"<div id=a data-refresh=0.05>{notice}{sheets}</div><ol id=b data-refresh=60>{items}</ol>"


def test_every_region_is_kept_current_and_nothing_in_use_is_lost(page):
    site = Site(page, table(1, range(20, 0, -1), ["Ash", "Birch"]))
    page.locator("#e1 summary").click()
    page.locator("#e9 summary").click()
    form = page.locator("article", has_text="Birch")
    form.locator("textarea").fill("I creep")
    form.locator("select").select_option("b")
    form.locator("[type=checkbox]").check()
    form.locator("[type=file]").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"a"})
    page.get_by_label("Birch").fill("half ty")

    site.body = table(2, range(23, 3, -1), ["Alder", "Ash", "Birch"])
    page.locator("#e23").wait_for()
    page.keyboard.type("ped")
    assert page.locator("h3").all_inner_texts() == ["Alder 2", "Ash 2", "Birch 2"]
    assert page.get_by_label("Ash").input_value() == "2"
    held = form.locator("form").evaluate("f => [...f].map(e => e.files?.[0].name ?? (e.checked || e.value))")
    assert held == ["1", "half typed", "I creep", "a.txt", True, "b"]
    assert page.locator("li:has([open]) p").all_inner_texts() == ["Roll 9", "Roll 1"]
    assert page.locator("#e9 summary").inner_text() == "Turn 2"
    assert page.locator("#e2").count() == 0

    page.locator("#e1 summary").click()
    page.locator("#e1").wait_for(state="detached")
    page.locator("#e12 p").select_text()
    place = page.locator("#e12").bounding_box()
    site.body = table(3, range(26, 3, -1), ["Birch"])
    page.locator("#e26").wait_for()
    assert page.evaluate("getSelection().toString()") == "Roll 12"
    assert page.locator("#e12").bounding_box() == pytest.approx(place, abs=1)


def test_a_page_says_why_it_is_not_current_until_it_is_again(page):
    site = Site(page, "<p id=a data-refresh=0.05>One</p>")
    for site.status, reason in ((None, "does not answer"), (401, "signed out"), (503, "has a fault")):
        page.get_by_role("alert").filter(has_text=reason).wait_for()
    site.status, site.body = 404, "No such game"
    page.get_by_text("Open it again").wait_for()
    site.status, site.body = 200, "<p id=a data-refresh=0.05>Two</p>"
    page.get_by_text("Two").wait_for()
    assert page.get_by_role("alert").count() == 0


def test_a_form_is_sent_once_until_it_is_changed(page):
    site = Site(page, "<form method=post><input name=t><button name=b value=1>Go</button></form>")
    with page.expect_response("**/*"):
        page.get_by_text("Go").dblclick(delay=40)
    page.get_by_text("Go").press("Enter")
    page.locator("input").fill("x")
    with page.expect_response("**/*"):
        page.get_by_text("Go").click()
    assert site.posts == ["t=&b=1", "t=x&b=1"]


def test_a_draft_comes_back_to_its_own_writer_until_it_is_sent(page):
    form = """<form data-keep method=post><input type=hidden name=key value={}><textarea name=text></textarea>
        <input type=checkbox name=secret value=yes><button>Play</button></form>"""
    site = Site(page, form.format("morgan"))
    page.locator("textarea").fill("roll 1d")
    page.locator("[type=checkbox]").check()
    for key, draft in (("nia", ""), ("morgan", "roll 1d")):
        site.body = form.format(key)
        page.reload()
        assert page.locator("textarea").input_value() == draft
    with page.expect_response("**/*"):
        page.get_by_text("Play").click()
    page.reload()
    assert site.posts == ["key=morgan&text=roll+1d&secret=yes"] and not page.locator("textarea").input_value()


@pytest.mark.parametrize("prepare", ["", "delete Navigator.prototype.clipboard"])
def test_a_button_copies(page, prepare):
    Site(page, "<code id=c>!roll 1d20</code><button data-copy=c>Copy</button><textarea></textarea>")
    page.evaluate(prepare or "0")
    page.get_by_role("button").click()
    page.get_by_text("Copied").wait_for()
    page.locator("textarea").press("Control+v")
    assert page.locator("textarea").input_value() == "!roll 1d20"
