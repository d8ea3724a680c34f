"""A running bot remembers what each game waits for, so it must notice when that has changed."""

from datetime import timedelta

from pbp.store.erasure.forget import forget_post
from pbp.store.log import Log
from pbp_engine.game import Game
from tests.simulation.mixed_season import MixedSeason
from tests.simulation.season import Season


def test_what_is_remembered_is_what_would_be_worked_out(tmp_path, monkeypatch):
    begin, pairs = Game.__init__, []

    def compared(game, rules, state, host, outlook=None):
        begin(game, rules, state, host, outlook)
        if outlook:
            pairs.append((game.outlook, Game(rules, state, host).outlook))

    monkeypatch.setattr(Game, "__init__", compared)
    MixedSeason(tmp_path, seed=2, games=5).play(150, fault_rate=0.02)
    assert len({remembered.due for remembered, _ in pairs}) > 2  # so deadlines were set and moved
    assert [pair for pair in pairs if pair[0] != pair[1]] == []


def test_an_erasure_by_another_process_is_noticed(tmp_path):
    season = Season(tmp_path, seed=1, games=1, forums=1)
    [site] = season.sites
    site.post("game0", "Morgan", "!config count_every=1h\n!poll Which way? left, right")
    site.post("game0", "Bob", "!join Birch")
    site.post("game0", "Alice", "!join Ash")
    vote = site.post("game0", "Alice", "!vote left")
    for _ in range(3):
        season.tick(60)
    with season.database.writing() as db:
        ledger = db.ledger("game0")
        assert ledger.game.due_at < season.now + timedelta(hours=1)  # the count of her vote
        forget_post(ledger, Log(ledger).posts_with(id=vote, url="")[0], None)
    season.roll("game0")
    season.tick(60)
    with season.database.reading() as db:
        assert db.game("game0").due_at > season.now + timedelta(hours=5)  # the poll's deadline
