import json
import os
import pty
import select
import stat
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from pbp.config.settings import load_config
from pbp.games.names import game_name
from tests.standins.discord import DiscordStandIn
from tests.standins.discourse import DiscourseStandIn
from tests.standins.nodebb import NodeBBStandIn
from tests.standins.reddit import RedditStandIn
from tests.standins.xenforo import XenForoStandIn

CONFIG = Path("config.toml")
LOGIN = "dicebot\ndicebot-pw\n"


def written():
    return tomllib.loads(CONFIG.read_text(encoding="utf-8"))


def test_an_address_and_a_login_are_enough_for_a_roll(run, site, thread):
    done = run("init", f"{thread.url}&start=10&sid=0123abcd#p7", stdin=LOGIN)
    assert (done.code, "dicebot-pw" in done.out) == (0, False)
    assert "takes [roll] or [dice] for itself" in done.out
    assert written()["forums"] == {"phpbb": site.settings()}
    game = written()["games"]["sunken-keep"]
    assert (game["thread"], game["gms"], game["system"]) == (thread.url, ["Morgan"], "freeform")
    assert stat.S_IMODE(CONFIG.stat().st_mode) == 0o600
    assert (site.logins(), list(Path().iterdir())) == (0, [CONFIG])

    CONFIG.write_text(CONFIG.read_text().replace('# post_gap = "15s"', 'post_gap = "0s"'))
    assert run("check").code == 0
    assert run("run", "--once").code == 0
    site.post(thread, "Alice", "!roll 1d20+5 # Sneak")
    assert run("run", "--once").code == 0
    assert "Sneak" in thread.by("dicebot")[-1].text


def test_on_a_real_spirit_forum(run, spirit):
    thread, login = spirit.start_thread("Morgan", "The Salt Stair"), spirit.settings()
    posts = [spirit.post(thread, "alice", f"Step {number}") for number in range(21)]
    assert run("archive", f"{thread.url}?page=2", "--out", "stair").out.startswith("Saved 22 posts")
    assert json.loads(Path("stair.jsonl").read_text().splitlines()[-1])["id"] == posts[-1]
    assert run("init", f"{thread.url}?page=2#c21", stdin=f"dicebot\n{login['password']}\n").code == 0
    done = run("check")
    assert (done.code, "salt-stair: Morgan is a GM" in done.out) == (0, True), done.out
    assert "(0 new)" in run("archive", thread.url, "--out", "stair").out
    assert spirit.posts(thread, by="dicebot") == []


def test_every_line_that_is_offered_as_a_note_works(run, thread):
    run("init", thread.url, stdin=LOGIN)
    lines = CONFIG.read_text().splitlines()
    offered = [line.removeprefix("# ") if " = " in line else line for line in lines]
    CONFIG.write_text("\n".join(offered))
    assert load_config(CONFIG).games["sunken-keep"].status_post
    assert run("check").code == 0


def test_piped_answers_are_kept_as_typed(run, thread):
    password = ' "\\ p#ß\x7f🎲'
    answers = [
        thread.url,
        "dice bot",
        password,
        "Zoë O'Hara",
        "our game",
        "Freeform",
        "mon,thu 20:00",
        "Asia/Tokyo",
    ]
    assert run("init", stdin="\ufeff" + "\r\n".join(answers)).code == 0
    assert written()["forums"]["phpbb"]["password"] == password
    game = written()["games"]["our game"]
    assert (game["gms"], game["options"]) == (
        ["Zoë O'Hara"],
        {"deadline": "mon,thu 20:00", "timezone": "Asia/Tokyo"},
    )


def test_flags_answer_every_question(run, thread, monkeypatch):
    flags = "--username dicebot --set password_env=KEEP --gm Morgan --gm Sam --game keep --system freeform"
    done = run(
        "init", thread.url, *flags.split(), "--deadline", "3d", "--timezone", "UTC", "--config", "a/b.toml"
    )
    assert (done.code, "]: " in done.out, "pbp check --config a/b.toml" in done.out) == (0, False, True)
    assert load_config(Path("a/b.toml")).games["keep"].gms == ["Morgan", "Sam"]
    monkeypatch.setenv("KEEP", "dicebot-pw")
    assert run("check", "--config", "a/b.toml").code == 0


