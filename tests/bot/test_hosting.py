import json
import logging
from datetime import timedelta

from pbp.bot.incidents import describe
from pbp.bot.locking import LockedWorker
from pbp.bot.logs import Log
from pbp.bot.scheduler import run_once
from pbp.store.health import health_of
from tests.bot.world import words


def measure(world):
    with world.app.database.reading() as session:
        return health_of(session, ["home"], world.now)


def test_the_vitals_tell_a_bot_at_work_from_one_that_hangs_or_has_left(world):
    world.start()
    worker = LockedWorker(world.app, *world.contexts)
    assert measure(world).unattended_forums == 1
    worker.tick()
    assert measure(world).unattended_forums == 0
    world.wait(minutes=6)
    assert measure(world).unattended_forums == 1
    worker.tick()
    worker.close()
    assert measure(world).unattended_forums == 1


def test_a_lasting_incident_is_counted_and_the_gm_is_told_once(world):
    world.post("Morgan", "[[1d6]]")
    world.board.lock("keep")
    began = world.now
    for _ in range(6):
        world.attempt()
        world.wait(minutes=40)
    assert (measure(world).troubles, measure(world).undelivered_replies) == (1, 1)
    [message] = world.board.inbox("Morgan")
    assert "locked" in words(message.text)
    assert message.at - began >= timedelta(hours=1)

    world.board.lock("keep", False)
    world.run()
    assert (measure(world).troubles, measure(world).undelivered_replies) == (0, 0)


def test_a_password_is_blotted_out_of_any_log_line(world):
    world.configure(forum='password = "hunter2"')
    world.start()
    log = Log("json", timed=True)
    log.hide_secrets_of(world.contexts)
    record = logging.makeLogRecord(
        {"msg": "Sent %s", "args": ("pw=hunter2",), "levelname": "INFO", "game": "keep"}
    )
    line = json.loads(log.format(record))
    assert (line["message"], line["level"], line["game"]) == ("Sent pw=…", "info", "keep")


def test_a_run_from_cron_drops_the_incidents_of_a_game_that_has_left(world):
    world.configure(more='[games.moor]\nforum = "home"\nthread = "moor"')
    world.board.open("moor")
    world.board.lock("moor")
    assert len(world.attempt()) == 1
    world.configure()
    world.start()
    assert run_once(world.app, world.contexts)
    assert measure(world).troubles == 0


def test_pbp_debug_shows_where_a_game_failed(monkeypatch, capsys):
    monkeypatch.setenv("PBP_DEBUG", "1")
    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    Log("text", timed=False).start(logging.WARNING)
    try:
        raise KeyError("lost")
    except KeyError as error:
        describe("game keep", error)
    finally:
        logging.getLogger("pbp").setLevel(logging.NOTSET)
    assert "Traceback" in capsys.readouterr().err
