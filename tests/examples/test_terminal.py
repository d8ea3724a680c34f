"""The commands on the pages for players and GMs print what those pages show."""

import re
from pathlib import Path

from tests.cli.test_tally import save
from tests.examples.console import check_console
from tests.examples.table import JOINED, Table
from tests.test_manual import blocks, page


def test_rolling_at_a_terminal(run):
    check_console(run, page("docs/dice-tools.md"))


def test_the_rehearsal(run):
    Path("ford.toml").write_text(blocks(page("docs/scripts.md"), "toml")[0], encoding="utf-8")
    check_console(run, page("docs/scripts.md"))


def test_the_log_of_an_edited_roll(run, tmp_path):
    table = Table(tmp_path, JOINED)
    post = table.world.post("Alice", "Ash wades in. [[1d20+3 vs 20 # Swim]]")
    table.answers()
    table.world.wait(hours=2)
    table.world.board.edit(post, "Ash wades in. [[1d20+3 adv vs 20 # Swim]]")
    table.answers()
    table.close()
    check_console(run, page("docs/audit.md"))


def test_saving_a_thread(run, site, thread):
    for number in range(34):
        site.post(thread, "Alice", f"Scene {number}")
    check_console(
        run, page("docs/archive.md").replace("https://forum.example/viewtopic.php?t=42", thread.url)
    )


VOTES = [
    ("Morgan", "The gate is shut.<br>[X] Knock<br>[X] Climb"),
    ("Alice", "[X] Plan Dig Deep<ul><li>[X] Buy shovels</li></ul>"),
    ("Bob", "[X] Plan Dig Deep"),
    ("Carol", "[X] Climb"),
    ("Dave", "[X] Alice"),
]


def pasted_count(run, folder):
    post = run("tally", save(folder, VOTES), "--from", "https://forum.example/posts/101/").out
    return re.sub(r"\[/?\w+(=[^]]*)?\]", "", post).replace("\u200b", "")


def test_counting_a_thread(run, tmp_path):
    assert blocks(page("docs/tally.md"), "text") == [pasted_count(run, tmp_path)]


def test_the_questions_of_init(run, site, monkeypatch):
    monkeypatch.setattr("pbp.setup.drafting.get_localzone_name", lambda: "Europe/London")
    thread = site.start_thread("Morgan", "[IC] The Drowned Abbey", "The bell tolls.")
    asked = run("init", thread.url, stdin="dicebot\ndicebot-pw\n" + "\n" * 5).out
    [shown] = blocks(page("docs/setup.md"), "text")
    for line in shown.replace("https://forum.example", site.settings()["url"]).splitlines():
        assert line.removesuffix(" dicebot") in asked