def test_with_no_input_the_gaps_are_marked_and_named(run, thread):
    done = run("init", thread.url)
    gaps = [
        (n, line.split()[0]) for n, line in enumerate(CONFIG.read_text().split("\n"), 1) if "FILL IN" in line
    ]
    assert (done.code, [key for _, key in gaps]) == (0, ["username", "password"])
    assert all(f"{key} (line {number})" in done.out for number, key in gaps)
    assert "no password" in run("check").lines("FAIL")[0]


def test_with_not_even_an_address(run):
    assert run("init").code == 0
    assert "thread is empty" in run("check").err


def test_a_members_only_thread_is_read_as_the_bot(run, site, thread):
    thread.private = True
    assert "Guests cannot read" in run("init", thread.url, stdin=LOGIN).out
    assert written()["games"]["sunken-keep"]["gms"] == ["Morgan"]


def test_a_refused_login_is_tried_once_and_is_not_fatal(run, site, thread):
    thread.private = True
    done = run("init", thread.url, stdin="dicebot\nwrong\nMorgan\n")
    assert (done.code, "refused the login" in done.out, site.logins()) == (0, True, 1)
    assert written()["games"]["game"]["gms"] == ["Morgan"]


@pytest.mark.parametrize("status", [200, 403, 404])
def test_an_unknown_engine_is_asked_about_with_a_guess(run, site, thread, status):
    site.fail("GET", "/viewtopic.php", status=status, body="<html><body>Welcome</body></html>")
    assert "engine [phpbb]" in run("init", thread.url, stdin="\n" + LOGIN).out
    assert written()["forums"] == {"phpbb": site.settings()}


def test_an_engine_with_no_guess_is_a_gap(run, site):
    assert run("init", f"{site.url}/talk/42").code == 0
    assert (written()["forums"]["home"]["kind"], written()["forums"]["home"]["url"]) == ("", site.url)
    assert "kind is missing" in run("check").err


def test_a_forum_that_is_down_needs_its_kind(run, site, thread):
    site.fail("GET", "/", status=503, times=9)
    done = run("init", thread.url, stdin=LOGIN)
    assert (done.code, "--kind" in done.err, CONFIG.exists()) == (1, True, False)
    assert run("init", thread.url, "--kind", "phpbb", stdin=LOGIN).code == 0
    assert written()["forums"] == {"phpbb": site.settings()}


@pytest.mark.parametrize(
    ("stand_in", "asked"),
    [
        (lambda: NodeBBStandIn(by_password=True), ["username", "password"]),
        (DiscourseStandIn, ["username", "api_key"]),
        (XenForoStandIn, ["api_key"]),
        (DiscordStandIn, ["token"]),
        (RedditStandIn, ["client_id", "client_secret", "username", "password"]),
    ],
)
def test_each_kind_is_asked_only_for_what_it_needs(run, stand_in, asked):
    with stand_in() as site:
        thread, login = site.start_thread("Morgan", "The Sunken Keep"), site.settings()
        answers = "".join(f"{login[key]}\n" for key in asked)
        assert run("init", thread.url, "--kind", site.kind, "--url", site.url, stdin=answers).code == 0
        assert list(written()["forums"][site.kind]) == ["kind", "url", *asked]
        assert written()["games"]["sunken-keep"]["gms"] == ["Morgan"]
        checked = run("check")
        assert (checked.code, len(thread.posts)) == (0, 1), checked.out
        assert ("guests cannot" in checked.out) == (site.kind in ("reddit", "discord", "xenforo-api"))


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\r")]
)
def test_a_second_game_is_added_and_the_rest_is_kept(run, site, thread, encoding, newline):
    run("init", thread.url, stdin=LOGIN)
    mark = "\ufeff" * (encoding == "utf-16-be")  # the other codecs write it themselves
    before = (mark + CONFIG.read_text() + "\xa0# my own note, é").replace("\n", newline).encode(encoding)
    CONFIG.write_bytes(before)
    second = site.start_thread("Sam", "The Sunken Keep (OOC)")
    done = run("init", second.url)
    assert (done.code, "password" in done.out, CONFIG.read_bytes().startswith(before)) == (0, False, True)
    config = load_config(CONFIG)
    assert (list(config.forums), config.games["sunken-keep-2"].gms) == (["phpbb"], ["Sam"])
    assert "\n" not in CONFIG.read_bytes().decode(encoding).replace(newline, "")


