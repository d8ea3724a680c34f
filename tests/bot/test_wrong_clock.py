"""No wait outlasts its own length because the host's clock was wrong."""

import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from pbp.bot.game_loop import GameLoop
from pbp.bot.scheduler import Scheduler
from pbp.bot.ticks import Ticks
from pbp.bot.worker import ForumWorker
from pbp.config.settings import load_config
from pbp_adapters import errors
from tests.bot.test_delivery import failing, mend, replying
from tests.bot.test_stalls import ticks
from tests.bot.test_turns import begin
from tests.bot.world import World

MONTH = timedelta(days=30)


class SkewedWorld(World):
    """The forum keeps the right time."""

    skew = timedelta()

    def start(self):
        super().start()
        self.app = replace(self.app, clock=lambda: self.now + self.skew)
        return [ForumWorker(self.app, context) for context in self.contexts]


@pytest.fixture
def world(tmp_path):
    world = SkewedWorld(tmp_path)
    world.configure(forum='post_gap = "15s"')
    world.run()
    world.wait(60)
    return world


TROUBLES = {
    "gap": lambda forum: None,
    "limit": replying(errors.TooFast("Slow down.", timedelta(minutes=2)), stores=False),
    "lost reply": replying(errors.FateUnknown("No answer."), stores=False),
    "refused secret": failing("whisper", errors.NotAllowed("The inbox is full.")),
    "outage": failing("page", errors.Unreachable("It is down.")),
    "lock-out": failing("account", errors.LoginRefused("Wrong password.")),
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_no_stored_wait_survives_a_fast_clock(world, trouble):
    world.skew, world.tamper = MONTH, TROUBLES[trouble]
    world.post("Morgan", "[[1d4]]\n!secret roll 1d6")
    world.attempt()
    world.skew = timedelta()
    mend(world)
    world.post("alice", "[[1d8]]")
    world.run()
    world.wait(minutes=2)
    world.run()
    said = "".join(world.replies())
    assert (said.count("1d4 →"), said.count("1d8 →"), len(world.board.inbox("Morgan"))) == (1, 1, 1)


@pytest.mark.parametrize("skew", [MONTH, -MONTH])
def test_a_running_bot_goes_on_whichever_way_the_clock_leaps(world, skew):
    [worker] = world.start()
    for sides, world.skew in ((4, timedelta()), (6, skew), (8, timedelta())):
        world.post("alice", f"[[1d{sides}]]")
        ticks(world, worker, 1)
        assert f"1d{sides} →" in world.replies()[-1]


def test_a_pause_that_the_first_release_stored_lasts_no_longer_than_the_gap(world):
    world.contexts[0].memory["pbp.next_post"] = (world.now + MONTH).isoformat()
    world.post("alice", "[[1d6]]")
    assert len(world.run()) == 1


def test_a_deadline_set_by_a_fast_clock_keeps_its_length(world):
    world.skew = MONTH
    begin(world)
    world.run()
    world.skew = timedelta()
    assert "the deadline has moved" in "".join(world.run())
    world.wait(hours=49)
    assert "keep watch" in "".join(world.run())


def test_a_slow_clock_does_not_bring_a_deadline_forward(world):
    begin(world)
    world.run()
    for world.skew in (-MONTH, timedelta()):
        assert world.run() == []


def test_a_deadline_set_by_a_slow_clock_keeps_its_length(world, caplog):
    world.tamper = lambda forum: setattr(forum, "served_at", lambda: world.now)
    world.skew = -MONTH
    begin(world)
    world.attempt()
    assert "clock is more than 5 minutes behind" in caplog.text
    world.skew = timedelta()
    world.wait(hours=47)
    assert "keep watch" not in "".join(world.run())
    world.wait(hours=2)
    assert "keep watch" in "".join(world.run())


def test_a_post_that_waits_is_not_overtaken_while_the_clock_is_fast(world, monkeypatch):
    world.tamper = lambda forum: setattr(forum, "served_at", lambda: world.now)
    world.skew = MONTH
    world.wait(hours=3)
    first = world.post("Alice", "[[1d20]]")
    world.wait(hours=-3)  # so the forum shows it with a time that has not come yet
    with monkeypatch.context() as patch:
        patch.setattr(GameLoop, "has_work", lambda loop: False)
        world.attempt()
    second = world.post("Bob", "[[1d6]]")
    world.attempt()
    assert [roll["post"] for roll in world.rolls()] == [str(first), str(second)]


def test_a_post_that_waits_is_not_overtaken_when_the_forums_clock_goes_back(world, monkeypatch):
    world.tamper = lambda forum: setattr(forum, "served_at", lambda: world.now)
    first = world.post("Alice", "[[1d20]]")
    with monkeypatch.context() as patch:
        patch.setattr(GameLoop, "has_work", lambda loop: False)
        world.attempt()
        world.wait(hours=-1)
        world.skew = timedelta(hours=1)
        world.attempt()
    second = world.post("Bob", "[[1d6]]")
    world.attempt()
    assert [roll["post"] for roll in world.rolls()] == [str(first), str(second)]


def test_a_heartbeat_from_the_future_shows_no_life(world):
    with world.app.database.writing() as db:
        db.heartbeats.beat("home", world.now + MONTH)
        assert not db.heartbeats.is_alive("home", world.now)


def test_ticks_come_back_from_the_future(world, monkeypatch):
    ticked = []
    monkeypatch.setattr("pbp.bot.locking.LockedWorker.tick", lambda _: ticked.append(1))
    scheduler = Scheduler(world.app, load_config(world.config), world.contexts)
    [job] = scheduler._scheduler.get_jobs()
    job.modify(next_run_time=datetime.now(UTC) + MONTH)
    with scheduler.running():
        scheduler.follow_clock()
        for _ in range(3000):
            if not ticked:
                time.sleep(0.01)
    assert ticked


def test_ticks_that_a_leap_forward_skips_are_not_made_up_for(world):
    assert Ticks().get_next_fire_time(world.now - MONTH, world.now) > world.now


@pytest.mark.parametrize("minutes", [61, 71, 119])
def test_a_clock_that_goes_back_makes_no_post_pass_for_a_flood(world, minutes):
    world.post("Alice", "[[1d20]]")
    world.run()
    world.wait(minutes=-minutes)
    world.post("Alice", "[[1d6]]")
    [reply] = world.run()
    assert "1d6" in reply
