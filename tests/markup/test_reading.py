import pytest

from pbp_adapters.markup.bbcode import BBCode
from pbp_adapters.markup.html import Html
from pbp_adapters.markup.markdown import Markdown
from pbp_engine.commands.tags import find_tags

LONG = "http://example.com/rules/chapter-three/page?x=1"

HTML = {
    "one<br>two<br>\nthree": "one\ntwo\nthree",
    "<p>a\n   b</p>\n<p>c&nbsp; d</p>": "a b\nc  d",
    "[ro<b>ll]1d<span>4</span></b>[/roll]": "[roll]1d4[/roll]",
    "<blockquote>a<blockquote>b</blockquote>c</blockquote>mine": "mine",
    "before<pre>!roll 1d6</pre>!roll 1d8": "before\n!roll 1d8",
    "type <code>[[1d6]]</code> to roll": "type to roll",
    "<details><summary>Hidden</summary>[[1d6]]</details>": "Hidden\n[[1d6]]",
    "<ul><li>a</li><li>b</li></ul>": "a\nb",
    "<table><tr><td>a</td> <td>!roll 1</td></tr></table>": "a | !roll 1",
    '[[(1d6 + <img class="smiley" alt="8)" src="cool.png">]]': "[[(1d6 + 8)]]",
    '<img class="emoji" alt="🎲"> <img src="map.png" alt="[[1d6]]">': "🎲",
    f'<a href="{LONG}">http://example.com/rules/ ... ge?x=1</a>': LONG,
    f'<a href="{LONG}">well then...</a>': "well then...",
    "2<em>3+1d4</em>2": "23+1d42",
    "a<script>[[1d6]]</script><!-- [[1d8]] -->": "a",
    "\ufdd2!roll 1d6\ufdd0": "!roll 1d6",
}

MARKDOWN = {
    "[[2*3+1d4*2]]": "[[2*3+1d4*2]]",
    "[[1d6*2]] and [[1d8*3]]": "[[1d6*2]] and [[1d8*3]]",
    "[[2*d6+3*d4]] [[@str*2+@dex*2]]": "[[2*d6+3*d4]] [[@str*2+@dex*2]]",
    "[[5*k*3]] [[1d**20**+*5*]] [[*2*d6]]": "[[5k3]] [[1d20+5]] [[2d6]]",
    "*[[1d20]]* for 3 *2-handed* blows": "[[1d20]] for 3 2-handed blows",
    "[roll]1d20[/roll](attack) [[1d6]](damage)": "[roll]1d20[/roll](attack) [[1d6]](damage)",
    "see [[1]](https://example.com)": "see [1]",
    r"\[\[1d20\]\]": "[[1d20]]",
    "[Sneak]: [[1d20]]": "[Sneak]: [[1d20]]",
    "> quoted\n[[1d4]]\n\nmine\n!roll 1d6": "mine\n!roll 1d6",
    "```\n[[1d4]]\n```\n\n    [[1d6]]\n\n`[[1d8]]`": "",
}

BBCODE = {
    "one\rtwo\r\nthree": "one\ntwo\nthree",
    '[QUOTE="a [b], post: 1"]x[quote]y[/quote]z[/QUOTE]mine': "mine",
    "mine[quote]never closed [[1d6]]": "mine",
    "[quote][code][/quote][/code][[1d4]][/quote]mine": "mine",
    "[code][quote][/code]!roll 1d6": "!roll 1d6",
    "[roll]2d6[b]+[color=red]3[/color][/b][/roll]": "[roll]2d6+3[/roll]",
    "[dice=Sneak]1d20[/dice] [icode][[1d6]][/icode]": "[dice=Sneak]1d20[/dice]",
    "a[spoiler=GM][[1d6]][/spoiler]": "a\n[[1d6]]",
    "[plain][b]x[/b][/plain] [url=http://example.com]map[/url]": "[b]x[/b] map",
    "[list][*]a\r\n[*]b[/list]": "a\nb",
}


@pytest.mark.parametrize(
    ("markup", "source", "words"),
    [
        (markup, *case)
        for markup, cases in ((Html(), HTML), (Markdown(), MARKDOWN), (BBCode(), BBCODE))
        for case in cases.items()
    ],
)
def test_own_words(markup, source, words):
    assert markup.read(source) == words


@pytest.mark.parametrize(
    "halves", ["{}!roll 1d6", "!ro{}ll 1d6", "!roll 1{}d6", "[{}[1d6]]", "[[1{}d6]]", "[roll]1d6{}+9[/roll]"]
)
@pytest.mark.parametrize(
    ("markup", "hole"),
    [
        (Html(), "<code>x</code>"),
        (Html(), "<img src=a>"),
        (Markdown(), "`x`"),
        (BBCode(), "[icode]x[/icode]"),
    ],
)
def test_what_is_taken_out_joins_nothing(markup, hole, halves):
    joined = {tag.command for tag in find_tags(halves.format(""))}
    assert joined
    assert not joined & {tag.command for tag in find_tags(markup.read(halves.format(hole)))}


def test_a_quote_inside_a_tag_leaves_a_mark():
    assert Html().read("[roll]1d6<blockquote>x</blockquote>+9[/roll]") == "[roll]1d6\n…\n+9[/roll]"


def test_a_flavour_names_its_own_quotes_smilies_and_spoilers():
    html = Html(leave_out=".said", smilies={"grin": ":D"}, replaced={"©": "(c)"})
    assert html.read('<div class="said">x</div>©<img src="/smilies/grin.png" alt="Grin">') == "(c):D"
    assert Markdown(unwrap=(r">!(.+?)!<",)).read(">![[1d6]]!<") == "[[1d6]]"
    assert Markdown(html=True).read("<code>[[1d6]]</code> a") == "a"


@pytest.mark.parametrize("markup", [Html(), Markdown(), BBCode()])
def test_deep_nesting_loses_nothing_that_follows(markup):
    opening, closing = {Html: ("<b>", "</b>"), Markdown: ("", ""), BBCode: ("[b]", "[/b]")}[type(markup)]
    assert markup.read(f"{opening * 1500}a{closing * 1500} [[1d6]]") == "a [[1d6]]"


def test_a_command_in_double_brackets_is_no_bbcode():
    assert BBCode().read("[[table Loot]] [[strike]] [[[b]1d6[/b]]]") == "[[table Loot]] [[strike]] [[1d6]]"