@pytest.mark.parametrize("key", ["also_read", "ooc", "reply_in"])
def test_no_thread_of_a_game_gets_a_second_one(run, key):
    game = f'[games.keep]\nforum = "home"\nthread = "keep"\n{key} = "chat"'
    CONFIG.write_text(f'[forums.home]\nkind = "practice"\n{game}')
    refused = run("init", "https://practice.invalid/chat", "--gm", "Morgan")
    assert refused.code == 2 and "has that thread already, in the game keep" in refused.err


def test_a_second_forum_is_added_and_makes_the_file_private(run, thread):
    assert run("init", "keep", "--kind", "practice", "--gm", "Morgan").code == 0
    assert run("archive", written()["games"]["game"]["thread"]).out.startswith("Saved 1 post ")
    CONFIG.chmod(0o644)
    assert run("init", thread.url, stdin=LOGIN).code == 0
    assert (list(written()["forums"]), stat.S_IMODE(CONFIG.stat().st_mode)) == (["practice", "phpbb"], 0o600)
    assert run("check").code == 0


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["{first}&start=20"], "has that thread already, in the game sunken-keep"),
        (["{second}", "--game", "sunken-keep"], "Choose another name"),
        (["{second}", "--system", "freform"], "Did you mean freeform?"),
        (["{second}", "--deadline", "soon"], "deadline"),
        (["{second}", "--timezone", "Europe/Londn"], "Europe/London"),
        (["{site}/index.php"], "not the address of a thread"),
        (["{second}", "--set", "poll"], "KEY=VALUE"),
        (["ftp://"], "no web address"),
        (["ftp://", "--kind", "phbb"], "Did you mean phpbb?"),
        ([], "give its thread's address"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(run, site, thread, arguments, says):
    run("init", thread.url, stdin=LOGIN)
    before, places = (
        CONFIG.read_bytes(),
        {"first": thread.url, "second": site.start_thread().url, "site": site.url},
    )
    done = run("init", *(argument.format(**places) for argument in arguments))
    [line] = done.err.splitlines()
    assert (done.code, says in line, CONFIG.read_bytes()) == (2, True, before), line


@pytest.mark.parametrize(("text", "says"), [("games = {}\n", "braces"), ("Dear diary,\n", "not valid TOML")])
def test_a_file_that_cannot_be_added_to_is_left_alone(run, thread, text, says):
    CONFIG.write_text(text)
    done = run("init", thread.url, stdin=LOGIN)
    assert (done.code, says in done.err, CONFIG.read_text()) == (2, True, text)


def test_at_a_terminal_a_secret_is_not_shown_and_a_slip_is_asked_again(thread, tmp_path):
    ours, theirs = pty.openpty()
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    command = [sys.executable, "-m", "pbp", "init", thread.url, "--gm", "Morgan", "--game", "keep"]
    dialogue = [("account name: ", "dicebot"), ("shown): ", "hunter2"), ("[freeform]: ", "freform")]
    dialogue += [("freeform?", ""), ("[48h]: ", ""), ("time zone", "UTC"), ("Wrote", "")]
    screen = ""
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **ends) as process:
        try:
            for prompt, answer in dialogue:
                while prompt not in screen:
                    assert select.select([ours], [], [], 60)[0], screen
                    screen += os.read(ours, 4096).decode(errors="replace")
                os.write(ours, f"{answer}\n".encode())
        finally:
            process.kill()
            os.close(ours), os.close(theirs)
    assert ("dicebot" in screen, "hunter2" in screen) == (True, False)
    assert load_config(tmp_path / "config.toml").forums["phpbb"]["password"] == "hunter2"


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("[IC] The Sunken Keep (D&D 5e): Chapter 2", "sunken-keep"),
        ("IC: Morgan’s Épée", "morgans-epee"),
        ("Curse of the Crimson Throne and much more - OOC", "curse-of-the-crimson"),
        ("Тёмная башня", "темная-башня"),
        ("ダンジョン", "ダンジョン"),
        ("🎲!", "game"),
    ],
)
def test_a_title_suggests_a_name(title, name):
    assert game_name(title) == name
