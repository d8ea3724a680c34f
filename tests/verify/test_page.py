"""The verifier page, in a real browser."""

import json
import re

import pytest

from pbp.verify.page import verifier_page
from pbp_adapters.markup.bbcode import BBCode
from pbp_adapters.practice import PracticeForum
from tests.bot.world import World
from tests.browser import chromium, page  # noqa: F401
from tests.support import SHARED, needs_shared, pbp
from tests.verify.support import one_more, play, reply_with, transcript
from tests.verify.test_export import FORGERIES, game, rechained  # noqa: F401

COMMON = (
    "2d6+1 vs 7; 4d6kh3; 2d20kl1-1; 4d6dl1; 5d6dh2; 6d2!; 3d2!kh2; 4dF; d66; d%; 8d6>=5; (1d8-9)/2*3; -1d4"
)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("played"))
    world.configure(forum="max_length = 2500")
    world.run()
    play(
        world,
        f"Alice: [[{COMMON}]] [[shuffle a, b, c]] [[1d4 # <img src=x onerror=alert(1)> é 𝄞]]",
        "Morgan: !secret roll 1d8[fire] # it's so…\n!reveal",
        "Bob: [[4d6r<3; 1d6]]",
        "Bob: [[900d6]]",
    )
    return world


@pytest.fixture
def tab(page, tmp_path):  # noqa: F811
    (file := tmp_path / "verify.html").write_text(verifier_page())
    page.context.set_offline(True)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(file.as_uri())
    yield page
    assert asked == [file.as_uri()]


def paste(tab, opening, reply):
    tab.fill("#opening", opening)
    tab.fill("#reply", reply)
    tab.click("[type=submit]")
    return verdict(tab)


def verdict(tab):
    tab.wait_for_selector("#result")
    return tab.get_attribute("#verdict", "class"), tab.inner_text("#result")


def copied(tab, world, pattern):
    """The posts that match, as a reader would select and copy them."""
    shown = [
        post.html
        for post in transcript(world.folder).posts
        if post.author == "dicebot" and re.search(pattern, post.text)
    ]
    with tab.context.new_page() as forum:
        forum.set_content("".join(shown))
        return forum.inner_text("body")


def test_the_command_prints_it_in_ascii():
    assert pbp("verify", "--page").stdout == verifier_page().encode("ascii").decode()


def test_the_example_passes_until_it_is_touched(tab):
    tab.click("#example")
    assert verdict(tab)[0] == "good"
    tab.type("#reply", "x")
    assert tab.is_hidden("#result")


def test_replies_as_copied_from_a_forum(tab, table):
    opening, reply = copied(tab, table, "pbp1 table"), copied(tab, table, "4dF|opens with|part \\d")
    state, words = paste(tab, opening, reply)
    assert (state, "17 rolls" in words, "opens with “secret roll 1d8(fire)" in words) == ("good", True, True)
    assert paste(tab, reply_with(table, "pbp1 table").text, reply_with(table, "4dF").text)[0] == "good"

    state, words = paste(tab, opening, copied(tab, table, "4d6r"))
    assert (state, words.count("cannot work out")) == ("unsure", 2)
    assert "Paste them all" in paste(tab, opening, copied(tab, table, "part 1/"))[1]
    assert "no receipt" in paste(tab, opening, "2d6 → (1, 2) = 3")[1]
    assert "key is needed" in paste(tab, "", reply)[1]

    tab.click("summary")
    tab.fill("#table", "practice/keep")
    tab.fill("#key", re.search("key (\\w{192})", opening)[1])
    assert paste(tab, "", reply_with(table, "opens with").text)[0] == "good"


def test_tampered_replies(tab, table):
    opening, reply = copied(tab, table, "pbp1 table"), copied(tab, table, "opens with")
    for pattern, replacement, says in [
        (r"1d8 → \((\d)", one_more, "but the reply shows"),
        (r"(1d8 → \(\d)", r"\1, 8", "but the reply shows"),
        (r"fire = (\d)", one_more, "but the reply shows"),
        (r"secret:(\d)", one_more, "not the one that this key gives"),
        (r"secret:1 .*", "", "no proof"),
        (r"seat (\d)", one_more, "does not open"),
    ]:
        state, words = paste(tab, opening, re.sub(pattern, replacement, reply, count=1))
        assert (state, says in words) == ("bad", True), pattern


def test_a_reply_in_bbcode(tab, new_world, monkeypatch):
    new_world.run()
    monkeypatch.setattr(PracticeForum, "write", lambda forum, blocks: BBCode().write(blocks))
    play(new_world, "Alice: [[4d6kh3+1]]")
    assert paste(tab, *(reply_with(new_world, each).text for each in ("pbp1 table", "✗")))[0] == "good"


def open_export(tab, lines, encoding="utf-8"):
    content = "\n".join(lines).encode(encoding)
    tab.set_input_files("#file", {"name": "keep.jsonl", "mimeType": "text/plain", "buffer": content})
    return verdict(tab)


def test_exports(tab, table, game):  # noqa: F811
    state, words = open_export(tab, table.export(), "utf-16")
    assert (state, "19 rolls" in words, "The totals of 2 rolls" in words) == ("good", True, True)
    assert open_export(tab, [line.replace("onerror", "onload") for line in table.export()])[0] == "bad"
    assert "no export" in open_export(tab, ["<html>"])[1]
    for what, (forge, kind) in FORGERIES.items():
        if kind != "commitment" and "words" not in what:
            lines = list(map(json.loads, game.export()))
            forge(lines)
            assert open_export(tab, map(json.dumps, rechained(lines)))[0] == "bad", what


@needs_shared
def test_the_vectors_and_real_drand_rounds(tab):
    vectors, drand = (
        json.loads((SHARED / f"proofs/{name}.json").read_text()) for name in ("vectors", "drand")
    )
    false, faces = tab.evaluate(
        """({cases, public_key: key}) => [
            ["", "1"].map((extra) => falseClaims(cases.map((c) =>
                proofClaim({table: c.table, key}, c.request + extra, c.proof, c.beacon))).length),
            cases.map((c) => c.draws.map((draw) => draw.sides.map(diceFrom(c.proof, draw.tag)))),
        ]""",
        vectors,
    )
    assert false == [0, len(vectors["cases"])]
    assert faces == [[draw["faces"] for draw in case["draws"]] for case in vectors["cases"]]
    false = tab.evaluate(
        """(rounds) => [0, 1].map((off) => falseClaims(Object.entries(rounds).map(
            ([round, beacon]) => beaconClaim(Number(round) + off, beacon))).length)""",
        drand["rounds"],
    )
    assert false == [0, len(drand["rounds"])]
