"""Rolls that nobody typed are their players' all the same."""

import pytest
from sqlalchemy import text

from pbp.config.settings import load_config
from pbp.demo.sample_game import GAME, SampleGame
from pbp.desk.charts.fairness import throws_and_luck
from pbp.store.database import open_database
from pbp.store.log import Filter, Log
from pbp.store.migrations.versions import v010_rollers
from tests.audit.support import logged, play
from tests.bot.world import World


@pytest.mark.parametrize(("system", "kind"), [("magical-girl", "attack"), ("mouse-guard", "conflict")])
def test_rolls_as_a_phase_closes(tmp_path, system, kind):
    sample = SampleGame(tmp_path, system)
    list(sample.play())
    with sample.app.database.reading() as db:
        log = Log(db.ledger(GAME))
        [bob] = [seat for seat, name in log.names.items() if name == "Bob"]
        rolls = [record for record in log.all(Filter(kind=kind)) if record.body.draw]
        his = [record for record in rolls if record.entry.character in ("Mio", "Kenzie")]
        assert {record.player for record in his} == {"Bob"}
        assert all(record.player for record in rolls)
        assert "set off by" in rolls[-1].links
        found = {record.entry.seq for record in log.all(Filter(seats=[bob], kind=kind))}
        assert {record.entry.seq for record in his} <= found
        assert {luck.player for luck in throws_and_luck(log)[1]} == {"Alice", "Bob", "Morgan"}


def test_each_die_of_a_call_that_ran_out_is_its_rollers(tmp_path):
    world = World(tmp_path)
    world.configure(options='deadline = "48h"')
    world.run()
    play(world, "Alice: !join Ash", "Bob: !join Birch", "Carol: !join Cedar", "Morgan: !ask Ash Birch 3d6")
    world.wait(days=3)
    world.run()
    found = [len(logged(world, "--player", name, "--kind", "roll")) for name in ("Alice", "Bob", "Carol")]
    assert found == [1, 1, 0]
    with open_database(load_config(world.config)).reading() as db:
        lucks = throws_and_luck(Log(db.ledger("keep")))[1]
    assert {luck.player: luck.throws for luck in lucks} == {"Alice": 3, "Bob": 3}


def test_the_upgrade_finds_the_players_of_earlier_rolls(tmp_path):
    from alembic.migration import MigrationContext
    from alembic.operations import Operations

    sample = SampleGame(tmp_path, "magical-girl")
    list(sample.play())
    with sample.app.database.writing() as db:
        ledger = db.ledger(GAME)
        ledger.session.exec(text("DROP TABLE roller"))
        with Operations.context(MigrationContext.configure(ledger.session.connection())):
            v010_rollers.upgrade()
        players = {record.player for record in Log(ledger).all(Filter(character="Mio")) if record.body.draw}
    assert players == {"Bob"}
