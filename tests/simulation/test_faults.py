from itertools import count

import pytest

from pbp.bot.rounds import POSTS_A_TURN
from pbp_engine.game import Game
from tests.simulation.audit import audit, replies, rolls
from tests.simulation.season import Season


@pytest.mark.parametrize("games", [1, 3])
def test_a_crash_at_each_step_between_reading_and_confirming(tmp_path, games):
    season = Season(tmp_path, seed=2, games=games, forums=1)
    for step in count(1):
        season.crash_at = season.steps + step
        for game in season.games:
            season.roll(game)
        for seconds in (300, 20, 300, 20):
            season.tick(seconds)
        assert audit(season, (rolls, replies)) == {}, step
        if season.steps < season.crash_at:
            break
    season.crash_at = None
    assert step > 12
    assert audit(season) == {}


def test_a_flood_of_tags_does_not_delay_another_game(tmp_path):
    season = Season(tmp_path, seed=3, games=2, forums=1)
    order, [site] = [], season.sites
    for _ in range(30):
        site.post("game0", "mallory", "[[100d6]] " * 50)
    site.post("game1", "alice", "[[1d20]]")
    site.on_reply = lambda game: (order.append(game), game == "game1" and season.workers[0].stopping.set())
    season.tick(300)
    assert season.length("game0") < 30 * 50
    assert order.index("game1") == 1
    assert len(order) <= POSTS_A_TURN + 1


def test_a_system_that_raises_stops_neither_its_game_nor_another(tmp_path, monkeypatch, caplog):
    season = Season(tmp_path, seed=4, games=2, forums=1)
    [site], play = season.sites, Game.play

    def faulty(game, posting, now):
        return 1 / 0 if "boom" in posting.text else play(game, posting, now)

    monkeypatch.setattr(Game, "play", faulty)
    site.post("game0", "alice", "[[1d6]] boom")
    season.roll("game0")
    season.roll("game1")
    for _ in range(3):
        season.tick(300)
    assert audit(season) == {}
    assert "a fault of my own" in site.shown("game0")[-1].text
    [told] = caplog.messages
    assert "ZeroDivisionError" in told


def test_a_dead_forum_is_tried_ever_less_often_and_reported_once(tmp_path, caplog):
    season = Season(tmp_path, seed=5, games=2)
    dead, _ = season.sites
    dead.happens = lambda fault: fault == "5xx"
    season.roll("game0")
    season.roll("game1")
    before = dead.requests
    for _ in range(120):
        season.tick(180)
    assert len(audit(season)["lost"]) == 1
    assert dead.requests - before < 30
    assert len(caplog.messages) == 1

    dead.happens = season.faults.happens
    for seconds in (3600, 60):
        season.tick(seconds)
    assert audit(season) == {}
    assert season.workers[0].health.incidents == {}
