"""Receipts as text and as links, seals, and exports: a change is a finding, never a crash."""

import json
from dataclasses import replace

import pytest

from pbp.errors import UsageError
from pbp.proofs.links import LINK_START, MOST_BYTES, fragment, receipt_at, receipts_shown
from pbp.proofs.receipts import receipts_in
from pbp.proofs.seals import masked_words
from pbp.verify.comparison import verify_both
from pbp.verify.export import verify_export
from pbp.verify.report import report
from pbp.verify.thread import Threads
from pbp_adapters.markup.html import Html
from tests.bot.world import World
from tests.fuzz.fuzzer import LONGEST_POST, words_in
from tests.verify.support import play, transcript

NOTES = (
    "tags rolls secret sealed commits reveals undoes flags announces system forms threads from to status part"
)


@pytest.fixture(scope="module", params=["text", "link"])
def world(request, tmp_path_factory):
    world = World(tmp_path_factory.mktemp("game"))
    world.configure(options=f'receipts = "{request.param}"')
    world.run()
    play(
        world,
        "Alice: !join Ash hp=9/9\n[roll=Shove]2d6+1[/roll] [[2#4d6kh3]]",
        "Morgan: !secret roll 1d8 # Trap\n!damage Ash 1d4\n!undo\n!reveal",
    )
    return world


def with_receipt_changed(html, change):
    """Of a link, it is the unpacked lines that change, or hardly any change would get past its checksum."""
    [receipt], _ = receipts_shown(html)
    lines = [*receipt.lines, str(receipt.seal)]
    if LINK_START in html:
        return html.replace(
            html[html.index(LINK_START) :].partition('"')[0],
            fragment(change("\n".join(lines)).split("\n"), receipt.written),
        )
    start = html.index(lines[0])
    return html[:start] + change(html[start:])


def test_a_thread_with_a_changed_reply(fuzz, world):
    thread, export = transcript(world.folder), world.export()
    spares = words_in(NOTES, *(line for receipt in world.receipts() for line in receipt.lines))
    replies = [index for index, post in enumerate(thread.posts) if post.author == "dicebot"]
    faults = 0
    for _ in fuzz.rounds(6):
        posts, index = list(thread.posts), fuzz.choice(replies)
        html, luck = posts[index].html, fuzz.random()
        if luck < 0.6:
            html = with_receipt_changed(html, lambda text: fuzz.mangled(text, spares))
        else:
            html = fuzz.mangled(html, spares) if luck < 0.9 else fuzz.stretched(html, LONGEST_POST)
        with fuzz.trying(html):
            posts[index] = replace(posts[index], html=html, text=Html().read(html))
            report(found := verify_both(export, Threads([replace(thread, posts=posts)])), "both")
            faults += not found.ok
    assert faults


def test_receipts_and_seals(fuzz, world):
    receipts = world.receipts()
    for number in fuzz.rounds(40):
        receipt = fuzz.choice(receipts)
        lines, shown = "\n".join([*receipt.lines, str(receipt.seal)]), receipt.body
        if number % 40:
            lines, shown = (
                fuzz.mangled(lines, NOTES.split()),
                fuzz.mangled(shown, ["***", "S*", "[censored]"]),
            )
        else:
            lines, shown = fuzz.stretched(lines, MOST_BYTES), fuzz.stretched(shown, LONGEST_POST)
        with fuzz.trying((lines, shown)):
            receipts_in(lines)
            receipt_at(address := fragment(lines.split("\n")))
            receipt_at(fuzz.mangled(address))
            masked_words(shown, receipt.seal.check, receipt.written)


def test_exports(fuzz, world):
    export, faults = world.export(), 0
    for _ in fuzz.rounds(10):
        lines, index = list(export), fuzz.randrange(len(export))
        altered = json.dumps(fuzz.altered(json.loads(lines[index]), null=True))
        lines[index] = altered if fuzz.random() < 0.8 else fuzz.mangled(lines[index])
        with fuzz.trying(lines[index], UsageError):
            report(found := verify_export(lines), "export")
            faults += not found.ok
    assert faults
