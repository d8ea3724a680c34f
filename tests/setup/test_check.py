from pathlib import Path

import pytest

from tests.forums.gm import QUICK, table


@pytest.fixture
def check(run, site, thread):
    def check(*more_threads, gms=("Morgan",), command=("check",), **changes):
        text = f"[forums.home]\n{table(site.settings() | QUICK | changes)}"
        for number, each in enumerate((thread, *more_threads)):
            text += f"[games.game{number}]\n{table({'forum': 'home', 'thread': each.url, 'gms': gms})}"
        Path("config.toml").write_text(text)
        return run(*command)

    return check


def one(lines, says):
    assert len([line for line in lines if says in line]) == 1, lines
    return next(line for line in lines if says in line)


def test_it_says_what_works_and_posts_and_makes_nothing(check, site, thread):
    done = check()
    assert (done.code, done.err) == (0, "")
    for says in (
        "logged in as dicebot",
        "private messages",
        "read “[IC] The Sunken Keep”",
        "reply",
        "Morgan is",
    ):
        one(done.lines("ok"), says)
    assert "Newly registered users" in one(done.lines("note"), "held")
    assert "15 seconds" in one(done.lines("note"), "flood limit")
    assert [request.path for request in site.requests if request.method != "GET"] == ["/ucp.php"]
    assert sorted(path.name for path in Path().iterdir()) == ["config.toml", "pbp.sessions"]


def test_the_bot_goes_on_with_the_login_that_was_checked(check, site):
    check()
    assert (check(command=("run", "--once")).code, site.logins()) == (0, 1)
    assert not any("held" in line or "flood" in line for line in check(post_gap="15s").lines("note"))


def test_a_wrong_password_is_tried_once_even_behind_a_saved_login(check, site):
    check()
    done = check(site.start_thread(), site.start_thread(), password="wrong")
    [line] = done.out.splitlines()
    assert (done.code, "refused the login of dicebot" in line, site.logins()) == (1, True, 2)
    assert (check(command=("run", "--once")).code, site.logins()) == (0, 2)


def test_passing_lets_the_bot_try_a_refused_login_again(check, site):
    site.fail(
        "POST", "/ucp.php", status=200, body='<form id="login"><p class="error">Wrong.</p></form></html>'
    )
    assert [check(command=("run", "--once")).code for _ in range(2)] == [1, 1]
    assert (check().code, check(command=("run", "--once")).code) == (0, 0)


def test_a_captcha_names_the_way_round_which_works(check, site):
    site.captcha = True
    done = check(site.start_thread())
    [line] = done.lines("FAIL")
    assert ("CAPTCHA" in line, "cookie" in line, len(done.lines("ok   Game game1: can read"))) == (
        True,
        True,
        1,
    )
    assert check(password="", cookie=f"phpbb3_u={site.user_id('dicebot')}").code == 0
    assert site.logins() == 0


def test_one_games_trouble_is_one_line_and_the_rest_are_checked(check, site, thread):
    thread.locked = True
    gone, fine = site.start_thread(), site.start_thread()
    del site.threads[gone.id]
    done = check(gone, fine)
    locked, missing = done.lines("FAIL")
    assert "game0: cannot reply there. The thread is locked. Ask a moderator" in locked
    assert f"game1: cannot read <{gone.url}>. The forum has no such thread" in missing
    assert (done.code, "ok   Game game2: can reply there." in done.out) == (1, True)


def test_a_forum_that_is_down_is_one_line(check, site):
    site.fail("GET", "/", status=503, times=99)
    done = check(site.start_thread())
    assert (done.code, len(done.out.splitlines()), len(site.requests)) == (1, 1, 1)


@pytest.mark.parametrize("right", ["read", "send"])
def test_a_missing_right_to_private_messages(check, site, right):
    site.mail_rights.remove(right)
    done = check()
    assert (done.code, "Ask its staff" in one(done.lines("note"), f"{right} private messages")) == (0, True)


