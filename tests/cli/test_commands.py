"""The commands, as a GM runs them on the practice forum."""

import json

import pytest

from pbp_adapters.practice import Board
from tests.forked import pbp

CONFIG = '[forums.home]\nkind = "practice"\n[games.keep]\nforum = "home"\nthread = "keep"\ngms = ["Morgan"]\n'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    (folder / "config.toml").write_text(CONFIG)
    assert pbp("run", "--once", cwd=folder).returncode == 0
    Board(folder / "practice.db").post("keep", "Zoë", "[roll=Épée]2d6+1[/roll] [[4d6kh3]]")
    assert pbp("run", "--once", "--config", folder / "config.toml").returncode == 0
    return folder


def test_an_export_verifies_without_a_config(folder, tmp_path):
    export = pbp("export", "keep", "--format", "jsonl", cwd=folder).stdout
    for encoding in ("utf-8", "utf-16"):
        (tmp_path / "keep.jsonl").write_text(export, encoding=encoding)
        verified = pbp("verify", "keep.jsonl", "--json", cwd=tmp_path)
        assert (verified.returncode, json.loads(verified.stdout)["rolls"]) == (0, 2)
    (tmp_path / "keep.jsonl").write_text(export.replace("2d6+1", "2d6+2"))
    assert pbp("verify", "keep.jsonl", cwd=tmp_path).returncode == 1


def test_the_log_tells_who_rolled_what(folder):
    log = pbp("log", "keep", cwd=folder).stdout
    assert "Zoë · “Épée” · 2d6+1 → " in log


def test_check_posts_nothing_and_makes_no_key(tmp_path):
    (tmp_path / "config.toml").write_text(CONFIG)
    checked = pbp("check", cwd=tmp_path)
    assert (checked.returncode, "can reply" in checked.stdout) == (0, True)
    assert [post.author for post in Board(tmp_path / "practice.db").posts("keep")] == ["practice"]
    assert not (tmp_path / "pbp.key").exists()


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["log", "kep"], "Did you mean keep?"),
        (["run", "--once", "--config", "nowhere.toml"], "No such file"),
        (["verify", "config.toml"], "export"),
        (["verify", "nowhere.jsonl"], "nowhere.jsonl"),
        (["demo", "chess"], "freeform"),
    ],
)
def test_a_mistake_in_the_call_is_one_line(folder, arguments, says):
    done = pbp(*arguments, cwd=folder)
    [line] = done.stderr.splitlines()
    assert (done.returncode, says in line) == (2, True), line


def test_the_demo_plays_a_missed_deadline_and_leaves_nothing_behind(tmp_path):
    shown = pbp("demo", cwd=tmp_path)
    assert shown.returncode == 0
    assert shown.stdout.count("keep watch") >= 2
    assert "Verified" in shown.stdout.splitlines()[-1]
    assert list(tmp_path.iterdir()) == []
