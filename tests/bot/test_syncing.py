"""A power cut must not take back what the forum has shown."""

from datetime import timedelta

from pbp.store.database import Database
from pbp_adapters import errors
from tests.bot.test_delivery import replying
from tests.bot.test_turns import begin


def test_the_status_post_shows_only_what_is_synced_when_it_is_turned_on_again(world, monkeypatch):
    begin(world)
    world.post("Morgan", "!config status_post=yes")
    world.run()
    world.post("Morgan", "!config status_post=no")
    # No reply is claimed while this wait lasts, so none syncs the ledger.
    world.tamper = replying(errors.TooFast("Slow down.", wait=timedelta(hours=1)), stores=False)
    world.attempt()
    syncs, edits, writing = [], [], Database.writing

    def noted(database, *, synced=True):
        syncs.append(synced)
        return writing(database, synced=synced)

    def note_edits(forum):
        forum.edit = lambda thread, post, text: edits.append((syncs[-1], "7/10" in text))

    monkeypatch.setattr(Database, "writing", noted)
    world.tamper = note_edits
    world.post("Morgan", "!config status_post=yes\n!damage Ash 3")
    world.attempt()
    assert edits == [(True, True)]


def test_a_game_may_end_in_the_turn_that_turns_the_status_post_on(world):
    world.post("Morgan", "!config status_post=yes\n!game end")
    assert "has ended" in " ".join(world.run())
