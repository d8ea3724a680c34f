"""The config as people type it."""

import pytest

from pbp.config.addresses import forum_with
from pbp.config.settings import load_config
from pbp.errors import UsageError
from pbp.games.assembly import assemble

HOME = "https://forum.example/rpg"
THREADS = {
    "phpbb": "viewtopic.php?f=3&t=42&sid=0123abcd&start=30#p99",
    "mybb": "showthread.php?tid=42&page=3&pid=7#pid7",
    "smf": "index.php?PHPSESSID=0123abcd&topic=42.msg7#msg7",
    "xenforo": "threads/the-keep.42/page-3#post-7",
    "xenforo-api": "threads/the-keep.42/page-3#post-7",
    "vbulletin": "showthread.php?s=0123abcd&t=42&page=3",
    "invision": "topic/42-the-keep/page/3/#comments",
    "spirit": "topic/42/the-keep/?page=3#c7",
    "nodebb": "topic/42/the-keep/57?page=3",
    "discourse": "t/the-keep/42/57?u=morgan",
}


@pytest.fixture
def game(tmp_path):
    def game(forum, thread, more=""):
        text = f'[forums.home]\n{forum}\n[games.keep]\nforum = "home"\nthread = {thread}\n{more}'
        (tmp_path / "config.toml").write_text(text, encoding="utf-8")
        return assemble(load_config(tmp_path / "config.toml"))[0].games[0]

    return game


@pytest.mark.parametrize("kind", THREADS)
def test_the_threads_address_implies_the_url(game, kind):
    keep = game(f'kind = "{kind}"', f'"{HOME}/{THREADS[kind]}"')
    assert (keep.forum.settings.url, keep.home.id) == (HOME, "42")


@pytest.mark.parametrize("kind", THREADS)
@pytest.mark.parametrize("number", ["42", '" 42"'])
def test_a_thread_by_its_number(game, kind, number):
    keep = game(f'kind = "{kind}"\nurl = "{HOME}/"', number, "also_read = [43]")
    assert (list(keep.threads), keep.home.url.startswith(HOME)) == (["42", "43"], True)


def test_the_threads_address_given_as_the_url_too(game):
    thread = f'"{HOME}/{THREADS["phpbb"]}"'
    assert game(f'kind = "phpbb"\nurl = {thread}', thread).forum.settings.url == HOME


def test_no_break_spaces_count_only_within_quotes(game):
    keep = game(f'\xa0kind\xa0=\xa0"phpbb"\u200b\nurl = "{HOME}"\nusername =\xa0"dice\xa0bot"', "42")
    assert keep.forum.settings.username == "dice\xa0bot"


def test_the_fences_around_a_pasted_example_are_passed_over(game):
    assert game(f'```toml\nkind = "phpbb"\nurl = "{HOME}"', "42", "```").home.id == "42"


@pytest.mark.parametrize(
    ("forum", "thread", "says"),
    [
        ('kind = "phpbb"', "42", "needs a url"),
        ('kind = "nodebb"', "42", "needs its address"),
        ('kind = "discord"', "42", "Copy Link"),
        ('kind = "phpbb"', '" "', "thread is empty"),
        ("kind = phpbb  # “a note”", "42", "line 2.*between quotes"),
        ("kind = “phpbb”", "42", "straight quotes"),
        ('password = "a\\qb"', "42", "single quotes"),
    ],
)
def test_what_cannot_be_put_right_is_named(game, forum, thread, says):
    with pytest.raises(UsageError, match=says):
        game(forum, thread)


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("http://WWW.forum.example/viewtopic.php?t=1", "outer"),
        ("forum.example/rpg/index.php?topic=1.0", "inner"),
        ("https://forum.example/rpg2/viewtopic.php?t=1", "outer"),
        ("https://forum.example.net/viewtopic.php?t=1", None),
        ("https://forum.example@other.example/viewtopic.php?t=1", None),
        ("https://old.reddit.com/r/pbp/comments/1abcde/", "reddit"),
        ("https://discord.com/channels/1/2", None),
    ],
)
def test_a_thread_finds_its_forum_in_the_config(address, name):
    forums = {"outer": {"url": "https://forum.example/"}, "inner": {"url": f"{HOME}/index.php"}}
    assert forum_with(address, forums | {"reddit": {"kind": "reddit"}}) == name


def test_a_file_whose_name_begins_with_a_tilde(game, tmp_path):
    (tmp_path / "~draft.toml").write_text('title = "Draft"\n[values]\ngrit = 1')
    assert game('kind = "practice"', '"keep"', 'system = "~draft.toml"').rules.system.title == "Draft"
