import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pbp_adapters.document import (
    Bold,
    Code,
    Folded,
    Heading,
    Italic,
    Link,
    Mention,
    Paragraph,
    Small,
    Strike,
    Table,
)
from pbp_adapters.markup.bbcode import BBCode
from pbp_adapters.markup.html import Html
from pbp_adapters.markup.markdown import Markdown
from pbp_adapters.markup.words import visible
from pbp_adapters.posts import Account
from pbp_adapters.web.profile_loading import load_profile
from pbp_engine.commands.tags import find_tags

KINDS = ("phpbb", "mybb", "smf", "xenforo", "vbulletin", "invision", "spirit")
MARKUPS = {"markdown": Markdown(), "bbcode": BBCode(), "html": Html()}
MARKUPS |= {kind: load_profile(kind).writer for kind in KINDS}
every_markup = pytest.mark.parametrize("markup", MARKUPS.values(), ids=MARKUPS)

PIECES = [
    *"*_~`[]()<>|#\\!&@:-+=.1a \n“",
    *(
        "[[1d6]]",
        "[roll]",
        "[/roll]",
        "!roll 1d6",
        "[b]",
        "[/b]",
        "[quote]",
        "[/plain]",
        "[/nobbc]",
        "[/icode]",
    ),
    *("<b>", "</p>", "&amp;", "http://a.bc", "**", "---", "1. ", "```", "    "),
]
hostile = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)
spans = st.one_of(hostile, *(hostile.map(kind) for kind in (Bold, Italic, Strike)))

ROLL = ("#12 ", Bold("alice"), " · “Sneak” · 4d6kh3+1 → (3, 5, 6, ", Strike("2"), ") + 1 = ", Bold("15"))
REPLY = [
    Heading("Round 2"),
    Paragraph((ROLL, (Mention(Account("7", "bob")), ", type ", Code("[[pass]]")))),
    Table(("Who", "HP", "Effects"), (((Link("Aiko", "https://example.com/p?a=(1)"),), ("7/9",), ()),)),
    Folded("Proof", ("pbp1 #12-14 head 9f3a…", "post:123 abc")),
]


def squeezed(text):
    return "".join(visible(text).split())


def test_a_reply_in_markdown():
    assert Markdown(mention="@{name}").write(REPLY) == (
        "### Round 2\n\n"
        "\\#12 **alice** · “Sneak” · 4d6kh3+1 → (3, 5, 6, ~~2~~) + 1 = **15**  \n@bob, type `[[pass]]`\n\n"
        "| Who | HP | Effects |\n| :-- | :-- | :-- |\n"
        "| [Aiko](https://example.com/p?a=%281%29) | 7/9 |  |\n\n"
        "*Proof*  \npbp1 #12-14 head 9f3a…  \npost:123 abc"
    )


def test_a_reply_in_plain_bbcode():
    assert visible(BBCode().write(REPLY)) == (
        "[b]Round 2[/b]\n\n"
        "#12 [b]alice[/b] · “Sneak” · 4d6kh3+1 → (3, 5, 6, 2✗) + 1 = [b]15[/b]\n"
        "[b]bob[/b], type [b][[pass]][/b]\n\n"
        "[url=https://example.com/p?a=%281%29]Aiko[/url] · HP: 7/9\n\n"
        "[i]Proof[/i]\npbp1 #12-14 head 9f3a…\npost:123 abc"
    )


@every_markup
def test_results_and_proofs_are_read_back_exactly_and_commands_are_not(markup):
    words = markup.read(markup.write(REPLY))
    assert "#12 alice · “Sneak” · 4d6kh3+1 → (3, 5, 6, 2) + 1 = 15" in words.replace("✗", "").splitlines()
    assert words.endswith("pbp1 #12-14 head 9f3a…\npost:123 abc")
    assert "pass" not in words


@pytest.mark.parametrize("command", ["[[1d20+@str]]", "!roll 1d20", "[roll]1d20[/roll]"])
def test_a_command_can_be_copied_where_there_is_no_inline_code(command):
    copied = BBCode().write([Paragraph(((Code(command),),))]).removeprefix("[b]").removesuffix("[/b]")
    assert [tag.command for tag in find_tags(copied)] == [tag.command for tag in find_tags(command)]


@every_markup
@settings(max_examples=60)
@given(line=st.lists(spans, min_size=1, max_size=3), label=hostile)
def test_any_text_is_read_back_as_that_text_and_holds_no_tag(markup, line, label):
    words = markup.read(markup.write([Paragraph((tuple(line), ("a", Link(label, "http://example.com"))))]))
    expected = "".join(span if isinstance(span, str) else span.text for span in line) + "a" + label
    assert squeezed(words).replace("✗", "") == squeezed(expected)
    assert not find_tags(words)


@settings(max_examples=150)
@given(text=hostile)
def test_text_makes_no_markup_of_its_own_anywhere_in_markdown(text):
    blocks = [
        Heading(f"a{text}"),
        Paragraph((("a",), (text, "a"), (Code(f"a{text}"),))),
        Table(("a", text), (((text,), (Code(f"a{text}"),)),)),
    ]
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(Markdown().write(blocks))
    names = " ".join(element.name for element in BeautifulSoup(html, "lxml").body.find_all())
    assert names == "h3 p br br code table thead tr th th tbody tr td td code"


@every_markup
def test_only_the_bot_mentions_and_links(markup):
    line = ("@bob u/bob www.example.com http://example.com", Mention(Account("7] x", "a @bob")))
    text = markup.write([Paragraph(((*line, Link("x", "javascript:alert(1)")),))])
    for live in ("@bob", "u/bob", "www.example", "http://", "javascript", "7]"):
        assert live not in text


def test_small_print_within_a_line():
    blocks = [Paragraph((("Sealed. ", Small("Commitment 9f")),))]
    assert Markdown().write([Paragraph(((Small("and "), "so"),))]) == "*and* so"
    assert BBCode(small="[size=1]{}[/size]").write(blocks) == "Sealed. [size=1]Commitment 9f[/size]"
    assert BBCode().write(blocks) == "Sealed. [i]Commitment 9f[/i]"
    assert Markdown(small="-# {}").write(blocks) == "Sealed. *Commitment 9f*"


def test_a_row_as_a_line_names_only_the_columns_that_need_it():
    rows = ((("Ash",), ("hp 8/10",)), (("Birch",), ("3",)))
    assert BBCode().write([Table(("Who", "Now"), rows)]) == "[b]Ash[/b] · hp 8/10\n[b]Birch[/b] · Now: 3"


def test_small_print_in_a_box_is_read_back_and_other_code_is_not():
    markup = Markdown(boxes_small_print=True)
    written = markup.write([Folded("Receipt", ("pbp1 #2 head 9f", "```", "a_b *c* [[1d20]]"))])
    assert written.startswith("````text")
    words = markup.read(f"Rolled.\n\n{written}\n\n```\n[[1d6]]\n```")
    assert visible(words).splitlines() == ["Rolled.", "Receipt", "pbp1 #2 head 9f", "```", "a_b *c* [[1d20]]"]
    assert "[[" not in words