def test_a_rule_of_the_game_that_stands_among_a_house_files_values(check, run):
    check()
    Path("mine.toml").write_text("[values]\ngrit = 1\nactions = 2")
    Path("config.toml").write_text(Path("config.toml").read_text() + '\nsystem = "mine.toml"')
    assert "On line 3, actions stands under [values]" in one(run("check").lines("note"), "to the top")
    assert "On line 3, actions stands under [values]" in run("systems", "mine.toml").out


def test_moves_that_put_a_shared_verb_out_of_reach(check, run):
    check()
    Path("mine.toml").write_text('[moves.next]\nroll = "1d6"\n[moves.hit]\nroll = "1d6"')
    Path("config.toml").write_text(Path("config.toml").read_text() + '\nsystem = "mine.toml"')
    assert "verbs that every game has: next." in one(run("check").lines("note"), "take the place")
    assert "verbs that every game has: next." in run("systems", "mine.toml").out


def test_a_thread_that_guests_cannot_read(check, thread):
    assert "pbp verify" not in check().out
    thread.private = True
    done = check()
    assert (done.code, "pbp export game0" in one(done.lines("note"), "pbp verify")) == (0, True)


@pytest.mark.parametrize(
    ("gms", "sign", "says"),
    [
        (["morgan"], "ok", "Morgan is a GM"),
        (["@Morgan"], "note", "Did you mean “Morgan”?"),
        (["Latecomer"], "ok", "Latecomer is a GM"),
        (["Morgna"], "note", "“Morgna” has not posted in the thread. Did you mean “Morgan”?"),
        (["Xyzzy"], "note", "Check the spelling"),
        (["dicebot"], "note", "another account"),
        ([], "note", "`gms` is empty"),
    ],
)
def test_the_gms_are_looked_for_in_the_thread(check, site, thread, gms, sign, says):
    for author in ["Alice"] * 25 + ["Latecomer"]:
        site.post(thread, author, "Hello")
    one(check(gms=gms).lines(sign), says)


def test_a_long_thread_is_not_read_to_its_end(check, site, thread):
    for _ in range(500):
        site.post(thread, "Alice", "Hello")
    one(check(gms=["Xyzzy"]).lines("note"), "first 10 pages")
    assert len(site.requests) < 20


def test_a_held_post_counts_only_once_others_can_see_it(check, site, thread):
    site.held = True
    check(command=("run", "--once"))
    one(check().lines("note"), "holds 1 of the bot's posts")
    thread.posts[-1].extra.clear()
    check(command=("run", "--once"))
    assert ("holds" in check().out, len(thread.by("dicebot"))) == (False, 1)


@pytest.mark.parametrize(
    ("key", "says"), [(None, "is missing"), ("junk", "not hold"), ("01" * 32, "another key")]
)
def test_a_key_that_is_lost(check, key, says):
    check(command=("run", "--once"))
    Path("pbp.key").unlink()
    if key:
        Path("pbp.key").write_text(key)
    done = check()
    [line] = done.lines("FAIL")
    assert (done.code, says in line, "backup" in line, Path("pbp.key").exists()) == (1, True, True, bool(key))


def test_a_forum_with_a_lobby_and_no_game_yet(run, site, thread):
    def check(**keys):
        Path("config.toml").write_text(f"[forums.home]\n{table(site.settings() | QUICK | keys)}")
        return run("check")

    done = check(hosting="anyone", lobby=thread.url)
    assert (
        done.code == 0 and one(done.lines("ok"), "reply in the lobby") and one(done.lines("note"), "desk_url")
    )
    thread.locked = True
    assert one(check(hosting="anyone", lobby=thread.url).lines("FAIL"), "cannot reply in the lobby")
    assert one(check(hosting="anyone", read_direct_messages=False).lines("FAIL"), "set `lobby`")
    assert one(check(hosting="approved").lines("FAIL"), "`admins` is empty")
    assert "lobby" in check(hosting="anyone", lobby="no thread").err
