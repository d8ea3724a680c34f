"""What keeps a large site quick and small, told by counting and not by the clock."""

import pytest

from pbp.bot.worker import GAMES_TOGETHER
from pbp.store import session
from pbp_engine import game as engine
from tests.simulation.host import FragileDatabase
from tests.simulation.season import Season


@pytest.mark.parametrize("games", [1, GAMES_TOGETHER])
def test_a_visit_waits_for_the_disk_once_and_builds_no_statement(tmp_path, monkeypatch, games):
    season = Season(tmp_path, seed=1, games=games, forums=1)
    [site] = season.sites
    for game in season.games:
        site.post(game, "Morgan", "!join Ash\n!tale start The ford")
    season.tick(60)
    season.tick(60)
    syncs, built, writing, selected_by = [], [], FragileDatabase.writing, session.selected_by

    def counted(database, *, synced=True):
        syncs.append(synced)
        return writing(database, synced=synced)

    monkeypatch.setattr(FragileDatabase, "writing", counted)
    monkeypatch.setattr(session, "selected_by", lambda each: built.append(str(each)) or selected_by(each))
    monkeypatch.setattr(engine, "next_due", lambda table: pytest.fail("a roll moves no deadline"))
    answered = []
    site.on_reply = answered.append
    for game in season.games:
        season.roll(game)
    season.tick(60)
    season.tick(60)
    assert answered == list(season.games)
    assert syncs == [False, False, True, *[False] * games, False]  # read, played, claimed, accepted, seen
    assert built == []


def test_games_share_their_rules_only_if_they_are_set_up_alike(tmp_path):
    season = Season(tmp_path, seed=1, games=4, forums=1, systems=("freeform", "blades"))
    [site], [worker] = season.sites, season.workers
    first, second, third, fourth = (game.rules for game in worker.context.games)
    assert (first is third, second is fourth, first is second) == (True, True, False)
    site.post("game0", "Morgan", "!config dialect=avrae")
    season.tick(60)
    assert "avrae" in site.replies("game0")[-1].text
    assert third.dialect == "standard"
